"""The paper's own data (sections 3.1 and 9.1, Appendix A), from the user's copy of the licensed release.

A flaw in a training graph or in the companion data is counted in the report, and does not stop the build.
Unreadable or conflicting evaluation data does, as the scores would then be wrong. So does a lack of companion
data for most of a framework, as the experiment would then not be the paper's.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.leakage import wording
from hitachi_mrp.corpora.mrp2019_companion import sentences_of
from hitachi_mrp.corpora.mrp2019_files import Release
from hitachi_mrp.corpora.splits import HeldOut, split
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import one_line
from hitachi_mrp.graphs.formats import read_entries, read_graphs
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.text.inputs import Input, read_input_line
from hitachi_mrp.text.lines import read_lines
from hitachi_mrp.text.sentence import Example

Graphs = dict[str, dict[str, Graph]]
"""By id, then framework."""


def build_mrp2019(release: Release, groups: Sequence[HeldOut]) -> Corpus:
    """Without its lexicons."""
    training, evaluation = Counter[str](), Counter[str]()
    test, unscored = _evaluation(release, evaluation)
    train, stopping, tuning = split(_training(release, training), groups)
    tested = {wording(example.sentence.text) for example in test + unscored}
    report = {
        "flaws": {"training": dict(training), "evaluation": dict(evaluation)},
        "seen_in_evaluation": sum(
            wording(each.sentence.text) in tested for each in train + stopping + tuning
        ),
    }
    return Corpus(train, stopping, tuning, test, report=report, unscored=unscored)


def _training(release: Release, flaws: Counter[str]) -> list[Example]:
    graphs: Graphs = {}
    texts: dict[str, str] = {}
    for name in FRAMEWORKS:
        for entry in (entry for path in release.training(name) for entry in read_entries(path, "mrp")):
            if flaw := _flaw(entry.graph, name, graphs, texts):
                flaws[f"{name.upper()} graphs left out as {flaw}"] += 1
            elif graph := entry.graph:
                graphs.setdefault(graph.id, {})[name] = graph
                texts.setdefault(graph.id, graph.text or "")
    if empty := [name for name in FRAMEWORKS if not any(name in known for known in graphs.values())]:
        raise UserError(f"{release.root / 'training'} has no usable graph in {', '.join(empty)}")
    sentences = sentences_of(texts, graphs, release, "companion", flaws, "left out")
    return [Example(sentence, graphs[sentence.id]) for sentence in sentences if sentence.tokens]


def _flaw(graph: Graph | None, framework: str, graphs: Graphs, texts: Mapping[str, str]) -> str | None:
    if graph is None:
        return "unreadable"
    if graph.framework != framework or not (graph.text or "").strip() or problems(graph):
        return "ill-formed"
    if framework in graphs.get(graph.id, {}):
        return "repeats of an id"
    # AMR has no anchors, so another spelling of its sentence does no harm.
    if framework != "amr" and texts.get(graph.id, graph.text) != graph.text:
        return "anchored in another text than their id has"
    return None


def _evaluation(release: Release, flaws: Counter[str]) -> tuple[list[Example], list[Example]]:
    """The sentences with their gold graphs, and with an empty graph for each target that has none."""
    inputs, gold = _inputs(release.input), _gold(release.possible_gold())
    texts = {name: record.input for name, record in inputs.items()}
    asked = {name: record.targets or () for name, record in inputs.items()}
    test, unscored = [], []
    for sentence in sentences_of(texts, asked, release, "evaluation", flaws, "given empty graphs"):
        targets, known = asked[sentence.id], gold.get(sentence.id, {})
        test.append(Example(sentence, {name: known[name] for name in targets if name in known}))
        for graph in test[-1].graphs.values():
            if graph.framework != "amr" and graph.text and graph.text != sentence.text:
                flaws["gold graphs scored although anchored in another text than input.mrp has"] += 1
        empty = {name: Graph(sentence.id, name, sentence.text) for name in targets if name not in known}
        unscored.append(Example(sentence, empty))
    return [each for each in test if each.graphs], [each for each in unscored if each.graphs]


def _inputs(path: Path) -> dict[str, Input]:
    inputs: dict[str, Input] = {}
    for line in (line for line in read_lines(path) if not line.is_blank):
        try:
            record = read_input_line(line)
            if not record.targets or not set(record.targets) <= set(FRAMEWORKS):
                raise UserError(f"`targets` must name some of {', '.join(FRAMEWORKS)}")
            if inputs.setdefault(record.id, record) != record:
                raise UserError(f"the id {record.id} stands for another sentence or targets above")
        except UserError as error:
            raise UserError(one_line(f"{path}, line {line.number}: {error}")) from None
    if not inputs:
        raise UserError(f"{path} has no sentences")
    return inputs


def _gold(paths: Sequence[Path]) -> Graphs:
    gold: Graphs = {}
    places: dict[tuple[str, str], Path] = {}
    for path in paths:
        graphs = [graph for graph in read_graphs(path, "mrp") if graph.framework in FRAMEWORKS]
        for graph in graphs if any(graph.nodes for graph in graphs) else ():
            first = places.setdefault((graph.id, graph.framework), path)
            if gold.setdefault(graph.id, {}).setdefault(graph.framework, graph) != graph:
                clash = f"{first} and {path} have different {graph.framework} graphs for {graph.id}"
                raise UserError(one_line(f"{clash}. Leave only the gold graphs in `evaluation`."))
    return gold
