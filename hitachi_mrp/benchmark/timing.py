"""Median speeds of contenders that take turns, so that a slow spell of the machine falls on them all."""

import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import Any

Contender = tuple[Callable[[Any], object], Sequence[Any]]
"""A function, and the batches to call it on."""


def median_seconds(
    contenders: Mapping[str, Contender], rounds: int, wait: Callable[[], None]
) -> dict[str, float]:
    """The time of a pass over all of a contender's batches. `wait` returns when the device is idle."""
    for work, batches in contenders.values():
        work(batches[0])  # the first call allocates, and on a GPU compiles
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, (work, batches) in contenders.items():
            wait()
            started = time.perf_counter()
            for batch in batches:
                work(batch)
            wait()
            seconds[name].append(time.perf_counter() - started)
    return {name: median(times) for name, times in seconds.items()}
