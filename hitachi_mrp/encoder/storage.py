"""Naming the pretrained files of section 3.1 by their content, and making things from them only once."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import cache_folder, file_digest, read_text, replacing

_QUICK_TO_HASH = 1 << 20  # bytes


def digest_of(values: Iterable[object]) -> str:
    """SHA-256 of values that JSON can hold."""
    digest = hashlib.sha256()
    for value in values:
        digest.update(json.dumps(value).encode() + b"\n")
    return digest.hexdigest()


def fingerprint_of(method: str, paths: Iterable[Path]) -> str:
    """Depends on the method and on what the files hold, not on where they are."""
    return digest_of([method, *map(remembered_digest, paths)])


def remembered_digest(path: Path) -> str:
    """A file's SHA-256. A large file is hashed again only after it has been written to or replaced."""
    try:
        status = path.stat()
        if status.st_size > _QUICK_TO_HASH:
            version = [
                str(path.resolve()),
                status.st_ino,
                status.st_size,
                status.st_mtime_ns,
                status.st_ctime_ns,
            ]
            note = cache_folder() / "digests" / digest_of(version)
            with suppress(UserError, OSError):  # a cache that cannot be written costs only time
                return read_text(
                    made_once(note, lambda draft: draft.write_text(file_digest(path), encoding="utf-8"))
                )
        return file_digest(path)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None


def made_once(path: Path, make: Callable[[Path], object]) -> Path:
    """`path`, written atomically by `make` if it is missing. Other processes wait for the first one."""
    if path.exists():
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f"{path.name}.lock")):
            if not path.exists():
                with replacing(path) as draft:
                    make(draft)
    except OSError as error:
        raise UserError(f"cannot make {path}: {error}") from None
    return path


def require_room(path: Path, size: int) -> None:
    """Fail at once, and not hours later, if the disk cannot take `size` bytes at `path`."""
    free = shutil.disk_usage(next(parent for parent in path.parents if parent.exists())).free
    if size > free:
        raise UserError(
            f"{cache_folder()} has {free / 1e9:.1f} GB free, but {size / 1e9:.1f} GB are needed. "
            "Make room, or set HITACHI_MRP_CACHE to another folder."
        )
