"""The paper's own data (sections 3.1 and 9.1, Appendix A), from the user's copy of the licensed release.

A flaw in a training graph or in the companion data is counted in the report, and does not stop the build.
Unreadable or conflicting evaluation data does, as the scores would then be wrong. So does a lack of companion
data for most of a framework, as the experiment would then not be the paper's.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.mrp2019 import Release
from hitachi_mrp.corpora.splits import HeldOut, split
from hitachi_mrp.corpora.treebank import wording
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import one_line
from hitachi_mrp.graphs.formats import read_entries, read_graphs
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.text.companion import CompanionFile
from hitachi_mrp.text.inputs import Input, analysed, read_input_line, tokenised
from hitachi_mrp.text.lines import read_lines
from hitachi_mrp.text.sentence import Example, Sentence
from hitachi_mrp.text.tagger import Tokenised, tag

Graphs = dict[str, dict[str, Graph]]
"""By id, then framework."""


def build_mrp2019(release: Release, groups: Sequence[HeldOut]) -> Corpus:
    """The release as a corpus, without its lexicons."""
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
    sentences = _sentences_of(texts, graphs, release, "companion", flaws, "left out")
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
    for sentence in _sentences_of(texts, asked, release, "evaluation", flaws, "given empty graphs"):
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


class _Gap(NamedTuple):
    """Why a sentence has no companion data."""

    kind: str  # for the report
    detail: str


def _sentences_of(
    texts: Mapping[str, str],
    frameworks: Mapping[str, Collection[str]],
    release: Release,
    folder: str,
    flaws: Counter[str],
    fate: str,
) -> list[Sentence]:
    """The texts with the release's companion data. Both mappings are by id.

    A sentence over the limits gets no tokens, and `fate` says what becomes of it.
    """
    with ExitStack() as stack:
        files = [stack.enter_context(closing(CompanionFile(path))) for path in release.companion(folder)]
        holders = {name: file for file in files for name in file.ids()}
        found = {name: _analysed(name, text, holders.get(name)) for name, text in texts.items()}
    gaps = {name: each for name, each in found.items() if isinstance(each, _Gap)}
    _check_coverage(gaps, frameworks, release.root / folder)
    return tag(
        [
            _tokenised(name, texts[name], each, flaws, fate) if isinstance(each, _Gap) else each
            for name, each in found.items()
        ]
    )


def _analysed(name: str, text: str, file: CompanionFile | None) -> Tokenised | _Gap:
    if file is None:
        return _Gap("there is no companion entry", "there is none with its id")
    try:
        return analysed(name, text, file.analysis(name)[0])
    except UserError as error:
        return _Gap("the companion entry is unusable", str(error))


def _check_coverage(
    gaps: Mapping[str, _Gap], frameworks: Mapping[str, Collection[str]], folder: Path
) -> None:
    """Refuse a framework that mostly lacks companion data. Other frameworks' files cover a part of it."""
    wanted = Counter(framework for names in frameworks.values() for framework in names)
    lacking = Counter(framework for name in gaps for framework in frameworks[name])
    if bare := [framework for framework in FRAMEWORKS if 2 * lacking[framework] > wanted[framework]]:
        first = next(name for name in gaps if bare[0] in frameworks[name])
        raise UserError(
            f"most {', '.join(bare)} sentences have no usable companion entry in {folder}. "
            + one_line(f"For {first}: {gaps[first].detail}")
        )


def _tokenised(name: str, text: str, gap: _Gap, flaws: Counter[str], fate: str) -> Tokenised:
    try:
        sentence = tokenised(name, text)
    except UserError:
        flaws[f"sentences {fate} as too long"] += 1
        return Tokenised(name, text, [])
    flaws[f"sentences tagged by spaCy, as {gap.kind}"] += 1
    return sentence
