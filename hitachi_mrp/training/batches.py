"""Groups of sentences that are small enough for memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from hitachi_mrp.text.sentence import Sentence

Item = TypeVar("Item")

TOKEN_BUDGET = 2400


def within_budget(items: Iterable[Item], sentence_of: Callable[[Item], Sentence]) -> Iterator[list[Item]]:
    """Consecutive groups of at most `TOKEN_BUDGET` tokens. A longer sentence stands alone."""
    group: list[Item] = []
    used = 0
    for item in items:
        size = len(sentence_of(item).tokens) + 1
        if group and used + size > TOKEN_BUDGET:
            yield group
            group, used = [], 0
        group.append(item)
        used += size
    if group:
        yield group
