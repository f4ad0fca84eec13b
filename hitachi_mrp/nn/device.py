"""The choice between the CPU and a GPU, the GPU's kernels, and the CPU's threads and memory.

`python -m hitachi_mrp.nn.device GPU` tries a GPU, and prints whether processes can share it.
"""

import ctypes
import platform
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from threadpoolctl import threadpool_info

from hitachi_mrp.errors import UserError
from hitachi_mrp.nn.backend import chainer

Device = Any
"""A Chainer device."""

_cuda = chainer.backends.cuda
_THREADS_IN_BLOCK = 256


def select_device(gpu: int | None) -> Device:
    """The CPU, or the GPU of that number, made current. A GPU that does not work is an error."""
    if gpu is None:
        return chainer.get_device("@numpy")
    try:
        return _working_gpu(gpu)
    except Exception as error:  # the driver, the loader and the compiler share no narrower class
        cause = " ".join(str(error).split()) or type(error).__name__
        raise UserError(f"cannot use GPU {gpu}: {cause}") from None


def _working_gpu(gpu: int) -> Device:
    if gpu < 0:
        raise ValueError("GPUs are numbered from 0")
    if not _cuda.available:
        error = _cuda._resolution_error
        if isinstance(error, ModuleNotFoundError) and error.name == "cupy":
            raise ImportError("CuPy is not installed. Run: pip install 'cupy-cuda12x[ctk]>=14,<15'")
        raise ImportError(f"CuPy does not load: {error}")
    count = _cuda.cupy.cuda.runtime.getDeviceCount()
    if gpu >= count:
        raise ValueError(f"CUDA sees {count}, numbered from 0")
    device = chainer.get_device(f"@cupy:{gpu}")
    device.use()
    # CuPy loads cuRAND, the compiler and cuBLAS on first use. A missing one should show now.
    probe = device.xp.tanh(device.xp.random.RandomState(0).random_sample((2, 2)))
    float((probe @ probe).sum())
    return device


@dataclass(frozen=True)
class Kernel:
    """An elementwise CUDA kernel: one launch for what takes NumPy a dozen passes.

    `body` is C++ for one element. All arrays have the type T. Outputs are given, and may be read too.
    """

    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    body: str

    def __call__(self, *arguments: Any) -> None:
        self._compiled(*arguments)

    @cached_property
    def _compiled(self) -> Any:
        inputs, outputs = (", ".join(f"T {name}" for name in names) for names in (self.inputs, self.outputs))
        return _cuda.cupy.ElementwiseKernel(inputs, outputs, self.body, self.name)


@dataclass(frozen=True)
class IndexingKernel:
    """A CUDA kernel whose `body` finds its own elements from its thread's number, `i`.

    It launches faster than a `Kernel`, as nothing checks that its arrays are contiguous and of type T.
    """

    name: str
    integers: tuple[str, ...]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    body: str

    def __call__(self, threads: int, *arguments: Any) -> None:
        compiled = self._by_type[arguments[-1].dtype.char]
        compiled((-(-threads // _THREADS_IN_BLOCK),), (_THREADS_IN_BLOCK,), (threads, *arguments))

    @property
    def signature(self) -> str:
        parameters = [
            *(f"long long {name}" for name in ("threads", *self.integers)),
            *(f"const T *{name}" for name in self.inputs),
            *(f"T *{name}" for name in self.outputs),
        ]
        return f"void {self.name}({', '.join(parameters)})"

    @cached_property
    def _by_type(self) -> dict[str, Any]:
        source = f"""extern "C" __global__ {self.signature} {{
            const long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
            if (i < threads) {{ {self.body} }}
        }}"""
        types = {"f": "float", "d": "double"}
        return {
            key: _cuda.cupy.RawKernel(f"typedef {name} T; {source}", self.name) for key, name in types.items()
        }


def cpu_threads() -> int:
    """The number of threads that NumPy's BLAS may use, so that one limit holds for every library."""
    return min((pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"), default=1)


def keep_freed_memory() -> None:
    """Stop glibc from returning a batch's arrays to the system, so that the next batch can reuse them."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # the numbers of mallopt's options
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 1 << 29)
        libc.mallopt(mmap_threshold, 1 << 25)  # the most that it allows


def seed_generators(seed: int, device: Device) -> None:
    """Seed NumPy's generator, and on a GPU that of CuPy's current device."""
    np.random.seed(seed)
    if device.xp is not np:
        device.xp.random.seed(seed)


if __name__ == "__main__":
    print("exclusive" if select_device(int(sys.argv[1])).device.attributes.get("ComputeMode") else "shared")
