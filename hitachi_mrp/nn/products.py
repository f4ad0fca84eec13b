"""Products with a layer's weights, which are nearly all of a wide network's arithmetic.

A layer asks `multiplier(weights)` for them, and so does not know their precision. That is float32, unless
`using_multiplier` has chosen another. The weights themselves always stay float32.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property

import numpy as np

from hitachi_mrp.nn import onednn
from hitachi_mrp.nn.backend import Array, chainer

LEAST_LARGE_WIDTH = 384  # with fewer inputs or outputs, a training gains little over NumPy's float32
_FIRST_WITH_TF32 = 80  # compute capability 8.0
_CUBLAS_TF32_TENSOR_OP_MATH = 3  # CuPy does not name it


class Multiplier:
    """The float32 products with weights W of shape (inputs, outputs), or with a stack of such weights."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights

    def forward(self, x: Array) -> Array:
        """x W"""
        return self._product(x, self.weights)

    def backward(self, d_outputs: Array) -> Array:
        """The gradient of x."""
        return self._product(d_outputs, self.weights.swapaxes(-1, -2))

    def gradient(self, x: Array, d_outputs: Array) -> Array:
        """The gradient of W, in the same order in memory as W."""
        if self.weights.flags.c_contiguous:
            return self._outer(x, d_outputs)
        return self._outer(d_outputs, x).swapaxes(-1, -2)

    def _outer(self, left: Array, right: Array) -> Array:
        return self._product(left.swapaxes(-1, -2), right)

    def _product(self, left: Array, right: Array) -> Array:
        return left @ right


class OnednnMultiplier(Multiplier):
    """The same products from another library, so they differ only in rounding."""

    def _product(self, left: Array, right: Array) -> Array:
        return onednn.float32_product(left, right)


class Bfloat16Multiplier(Multiplier):
    """Both operands are rounded to bfloat16, and their products are summed in float32."""

    @cached_property
    def _rounded(self) -> np.ndarray:
        if self.weights.flags.c_contiguous:
            return onednn.to_bfloat16(self.weights)
        return onednn.to_bfloat16(self.weights.T).T

    def forward(self, x: Array) -> Array:
        return onednn.bfloat16_product(onednn.to_bfloat16(x), self._rounded)

    def backward(self, d_outputs: Array) -> Array:
        return onednn.bfloat16_product(onednn.to_bfloat16(d_outputs), self._rounded.T)

    def _outer(self, left: Array, right: Array) -> Array:
        return onednn.bfloat16_product(onednn.to_bfloat16(left).T, onednn.to_bfloat16(right))


