"""Turns a profile's input into ordinary text, and moves character positions with it."""

import re
from bisect import bisect_left

from hitachi_mrp.graphs.graph import Span

# The Wikipedia profiles have `⌊>link>⌋`, and `⌊=heading¦2=⌋` with attributes after the bar.
_MARKUP = re.compile(r"⌊.|(?:¦[^⌊⌋]*)?.⌋")
_SPARE_SPACE = re.compile(r"^\s+|\s+$|(?<=\s)\s+|\s+(?=[,.?!](?:\s|$))")
_NOT_PROSE = re.compile("⌊[×◊]")


def has_markup(text: str) -> bool:
    return "⌊" in text or "⌋" in text


def is_prose(marked: str) -> bool:
    """Whether the input is free of LaTeX and program code."""
    return not _NOT_PROSE.search(marked)


class PlainText:
    def __init__(self, marked: str) -> None:
        self.text = marked
        self._origins = list(range(len(marked)))
        for pattern in (_MARKUP, _SPARE_SPACE):
            for found in reversed(list(pattern.finditer(self.text))):
                del self._origins[found.start() : found.end()]
            self.text = pattern.sub("", self.text)

    def moved(self, span: Span) -> Span:
        """Where a span of the marked input now lies, less any space at its ends."""
        start, end = (bisect_left(self._origins, position) for position in span)
        piece = self.text[start:end]
        start += len(piece) - len(piece.lstrip())
        return start, start + len(piece.strip())
