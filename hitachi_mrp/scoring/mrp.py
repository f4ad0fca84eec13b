"""The MRP metric (Oepen et al. 2019): F1 over tuples, under the node mapping that matches the most."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, ClassVar, Literal, NamedTuple, get_args

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.exact_search import best_mapping
from hitachi_mrp.scoring.official_search import as_read, official_mapping
from hitachi_mrp.scoring.score import Counts, Rows, Score, pair_graphs
from hitachi_mrp.scoring.tuples import KINDS, Fact, count_matches, facts, normalise

# `official` maps UCCA's nodes as the official scorer does, step limit included. Other frameworks stay exact.
Search = Literal["exact", "official"]


class Alignment(NamedTuple):
    """Two normalised graphs with their tuples, and the system node of each mapped gold node, by position."""

    gold: Graph
    system: Graph
    gold_facts: list[Fact]
    system_facts: list[Fact]
    mapping: dict[int, int]
    exact: bool

    def score(self) -> "GraphScore":
        counts = count_matches(self.gold_facts, self.system_facts, self.mapping)
        return GraphScore(counts, self.exact, null=not self.system.nodes)


@dataclass(frozen=True)
class GraphScore:
    counts: dict[str, Counts]  # by kind of tuple
    exact: bool  # if not, the search met its limit and the matches are a lower bound
    null: bool  # the system graph is missing or has no nodes

    @property
    def all(self) -> Counts:
        return sum(self.counts.values(), Counts())


@dataclass(frozen=True)
class MrpScore:
    """One framework's result."""

    HEADLINE: ClassVar[str] = "all"

    graphs: dict[str, GraphScore] = field(default_factory=dict)  # by id, in the gold standard's order

    def add(self, aligned: Alignment) -> None:
        self.graphs[aligned.gold.id] = aligned.score()

    def by_graph(self) -> dict[str, Counts]:
        return {graph_id: graph.all for graph_id, graph in self.graphs.items()}

    @property
    def counts(self) -> dict[str, Counts]:
        return {kind: sum((graph.counts[kind] for graph in self.graphs.values()), Counts()) for kind in KINDS}

    @property
    def all(self) -> Counts:
        return sum(self.counts.values(), Counts())

    @property
    def rows(self) -> Rows:
        return self.counts | {"all": self.all}

    @property
    def inexact(self) -> list[str]:
        """The ids of the graphs that were not solved exactly."""
        return [graph_id for graph_id, graph in self.graphs.items() if not graph.exact]

    def as_json(self) -> dict[str, Any]:
        return {
            "n": len(self.graphs),
            "null": sum(graph.null for graph in self.graphs.values()),
            "exact": len(self.graphs) - len(self.inexact),
            **{kind: counts.as_json() for kind, counts in self.rows.items()},
        }


def score_mrp(
    gold: Iterable[Graph], system: Iterable[Graph], search: Search = "exact"
) -> dict[str, MrpScore]:
    """The score of each framework that `gold` has."""
    scores: dict[str, MrpScore] = {}
    for graph, answer in pair_graphs(gold, system):
        scores.setdefault(graph.framework, MrpScore()).add(align(graph, answer, search))
    return scores


def score_graph(gold: Graph, system: Graph, search: Search = "exact") -> GraphScore:
    return align(gold, system, search).score()


def align(gold: Graph, system: Graph, search: Search = "exact") -> Alignment:
    is_official = searches_officially(gold.framework, search)
    gold, system = (normalise(as_read(graph) if is_official else graph) for graph in (gold, system))
    tuples = facts(gold), facts(system)
    found = official_mapping(gold, system) if is_official else best_mapping(gold, system, *tuples)
    return Alignment(gold, system, *tuples, *found)


def searches_officially(framework: str, search: Search) -> bool:
    if search not in get_args(Search):
        raise ValueError(f"the search is {' or '.join(get_args(Search))}, not {search!r}")
    return search == "official" and framework == "ucca"


def macro_f1(scores: Mapping[str, MrpScore | Score]) -> float:
    """The mean of the frameworks' F1. Under the MRP metric, it is the task's official score."""
    return fmean(score.rows[score.HEADLINE].f for score in scores.values()) if scores else 0.0
