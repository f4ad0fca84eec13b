"""The MRP task's UCCA metric: edges between yields. It is not the metric of `semeval`."""

from collections.abc import Hashable, Iterable
from itertools import compress
from typing import Any

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.dominance import dominance
from hitachi_mrp.scoring.normalise import characters, normalise
from hitachi_mrp.scoring.score import Rows, Score


class UccaScore(Score):
    HEADLINE = "labeled all"

    def as_json(self) -> dict[str, Any]:
        """The official scorer's keys, which leave the pooling to the reader."""
        result = super().as_json()
        for group in ("labeled", "unlabeled"):
            result.get(group, {}).pop("all", None)
        return result


def score_ucca(gold: Iterable[Graph], system: Iterable[Graph]) -> UccaScore:
    return UccaScore.of(_compare, gold, system)


def labeled_yields(gold: Iterable[Graph], system: Iterable[Graph]) -> Counts:
    return score_ucca(gold, system).total()


def edge_rows(group: str, primary: Counts, remote: Counts) -> Rows:
    return {f"{group} primary": primary, f"{group} remote": remote, f"{group} all": primary + remote}


def _compare(gold: Graph, system: Graph) -> Rows:
    kinds = list(zip(_edges(gold), _edges(system), strict=True))
    labeled = (Counts.of(*sides) for sides in kinds)
    unlabeled = (Counts.of(*({ends for ends, _ in side} for side in sides)) for sides in kinds)
    return edge_rows("labeled", *labeled) | edge_rows("unlabeled", *unlabeled)


def _edges(graph: Graph) -> list[set[tuple[Hashable, str | None]]]:
    """The primary edges, and the remote ones."""
    graph = normalise(graph)
    own = [characters(node.anchors, graph.text) for node in graph.nodes]
    yields = {
        node.id: positions.union(*compress(own, below))
        for node, positions, below in zip(graph.nodes, own, dominance(graph).tolist(), strict=True)
    }
    kinds: list[set[tuple[Hashable, str | None]]] = [set(), set()]
    for edge in graph.edges:
        kinds[edge.is_remote].add(((yields[edge.source], yields[edge.target]), edge.label))
    return kinds
