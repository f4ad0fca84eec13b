"""Runs the costly steps of a build, tagging and conversion, in worker processes and through the cache."""

import gc
import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_json

from hitachi_mrp.corpora.cache import SentenceCache, seal, unseal
from hitachi_mrp.corpora.store import uncollected
from hitachi_mrp.workers import Workers

_Input = TypeVar("_Input")
_Output = TypeVar("_Output")

MAX_WORKERS = 8  # by default; with more, they wait for the process that reads the sources and the results
WORKER_MEGABYTES = 1000  # a generous estimate, with its own copy of the tagger
CHUNK = 256  # inputs that a worker gets at once
_LEAST_CHUNK = 8
# This many stay in the main process. So it tags the sample, and then shares its tagger with the workers.
FEW = 128


class Converter:
    def __init__(self, workers: Workers | None = None, cache: SentenceCache | None = None) -> None:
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
                    if key in places and (content := unseal(key, entry)):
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
    """They shrink towards the end, so that the workers finish together."""
    start = 0
    while start < len(items):
        size = min(CHUNK, max(math.ceil((len(items) - start) / workers), _LEAST_CHUNK))
        yield items[start : start + size]
        start += size


@dataclass(frozen=True)
class _Step:
    """From keys and inputs to entries. Unlike a `partial` it has equals, so a worker is not sent it twice."""

    function: Callable[[Sequence[Any]], list[Any]]
    output_type: Any

    def __call__(self, chunk: list[tuple[bytes, Any]]) -> dict[bytes, bytes]:
        keys, inputs = zip(*chunk, strict=True)
        gc.disable()  # nearly all that a chunk makes is freed as it ends
        try:
            contents = list(map(_adapter(self.output_type).dump_json, self.function(inputs)))
        finally:
            gc.enable()
        return {key: seal(key, content) for key, content in zip(keys, contents, strict=True)}


@cache
def _adapter(output_type: Any) -> TypeAdapter[Any]:
    return TypeAdapter(output_type)
