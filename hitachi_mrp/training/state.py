"""What a training run keeps after each epoch, so that it can go on after being killed.

An epoch's arrays go to files of their own, and count only once `progress.json` has been replaced to name
them. The best networks cost nothing more: the weights of their epochs are just not deleted.
"""

import io
import json
import os
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from pydantic import BaseModel, ValidationError

from hitachi_mrp.errors import UserError
from hitachi_mrp.nn.backend import Array, chainer
from hitachi_mrp.training.folders import writing
from hitachi_mrp.training.stopping import Best

Arrays = Mapping[str, Array]

_PROGRESS = "progress.json"
_OWN_FILE = re.compile(r"(weights|adam)-\d+\.h5|progress\.json(\.draft)?")
# Seconds. A longer epoch is forced onto the disk, to outlast the machine as well as the process.
# After a shorter one, the wait would be a good part of the run.
_WORTH_A_SYNC = 10


class Progress(BaseModel):
    inputs: str  # the digest of all that the run depends on
    epoch: int = 0
    updates: int = 0
    best: dict[str, Best] = {}
    curve: list[dict[str, Any]] = []


class SavedState:
    """In a folder that the caller has claimed."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._last_save = folder, time.monotonic()

    def open(self, inputs: str) -> Progress:
        """How far a run on these inputs has come. What any other run left is deleted."""
        try:
            progress = Progress.model_validate_json((self.folder / _PROGRESS).read_bytes())
        except FileNotFoundError:
            progress = None
        except (OSError, ValidationError):
            raise self._damaged(_PROGRESS) from None
        if progress is None or progress.inputs != inputs:
            self.clear()
            return Progress(inputs=inputs)
        self._keep_only(_files(progress))
        return progress

    def save(self, progress: Progress, weights: Arrays, moments: Arrays) -> None:
        draft = self.folder / f"{_PROGRESS}.draft"
        sync = time.monotonic() - self._last_save > _WORTH_A_SYNC
        with writing(self.folder):
            _write(self.folder / f"weights-{progress.epoch}.h5", _hdf5(weights), sync)
            _write(self.folder / f"adam-{progress.epoch}.h5", _hdf5(moments), sync)
            _write(draft, progress.model_dump_json().encode(), sync)
            draft.replace(self.folder / _PROGRESS)
        self._keep_only(_files(progress))
        self._last_save = time.monotonic()

    def load_weights(self, epoch: int, into: Arrays) -> None:
        self._load(f"weights-{epoch}.h5", into)

    def load_moments(self, epoch: int, into: Arrays) -> None:
        self._load(f"adam-{epoch}.h5", into)

    def clear(self) -> None:
        with writing(self.folder):
            (self.folder / _PROGRESS).unlink(missing_ok=True)  # first, so that it never names a missing file
        self._keep_only(set())

    def _load(self, name: str, into: Arrays) -> None:
        try:
            with h5py.File(self.folder / name, "r", locking=False) as file:
                layout, values = file["layout"][()], file["values"][...]
        except (OSError, KeyError):
            raise self._damaged(name) from None
        if layout != _layout(into):
            raise self._damaged(name)
        ends = np.cumsum([array.size for array in into.values()])
        for array, part in zip(into.values(), np.split(values, ends[:-1]), strict=True):
            chainer.backend.copyto(array, part.reshape(array.shape))

    def _keep_only(self, names: set[str]) -> None:
        with writing(self.folder):
            for path in sorted(self.folder.iterdir()):
                if _OWN_FILE.fullmatch(path.name) and path.name not in names:
                    path.unlink()

    def _damaged(self, name: str) -> UserError:
        return UserError(f"{self.folder / name} is damaged. Delete {self.folder} to train from the start.")


def _files(progress: Progress) -> set[str]:
    epochs = {progress.epoch, *(best.epoch for best in progress.best.values())}
    return {_PROGRESS, f"adam-{progress.epoch}.h5", *(f"weights-{epoch}.h5" for epoch in epochs)}


def _layout(arrays: Arrays) -> bytes:
    return json.dumps({name: array.shape for name, array in arrays.items()}).encode()


def _hdf5(arrays: Arrays) -> memoryview:
    """Built in memory: HDF5 does not survive a write that fails."""
    image = io.BytesIO()
    with h5py.File(image, "w") as file:
        # End to end, since making a dataset for each array takes longer than writing it.
        file["layout"] = _layout(arrays)
        file["values"] = np.concatenate([chainer.backends.cuda.to_cpu(a).ravel() for a in arrays.values()])
    return image.getbuffer()


def _write(path: Path, content: bytes | memoryview, sync: bool) -> None:
    with path.open("wb") as file:
        file.write(content)
        if sync:
            file.flush()
            os.fsync(file.fileno())
