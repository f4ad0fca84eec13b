"""Small building blocks: embeddings, MLPs, dropout and the positional encoding."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from hitachi_mrp.nn.backend import Array, F, L, Variable, chainer
from hitachi_mrp.nn.packing import take_rows


@contextmanager
def predicting() -> Iterator[None]:
    """No dropout, and no gradients."""
    with chainer.using_config("train", False), chainer.no_backprop_mode():
        yield


def weight(*shape: int) -> chainer.Parameter:
    """Matrices that multiply from the right, scaled to keep their input's variance."""
    return chainer.Parameter(chainer.initializers.Normal(shape[-2] ** -0.5), shape)


def dropout_mask(like: Array, shape: tuple[int, ...], rate: float) -> Array:
    """Zero with probability `rate`, and otherwise the value that makes the mean one."""
    xp = chainer.backend.get_array_module(like)
    if xp is np:  # seeded by the global generator, and faster than it
        draws = np.random.default_rng(np.random.randint(2**32)).random(shape, np.float32)
    else:
        draws = xp.random.random_sample(shape)
    return (draws >= rate) * like.dtype.type(1 / (1 - rate))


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
            self.W = chainer.Parameter(chainer.initializers.Normal(1.0), (count, size))

    def forward(self, ids: np.ndarray) -> Variable:
        return take_rows(self.W, ids)


class Mlp(chainer.Chain):
    """One layer with ReLU, then dropout."""

    def __init__(self, in_size: int, size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = dropout
        with self.init_scope():
            self.linear = L.Linear(in_size, size)

    def forward(self, x: Variable | Array) -> Variable:
        return dropout(F.relu(self.linear(x)), self.dropout)


def positional_encoding(positions: np.ndarray, size: int) -> np.ndarray:
    """Vaswani et al. (2017): sin(p / 10000^(2i / size)) at 2i, and the cosine at 2i + 1."""
    columns = np.arange(size)
    angles = positions[:, None] / 10000 ** (columns // 2 * 2 / size)
    return np.where(columns % 2, np.cos(angles), np.sin(angles)).astype(np.float32)
