"""Cuts a PENMAN file into graphs. The penman package alone stops at the first mistake, at times silently."""

import re
from collections.abc import Iterator

from hitachi_mrp.graphs.quoting import STRING

_TOKEN = re.compile(rf'{STRING}|(?P<comment>#.*)|(?P<open>\()|(?P<close>\))|[^\s"()]+|".*')
_FIELD = re.compile(r"(?<![^\s#])::(\S+)")


def blocks(text: str) -> Iterator[tuple[int, str]]:
    """Each graph with the comments before it, and its first line.

    A graph ends at its closing parenthesis. A broken one ends at the next metadata, or at a parenthesis
    after a blank line, so that it does not hide the graphs that follow.
    """
    line, done = 1, 0
    for start, end in _extents(text):
        line += text.count("\n", done, start)
        done = start
        yield line, text[start:end]


def metadata(block: str) -> dict[str, str]:
    """The `::key value` fields. A `::snt` that starts its line takes all of it, as a text can hold `::`."""
    fields = {}
    for line in block.split("\n"):
        line = line.strip(" \t")
        if sentence := re.fullmatch(r"#\s*::snt(?:[ \t]+(.*))?", line):
            fields["snt"] = sentence[1] or ""
        elif line.startswith("#"):
            _, *parts = _FIELD.split(line)
            fields |= {key: value.strip() for key, value in zip(parts[::2], parts[1::2], strict=True)}
        elif line:
            break
    return fields


def count_nodes(block: str) -> int:
    return sum(bool(token["open"]) for token in _TOKEN.finditer(block))


def _extents(text: str) -> Iterator[tuple[int, int]]:
    start, depth, has_body, has_id, end = None, 0, False, False, 0
    for token in _TOKEN.finditer(text):
        keys = _FIELD.findall(token["comment"] or "")
        is_id = keys[:1] != ["snt"] and "id" in keys
        after_blank = (
            token["open"] and text.count("\n", end, token.start()) > 1 and text[token.start() - 1] == "\n"
        )
        if start is not None and ((has_body and (keys or after_blank)) or (has_id and is_id)):
            yield start, end
            start = None
        if start is None:
            if token["comment"] and not keys:
                continue
            start, depth, has_body, has_id = token.start(), 0, False, False
        end = token.end()
        has_id |= is_id
        has_body |= not token["comment"]
        depth += bool(token["open"]) - bool(token["close"])
        if token["close"] and depth <= 0:
            yield start, end
            start = None
    if start is not None and (has_body or has_id):
        yield start, end
