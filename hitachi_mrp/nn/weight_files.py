"""Weights by name in HDF5 files, as ELMo and GCN-Sem store them, each checked for its shape."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np

from hitachi_mrp.errors import UserError
from hitachi_mrp.nn.backend import Array, chainer

ReadWeight = Callable[[str, tuple[int, ...]], np.ndarray]
"""Gives the float32 array of a name in a weight file, which must have the given shape."""


def checked_weight(path: Path, name: str, weight: np.ndarray | None, shape: tuple[int, ...]) -> np.ndarray:
    if weight is None:
        raise UserError(f"{path} has no weight {name}")
    if weight.shape != shape:
        raise UserError(f"{path}: {name} has shape {weight.shape}, but the model's settings need {shape}")
    return weight.astype(np.float32, copy=False)


@contextmanager
def weights_in(path: Path) -> Iterator[ReadWeight]:
    """Open an HDF5 file, and yield the function that reads its weights."""
    try:
        with h5py.File(path, "r", locking=False) as file:
            yield lambda name, shape: checked_weight(
                path, name, file[name][...] if name in file else None, shape
            )
    except (OSError, KeyError, RuntimeError) as error:  # h5py has all three for a damaged file
        raise UserError(f"cannot read {path} as HDF5: {error}") from None


def write_weights(path: Path, arrays: Mapping[str, Array]) -> None:
    image = io.BytesIO()  # built in memory: HDF5 does not survive a full disk
    with h5py.File(image, "w") as file:
        file.update({name: chainer.backend.CpuDevice().send(array) for name, array in arrays.items()})
    path.write_bytes(image.getbuffer())
