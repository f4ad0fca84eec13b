"""Which UCCA nodes lie under which."""

import numpy as np

from hitachi_mrp.graphs.graph import Graph


def dominance(graph: Graph) -> np.ndarray:
    """`[a, b]` is whether one or more primary edges lead from the node at position `a` to that at `b`."""
    position = {node.id: at for at, node in enumerate(graph.nodes)}
    below = np.zeros((len(position), len(position)), dtype=bool)
    for edge in graph.edges:
        if not edge.is_remote:
            below[position[edge.source], position[edge.target]] = True
    for middle in np.flatnonzero(below.any(axis=0) & below.any(axis=1)):  # Warshall's closure
        below[below[:, middle]] |= below[middle]
    return below
