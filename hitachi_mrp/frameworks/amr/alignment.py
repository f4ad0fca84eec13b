"""Finds the span of tokens that an entity stands for, by longest common prefix (section 7.1)."""

from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix
from typing import NamedTuple

from hitachi_mrp.frameworks.amr.attributes import read_name, read_value
from hitachi_mrp.frameworks.amr.numerals import LONGEST_PHRASE

SHORTEST_PREFIX = 4  # letters that a word must share with a name that it does not spell in full


class Match(NamedTuple):
    shared: int  # characters that the span has in common with the entity
    excess: int  # characters of the span beyond those
    start: int
    end: int

    @property
    def rank(self) -> tuple[int, int, int]:
        """Lowest for the best match."""
        return -self.shared, self.excess, self.start


def name_matches(name: Sequence[str], words: Sequence[str]) -> Iterator[Match]:
    """Spans that begin as the name does. Only letters and digits count, as tokenisers differ."""
    wanted = _letters("".join(name))
    for start, word in enumerate(words):
        if not _letters(word):
            continue
        for end in range(start + 1, min(start + len(name), len(words)) + 1):
            if read_name(words[start:end]) == list(name):  # also an adjective, such as "French"
                yield Match(len(wanted), 0, start, end)
        match = _common_prefix(wanted, words, start)
        is_exact = match.shared == len(wanted) and not match.excess
        if match.shared and (is_exact or (match.shared >= SHORTEST_PREFIX and word[0].isupper())):
            yield match


def value_matches(concept: str, properties: Mapping[str, str], words: Sequence[str]) -> Iterator[Match]:
    """Spans that spell some of the properties of an `*-entity` node, and contradict none."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1):
            found = read_value(concept, words[start:end])
            if found and found.items() <= properties.items():
                yield Match(len(_letters("".join(words[start:end]))), 0, start, end)


def _common_prefix(wanted: str, words: Sequence[str], start: int) -> Match:
    match = Match(0, 0, start, start)
    for index in range(start, len(words)):
        letters, rest = _letters(words[index]), wanted[match.shared :]
        shared = len(commonprefix([letters, rest]))  # noqa: RUF071 (characters are meant, not folders)
        if shared < len(letters):
            if rest and shared >= min(SHORTEST_PREFIX, len(rest)):
                return Match(match.shared + shared, len(letters) - shared, start, index + 1)
            break
        if letters:
            match = Match(match.shared + shared, 0, start, index + 1)
    return match


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
