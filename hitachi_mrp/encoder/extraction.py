"""What the ELMo and BERT extractors of section 3.1 share: reading their files, and batching."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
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
Unit = TypeVar("Unit", str, int)  # a token or a word piece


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
    except OSError as error:
        raise UserError(f"cannot read {path} as HDF5: {error}") from None


def write_weights(path: Path, arrays: Mapping[str, Array]) -> None:
    image = io.BytesIO()  # built in memory: HDF5 does not survive a full disk
    with h5py.File(image, "w") as file:
        file.update({name: chainer.backend.CpuDevice().send(array) for name, array in arrays.items()})
    path.write_bytes(image.getbuffer())


def run_in_batches(
    network: Callable[[list[tuple[Unit, ...]]], list[Array]], sequences: Sequence[Sequence[Unit]], budget: int
) -> list[np.ndarray]:
    """The network's output for each sequence, computed about `budget` units at a time.

    The batches are made from the sorted sequences, so their order does not affect even the rounding.
    """
    distinct = sorted({tuple(sequence) for sequence in sequences}, key=lambda units: (len(units), units))
    outputs = {}
    for batch in _batches(distinct, budget):
        for sequence, output in zip(batch, network(batch), strict=True):
            outputs[sequence] = chainer.backend.CpuDevice().send(output)
    return [outputs[tuple(sequence)] for sequence in sequences]


def _batches(sequences: list[tuple[Unit, ...]], budget: int) -> Iterator[list[tuple[Unit, ...]]]:
    start = size = 0
    for end, sequence in enumerate(sequences, 1):
        size += len(sequence)
        if size >= budget or end == len(sequences):
            yield sequences[start:end]
            start, size = end, 0
