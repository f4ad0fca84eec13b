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
        return _cuda.cupy.ElementwiseKernel(
            *map(_declared, (self.inputs, self.outputs)), self.body, self.name
        )


@dataclass(frozen=True)
class IndexingKernel:
    """A CUDA kernel whose `body` finds its own elements, in contiguous arrays, from its thread number `i`."""

    name: str
    integers: tuple[str, ...]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    body: str

    def __call__(self, threads: int, *arguments: Any) -> None:
        self._compiled(*arguments, size=threads)

    @cached_property
    def _compiled(self) -> Any:
        inputs = f"{_declared(self.integers, 'int64')}, {_declared(self.inputs, 'raw T')}"
        outputs = _declared(self.outputs, "raw T")
        return _cuda.cupy.ElementwiseKernel(inputs, outputs, self.body, self.name, reduce_dims=False)


def _declared(names: tuple[str, ...], kind: str = "T") -> str:
    return ", ".join(f"{kind} {name}" for name in names)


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
