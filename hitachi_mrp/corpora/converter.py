"""Runs the costly steps of a build, tagging and conversion, in worker processes and through a cache.

The cache keeps each sentence's tags and converted graphs, so that a second corpus reuses the work of the
first. It only saves time, so no fault in it stops a build.
"""

import gc
import hashlib
import math
import platform
import sqlite3
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_json

from hitachi_mrp.code_digests import code_of_module, digest_of_code
from hitachi_mrp.corpora.store import uncollected
from hitachi_mrp.files import PACKAGE, RESOURCES, cache_folder
from hitachi_mrp.workers import Workers

_Input = TypeVar("_Input")
_Output = TypeVar("_Output")

MAX_WORKERS = 8  # by default; with more, they wait for the process that reads the sources and the results
WORKER_MEGABYTES = 1000  # a generous estimate, with its own copy of the tagger
CHUNK = 256  # inputs that a worker gets at once
_LEAST_CHUNK = 8
# This many stay in the main process. So it tags the sample, and then shares its tagger with the workers.
FEW = 128


VERSIONS_KEPT = 3  # files, so that two checkouts do not evict each other
BUILDERS = "hitachi_mrp.corpora.catalogue"  # it imports every builder that uses the cache
_LIBRARIES = ("spacy", "thinc", "blis", "numpy", "pydelphin", "penman", "conllu", "networkx", "pydantic")
_LOCK_SECONDS = 10


class Converter:
    def __init__(self, workers: Workers | None = None, cache: "SentenceCache | None" = None) -> None:
        self.workers, self.cache = workers or Workers(1), cache

    def map(
        self,
        function: Callable[[Sequence[_Input]], list[_Output]],
        inputs: Sequence[_Input],
        output_type: Any,
        *,
        given: str = "",
        keep: bool = True,
    ) -> list[_Output]:
        """`function(inputs)`, for a function whose output for one input does not depend on the others.

        `given` identifies any data that the function reads besides its input, the package's code and its
        rules. Without `keep`, nothing is written to the cache.
        """
        kind = to_json([function.__module__, function.__qualname__, given])
        keys = [hashlib.sha256(kind + to_json(each)).digest() for each in inputs]
        places: dict[bytes, list[int]] = {}
        for place, key in enumerate(keys):
            places.setdefault(key, []).append(place)
        outputs: list[Any] = [None] * len(inputs)

        def take(entries: dict[bytes, bytes]) -> None:
            gc.collect()  # or the garbage would be frozen with the results
            with uncollected():
                for key, entry in entries.items():
                    if key in places and (content := _unseal(key, entry)):
                        for place in places.pop(key):  # a copy each, as graphs are mutable
                            outputs[place] = _adapter(output_type).validate_json(content)

        take(self.cache.read(places) if self.cache else {})
        missing = [(key, inputs[place]) for key, (place, *_) in places.items()]
        workers = self.workers if len(missing) > FEW else Workers(1)
        for entries in workers.map(_Step(function, output_type), _chunks(missing, workers.count)):
            if self.cache and keep:
                self.cache.write(entries)
            take(entries)
        return outputs


PLAIN = Converter()  # in this process, and without the cache


def _chunks(items: list[_Input], workers: int) -> Iterator[list[_Input]]:
    """The chunks shrink towards the end, so that the workers finish together."""
    start = 0
    while start < len(items):
        size = min(CHUNK, max(math.ceil((len(items) - start) / workers), _LEAST_CHUNK))
        yield items[start : start + size]
        start += size


@dataclass(frozen=True)
class _Step:
    """Turns keys and inputs into entries. It compares by value, so a worker is not sent it twice."""

    function: Callable[[Sequence[Any]], list[Any]]
    output_type: Any

    def __call__(self, chunk: list[tuple[bytes, Any]]) -> dict[bytes, bytes]:
        keys, inputs = zip(*chunk, strict=True)
        gc.disable()  # nearly all that a chunk makes is freed as it ends
        try:
            contents = list(map(_adapter(self.output_type).dump_json, self.function(inputs)))
        finally:
            gc.enable()
        return {key: _seal(key, content) for key, content in zip(keys, contents, strict=True)}


@cache
def _adapter(output_type: Any) -> TypeAdapter[Any]:
    return TypeAdapter(output_type)


class SentenceCache:
    """One SQLite file for each version of the code, rules and libraries.

    An entry is compressed JSON, under a digest of all that it was made from.
    """

    def __init__(self) -> None:
        self._is_usable = True

    @cached_property
    def path(self) -> Path:
        """The file is made on first use, when those of the least recently used versions are deleted."""
        path = cache_folder() / "sentences" / f"{builders_digest()}.sqlite"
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


def builders_digest() -> str:
    """A digest that changes with any code, rule or library that a corpus is built by."""
    libraries = {name: version(name) for name in _LIBRARIES} | {"python": platform.python_version()}
    return digest_of_code(code_of_module(BUILDERS) | libraries)


def _edit_times() -> list[int]:
    files = [*PACKAGE.rglob("[!.]*.py"), *RESOURCES.glob("[!.]*.yaml")]
    return [path.stat().st_mtime_ns for path in sorted(files)]


_EDIT_TIMES_AT_IMPORT = _edit_times()


def _seal(key: bytes, content: bytes) -> bytes:
    """An entry. zlib's checksum shows damage, and the key shows an entry that is in the wrong place."""
    return zlib.compress(key + content, level=1)


def _unseal(key: bytes, entry: bytes) -> bytes | None:
    """The content, if the entry is sound."""
    try:
        whole = zlib.decompress(entry)
    except (zlib.error, TypeError):
        return None
    return whole[len(key) :] if whole.startswith(key) else None


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    damage = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT
    return code in damage and not isinstance(error, OSError)


def _delete(database: Path) -> None:
    for path in (database, database.with_name(f"{database.name}-journal")):
        with suppress(OSError):
            path.unlink()
