"""The SDP metric for DM and PSD: dependencies between anchors, with a virtual one for each top."""

from collections.abc import Hashable, Iterable
from typing import Any

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.normalise import normalise
from hitachi_mrp.scoring.score import Rows, Score


class SdpScore(Score):
    HEADLINE = "labeled"

    def as_json(self) -> dict[str, Any]:
        """Each row also has `m`, the share of the graphs that match completely."""
        result = super().as_json()
        for row in self.rows:
            complete = [each.gold == each.system == each.correct for each in self.by_graph(row).values()]
            result[row]["m"] = sum(complete) / len(complete)
        return result


def score_sdp(gold: Iterable[Graph], system: Iterable[Graph]) -> SdpScore:
    return SdpScore.of(_compare, gold, system)


def labeled_dependencies(gold: Iterable[Graph], system: Iterable[Graph]) -> Counts:
    return score_sdp(gold, system).total()


def _compare(gold: Graph, system: Graph) -> Rows:
    sides = _dependencies(gold), _dependencies(system)
    return {
        "labeled": Counts.of(*sides),
        "unlabeled": Counts.of(*({ends for ends, _ in side} for side in sides)),
    }


def _dependencies(graph: Graph) -> set[tuple[Hashable, str | None]]:
    graph = normalise(graph)
    anchors = {node.id: tuple(node.anchors) for node in graph.nodes}
    virtual = {((None, anchors[top]), None) for top in graph.tops}
    return {*virtual, *(((anchors[edge.source], anchors[edge.target]), edge.label) for edge in graph.edges)}
