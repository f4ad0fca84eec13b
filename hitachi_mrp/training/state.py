"""The folders of a training run: its claim on them, and the state from which it resumes after a kill.

An epoch's arrays go to files of their own, and count only once `progress.json` has been replaced to name
them. The best networks cost nothing more: the weights of their epochs are just not deleted.
"""

import io
import json
import os
import re
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from pydantic import BaseModel, ValidationError

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import discard_drafts, locked_folder, replacing, writing
from hitachi_mrp.nn.backend import Array, chainer
from hitachi_mrp.training.stopping import Best

Arrays = Mapping[str, Array]

LOG = "training.json"
_PROGRESS = "progress.json"
_ARRAY_FILE = re.compile(r"(weights|adam)-\d+\.h5")
# Seconds. A longer epoch is forced onto the disk, to outlast the machine as well as the process.
# After a shorter one, the wait would be a good part of the run.
_WORTH_A_SYNC = 10


@contextmanager
def claimed(folder: Path, subject: Path) -> Iterator[None]:
    """Hold a working folder for this run alone. Errors name `subject`, the folder that the user knows."""
    with ExitStack() as held:
        with writing(subject):
            try:
                held.enter_context(locked_folder(folder, "training.lock", wait=False))
            except TimeoutError:
                raise UserError(f"another training run is using {subject}") from None
        yield


def check_replaceable(folder: Path, own_names: Collection[str]) -> None:
    """Refuse a folder that holds anything but a run's own files, since the result replaces all of it."""
    with writing(folder):
        foreign = sorted({path.name for path in folder.iterdir()} - set(own_names)) if folder.exists() else []
    if foreign:
        raise UserError(f"training would replace {folder}, which holds {foreign[0]}. Choose another folder.")


class Progress(BaseModel):
    inputs: str  # the digest of all that the run depends on
    epoch: int = 0
    updates: int = 0
    best: dict[str, Best] = {}
    curve: list[dict[str, Any]] = []


class SavedState:
    """A run's progress, weights and Adam moments, in a folder that the caller has claimed."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._last_save = folder, time.monotonic()

    def open(self, inputs: str) -> Progress:
        """Return how far a run on these inputs has come, and delete what any other run left."""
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
        sync = time.monotonic() - self._last_save > _WORTH_A_SYNC
        with writing(self.folder):
            _write(self.folder / f"weights-{progress.epoch}.h5", _hdf5(weights), sync)
            _write(self.folder / f"adam-{progress.epoch}.h5", _hdf5(moments), sync)
            with replacing(self.folder / _PROGRESS) as draft:
                _write(draft, progress.model_dump_json().encode(), sync)
        self._keep_only(_files(progress))
        self._last_save = time.monotonic()

    def load_weights(self, epoch: int, into: Arrays) -> None:
        self._load(f"weights-{epoch}.h5", into)

    def load_moments(self, epoch: int, into: Arrays) -> None:
        self._load(f"adam-{epoch}.h5", into)

    def clear(self) -> None:
        with writing(self.folder):
            (self.folder / _PROGRESS).unlink(missing_ok=True)  # first, so that it never names a missing file
            discard_drafts(self.folder / _PROGRESS)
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
                if _ARRAY_FILE.fullmatch(path.name) and path.name not in names:
                    path.unlink()

    def _damaged(self, name: str) -> UserError:
        return UserError(f"{self.folder / name} is damaged. Delete {self.folder} to train from the start.")


def _files(progress: Progress) -> set[str]:
    epochs = {progress.epoch, *(best.epoch for best in progress.best.values())}
    return {f"adam-{progress.epoch}.h5", *(f"weights-{epoch}.h5" for epoch in epochs)}


def _layout(arrays: Arrays) -> bytes:
    return json.dumps({name: array.shape for name, array in arrays.items()}).encode()


def _hdf5(arrays: Arrays) -> memoryview:
    """The file is built in memory, because HDF5 does not survive a write that fails."""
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
