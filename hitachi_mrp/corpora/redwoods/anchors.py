"""In ERG 1214 a token includes the punctuation beside it, and all parts of a hyphenated word share one."""

import re

from hitachi_mrp.corpora.redwoods.semantics import Semantics

_ONE_TOKEN = re.compile(r"\w+(?:\.?[-/]\w+)+|--+")
_OPENING = "\"'`“‘«([{"
_CLOSING = "\"'”’»)]}.,;:?!"


def widen_anchors(semantics: Semantics) -> None:
    text = semantics.text
    anchored = [node for node in semantics.nodes if semantics.words(node)]
    joined = [found.span() for found in _ONE_TOKEN.finditer(text)]
    # A mark that is a word itself, such as the possessive in "the miners' hut", joins no other.
    starts = {node.span[0] for node in anchored if not semantics.words(node).strip("'’:")}
    for node in anchored:
        start, end = node.span
        for first, last in joined:
            start = first if first < start < last else start
            end = last if first < end < last else end
        before = len(text[:start].rstrip(_OPENING))
        if not text[:before][-1:].isalnum():
            start = before
        after = end
        while after < len(text) and text[after] in _CLOSING and after not in starts:
            after += 1
        is_clitic = text[after : after + 1].isalpha() and text[after - 1] in "'’"
        node.span = start, max(end, after - is_clitic)
