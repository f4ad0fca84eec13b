"""Additive attention (equation 19): vᵀ tanh(W[query; key])."""

from hitachi_mrp.nn.backend import Array, Variable, chainer
from hitachi_mrp.nn.layers import Linear, weight
from hitachi_mrp.nn.packing import Packing

IMPOSSIBLE = -1e9
"""A score whose softmax is exactly zero. Unlike -inf, it leaves a row of nothing else finite."""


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
        return self.xp.tanh(projected_keys + (queries @ self.query.W.array.T)[:, None]) @ self.v.array[:, 0]


class AdditiveScores(chainer.Function):
    def __init__(self, asking: Packing, answering: Packing) -> None:
        self.blocks = list(zip(asking.slices, answering.slices, strict=True))
        self.width = answering.longest

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array]:
        queries, keys, v = inputs
        xp = chainer.backend.get_array_module(queries)
        scores = xp.full((len(queries), self.width), IMPOSSIBLE, queries.dtype)
        for rows, columns in self.blocks:
            scores[rows, : columns.stop - columns.start] = (
                xp.tanh(queries[rows, None] + keys[columns]) @ v[:, 0]
            )
        return (scores,)

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array]) -> tuple[Array, ...]:
        queries, keys, v = inputs
        xp = chainer.backend.get_array_module(queries)
        d_queries, d_keys, d_v = xp.empty_like(queries), xp.empty_like(keys), xp.zeros_like(v)
        for rows, columns in self.blocks:
            # Computed again rather than kept: it is the largest array in the network.
            energies = xp.tanh(queries[rows, None] + keys[columns])
            d_scores = gradients[0][rows, : columns.stop - columns.start]
            d_v[:, 0] += d_scores.ravel() @ energies.reshape(-1, len(v))
            d_sums = (1 - energies * energies) * d_scores[..., None]
            d_queries[rows], d_keys[columns] = d_sums.sum(axis=1), d_sums.sum(axis=0)
        return d_queries * v.T, d_keys * v.T, d_v
