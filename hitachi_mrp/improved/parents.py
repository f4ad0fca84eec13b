"""The switch `softmax_parents`, for UCCA and AMR."""

from collections.abc import Sequence

import numpy as np

from hitachi_mrp.frameworks.arcs import IGNORED, Arcs
from hitachi_mrp.frameworks.biaffine import EdgeClassifier
from hitachi_mrp.frameworks.head import cross_entropy, on_host
from hitachi_mrp.nn.attention import IMPOSSIBLE
from hitachi_mrp.nn.backend import F, Variable
from hitachi_mrp.nn.packing import NO_ROW, Packing, take_rows
from hitachi_mrp.settings import BiaffineSettings


class ParentClassifier(EdgeClassifier):
    """An edge classifier for trees. A node has one parent, so its candidates compete in a softmax."""

    def __init__(self, settings: BiaffineSettings, in_size: int, parents_come_first: bool = False) -> None:
        super().__init__(settings, in_size)
        self.parents_come_first = parents_come_first

    def loss(self, states: Variable, packing: Packing, gold: Sequence[Arcs]) -> Variable:
        parents = np.full(packing.size, IGNORED)
        for start, arcs in zip(packing.starts, gold, strict=True):
            for parent, child in arcs.pairs:
                parents[start + child] = parent
        return cross_entropy(self._candidates(states, packing), parents)

    def probabilities(self, states: Variable, packing: Packing) -> list[np.ndarray]:
        by_child = on_host(F.softmax(F.cast(self._candidates(states, packing), np.float64)))
        return [by_child[rows, : rows.stop - rows.start].T for rows in packing.slices]

    def _candidates(self, states: Variable, packing: Packing) -> Variable:
        """(N, L): for each node, the score of each place in its sequence as its parent."""
        children, parents = packing.positions[:, None], np.arange(packing.longest)
        lengths = packing.lengths[packing.owners, None]
        allowed = (
            parents < children if self.parents_come_first else (parents < lengths) & (parents != children)
        )
        pairs = Packing(packing.lengths**2).starts[packing.owners, None] + parents * lengths + children
        scores = take_rows(F.expand_dims(self(states, packing), 1), np.where(allowed, pairs, NO_ROW))
        return F.squeeze(scores, 2) + self.xp.asarray(~allowed * IMPOSSIBLE, states.dtype)
