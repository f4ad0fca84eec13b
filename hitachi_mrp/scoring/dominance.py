"""Which UCCA nodes lie under which."""

import numpy as np

from hitachi_mrp.graphs.graph import Graph


def dominance(graph: Graph) -> np.ndarray:
    """`[a, b]` is whether one or more primary edges lead from the node at position `a` to that at `b`."""
    position = {node.id: at for at, node in enumerate(graph.nodes)}
    parent_of = np.zeros((len(position), len(position)), dtype=bool)
    for edge in graph.edges:
        if not edge.is_remote:
            parent_of[position[edge.source], position[edge.target]] = True
    below = parent_of
    for middle in np.flatnonzero(parent_of.any(axis=0) & parent_of.any(axis=1)):  # Warshall's closure
        below[below[:, middle]] |= below[middle]
    return below
