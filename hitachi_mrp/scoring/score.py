"""What all metrics share: the counts behind F1, a score's rows, and the pairs of graphs that it is over."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import one_line
from hitachi_mrp.graphs.graph import Graph

MAX_NODES = 2000  # the metrics tabulate every two nodes; a sentence of 400 tokens has some 700
MAX_ANCHORED = 2_000_000  # characters under all of a graph's anchors, which the metrics hold as sets


@dataclass(frozen=True)
class Counts:
    """The numbers of gold tuples, of system tuples, and of those that match."""

    gold: int = 0
    system: int = 0
    correct: int = 0

    @classmethod
    def of(cls, gold: Set[object], system: Set[object]) -> "Counts":
        return cls(len(gold), len(system), len(gold & system))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.gold + other.gold, self.system + other.system, self.correct + other.correct)

    @property
    def p(self) -> float:
        return self.correct / self.system if self.system else 0.0

    @property
    def r(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f(self) -> float:
        return 2 * self.correct / (self.gold + self.system) if self.correct else 0.0

    @property
    def errors(self) -> int:
        """The tuples that are missing or spurious."""
        return self.gold + self.system - 2 * self.correct

    def as_json(self) -> dict[str, float]:
        return {"g": self.gold, "s": self.system, "c": self.correct, "p": self.p, "r": self.r, "f": self.f}


Rows = dict[str, Counts]


@dataclass(frozen=True)
class Score:
    """Counts in named rows, such as `labeled primary`, for each graph and in total."""

    HEADLINE: ClassVar[str] = "all"  # the row that papers quote

    graphs: dict[str, Rows]  # by id, in the gold standard's order
    inexact: list[str] = field(default_factory=list)  # the graphs whose matches are only a lower bound

    @classmethod
    def of(
        cls, compare: Callable[[Graph, Graph], Rows], gold: Iterable[Graph], system: Iterable[Graph]
    ) -> Self:
        return cls({graph.id: compare(graph, answer) for graph, answer in pair_graphs(gold, system)})

    def by_graph(self, row: str | None = None) -> dict[str, Counts]:
        """One row of each graph, which is what the bootstrap resamples. By default, the headline."""
        name = row or self.HEADLINE
        if self.graphs and not any(name in rows for rows in self.graphs.values()):
            raise KeyError(name)
        return {graph_id: rows.get(name, Counts()) for graph_id, rows in self.graphs.items()}

    def total(self, row: str | None = None) -> Counts:
        return sum(self.by_graph(row).values(), Counts())

    @property
    def rows(self) -> Rows:
        totals: Rows = defaultdict(Counts)
        for rows in self.graphs.values():
            for name, counts in rows.items():
                totals[name] += counts
        return dict(totals)

    def as_json(self) -> dict[str, Any]:
        """A row named by two words is nested under the first."""
        result: dict[str, Any] = {"n": len(self.graphs), **self._inexact_json()}
        for name, counts in self.rows.items():
            group, _, part = name.partition(" ")
            result.setdefault(group, {}).update({part: counts.as_json()} if part else counts.as_json())
        return result

    def _inexact_json(self) -> dict[str, object]:
        """The official scorer has no such keys, so they are there only if a search met its limit."""
        exact = len(self.graphs) - len(self.inexact)
        return {"exact": exact, "inexact": self.inexact} if self.inexact else {}


def _index_graphs(graphs: Iterable[Graph], side: str) -> dict[tuple[str, str], Graph]:
    """The graphs by framework and id. `side` says in an error whose they are."""
    index = {}
    for graph in graphs:
        if (graph.framework, graph.id) in index:
            raise UserError(one_line(f"{side} has two {graph.framework} graphs with the id {graph.id}"))
        if len(graph.nodes) > MAX_NODES:
            raise UserError(
                f"{graph.framework} graph {graph.id} of {side} has {len(graph.nodes)} nodes; "
                f"the scorer takes at most {MAX_NODES}"
            )
        index[graph.framework, graph.id] = graph
    return index


def pair_graphs(gold: Iterable[Graph], system: Iterable[Graph]) -> list[tuple[Graph, Graph]]:
    """Each gold graph with its answer, which is empty if the system gave none.

    A graph without text takes the other's, so that their anchors are read alike.
    """
    answers = _index_graphs(system, "the system output")
    pairs = []
    for key, graph in _index_graphs(gold, "the gold standard").items():
        answer = answers.get(key, Graph(graph.id, graph.framework))
        pairs.append(
            (replace(graph, text=graph.text or answer.text), replace(answer, text=answer.text or graph.text))
        )
        for each in pairs[-1]:
            _check_anchors(each)
    return pairs


def _check_anchors(graph: Graph) -> None:
    length = len(graph.text or "")
    spans = (anchor for node in graph.nodes for anchor in node.anchors)
    covered = sum(max(0, min(end, length) - max(start, 0)) for start, end in spans)
    if covered > MAX_ANCHORED:
        raise UserError(
            f"the anchors of {graph.framework} graph {graph.id} cover {covered:,} characters in all; "
            f"the scorer takes at most {MAX_ANCHORED:,}"
        )
