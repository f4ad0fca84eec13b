"""Between anchors in a text and the lists of tokens that SDP and UCCA XML have instead."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from unicodedata import normalize

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph, Span

# Tokenisers respell these, so texts are compared in the typewriter spelling.
_PLAIN = {"‘": "'", "’": "'", "`": "'", "“": "''", "”": "''", '"': "''", "–": "--", "—": "--", "…": "..."}
_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "\\/": "/",
    "\\*": "*",
    "&AMP;": "&",
    "&LT;": "<",
    "&GT;": ">",
}
# Where that is not enough, the escapes of the Penn Treebank and of Moses are undone, and all quotes and all
# dashes are alike.
_LOOSE_PIECE = re.compile(
    r"(?P<escape>(?i:-[LR][RSC]B-|& ?(?:amp|lt|gt) ?;)|\\[/*])"
    r"|(?P<quote>``|''|& ?(?:quot|apos) ?;|[`'\"‘’‚“”„«»])"
    r"|(?P<dash>@-@|-{1,3}|[‐‑–—−])|[^\s\u200b\ufeff\xad]"
)
_WORD = re.compile(r"\S+")


def joined_spans(forms: Iterable[str]) -> list[Span]:
    """Where the forms lie once they are joined by one character each."""
    spans, start = [], 0
    for form in forms:
        spans.append((start, start + len(form)))
        start += len(form) + 1
    return spans


def tokenise(graph: Graph, anchors: Iterable[Span]) -> list[tuple[Span, str]]:
    """Each anchor as one token, and the rest of the text split at white space."""
    if graph.text is None and graph.nodes:
        raise UserError("it has no text to take tokens from; give --text")
    text, spans, done = graph.text or "", [], 0
    for start, end in sorted(anchors):
        if not 0 <= start < end <= len(text) or text[start:end].isspace():
            raise UserError(f"the anchor {start}:{end} is not a word of the text")
        if start < done:
            raise UserError(f"the anchor {start}:{end} overlaps another, and a token belongs to one node")
        spans += [*(word.span() for word in _WORD.finditer(text, done, start)), (start, end)]
        done = end
    spans += [word.span() for word in _WORD.finditer(text, done)]
    return [((start, end), " ".join(text[start:end].split())) for start, end in spans]


def anchored_tokens(graph: Graph) -> list[tuple[Span, str]]:
    """The tokens of a UCCA graph, in which each has an anchor of its own."""
    return tokenise(graph, (anchor for node in graph.nodes for anchor in node.anchors))


def with_text(graph: Graph, text: str) -> Graph:
    """The graph over `text`. If it has a text already, the anchors move to the same characters of the new."""
    ends = [end for node in graph.nodes for _, end in node.anchors]
    if graph.text is None and max(ends, default=0) > len(text):
        raise UserError(f"an anchor ends at {max(ends)}, but the text has {len(text)} characters")
    if graph.text in (None, text) or not ends:
        return replace(graph, text=text)
    source = graph.text or ""
    for spell in (_typewritten, _loose):
        (old, old_spans), (new, new_spans) = _letters(spell(source)), _letters(spell(text))
        if old == new:
            break
    else:
        same = next(place for place, pair in enumerate(zip_longest(old, new)) if pair[0] != pair[1])
        ours = source[old_spans[same][0] :][:20] if same < len(old) else ""
        theirs = text[new_spans[same][0] :][:20] if same < len(new) else ""
        raise UserError(f"its tokens have {ours!r} where the text has {theirs!r}")
    starts = [start for start, _ in old_spans]

    def moved(start: int, end: int) -> Span:
        first, last = bisect_left(starts, start), bisect_right(starts, end - 1) - 1
        if first > last:
            raise UserError(f"the anchor {start}:{end} is not a word of its text")
        return new_spans[first][0], new_spans[last][1]

    nodes = [replace(node, anchors=[moved(*anchor) for anchor in node.anchors]) for node in graph.nodes]
    return replace(graph, text=text, nodes=nodes)


def plain_letters(text: str) -> str:
    """A key that is equal for two texts that differ only in spacing, quotes, dashes and escapes."""
    return re.sub(r"(['-])\1+", r"\1", "".join(piece for piece, _ in _loose(text)))


def placed_letters(text: str) -> tuple[str, list[int]]:
    """The text without spaces, with plain quotes, dashes and escapes, and where each letter starts."""
    letters, spans = _letters(_loose(text))
    return letters, [start for start, _ in spans]


def _typewritten(text: str) -> Iterator[tuple[str, Span]]:
    for place, each in enumerate(text):
        if not each.isspace():
            yield _PLAIN.get(each) or normalize("NFD", each), (place, place + 1)


def _loose(text: str) -> Iterator[tuple[str, Span]]:
    for piece in _LOOSE_PIECE.finditer(text):
        plain = (
            "'"
            if piece["quote"]
            else "-"
            if piece["dash"]
            else _ESCAPES.get(piece[0].upper().replace(" ", ""))
        )
        yield plain or normalize("NFKD", piece[0]), piece.span()


def _letters(pieces: Iterable[tuple[str, Span]]) -> tuple[str, list[Span]]:
    """The pieces joined, and for each character the part of the text that it came from."""
    pieces = list(pieces)
    return "".join(piece for piece, _ in pieces), [span for piece, span in pieces for _ in piece]
