"""The folders that a training run writes: one run at a time in each, and a result that appears whole."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from hitachi_mrp.errors import UserError

LOG = "training.json"


def beside(folder: Path, purpose: str) -> Path:
    return folder.with_name(f".{folder.name}.{purpose}")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a full disk and the like into one line."""
    try:
        yield
    except OSError as error:
        raise UserError(
            f"cannot write {path}: {os.strerror(error.errno) if error.errno else error}"
        ) from None


@contextmanager
def claimed(folder: Path, subject: Path) -> Iterator[None]:
    """Make and lock a working folder, and remove it if it ends empty. The lock dies with the process."""
    lock = FileLock(folder / "training.lock", timeout=0)
    with writing(subject):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise UserError(f"another training run is using {subject}") from None
    try:
        yield
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()
        with suppress(OSError):
            folder.rmdir()


def check_replaceable(folder: Path, own_names: Collection[str]) -> None:
    """The result replaces the whole folder, which must not take anything else with it."""
    with writing(folder):
        foreign = sorted({path.name for path in folder.iterdir()} - set(own_names)) if folder.exists() else []
    if foreign:
        raise UserError(f"training would replace {folder}, which holds {foreign[0]}. Choose another folder.")


@contextmanager
def publishing(folder: Path, drafts: Path) -> Iterator[Path]:
    """Yield an empty folder that then takes the place of `folder`. `drafts` is claimed, and beside it."""
    new, old = drafts / "new", drafts / "old"
    try:
        with writing(folder):
            new.mkdir()
            yield new
            if folder.exists():
                folder.rename(old)  # deleting it in place could leave half of it
            new.rename(folder)
    finally:
        discard_drafts(drafts)


def discard_drafts(drafts: Path) -> None:
    for name in ("new", "old"):
        shutil.rmtree(drafts / name, ignore_errors=True)
