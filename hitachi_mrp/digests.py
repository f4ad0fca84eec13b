"""SHA-256 digests, by which files, settings and features are known wherever they lie."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import cache_folder, made_once, read_text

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


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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
