"""The Chu-Liu-Edmonds algorithm on a dense matrix, for AMR (section 7.3) and well-formed UCCA.

It is written out here because networkx's version would take longer than the network that it follows.
"""

import numpy as np


def maximum_spanning_tree(weights: np.ndarray) -> list[int]:
    """Each node's parent in the heaviest tree rooted at node 0, whose own parent is -1.

    `weights[parent, child]` is -inf for a forbidden edge. Those from the root must be finite.
    """
    # Each cycle becomes one new node, after the others. There are fewer cycles than nodes.
    size = len(weights)
    table = np.full((2 * size, 2 * size), -np.inf)
    table[:size, :size] = weights
    np.fill_diagonal(table, -np.inf)
    parents = np.full(len(table), -1)
    parents[1:size] = table[:size, 1:size].argmax(axis=0)
    settled, contractions = {0}, []  # a settled node is under the root, or within a contracted cycle
    start, new = 1, size
    while start < new:
        if (cycle := _cycle_above(start, parents, settled)) is None:
            start += 1
            continue
        # Entering the cycle at a node gives up that node's edge in the cycle.
        entering = table[:new, cycle] - table[parents[cycle], cycle]
        leaving = table[cycle, :new]
        contractions.append((cycle[entering.argmax(axis=1)], cycle[leaving.argmax(axis=0)]))
        table[:new, new], table[new, :new] = entering.max(axis=1), leaving.max(axis=0)
        table[cycle] = -np.inf
        members = set(cycle.tolist())
        settled |= members
        orphans = [n for n, parent in enumerate(parents.tolist()) if parent in members and n not in settled]
        orphans.append(new)
        new += 1
        parents[orphans] = table[:new, orphans].argmax(axis=0)
    for entries, exits in reversed(contractions):
        new -= 1
        children = np.flatnonzero(parents[:new] == new)
        parents[children] = exits[children]
        parents[entries[parents[new]]] = parents[new]
    return parents[:size].tolist()


def _cycle_above(node: int, parents: np.ndarray, settled: set[int]) -> np.ndarray | None:
    """The cycle that the node's ancestors run into. If they reach the root instead, they are settled."""
    path: dict[int, int] = {}
    while node not in settled:
        if node in path:
            return np.array(list(path)[path[node] :])
        path[node] = len(path)
        node = int(parents[node])
    settled.update(path)
    return None
