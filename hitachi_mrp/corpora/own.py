"""A user's own graph files, in any format, as examples to train on."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import Entry, one_line
from hitachi_mrp.graphs.formats import read_entries
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.tokens import plain_letters, with_text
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
    read = [(entry, usable_graph(entry)) for path in paths for entry in _entries(path, frameworks)]
    read = [(entry, graph) for entry, graph in read if not frameworks or graph.framework in frameworks]
    _supply_ids(read)
    # Each id's text, with the place that gave it. Raw text goes before one that was joined from tokens.
    texts: dict[str, tuple[str, str]] = {}
    for entry, graph in sorted(read, key=lambda pair: pair[0].is_joined):
        texts.setdefault(graph.id, (graph.text or "", entry.place))
    graphs: dict[str, dict[str, Graph]] = {}
    for entry, graph in read:
        text, place = texts[graph.id]
        try:
            _check_graph(graph, entry.format, supported)
            if text != graph.text:
                if plain_letters(text) != plain_letters(graph.text or ""):
                    raise UserError(f"its id stands for another sentence in {place}")
                graph = with_text(graph, text)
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


def _entries(path: Path, frameworks: Collection[str]) -> Iterator[Entry]:
    """If a table does not show whether it is DM or PSD, the frameworks that are wanted may settle it."""
    likely = [name for name in frameworks if name in ("dm", "psd")] or list(frameworks)
    return read_entries(path, default_framework=likely[0] if len(likely) == 1 else None)


def _supply_ids(read: Sequence[tuple[Entry, Graph]]) -> None:
    """A graph without an id joins a sentence of its text that lacks its framework, or else makes a new one.

    The ids that the reader invents start again in each file, and would join unrelated sentences.
    """
    sentences: dict[str, dict[str, set[str]]] = {}  # the frameworks, by text and then id
    for number, (entry, graph) in enumerate(sorted(read, key=lambda pair: not pair[0].has_id), start=1):
        known = sentences.setdefault(plain_letters(graph.text or ""), {})
        if not entry.has_id:
            free = (name for name, held in known.items() if graph.framework not in held)
            graph.id = next(free, f"unnamed-{number}")
        known.setdefault(graph.id, set()).add(graph.framework)


def _check_graph(graph: Graph, format: str, supported: Collection[str] | None) -> None:
    if supported and graph.framework not in supported:
        raise UserError(f"the framework `{graph.framework}` is none of {', '.join(supported)}")
    if graph.text is None:
        lacked = {"mrp": "`input`", "penman": "`# ::snt` line"}.get(format, "sentence")
        raise UserError(f"it has no {lacked}, and training needs the text")
    check_text(graph.text)
    check_tokens(len(token_spans(graph.text)))
