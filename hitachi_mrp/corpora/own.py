"""A user's own graph files, in any format, as examples to train on."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import one_line
from hitachi_mrp.graphs.formats import read_entries
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.validation import problems, usable_graph
from hitachi_mrp.text.companion import sentences_for
from hitachi_mrp.text.sentence import Example, check_text, check_tokens
from hitachi_mrp.text.tagger import token_spans


@dataclass
class Discards:
    """The graphs that were read but will not be used."""

    counts: Counter[str] = field(default_factory=Counter)  # by reason
    firsts: dict[str, str] = field(default_factory=dict)  # where each reason was first met

    def add(self, reason: str, place: str) -> None:
        self.counts[reason] += 1
        self.firsts.setdefault(reason, place)

    def lines(self) -> list[str]:
        return [
            f"Discarded {n:,}: {reason} (the first: {self.firsts[reason]})"
            for reason, n in self.counts.items()
        ]


def own_examples(
    paths: Sequence[Path],
    frameworks: Collection[str],
    companion: Path | None,
    discards: Discards,
    supported: Collection[str] | None = None,
) -> list[Example]:
    """The graphs in `frameworks`, or all if that is empty. Graphs with one id are of one sentence.

    If `supported` is given, to keep a graph of any other framework is an error.
    """
    texts: dict[str, tuple[str, str]] = {}  # by id, with the place that gave it
    graphs: dict[str, dict[str, Graph]] = {}
    for entry in (entry for path in paths for entry in read_entries(path, "mrp")):
        graph = usable_graph(entry)
        if frameworks and graph.framework not in frameworks:
            continue
        try:
            _check_graph(graph, supported)
            text, place = texts.setdefault(graph.id, (graph.text or "", entry.place))
            if text != graph.text:
                raise UserError(f"its id stands for another sentence in {place}")
            if graph.framework in graphs.get(graph.id, {}):
                raise UserError(f"it is the second {graph.framework} graph with that id")
        except UserError as error:
            raise UserError(one_line(f"{entry.place}: graph {graph.id}: {error}")) from None
        if not text.strip():
            discards.add(f"{graph.framework}: the text is blank", entry.place)
        elif faults := problems(graph):
            discards.add(f"{graph.framework}: ill-formed", one_line(f"{entry.place}: {faults[0]}"))
        else:
            graphs.setdefault(graph.id, {})[graph.framework] = graph
    sentences = sentences_for({name: texts[name][0] for name in graphs}, companion)
    return [Example(sentence, graphs[sentence.id]) for sentence in sentences]


def _check_graph(graph: Graph, supported: Collection[str] | None) -> None:
    if supported and graph.framework not in supported:
        raise UserError(f"the framework `{graph.framework}` is none of {', '.join(supported)}")
    if graph.text is None:
        raise UserError("it has no `input`, and training needs the text")
    check_text(graph.text)
    check_tokens(len(token_spans(graph.text)))
