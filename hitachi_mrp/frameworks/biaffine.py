"""Section 4.1: edges and their labels (equations 6 and 8). UCCA and AMR predict theirs the same way."""

from collections.abc import Callable, Sequence

import numpy as np

from hitachi_mrp.frameworks.arcs import ArcIndex, Arcs, LabelProbabilities
from hitachi_mrp.frameworks.head import cross_entropy, on_host
from hitachi_mrp.nn.backend import F, Variable, chainer
from hitachi_mrp.nn.biaffine import EdgeBiaffine, LabelBiaffine
from hitachi_mrp.nn.layers import Mlp, predicting
from hitachi_mrp.nn.packing import Packing, take_rows
from hitachi_mrp.nn.products import current_multiplier, using_multiplier
from hitachi_mrp.settings import BiaffineSettings

# These decide when a label is scored, and never which is chosen.
_LIKELY, _LIKELY_ARCS_PER_NODE, _ARCS_AT_ONCE = 0.1, 4, 4096


class EdgeClassifier(chainer.Chain):
    """Equation 6: the probability of an edge, for each ordered pair of positions."""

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
        """An array (from, to) for each sentence."""
        # Double precision keeps confident edges apart, which the spanning tree needs.
        flat = on_host(F.sigmoid(F.cast(self(states, packing), np.float64)))
        blocks = Packing(packing.lengths**2).slices
        return [flat[block].reshape(size, size) for block, size in zip(blocks, packing.lengths, strict=True)]


class LabelClassifier(chainer.Chain):
    """Equation 8: the label of an edge.

    `few_targets` says that arcs share targets more than sources, which affects only speed.
    """

    def __init__(
        self, settings: BiaffineSettings, in_size: int, classes: int, few_targets: bool = False
    ) -> None:
        super().__init__()
        self.few_targets = few_targets
        with self.init_scope():
            self.source = Mlp(in_size, settings.label_mlp, settings.label_dropout)
            self.target = Mlp(in_size, settings.label_mlp, settings.label_dropout)
            self.biaffine = LabelBiaffine(settings.label_mlp, max(classes, 1))

    def loss(self, states: Variable, packing: Packing, *layers: Sequence[Arcs]) -> Variable:
        """The loss over the gold edges of one or more layers, each with the arcs of every sentence."""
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
        # The MLPs skip the rows that no arc needs, which in a tree are most of the sources.
        (from_rows, sources), (to_rows, targets) = (
            np.unique(ends, return_inverse=True) for ends in (sources, targets)
        )
        x, y = self.source(take_rows(states, from_rows)), self.target(take_rows(states, to_rows))
        return cross_entropy(self.biaffine(x, y, sources, targets, self.few_targets), labels)

    def probabilities(
        self, states: Variable, packing: Packing, edges: Sequence[np.ndarray], is_tree: bool = False
    ) -> list[LabelProbabilities]:
        """Each sentence's label probabilities. The arcs that `edges` make likely are scored now, at once.

        Decoding asks for few others: those that an ensemble adopts, or that complete a tree.
        """
        x, y, multiplier = self.source(states), self.target(states), current_multiplier()

        def score(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
            with predicting(), using_multiplier(multiplier):
                return on_host(F.softmax(self.biaffine(x, y, sources, targets, self.few_targets)))

        classes = len(self.biaffine.W)
        sentences = [_ArcLabels(score, rows, classes) for rows in packing.slices]
        likely = [_likely_arcs(each, is_tree) for each in edges]
        pairs = np.concatenate([arcs + start for arcs, start in zip(likely, packing.starts, strict=True)])
        scored = iter(score(*pairs.T) if len(pairs) else ())
        for labels, arcs in zip(sentences, likely, strict=True):
            labels.known.update(zip(map(tuple, arcs.tolist()), scored, strict=False))
        return list(sentences)


class _ArcLabels:
    """One sentence's `LabelProbabilities`. `score` takes rows of the whole batch."""

    def __init__(
        self, score: Callable[[np.ndarray, np.ndarray], np.ndarray], rows: slice, classes: int
    ) -> None:
        self._score, self._start = score, rows.start
        self.shape = rows.stop - rows.start, rows.stop - rows.start, classes
        self.known: dict[tuple[object, ...], np.ndarray] = {}

    def __getitem__(self, arcs: ArcIndex, /) -> np.ndarray:
        if np.isscalar(arcs[0]) and arcs in self.known:
            return self.known[arcs]
        wanted = list(zip(*(np.ravel(ends).tolist() for ends in arcs), strict=True))
        missing = [arc for arc in wanted if arc not in self.known]
        for first in range(0, len(missing), _ARCS_AT_ONCE):
            part = missing[first : first + _ARCS_AT_ONCE]
            self.known.update(zip(part, self._score(*(np.array(part).T + self._start)), strict=True))
        return np.reshape([self.known[arc] for arc in wanted], (*np.shape(arcs[0]), self.shape[2]))


def _likely_arcs(edges: np.ndarray, is_tree: bool) -> np.ndarray:
    """The sources and targets, (E, 2). A network that is sure of nothing gets only a few for each node."""
    likely = edges > _LIKELY
    if likely.sum() > _LIKELY_ARCS_PER_NODE * len(edges):
        likely[:] = False
    if is_tree:
        likely[edges.argmax(axis=0), np.arange(len(edges))] = True
    return np.argwhere(likely)
