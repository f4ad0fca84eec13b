"""Running text: how to tell it from a sentence a line, and how to cut it into sentences.

It is cut a window at a time, and a blank line always ends a sentence.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hitachi_mrp.text.lines import Line
from hitachi_mrp.text.sentence import MAX_CHARACTERS, MAX_UNBROKEN
from hitachi_mrp.text.tagger import sentence_spans

WINDOW = 4000  # characters


_FINAL_MARK = re.compile(r"""[.!?:;…]["'’”)\]]*\s*$""")
# Abbreviations such as "Mr." and "Corp." have a capital, so the word before the mark must have none.
_SENTENCE_BREAK = re.compile(r"""(?<!\S)[a-z]{4,}[.!?]["'’”)]*\s+["'‘“(]*[A-Z][a-z ]""")
_LINKING_WORDS = {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"}
_LEAST_WRAPPED_WORDS = 3  # a shorter line is a heading or an item of a list


class Passage(NamedTuple):
    """A stretch of the text, exactly as it is written. Lines and columns count from 1."""

    line: int
    column: int
    text: str
    problem: str | None = None

    def part(self, start: int, end: int | None = None) -> "Passage":
        before = self.text[:start]
        column = start - before.rindex("\n") if "\n" in before else self.column + start
        return Passage(self.line + before.count("\n"), column, self.text[start:end])


def looks_wrapped(lines: Sequence[str]) -> bool:
    """Whether at least half of the line breaks within paragraphs fall inside sentences.

    Text without capitals or without full stops does not show where its sentences end, and never counts.
    """
    breaks = [continues(*pair) for pair in pairwise(lines) if all(map(str.strip, pair))]
    has_capitals = any(line.lstrip()[:1].isupper() for line in lines)
    has_ends = any(_FINAL_MARK.search(line) or has_several_sentences(line) for line in lines)
    return has_capitals and has_ends and any(breaks) and 2 * sum(breaks) >= len(breaks)


def continues(before: str, line: str) -> bool:
    """Whether a line seems to go on with the sentence of the line before it."""
    words = before.split()
    if len(words) < _LEAST_WRAPPED_WORDS or not line.strip() or _FINAL_MARK.search(words[-1]):
        return False
    is_cut_short = words[-1] in _LINKING_WORDS or words[-1].endswith(",")
    return is_cut_short or (line.split()[0].islower() and not before.islower())


def has_several_sentences(line: str) -> bool:
    return bool(_SENTENCE_BREAK.search(line))


def split_sentences(lines: Iterable[Line], language: str | None = None) -> Iterator[Passage]:
    waiting: Passage | None = None  # the last sentence so far, which the next window may continue
    for window, is_last in _windows(lines):
        if window.problem or len(window.text.split(maxsplit=1)[0]) > MAX_UNBROKEN:
            yield window
            continue
        if waiting:
            window = waiting._replace(text=waiting.text + window.text)
        spans = sentence_spans(window.text, language)
        goes_on = not is_last and len(window.text) - spans[-1][0] <= MAX_CHARACTERS
        waiting = window.part(spans.pop()[0]) if goes_on else None
        yield from (window.part(*span) for span in spans)


def _windows(lines: Iterable[Line]) -> Iterator[tuple[Passage, bool]]:
    """Pieces of the text that end between words, each with whether a sentence must end with it."""
    window: Passage | None = None
    for word in _words(lines):
        stands_alone = not word.text or len(word.text.rstrip()) > MAX_UNBROKEN
        if window and (stands_alone or len(window.text) > WINDOW):
            yield window, stands_alone
            window = None
        if not stands_alone:
            window = window._replace(text=window.text + word.text) if window else word
        elif word.text or word.problem:
            yield word, True
    if window:
        yield window, True


def _words(lines: Iterable[Line]) -> Iterator[Passage]:
    """Each word with the space that follows it. A line without words gives one that is empty."""
    held: Passage | None = None
    for line in lines:
        found = re.finditer(r"\S+\s*", line.text + "\n")
        if held:
            indent = line.text[: len(line.text) - len(line.text.lstrip())]
            yield held._replace(text=held.text + indent)
            held = None
        for match in found:
            if held:
                yield held
            held = Passage(line.number, match.start() + 1, match[0])
        if not held:
            yield Passage(line.number, 1, "", line.problem)
    if held:
        yield held
