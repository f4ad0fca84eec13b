"""Additive attention (equation 19): vᵀ tanh(W[query; key])."""

import numpy as np

from hitachi_mrp.nn.backend import Array, Variable, chainer
from hitachi_mrp.nn.layers import Linear, weight
from hitachi_mrp.nn.packing import Packing

IMPOSSIBLE = -1e9
"""A score whose softmax is exactly zero. Unlike -inf, it leaves a row of nothing else finite."""


def tanh_in_place(x: Array) -> Array:
    xp = chainer.backend.get_array_module(x)
    if xp is not np:
        return xp.tanh(x, out=x)
    # As 1 - 2 / (exp(2x) + 1), since NumPy's exponential is much cheaper than its tanh.
    x *= 2
    with np.errstate(over="ignore"):  # 2 / inf is the right limit
        np.exp(x, out=x)
    x += 1
    np.divide(-2, x, out=x)
    x += 1
    return x


def tanh_slopes(values: Array) -> Array:
    """The derivative where tanh has these values."""
    slopes = values * values
    return chainer.backend.get_array_module(values).subtract(1, slopes, out=slopes)


def softmax_in_place(scores: Array, total: Array = 1) -> Array:
    """Each row then sums to its `total`."""
    scores -= scores.max(axis=1, keepdims=True)
    chainer.backend.get_array_module(scores).exp(scores, out=scores)
    scores *= total / scores.sum(axis=1, keepdims=True)
    return scores


class AdditiveAttention(chainer.Chain):
    def __init__(self, query_size: int, key_size: int, size: int) -> None:
        super().__init__()
        with self.init_scope():
            self.query = Linear(query_size, size, nobias=True)
            self.key = Linear(key_size, size, nobias=True)
            self.v = weight(size, 1)

    def forward(self, queries: Variable, asking: Packing, keys: Variable, answering: Packing) -> Variable:
        """(N, L) scores of each query over the keys of its own sequence, then `IMPOSSIBLE`."""
        return AdditiveScores(asking, answering)(self.query(queries), self.key(keys), self.v)

    def step(self, queries: Array, projected_keys: Array) -> Array:
        """(B, L) scores for one query a sequence, over (B, L, H) outputs of `key`. No gradients."""
        return tanh_in_place(projected_keys + (queries @ self.query.W.array.T)[:, None]) @ self.v.array[:, 0]


class AdditiveScores(chainer.Function):
    def __init__(self, asking: Packing, answering: Packing) -> None:
        self.blocks = list(zip(asking.slices, answering.slices, strict=True))
        self.width = answering.longest

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array]:
        queries, keys, v = inputs
        xp = chainer.backend.get_array_module(queries)
        scores = xp.full((len(queries), self.width), IMPOSSIBLE, queries.dtype)
        for rows, columns in self.blocks:
            energies = _energies(queries[rows], keys[columns])
            flat = energies.reshape(-1, len(v)) @ v[:, 0]
            scores[rows, : columns.stop - columns.start] = flat.reshape(energies.shape[:2])
        return (scores,)

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array]) -> tuple[Array, ...]:
        queries, keys, v = inputs
        xp = chainer.backend.get_array_module(queries)
        d_queries, d_keys, d_v = xp.empty_like(queries), xp.empty_like(keys), xp.zeros_like(v)
        for rows, columns in self.blocks:
            # Computed again rather than kept: it is the largest array in the network.
            energies = _energies(queries[rows], keys[columns])
            d_scores = gradients[0][rows, : columns.stop - columns.start]
            d_v[:, 0] += d_scores.ravel() @ energies.reshape(-1, len(v))
            slopes = tanh_slopes(energies)
            d_queries[rows] = (d_scores[:, None] @ slopes)[:, 0]
            d_keys[columns] = (d_scores.T.copy()[:, None] @ slopes.swapaxes(0, 1))[:, 0]
        return d_queries * v.T, d_keys * v.T, d_v


def _energies(queries: Array, keys: Array) -> Array:
    return tanh_in_place(queries[:, None] + keys)
