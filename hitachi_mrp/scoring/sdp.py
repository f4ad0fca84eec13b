"""The SDP metric for DM and PSD: labelled dependencies, with a virtual one for each top."""

from collections.abc import Hashable, Iterable

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.normalise import normalise
from hitachi_mrp.scoring.pairing import pair_graphs


def labeled_dependencies(gold: Iterable[Graph], system: Iterable[Graph]) -> Counts:
    return sum((Counts.of(*map(_dependencies, pair)) for pair in pair_graphs(gold, system)), Counts())


def _dependencies(graph: Graph) -> set[Hashable]:
    graph = normalise(graph)
    anchors = {node.id: tuple(node.anchors) for node in graph.nodes}
    virtual = {(None, anchors[top], None) for top in graph.tops}
    return {*virtual, *((anchors[edge.source], anchors[edge.target], edge.label) for edge in graph.edges)}
