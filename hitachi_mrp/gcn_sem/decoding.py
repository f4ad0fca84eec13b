"""From each token's own tags to one tree. The paper does not say what it does about tags that form none."""

from collections.abc import Sequence

import numpy as np

from hitachi_mrp.frameworks.spanning_tree import maximum_spanning_tree
from hitachi_mrp.graphs.bilexical import Dependency


def best_dependencies(
    heads: np.ndarray, labels: np.ndarray, names: Sequence[str], projective: bool
) -> list[Dependency]:
    """From one sentence's log probabilities. Several tokens can hang from the root, as scenes do."""
    weights = np.pad(heads.T, ((0, 0), (1, 0)))
    parents = (best_projective_tree if projective else maximum_spanning_tree)(weights)
    return [
        Dependency(parent - 1 if parent else None, names[label])
        for parent, label in zip(parents[1:], labels.argmax(axis=1), strict=True)
    ]


def best_projective_tree(weights: np.ndarray) -> list[int]:
    """Eisner's algorithm: like `maximum_spanning_tree`, among the trees in which no arcs cross.

    `whole[h, e]` is the best subtree of h that reaches to e on one side, and `arc[h, d]` the best span
    between h and its dependent d. All spans of a width are filled in at once.
    """
    size = len(weights)
    whole, arc = np.zeros((2, size, size))
    whole_split, arc_split = np.zeros((2, size, size), np.intp)
    for width in range(1, size):
        left = np.arange(size - width)
        right, inner = left + width, left[:, None] + np.arange(width)
        halves = whole[left[:, None], inner] + whole[right[:, None], inner + 1]
        best, split = halves.max(axis=1), left + halves.argmax(axis=1)
        for head, end, children in ((left, right, inner + 1), (right, left, inner)):
            arc[head, end], arc_split[head, end] = best + weights[head, end], split
            ways = arc[head[:, None], children] + whole[children, end[:, None]]
            whole[head, end], whole_split[head, end] = ways.max(axis=1), children[left, ways.argmax(axis=1)]
    parents, subtrees = [-1] * size, [(0, size - 1)]
    while subtrees:
        parent, reach = subtrees.pop()
        if parent != reach:
            child = int(whole_split[parent, reach])
            parents[child], cut = parent, int(arc_split[parent, child])
            subtrees += [(child, reach), (min(parent, child), cut), (max(parent, child), cut + 1)]
    return parents
