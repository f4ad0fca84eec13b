"""The UCCA metric: labelled edges between yields, pooled over primary and remote edges."""

from collections.abc import Hashable, Iterable
from itertools import compress

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.dominance import dominance
from hitachi_mrp.scoring.normalise import characters, normalise
from hitachi_mrp.scoring.pairing import pair_graphs


def labeled_yields(gold: Iterable[Graph], system: Iterable[Graph]) -> Counts:
    return sum((Counts.of(*map(_edges, pair)) for pair in pair_graphs(gold, system)), Counts())


def _edges(graph: Graph) -> set[Hashable]:
    graph = normalise(graph)
    own = [characters(node.anchors, graph.text) for node in graph.nodes]
    yields = {
        node.id: positions.union(*compress(own, below))
        for node, positions, below in zip(graph.nodes, own, dominance(graph).tolist(), strict=True)
    }
    return {(yields[edge.source], yields[edge.target], edge.label, edge.is_remote) for edge in graph.edges}