class Int8Multiplier(Multiplier):
    """Each row of x and each column of W has a scale of its own, and the integer sums are exact.

    So a row's result is the same to the last bit, whatever shares its batch. The weights get 7 bits, since
    AVX2 adds pairs of products in 16 bits, which 8 would overflow.
    """

    def __init__(self, weights: Array) -> None:
        super().__init__(weights)
        self._scales = _largest(weights, axis=0) / 63
        scaled = weights / self._scales
        # oneDNN is quickest on few rows when each column is contiguous.
        self._integers = np.asfortranarray(np.rint(scaled, out=scaled).astype(np.int8))
        self._offsets = -128 * self._integers.sum(axis=0, dtype=np.int32)  # x is shifted by 128, into uint8

    def forward(self, x: Array) -> Array:
        scales = _largest(x, axis=1) / 127
        shifted = x / scales
        shifted += 128.5  # the half makes the cast round
        sums = onednn.int8_product(shifted.astype(np.uint8, order="C"), self._integers, self._offsets)
        result, rows = sums.view(np.float32), max(1, (1 << 16) // sums.shape[1])
        for start in range(0, len(x), rows):  # a block stays in the processor's cache
            block = sums[start : start + rows].astype(np.float32)
            block *= self._scales
            np.multiply(block, scales[start : start + rows], out=result[start : start + rows])
        return result


class _Stack(Multiplier):
    """oneDNN takes one matrix at a time, where a biLSTM has one for each direction."""

    def __init__(self, weights: Array, kind: type[Multiplier]) -> None:
        super().__init__(weights)
        self._parts = [kind(matrix) for matrix in weights]

    def forward(self, x: Array) -> Array:
        return np.stack([part.forward(each) for part, each in zip(self._parts, x, strict=True)])

    def backward(self, d_outputs: Array) -> Array:
        return np.stack([part.backward(each) for part, each in zip(self._parts, d_outputs, strict=True)])

    def gradient(self, x: Array, d_outputs: Array) -> Array:
        return np.stack([part.gradient(*pair) for part, *pair in zip(self._parts, x, d_outputs, strict=True)])


def multiplier(weights: Array) -> Multiplier:
    return current_multiplier()(weights)


def current_multiplier() -> Callable[[Array], Multiplier]:
    return getattr(chainer.config, "multiplier", Multiplier)


def using_multiplier(choose: Callable[[Array], Multiplier]) -> AbstractContextManager[None]:
    return chainer.using_config("multiplier", choose)


def _is_large(weights: Array) -> bool:
    return weights.ndim > 1 and min(weights.shape[-2:]) >= LEAST_LARGE_WIDTH


def suits_bfloat16(weights: Array) -> bool:
    return _is_large(weights) and isinstance(weights, np.ndarray) and onednn.has_bfloat16()


def suits_tf32(weights: Array) -> bool:
    is_on_gpu = not isinstance(weights, np.ndarray)
    return _is_large(weights) and is_on_gpu and int(weights.device.compute_capability) >= _FIRST_WITH_TF32


@contextmanager
def using_tf32() -> Iterator[None]:
    """Inside it, the current GPU may round the operands of any float32 product to 11 significant bits."""
    cuda = chainer.backends.cuda.cupy.cuda
    handle = cuda.Device().cublas_handle
    before = cuda.cublas.getMathMode(handle)
    cuda.cublas.setMathMode(handle, _CUBLAS_TF32_TENSOR_OP_MATH)
    try:
        yield
    finally:
        cuda.cublas.setMathMode(handle, before)


def training_multiplier(in_bfloat16: bool) -> Callable[[Array], Multiplier]:
    """What chooses the multipliers of a training on this CPU. A backward pass keeps its forward pass's."""
    if in_bfloat16:
        return bfloat16_if_large
    return onednn_if_large if onednn.has_fast_float32() else Multiplier


def bfloat16_if_large(weights: Array) -> Multiplier:
    return _made(Bfloat16Multiplier, weights) if suits_bfloat16(weights) else Multiplier(weights)


def onednn_if_large(weights: Array) -> Multiplier:
    is_suited = _is_large(weights) and weights.dtype == np.float32
    return OnednnMultiplier(weights) if is_suited else Multiplier(weights)


class Int8Weights:
    """Chooses the multiplier for prediction. It quantises each matrix once, so weights must not change.

    It takes small matrices too: a float32 product rounds by its batch, which the next layer would magnify.
    """

    def __init__(self) -> None:
        # By address and strides. Each entry holds its weights, so no other array can take that address.
        self._known: dict[tuple[int, tuple[int, ...]], Multiplier] = {}

    def __call__(self, weights: Array) -> Multiplier:
        key = weights.ctypes.data, weights.strides
        if key not in self._known:
            self._known[key] = _made(Int8Multiplier, weights)
        return self._known[key]


def _made(kind: type[Multiplier], weights: Array) -> Multiplier:
    return kind(weights) if weights.ndim == 2 else _Stack(weights, kind)


def _largest(values: np.ndarray, axis: int) -> np.ndarray:
    """The greatest magnitudes along an axis, kept above zero."""
    highest, lowest = values.max(axis, keepdims=True), values.min(axis, keepdims=True)
    return np.maximum(np.maximum(highest, -lowest), 1e-30)
