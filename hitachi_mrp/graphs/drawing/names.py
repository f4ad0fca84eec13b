"""File names for pictures."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from hitachi_mrp.graphs.graph import Graph

LONGEST = 100


def file_stems(graphs: Iterable[Graph]) -> Iterator[str]:
    """`framework-id`, in characters that every file system takes, and distinct even where case is ignored."""
    repeats: dict[str, Iterator[int]] = {}
    for graph in graphs:
        framework = re.sub(r"[^A-Za-z0-9]", "_", graph.framework) or "_"
        stem = re.sub(r"[^A-Za-z0-9._-]", "_", f"{framework}-{graph.id}")[:LONGEST]
        number = next(repeats.setdefault(stem.lower(), count(1)))
        yield stem if number == 1 else f"{stem}+{number}"  # no stem has a plus sign of its own
