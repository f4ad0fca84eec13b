"""The two biaffine forms (equations 7 and 9) over packed batches."""

import numpy as np

from hitachi_mrp.nn.backend import Array, F, L, Variable, chainer
from hitachi_mrp.nn.packing import Packing, sum_rows


class EdgeBiaffine(chainer.Chain):
    """Equation 7: xᵀUy + W[x; y] + b, for every pair within each sequence."""

    def __init__(self, size: int) -> None:
        super().__init__()
        with self.init_scope():
            # The form equals (Ax + a)·[y; 1], where A stacks Uᵀ on W's x half, and a stacks W's y half on b.
            self.affine = L.Linear(size, size + 1, initialW=0)

    def forward(self, x: Variable, y: Variable, packing: Packing) -> Variable:
        """Each sequence's (n, n) scores, flattened and end to end."""
        ones = self.xp.ones((len(y), 1), y.dtype)
        return PairProducts(packing)(self.affine(x), F.concat([y, ones]))


class LabelBiaffine(chainer.Link):
    """Equation 9: xᵀU_c y + W_c y, for each class c."""

    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        with self.init_scope():
            self.U = chainer.Parameter(0, (size, classes * size))
            self.W = chainer.Parameter(0, (classes, size))

    def forward(self, x: Variable, y: Variable, sources: np.ndarray, targets: np.ndarray) -> Variable:
        """(E, C) scores for the E pairs of rows `x[sources]`, `y[targets]`. The loss needs no others."""
        return ChosenPairs(sources, targets)(x, y, self.U) + F.linear(y, self.W)[targets]

    def all_pairs(self, x: Array, y: Array, packing: Packing) -> list[Array]:
        """Each sequence's (n, n, C) scores, without gradients."""
        projected = (x @ self.U.array).reshape(len(x), *self.W.shape)
        projected += self.W.array
        return [y[rows] @ projected[rows].swapaxes(1, 2) for rows in packing.slices]


class PairProducts(chainer.Function):
    def __init__(self, packing: Packing) -> None:
        self.blocks = list(zip(packing.slices, Packing(packing.lengths**2).slices, strict=True))

    def forward(self, inputs: tuple[Array, Array]) -> tuple[Array]:
        x, y = inputs
        xp = chainer.backend.get_array_module(x)
        return (xp.concatenate([(x[rows] @ y[rows].T).ravel() for rows, _ in self.blocks]),)

    def backward(self, inputs: tuple[Array, Array], gradients: tuple[Array]) -> tuple[Array, Array]:
        x, y = inputs
        xp = chainer.backend.get_array_module(x)
        d_x, d_y = xp.empty_like(x), xp.empty_like(y)
        for rows, pairs in self.blocks:
            d_scores = gradients[0][pairs].reshape(rows.stop - rows.start, -1)
            d_x[rows] = d_scores @ y[rows]
            d_y[rows] = d_scores.T @ x[rows]
        return d_x, d_y


class ChosenPairs(chainer.Function):
    """xᵀU_c y for some pairs. The costly product, xᵀU, is taken once for each distinct source."""

    def __init__(self, sources: np.ndarray, targets: np.ndarray) -> None:
        self.targets = targets
        self.sources, self.groups, degrees = np.unique(sources, return_inverse=True, return_counts=True)
        self.slots = np.empty_like(self.groups)  # each pair's place among those of its source
        self.slots[np.argsort(self.groups, kind="stable")] = Packing(degrees).positions

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array]:
        x, y, u = inputs
        self.projected = (x[self.sources] @ u).reshape(len(self.sources), -1, y.shape[1])
        scores = self._by_source(y[self.targets]) @ self.projected.swapaxes(1, 2)
        return (scores[self.groups, self.slots],)

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array]) -> tuple[Array, ...]:
        x, y, u = inputs
        d_scores = self._by_source(gradients[0])
        d_targets = (d_scores @ self.projected)[self.groups, self.slots]
        d_projected = (d_scores.swapaxes(1, 2) @ self._by_source(y[self.targets])).reshape(
            len(self.sources), -1
        )
        return (
            sum_rows(d_projected @ u.T, self.sources, len(x)),
            sum_rows(d_targets, self.targets, len(y)),
            x[self.sources].T @ d_projected,
        )

    def _by_source(self, values: Array) -> Array:
        xp = chainer.backend.get_array_module(values)
        grouped = xp.zeros((len(self.sources), self.slots.max() + 1, values.shape[1]), values.dtype)
        grouped[self.groups, self.slots] = values
        return grouped
