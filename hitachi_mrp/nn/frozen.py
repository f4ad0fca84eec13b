"""Building blocks of ELMo (section 3.1). Its features are frozen, so these work on plain arrays."""

from collections.abc import Callable

import numpy as np

from hitachi_mrp.nn.backend import Array, F, Variable, chainer

ReadWeight = Callable[[str, tuple[int, ...]], np.ndarray]
"""Gives the float32 array of a name in a weight file, which must have the given shape."""


class Affine(chainer.Link):
    """x W + b, with W of shape (inputs, outputs)."""

    def __init__(self, weight: np.ndarray, bias: np.ndarray) -> None:
        super().__init__()
        with self.init_scope():
            self.weight = chainer.Parameter(weight)
            self.bias = chainer.Parameter(bias)

    def forward(self, x: Array) -> Array:
        y = x @ self.weight.array
        y += self.bias.array
        return y

    def recorded(self, x: Variable) -> Variable:
        """The same with gradients, for training ELMo."""
        return F.matmul(x, self.weight) + self.bias


def sigmoid(x: Array) -> Array:
    """By way of tanh, which cannot overflow."""
    y = chainer.backend.get_array_module(x).tanh(0.5 * x)
    y += 1
    y *= 0.5
    return y
