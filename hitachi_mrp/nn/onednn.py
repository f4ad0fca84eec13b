"""oneDNN's matrix products: int8 and bfloat16, which NumPy lacks, and float32, which can be faster.

Its wheel is for Linux on x86-64.
"""

import ctypes
from ctypes import c_char, c_float, c_int8, c_int64, c_uint8, c_void_p
from functools import cache
from importlib import metadata

import numpy as np

from hitachi_mrp.memory import raise_lack_of_memory
from hitachi_mrp.nn.device import cpu_threads

_DISTRIBUTION = "onednn-cpu-gomp"
# Values of dnnl_cpu_isa_t. An instruction set has all the bits of those that it includes.
_AVX2, _AVX512, _AVX512_BF16 = 0x7, 0x27, 0xE7
_OUT_OF_MEMORY = 1  # a dnnl_status_t


@cache
def _library() -> ctypes.CDLL | None:
    try:
        [path] = (file for file in metadata.files(_DISTRIBUTION) or [] if file.name == "libdnnl.so.3")
        library = ctypes.CDLL(str(path.locate()))
    except (metadata.PackageNotFoundError, OSError) as error:  # another platform, or one without libgomp
        raise_lack_of_memory(error)  # or the arithmetic would change in silence
        return None
    library.omp_set_num_threads(cpu_threads())
    return library


def _has(instructions: int) -> bool:
    library = _library()
    return library is not None and library.dnnl_get_effective_cpu_isa() & instructions == instructions


def has_int8() -> bool:
    return _has(_AVX2)


def has_fast_float32() -> bool:
    """Whether its float32 products beat OpenBLAS's, which copies all the weights even for a few rows.

    With AVX2 the two are level. On several threads, each one's idle threads could hold the other's cores.
    """
    return _has(_AVX512) and cpu_threads() == 1


@cache
def has_bfloat16() -> bool:
    """Whether the processor has the instructions, and oneDNN gets a known product right with them."""
    if not _has(_AVX512_BF16):
        return False
    left, right = (np.arange(48 * n, dtype=np.float32).reshape(n, 48) % 7 for n in (40, 56))
    try:
        return np.array_equal(bfloat16_product(to_bfloat16(left), to_bfloat16(right).T), left @ right.T)
    except ArithmeticError:
        return False


def to_bfloat16(values: np.ndarray) -> np.ndarray:
    """The upper halves of a float32 matrix, rounded to the nearest, as uint16."""
    bits, rounded = values.view(np.uint32), np.empty(values.shape, np.uint16)
    rows = max(1, (1 << 16) // values.shape[1])  # a block stays in the processor's cache
    for start in range(0, len(values), rows):
        block = slice(start, start + rows)
        np.right_shift(bits[block] + 0x8000, 16, out=rounded[block], casting="unsafe")
    return rounded


def bfloat16_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right`, summed in float32. Each is a result of `to_bfloat16`, or the transpose of one."""
    return _product("dnnl_gemm_bf16bf16f32", left, right)


def float32_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right`, for two matrices or two stacks of as many."""
    assert left.dtype == right.dtype == np.float32
    return _product("dnnl_sgemm", left, right)


def _product(function: str, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    assert (*left.shape[:-2], left.shape[-1]) == right.shape[:-1]  # or oneDNN would read out of bounds
    shape = *left.shape[:-1], right.shape[-1]
    if not (left.size and right.size):  # oneDNN refuses a leading dimension of zero
        return np.zeros(shape, np.float32)
    result = np.empty(shape, np.float32)
    for *pair, out in zip(left, right, result, strict=True) if left.ndim == 3 else [(left, right, result)]:
        a, b = (each if each.flags.forc else each.copy() for each in pair)
        sizes, operands = map(c_int64, (*out.shape, len(b))), (*_operand(a), *_operand(b))
        _call(function, _order(a), _order(b), *sizes, c_float(1), *operands, c_float(0), *_operand(out))
    return result


def int8_product(left: np.ndarray, right: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """`left @ right + offsets` in int32, for a uint8 matrix, an int8 matrix and an int32 row."""
    result = np.empty((len(left), right.shape[1]), np.int32)
    orders, sizes = (_order(left), _order(right), c_char(b"R")), map(c_int64, (*result.shape, len(right)))
    operands = *_operand(left), c_uint8(0), *_operand(right), c_int8(0)
    output = *_operand(result), c_void_p(offsets.ctypes.data)
    _call("dnnl_gemm_u8s8s32", *orders, *sizes, c_float(1), *operands, c_float(0), *output)
    return result


def _order(matrix: np.ndarray) -> c_char:
    assert matrix.flags.forc
    return c_char(b"N" if matrix.flags.c_contiguous else b"T")


def _operand(matrix: np.ndarray) -> tuple[c_void_p, c_int64]:
    """Its address and its leading dimension."""
    return c_void_p(matrix.ctypes.data), c_int64(matrix.shape[1 if matrix.flags.c_contiguous else 0])


def _call(name: str, *arguments: object) -> None:
    if status := getattr(_library(), name)(*arguments):
        failure = MemoryError if status == _OUT_OF_MEMORY else ArithmeticError
        raise failure(f"oneDNN's {name} failed with status {status}")
