"""Small building blocks: embeddings, linear layers, MLPs, dropout and the positional encoding."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import numpy as np

from hitachi_mrp.nn.backend import Array, L, Variable, chainer
from hitachi_mrp.nn.packing import take_rows
from hitachi_mrp.nn.products import multiplier


@contextmanager
def predicting() -> Iterator[None]:
    """Turn off dropout and gradients."""
    with chainer.using_config("train", False), chainer.no_backprop_mode():
        yield


def without_random_weights() -> AbstractContextManager[None]:
    """Skip the initial draw for weights that are about to be loaded. It takes a second at full size."""
    return chainer.using_config("draws_weights", False)


def _normal(scale: float) -> chainer.Initializer | int:
    return chainer.initializers.Normal(scale) if getattr(chainer.config, "draws_weights", True) else 0


def weight(*shape: int) -> chainer.Parameter:
    """Matrices that multiply from the right, scaled to keep their input's variance."""
    return chainer.Parameter(_normal(shape[-2] ** -0.5), shape)


def dropout_mask(like: Array, shape: tuple[int, ...], rate: float) -> Array:
    """Zero with probability `rate`, and otherwise the value that makes the mean one."""
    return _scaled(_kept(like, shape, rate), rate, like.dtype)


def _kept(like: Array, shape: tuple[int, ...], rate: float) -> Array:
    xp = chainer.backend.get_array_module(like)
    if xp is not np:
        return xp.random.random_sample(shape) >= rate
    # Seeded by the global generator. A draw of 64 bits serves four units.
    size = math.prod(shape)
    draws = np.random.SFC64(np.random.randint(2**32)).random_raw(-(-size // 4)).view(np.uint16)
    return draws[:size].reshape(shape) >= round(rate * 2**16)


def _scaled(kept: Array, rate: float, dtype: np.dtype) -> Array:
    mask = kept.view(np.uint8).astype(dtype)
    mask *= 1 / (1 - rate)
    return mask


def dropout(x: Variable, rate: float, whole_rows: bool = False) -> Variable:
    if not chainer.config.train or rate == 0:
        return x
    return _Masked(dropout_mask(x.array, (len(x), 1) if whole_rows else x.shape, rate))(x)


class _Masked(chainer.Function):
    def __init__(self, mask: Array) -> None:
        self.mask = mask

    def forward(self, inputs: tuple[Array]) -> tuple[Array]:
        self.retain_inputs(())
        return (inputs[0] * self.mask,)

    def backward(self, inputs: tuple[Array], gradients: tuple[Array]) -> tuple[Array]:
        return (gradients[0] * self.mask,)


class Embedding(chainer.Link):
    """A trained vector for each id, and zeros for `NO_ROW`."""

    def __init__(self, count: int, size: int) -> None:
        super().__init__()
        with self.init_scope():
            self.W = chainer.Parameter(_normal(1.0), (count, size))

    def forward(self, ids: np.ndarray) -> Variable:
        return take_rows(self.W, ids)


class Linear(L.Linear):
    """Chainer's linear layer, with its products made by `multiplier`."""

    def __init__(self, in_size: int, size: int, nobias: bool = False, zeros: bool = False) -> None:
        super().__init__(in_size, size, nobias, initialW=0 if zeros else _normal(in_size**-0.5))

    def forward(self, x: Variable | Array, rectified: bool = False, dropout: float = 0) -> Variable:
        function = _Affine(rectified, dropout, needs_d_x=isinstance(x, Variable) and x.requires_grad)
        return function(x, self.W) if self.b is None else function(x, self.W, self.b)


class _Affine(chainer.Function):
    """x Wᵀ + b. If it is rectified, one mask does the work of ReLU and of dropout."""

    def __init__(self, rectified: bool, rate: float, needs_d_x: bool) -> None:
        self.rectified, self.needs_d_x = rectified, needs_d_x
        self.rate = rate if chainer.config.train else 0
        self.is_recorded = chainer.config.enable_backprop

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array]:
        x, weights, *bias = inputs
        self.multiplier = multiplier(weights.T)
        y = self.multiplier.forward(x)
        if bias:
            y += bias[0]
        if self.rectified and (self.rate or self.is_recorded):
            active = (y > 0) & _kept(y, y.shape, self.rate) if self.rate else y > 0
            self.mask = _scaled(active, self.rate, y.dtype)
            y *= self.mask
        elif self.rectified:
            y.clip(0, None, out=y)
        return (y,)

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array]) -> tuple[Array, ...]:
        x, _, *bias = inputs
        xp = chainer.backend.get_array_module(x)
        d_y = gradients[0] * self.mask if self.rectified else gradients[0]
        d_x = self.multiplier.backward(d_y) if self.needs_d_x else None
        d_bias = [xp.ones(len(x), x.dtype) @ d_y] if bias else []
        return d_x, self.multiplier.gradient(x, d_y).T, *d_bias


class Mlp(chainer.Chain):
    """One layer with ReLU, then dropout."""

    def __init__(self, in_size: int, size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = dropout
        with self.init_scope():
            self.linear = Linear(in_size, size)

    def forward(self, x: Variable | Array) -> Variable:
        return self.linear(x, rectified=True, dropout=self.dropout)


def positional_encoding(positions: np.ndarray, size: int) -> np.ndarray:
    """Vaswani et al. (2017): sin(p / 10000^(2i / size)) at 2i, and the cosine at 2i + 1."""
    columns = np.arange(size)
    angles = np.arange(positions.max() + 1)[:, None] / 10000 ** (columns // 2 * 2 / size)
    return np.where(columns % 2, np.cos(angles), np.sin(angles)).astype(np.float32)[positions]
