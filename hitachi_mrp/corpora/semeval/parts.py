"""Thins the parts of a corpus, and counts their labels."""

from collections import Counter
from collections.abc import Iterable

from hitachi_mrp.text.sentence import Example


def thinned(examples: list[Example], limit: int | None) -> list[Example]:
    if limit is None or limit >= len(examples):
        return examples
    return [examples[place * len(examples) // limit] for place in range(limit)]


def categories(examples: Iterable[Example]) -> dict[str, int]:
    """How many primary edges have each label, the commonest first."""
    edges = (edge for example in examples for edge in example.graphs["ucca"].edges)
    return dict(Counter(str(edge.label) for edge in edges if not edge.is_remote).most_common())
