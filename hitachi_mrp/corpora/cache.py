"""Keeps each sentence's tags and converted graphs, so that a second corpus reuses the work of the first.

There is one SQLite file for each version of the code, rules and libraries. An entry is compressed JSON, under
a digest of all that it was made from. The cache only saves time, so no fault in it stops a build.
"""

import hashlib
import platform
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from hitachi_mrp.digests import file_digest
from hitachi_mrp.files import PACKAGE, RESOURCES, cache_folder

VERSIONS_KEPT = 3  # files, so that two checkouts do not evict each other

_PACKAGES = ("corpora", "text", "graphs", "scoring")
_LIBRARIES = ("spacy", "thinc", "blis", "numpy", "pydelphin", "penman", "conllu", "networkx", "pydantic")
_LOCK_SECONDS = 10


def code_digest() -> str:
    """Changes with any code, rule or library that a corpus is built by."""
    libraries = [*map(version, _LIBRARIES), platform.python_version()]
    return hashlib.sha256(repr([*map(file_digest, _code_files()), *libraries]).encode()).hexdigest()


def _code_files() -> list[Path]:
    code = (path for package in _PACKAGES for path in (PACKAGE / package).rglob("[!.]*.py"))
    return sorted([*code, PACKAGE / "files.py", *RESOURCES.glob("[!.]*.yaml")])


def _edit_times() -> list[int]:
    return [path.stat().st_mtime_ns for path in _code_files()]


_EDIT_TIMES_AT_IMPORT = _edit_times()


def seal(key: bytes, content: bytes) -> bytes:
    """An entry. zlib's checksum shows damage, and the key shows an entry that is in the wrong place."""
    return zlib.compress(key + content, level=1)


def unseal(key: bytes, entry: bytes) -> bytes | None:
    """The content, if the entry is sound."""
    try:
        whole = zlib.decompress(entry)
    except (zlib.error, TypeError):
        return None
    return whole[len(key) :] if whole.startswith(key) else None


class SentenceCache:
    def __init__(self) -> None:
        self._is_usable = True

    @cached_property
    def path(self) -> Path:
        """Made on first use, when the files of the versions that were least recently used are deleted."""
        path = cache_folder() / "sentences" / f"{code_digest()[:16]}.sqlite"
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            others = sorted(
                set(path.parent.glob("*.sqlite")) - {path}, key=lambda each: -each.stat().st_mtime
            )
            for other in others[VERSIONS_KEPT - 1 :]:
                _delete(other)
        return path

    def read(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """The entries that it has for these keys, which may be damaged."""
        found: dict[bytes, bytes] = {}
        if self._is_usable:
            with self._forgiving(), self._database() as database:
                database.execute("BEGIN")
                for key in keys:
                    found.update(database.execute("SELECT key, entry FROM entries WHERE key = ?", [key]))
        return found

    def write(self, entries: Mapping[bytes, bytes]) -> None:
        if self._is_usable:
            with self._forgiving():
                # After an edit, this process runs code that its files no longer describe.
                if _edit_times() == _EDIT_TIMES_AT_IMPORT:
                    with self._database() as database:
                        database.executemany("REPLACE INTO entries VALUES (?, ?)", entries.items())

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """One transaction. It has its own connection, since none may be open when a worker is forked."""
        with closing(sqlite3.connect(self.path, timeout=_LOCK_SECONDS)) as database, database:
            database.execute("PRAGMA synchronous = OFF")  # what a power cut damages is made again
            database.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, entry BLOB)")
            yield database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError, UnicodeDecodeError) as error:
            # A damaged file is begun again. A full, read-only or locked one is left alone.
            if _is_damage(error):
                _delete(self.path)
            else:
                self._is_usable = False
                print(f"Going on without the sentence cache {self.path}: {error}", file=sys.stderr)


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    damage = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT
    return code in damage and not isinstance(error, OSError)


def _delete(database: Path) -> None:
    for path in (database, database.with_name(f"{database.name}-journal")):
        with suppress(OSError):
            path.unlink()
