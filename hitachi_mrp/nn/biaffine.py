"""The two biaffine forms (equations 7 and 9) over packed batches."""

from functools import partial

import numpy as np

from hitachi_mrp.nn.backend import Array, F, Variable, chainer
from hitachi_mrp.nn.layers import Linear
from hitachi_mrp.nn.packing import NO_ROW, Packing, sum_rows, take_rows
from hitachi_mrp.nn.products import multiplier

MOST_PADDED_ROWS = 1 << 15  # one long sentence among many short ones would fill a GPU with padding


class EdgeBiaffine(chainer.Chain):
    """Equation 7: xᵀUy + W[x; y] + b, for every pair within each sequence."""

    def __init__(self, size: int) -> None:
        super().__init__()
        with self.init_scope():
            # The form equals (Ax + a)·[y; 1], where A stacks Uᵀ on W's x half, and a stacks W's y half on b.
            self.affine = Linear(size, size + 1, zeros=True)

    def forward(self, x: Variable, y: Variable, packing: Packing) -> Variable:
        """Each sequence's (n, n) scores, flattened and end to end."""
        ones = self.xp.ones((len(y), 1), y.dtype)
        pads = self.xp is not np and len(packing) * packing.longest <= MOST_PADDED_ROWS
        products = partial(padded_pair_products, packing) if pads else PairProducts(packing)
        return products(self.affine(x), F.concat([y, ones]))


class LabelBiaffine(chainer.Link):
    """Equation 9: xᵀU_c y + W_c y, for each class c.

    The classes' matrices stand side by side: U_c is `U[:, c * size : (c + 1) * size]`.
    """

    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        with self.init_scope():
            self.U = chainer.Parameter(0, (size, classes * size))
            self.W = chainer.Parameter(0, (classes, size))

    def forward(
        self, x: Variable, y: Variable, sources: np.ndarray, targets: np.ndarray, few_targets: bool = False
    ) -> Variable:
        """(E, C) scores for the E pairs of rows `x[sources]`, `y[targets]`. See `ChosenPairs`."""
        linear = F.linear(take_rows(y, targets), self.W)
        return ChosenPairs(sources, targets, few_targets)(x, y, self.U) + linear


class PairProducts(chainer.Function):
    """The dot product of every row of x with every row of y, within each sequence."""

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


def padded_pair_products(packing: Packing, x: Variable, y: Variable) -> Variable:
    """The same as one padded product, for a GPU, where a launch for each sequence costs more than padding."""
    products = F.matmul(take_rows(x, packing.padded), take_rows(y, packing.padded), transb=True)
    is_row = packing.padded != NO_ROW
    pairs = np.flatnonzero(is_row[:, :, None] & is_row[:, None])
    return take_rows(products.reshape(-1, 1), pairs).reshape(-1)


class ChosenPairs(chainer.Function):
    """xᵀU_c y for some pairs: `einsum("ei,icj,ej->ec", x[sources], U.reshape(D, C, D), y[targets])`.

    The cost lies in multiplying U by one side, which is done once for each distinct row of that side, the
    *hubs*. The other ends of the pairs are the *spokes*. The hubs should be the side with fewer rows: the
    targets in DM (`few_targets`), and the sources in PSD or a tree.
    """

    def __init__(self, sources: np.ndarray, targets: np.ndarray, few_targets: bool) -> None:
        self.few_targets = few_targets
        hub_ends, self.spokes = self._hub_first(sources, targets)
        self.hubs, self.groups, degrees = np.unique(hub_ends, return_inverse=True, return_counts=True)
        self.slots = np.empty_like(self.groups)  # each pair's place among those of its hub
        self.slots[np.argsort(self.groups, kind="stable")] = Packing(degrees).positions

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array]:
        hub_side, spoke_side = self._hub_first(*inputs[:2])
        count, size = len(self.hubs), hub_side.shape[1]
        u = inputs[2]
        self.u = multiplier(u.reshape(-1, len(u)).T if self.few_targets else u)
        products = self.u.forward(hub_side[self.hubs])
        # (hubs, D, C), without a copy.
        self.projected = (
            products.reshape(count, size, -1)
            if self.few_targets
            else products.reshape(count, -1, size).swapaxes(1, 2)
        )
        return ((self._by_hub(spoke_side[self.spokes]) @ self.projected)[self.groups, self.slots],)

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array]) -> tuple[Array, ...]:
        (hub_side, spoke_side), u = self._hub_first(*inputs[:2]), inputs[2]
        d_scores, spokes = self._by_hub(gradients[0]), self._by_hub(spoke_side[self.spokes])
        d_spokes = (d_scores @ self.projected.swapaxes(1, 2))[self.groups, self.slots]
        left, right = self._hub_first(d_scores, spokes)
        d_products = (left.swapaxes(1, 2) @ right).reshape(len(self.hubs), -1)
        d_u = self.u.gradient(hub_side[self.hubs], d_products)
        d_hub_side = sum_rows(self.u.backward(d_products), self.hubs, len(hub_side))
        d_spoke_side = sum_rows(d_spokes, self.spokes, len(spoke_side))
        return *self._hub_first(d_hub_side, d_spoke_side), (d_u.T if self.few_targets else d_u).reshape(
            u.shape
        )

    def _hub_first(self, first: Array, second: Array) -> tuple[Array, Array]:
        """Swaps the two if the hubs are targets, which turns each formula for sources into theirs."""
        return (second, first) if self.few_targets else (first, second)

    def _by_hub(self, values: Array) -> Array:
        xp = chainer.backend.get_array_module(values)
        grouped = xp.zeros((len(self.hubs), self.slots.max() + 1, values.shape[1]), values.dtype)
        grouped[self.groups, self.slots] = values
        return grouped
