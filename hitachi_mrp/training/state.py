"""What a training run keeps after each epoch, so that it can go on after being killed.

An epoch's arrays go to files of their own, and count only once `progress.json` has been replaced to name
them. The best networks cost nothing more: the weights of their epochs are just not deleted.
"""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import h5py
from pydantic import BaseModel, ValidationError

from hitachi_mrp.errors import UserError
from hitachi_mrp.nn.backend import Array, chainer
from hitachi_mrp.training.folders import writing
from hitachi_mrp.training.stopping import Best

Arrays = Mapping[str, Array]

_PROGRESS = "progress.json"
_OWN_FILE = re.compile(r"(weights|adam)-\d+\.h5|progress\.json(\.draft)?")


class Progress(BaseModel):
    inputs: str  # the digest of all that the run depends on
    epoch: int = 0
    updates: int = 0
    best: dict[str, Best] = {}
    curve: list[dict[str, Any]] = []


class SavedState:
    """In a folder that the caller has claimed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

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
        with writing(self.folder):
            _write(self.folder / f"weights-{progress.epoch}.h5", _hdf5(weights))
            _write(self.folder / f"adam-{progress.epoch}.h5", _hdf5(moments))
            _write(draft, progress.model_dump_json().encode())
            draft.replace(self.folder / _PROGRESS)
        self._keep_only(_files(progress))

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
                for key, array in into.items():
                    chainer.backend.copyto(array, file[_dataset(key)][...].reshape(array.shape))
        except (OSError, KeyError, ValueError):
            raise self._damaged(name) from None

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


def _dataset(key: str) -> str:
    """Flat, since a group for each link would take as long as the arrays."""
    return key.strip("/").replace("/", ".")


def _hdf5(arrays: Arrays) -> memoryview:
    """Built in memory: HDF5 does not survive a write that fails."""
    image = io.BytesIO()
    with h5py.File(image, "w") as file:
        for key, array in arrays.items():
            file[_dataset(key)] = chainer.backends.cuda.to_cpu(array)
    return image.getbuffer()


def _write(path: Path, content: bytes | memoryview) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # a machine that goes down must not keep the name without the content
