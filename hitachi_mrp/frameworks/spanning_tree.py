"""The Chu-Liu-Edmonds algorithm on a dense matrix, for AMR (section 7.3) and well-formed UCCA.

It is written out here because networkx's version would take longer than the network that it follows.
"""

import numpy as np


def maximum_spanning_tree(weights: np.ndarray) -> list[int]:
    """Each node's parent in the heaviest tree rooted at node 0, whose own parent is -1.

    `weights[parent, child]` is -inf for a forbidden edge. Those from the root must be finite.
    """
    weights = weights.astype(np.float64)
    contractions = []
    while True:
        np.fill_diagonal(weights, -np.inf)
        parents = weights.argmax(axis=0)
        parents[0] = -1
        cycle = _find_cycle(parents.tolist())
        if cycle is None:
            break
        # The cycle becomes one node, the last. Entering it at a node gives up that node's edge in the cycle.
        rest = np.delete(np.arange(len(weights)), cycle)
        entering = weights[np.ix_(rest, cycle)] - weights[parents[cycle], cycle]
        leaving = weights[np.ix_(cycle, rest)]
        contractions.append((parents, rest, cycle[entering.argmax(axis=1)], cycle[leaving.argmax(axis=0)]))
        weights = np.pad(weights[np.ix_(rest, rest)], (0, 1))
        weights[:-1, -1], weights[-1, :-1] = entering.max(axis=1), leaving.max(axis=0)
    for expanded, rest, entries, exits in reversed(contractions):
        for child, parent in enumerate(parents[1:-1], start=1):
            expanded[rest[child]] = exits[child] if parent == len(rest) else rest[parent]
        expanded[entries[parents[-1]]] = rest[parents[-1]]
        parents = expanded
    return parents.tolist()


def _find_cycle(parents: list[int]) -> np.ndarray | None:
    rooted = {0}
    for node in range(len(parents)):
        path: list[int] = []
        while node not in rooted:
            if node in path:
                return np.array(path[path.index(node) :])
            path.append(node)
            node = parents[node]
        rooted.update(path)
    return None
