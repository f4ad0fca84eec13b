"""Which UCCA nodes lie under which."""

import numpy as np

from hitachi_mrp.graphs.graph import Graph


def dominance(graph: Graph) -> np.ndarray:
    """`[a, b]` is whether one or more primary edges lead from the node at position `a` to that at `b`.

    Like the official scorer, this takes one depth-first pass. So an edge that closes a cycle brings its
    target, but only those of the target's descendants that are known by then.
    """
    position = {node.id: at for at, node in enumerate(graph.nodes)}
    children: list[list[int]] = [[] for _ in graph.nodes]
    for edge in reversed(graph.edges):
        if not edge.is_remote:
            children[position[edge.source]].append(position[edge.target])
    below = np.zeros((len(position), len(position)), dtype=bool)
    entered = set()
    for root in range(len(position)):
        path = [root]
        while path:
            node = path[-1]
            entered.add(node)
            if not children[node]:
                path.pop()
            elif children[node][-1] not in entered:
                path.append(children[node][-1])
            else:
                child = children[node].pop()
                below[node] |= below[child]
                below[node, child] = True
    return below
