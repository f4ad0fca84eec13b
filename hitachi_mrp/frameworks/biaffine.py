"""Section 4.1: edges and their labels (equations 6 and 8). UCCA and AMR predict theirs the same way."""

from collections.abc import Sequence

import numpy as np

from hitachi_mrp.frameworks.arcs import IGNORED, Arcs
from hitachi_mrp.frameworks.head import cross_entropy, on_host
from hitachi_mrp.nn.attention import IMPOSSIBLE
from hitachi_mrp.nn.backend import F, Variable, chainer
from hitachi_mrp.nn.biaffine import EdgeBiaffine, LabelBiaffine
from hitachi_mrp.nn.layers import Mlp
from hitachi_mrp.nn.packing import NO_ROW, Packing, take_rows
from hitachi_mrp.settings import BiaffineSettings


class EdgeClassifier(chainer.Chain):
    """Equation 6."""

    def __init__(self, settings: BiaffineSettings, in_size: int) -> None:
        super().__init__()
        with self.init_scope():
            self.source = Mlp(in_size, settings.edge_mlp, settings.edge_dropout)
            self.target = Mlp(in_size, settings.edge_mlp, settings.edge_dropout)
            self.biaffine = EdgeBiaffine(settings.edge_mlp)

    def forward(self, states: Variable, packing: Packing) -> Variable:
        return self.biaffine(self.source(states), self.target(states), packing)

    def loss(self, states: Variable, packing: Packing, gold: Sequence[Arcs]) -> Variable:
        pairs = Packing(packing.lengths**2)
        present = np.zeros(pairs.size, np.int32)
        present[pairs.rows([[i * arcs.size + j for i, j in arcs.pairs] for arcs in gold])] = 1
        return F.sum(F.sigmoid_cross_entropy(self(states, packing), self.xp.asarray(present), reduce="no"))

    def probabilities(self, states: Variable, packing: Packing) -> list[np.ndarray]:
        """(n, n) for each sentence."""
        # Double precision keeps confident edges apart, which the spanning tree needs.
        flat = on_host(F.sigmoid(F.cast(self(states, packing), np.float64)))
        blocks = Packing(packing.lengths**2).slices
        return [flat[block].reshape(size, size) for block, size in zip(blocks, packing.lengths, strict=True)]


class ParentClassifier(EdgeClassifier):
    """The switch `softmax_parents`: in a tree a node has one parent, so its candidates compete."""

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


class LabelClassifier(chainer.Chain):
    """Equation 8."""

    def __init__(self, settings: BiaffineSettings, in_size: int, classes: int) -> None:
        super().__init__()
        with self.init_scope():
            self.source = Mlp(in_size, settings.label_mlp, settings.label_dropout)
            self.target = Mlp(in_size, settings.label_mlp, settings.label_dropout)
            self.biaffine = LabelBiaffine(settings.label_mlp, max(classes, 1))

    def loss(self, states: Variable, packing: Packing, *layers: Sequence[Arcs]) -> Variable:
        """Over the gold edges of one or more layers, each with the arcs of every sentence."""
        edges = [
            (start + i, start + j, label)
            for gold in layers
            for start, arcs in zip(packing.starts, gold, strict=True)
            for (i, j), label in zip(arcs.pairs, arcs.labels, strict=True)
            if label >= 0
        ]
        if not edges:
            return Variable(self.xp.zeros((), states.dtype))
        sources, targets, labels = np.array(edges).T
        return cross_entropy(
            self.biaffine(self.source(states), self.target(states), sources, targets), labels
        )

    def probabilities(self, states: Variable, packing: Packing) -> list[np.ndarray]:
        """(n, n, C) for each sentence."""
        scores = self.biaffine.all_pairs(self.source(states).array, self.target(states).array, packing)
        return [on_host(F.softmax(sentence, axis=2)) for sentence in scores]
