"""Building blocks of the pretrained networks of section 3.1.

As features they are frozen, so these work on plain arrays, in place, and record no gradients.
"""

import math
from collections.abc import Callable

import numpy as np

from hitachi_mrp.nn.backend import Array, F, Variable, chainer

ReadWeight = Callable[[str, tuple[int, ...]], np.ndarray]
"""Gives the float32 array of a name in a weight file, which must have the given shape."""

# erfc(z) = (a1 t + ... + a5 t^5) exp(-z^2) with t = 1 / (1 + p z), to 1.5e-7 (Abramowitz and Stegun, 7.1.26).
_ERFC_P = 0.3275911
_ERFC_A = (0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429)
_CPU_BLOCK = 1 << 15  # elements; a block and its temporaries stay in the processor's cache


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
        """The same with gradients, for ELMo, which can also be trained."""
        return F.matmul(x, self.weight) + self.bias


class LayerNorm(chainer.Link):
    """Normalises each row of its input, which it overwrites."""

    def __init__(self, gain: np.ndarray, bias: np.ndarray, epsilon: float) -> None:
        super().__init__()
        self.epsilon = epsilon
        with self.init_scope():
            self.gain = chainer.Parameter(gain)
            self.bias = chainer.Parameter(bias)

    def forward(self, x: Array) -> Array:
        x -= x.mean(axis=1, keepdims=True)
        variance = self.xp.einsum("ij,ij->i", x, x) / x.shape[1]
        x /= self.xp.sqrt(variance + self.epsilon)[:, None]
        x *= self.gain.array
        x += self.bias.array
        return x


def sigmoid(x: Array) -> Array:
    """By way of tanh, which cannot overflow."""
    y = chainer.backend.get_array_module(x).tanh(0.5 * x)
    y += 1
    y *= 0.5
    return y


def gelu_in_place(x: Array) -> Array:
    """x Φ(x) = max(x, 0) - |x| erfc(|x| / √2) / 2, for a matrix; NumPy has no erf, and SciPy's is slow."""
    xp = chainer.backend.get_array_module(x)
    rows = max(1, _CPU_BLOCK // x.shape[1] if xp is np else len(x))
    for start in range(0, len(x), rows):
        block = x[start : start + rows]
        size = xp.abs(block)
        t = size * (_ERFC_P / math.sqrt(2))
        t += 1
        xp.divide(1, t, out=t)
        tail = t * (_ERFC_A[-1] / 2)
        for coefficient in reversed(_ERFC_A[:-1]):
            tail += coefficient / 2
            tail *= t
        tail *= size
        block += size
        block *= 0.5
        size *= size
        size *= -0.5
        tail *= xp.exp(size, out=size)
        block -= tail
    return x
