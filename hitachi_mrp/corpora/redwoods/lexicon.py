"""Finds the ERG 1214 name of a predicate: as listed in `redwoods.yaml`, or else the SEM-I's nearest."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any

from hitachi_mrp.files import read_resource

_SURFACE = re.compile(r"_([^_]+)_([a-z])(?:_(.+))?")
_TAGGED = re.compile(r"_(.+)/([^/_]+)_u_unknown")
_SUBSUMED = {"u": "uipexh", "i": "iex", "p": "pxh"}


@cache
def rules() -> dict[str, Any]:
    return dict(read_resource("redwoods.yaml"))


@cache
def parts(predicate: str) -> tuple[str, str, str]:
    """The stem, part of speech and sense, which are all empty for an abstract predicate."""
    found = _SURFACE.fullmatch(predicate)
    return (found[1], found[2], found[3] or "") if found else ("", "", "")


class Lexicon:
    def __init__(self, semi: Mapping[str, list[str]]) -> None:
        self._semi = semi
        self._senses = defaultdict(list)
        for predicate in semi:
            self._senses[parts(predicate)[:2]].append(predicate)

    def __contains__(self, predicate: str) -> bool:
        return predicate in self._semi

    def signatures(self, predicate: str) -> list[str]:
        """The variable types of its roles, such as `eih`, for each way to use it."""
        return [frame.rpartition(":")[2].replace("-", "") for frame in self._semi.get(predicate, [])]

    def allows(self, predicate: str, signature: str) -> bool:
        """Whether some use of the predicate has roles that can take these variable types."""
        return any(
            len(own) >= len(signature) and all(map(_unify, own, signature))
            for own in self.signatures(predicate)
        )

    def _has_frame(self, predicate: str, signature: str) -> bool:
        return any(
            len(own) == len(signature) and all(map(_unify, own, signature))
            for own in self.signatures(predicate)
        )

    def name(self, predicate: str, signature: str, word: str) -> str:
        """`signature` has the variable types from ARG0 to the last role that is filled."""
        if listed := rules()["words"].get(predicate, {}).get(word) or rules()["predicates"].get(predicate):
            return str(listed)
        if tagged := _TAGGED.fullmatch(predicate):
            return _unknown_word(*tagged.groups())
        stem, pos, sense = parts(predicate)
        if not stem:
            return predicate
        if pos == "p" and signature[1:] == "hh" and self._senses[stem, "x"]:
            pos = "x"  # a preposition between two clauses was a subordinator
        elif pos == "p" and sense in rules()["unresolved_senses"] and f"_{stem}_p" in self:
            return f"_{stem}_p"
        elif predicate in self:
            return predicate
        candidates = self._senses[stem, pos]
        if not candidates and (pos in "px" or "+" in stem):
            candidates = self._senses[stem, "a"] or self._senses[stem, "x"]
        if candidates:
            return max(candidates, key=lambda each: self._nearness(each, sense, signature))
        if pos not in "nva" or "+" in stem:
            return predicate
        is_adverb = pos == "a" and word.endswith("ly") and word.startswith(stem[:-2])
        return f"_{word if is_adverb else stem}_{pos}_unknown"

    def _nearness(self, candidate: str, sense: str, signature: str) -> tuple[bool, ...]:
        _, pos, own = parts(candidate)
        is_plain = own in ("", "1")
        is_alike = bool(set(own.split("-")) & set(sense.split("-")))
        has_preposition = pos == "v" and not (is_plain or is_alike or own == "cause")
        fits = self.allows(candidate, signature)
        return not has_preposition, fits, self._has_frame(candidate, signature), is_alike, is_plain


def _unify(one: str, other: str) -> bool:
    return not set(_SUBSUMED.get(one, one)).isdisjoint(_SUBSUMED.get(other, other))


def _unknown_word(word: str, tag: str) -> str:
    if tag in rules()["kept_tags"]:
        return f"_{word}/{tag}_u_unknown"
    for pattern, replacement in rules()["inflections"].get(tag, []):
        if re.search(pattern, word):
            word = re.sub(pattern, replacement, word)
            break
    return f"_{word}_{rules()['parts_of_speech'].get(tag[:2], 'n')}_unknown"
