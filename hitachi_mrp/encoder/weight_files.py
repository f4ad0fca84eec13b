"""The option and weight files of ELMo and BERT (section 3.1)."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import h5py
import numpy as np
from pydantic import BaseModel, ValidationError

from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import read_json
from hitachi_mrp.nn.backend import Array, chainer
from hitachi_mrp.nn.frozen import ReadWeight

Options = TypeVar("Options", bound=BaseModel)


def read_options(path: Path, kind: type[Options]) -> Options:
    try:
        return kind.model_validate(read_json(path))
    except ValidationError as error:
        raise UserError(f"{path}: {first_problem(error)}") from None


def checked_weight(path: Path, name: str, weight: np.ndarray | None, shape: tuple[int, ...]) -> np.ndarray:
    if weight is None:
        raise UserError(f"{path} has no weight {name}")
    if weight.shape != shape:
        raise UserError(f"{path}: {name} has shape {weight.shape}, but the model's settings need {shape}")
    return weight.astype(np.float32, copy=False)


@contextmanager
def weights_in(path: Path) -> Iterator[ReadWeight]:
    """Opens an HDF5 file."""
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
