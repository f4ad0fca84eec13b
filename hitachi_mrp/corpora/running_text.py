"""Cuts running text into sentences, a window at a time. A blank line always ends one."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hitachi_mrp.corpora.companion import sentence_spans
from hitachi_mrp.corpora.limits import MAX_CHARACTERS, MAX_UNBROKEN
from hitachi_mrp.corpora.lines import Line

WINDOW = 4000  # characters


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
    """Pieces that end between words, each with whether a sentence must end with it."""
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
    """Each with the space that follows it. A line without words gives one that is empty."""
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
