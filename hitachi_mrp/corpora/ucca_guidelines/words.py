"""The word lists of `resources/ucca_guidelines.yaml`."""

from functools import cache

from hitachi_mrp.files import read_resource


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(_lists()[name].split())


@cache
def _lists() -> dict[str, str]:
    return read_resource("ucca_guidelines.yaml")
