"""The result of one metric on one framework."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.pairing import pair_graphs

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
        result: dict[str, Any] = {"n": len(self.graphs)}
        for name, counts in self.rows.items():
            group, _, part = name.partition(" ")
            result.setdefault(group, {}).update({part: counts.as_json()} if part else counts.as_json())
        return result
