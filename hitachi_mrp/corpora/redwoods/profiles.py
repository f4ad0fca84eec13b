"""Reads [incr tsdb()] profiles: their tables, the markup in their text, and their MRS.

Only the tables `relations`, `item`, `parse` (for its two ids) and `result` are used. PyDelphin's lexer of
SimpleMRS is slow, so the plain form that ACE writes is matched directly.
"""

import re
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from delphin import mrs, predicate, tsdb
from delphin.codecs import simplemrs
from delphin.exceptions import PyDelphinException
from delphin.lnk import Lnk

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Span

# The Wikipedia profiles have `⌊>link>⌋`, and `⌊=heading¦2=⌋` with attributes after the bar.
_MARKUP = re.compile(r"⌊.|(?:¦[^⌊⌋]*)?.⌋")
_SPARE_SPACE = re.compile(r"^\s+|\s+$|(?<=\s)\s+|\s+(?=[,.?!](?:\s|$))")
_NOT_PROSE = re.compile("⌊[×◊]")


_NAME = r"""[^\s_<>\[\]:"]++"""
_PREDICATE = rf"_{_NAME}_[nvajrscpqxud](?:_{_NAME})?|[a-z][a-z0-9_+-]*+"
_VARIABLE = r"[a-z]\d++(?: \[ [a-z](?: [A-Z]++: [a-z0-9+-]++)*+ \])?+"
_ARGUMENTS = rf"""(?: CARG: "[^"\\\[\]\n]*+"| (?!CARG)[A-Z][A-Z0-9-]*+: {_VARIABLE})*+"""
_PREDICATION = re.compile(rf" +\[ ({_PREDICATE})<(\d++):(\d++)> LBL: (h\d++)({_ARGUMENTS}) \]")
_FRAME = re.compile(
    rf"\[ L?TOP: (h\d++) INDEX: ({_VARIABLE}) RELS: <(.*) > HCONS: <((?: h\d++ qeq h\d++)*+) >"
    rf"(?: ICONS: <(?: {_VARIABLE} [a-z-]++ {_VARIABLE})*+ >)? \]"
)
_ARGUMENT = re.compile(r' ([A-Z][A-Z0-9-]*+): (?:"([^"]*+)"|([a-z]\d++)(?: \[[^\]]*+\])?)')
_TENSE = re.compile(r" ([a-z]\d++) \[ [^\]]* TENSE: (\S++)")


class Analysis(NamedTuple):
    """All of a profile's item that its conversion depends on."""

    marked: str  # the input, with its markup
    is_grammatical: bool
    mrs: str | None


def read_profile(folder: Path) -> list[tuple[str, Analysis]]:
    """Each item's id and first result, which in a treebank is the chosen one."""
    if not (folder / tsdb.SCHEMA_FILENAME).is_file():
        raise UserError(f"{folder} is not an [incr tsdb()] profile: it has no `relations` file")
    try:
        database = tsdb.Database(folder)
        item_of = dict(_select(database, "parse", "parse-id", "i-id"))
        results: dict[str, str] = {}
        for parse, result in _select(database, "result", "parse-id", "mrs"):
            results.setdefault(item_of[parse], result)
        items = _select(database, "item", "i-id", "i-input", "i-wf")
        name = folder.resolve().name
        return [
            (f"{name}/{number}", Analysis(text or "", int(wf or 1) != 0, results.get(number)))
            for number, text, wf in items
        ]
    except (PyDelphinException, OSError, EOFError, zlib.error, ValueError, LookupError) as error:
        cause = " ".join(str(error).split())
        raise UserError(f"cannot read the profile {folder}: {type(error).__name__}: {cause}") from None


def _select(database: tsdb.Database, relation: str, *columns: str) -> Iterator[tuple[Any, ...]]:
    """PyDelphin's own selection does not count a line's fields, and so misreads lines that were joined.

    Its `split` unescapes every field a character at a time, which for the derivations is very slow.
    """
    fields = database.schema[relation]
    index = tsdb.make_field_index(fields)
    with tsdb.open(database.path, relation, encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                values = line.rstrip("\r\n").split(tsdb.FIELD_DELIMITER)
                if len(values) != len(fields):
                    raise UserError(
                        f"cannot read the profile {database.path}: line {number} of `{relation}` has "
                        f"{len(values)} fields, not {len(fields)}. Each record must end with a line feed."
                    )
                chosen = (values[index[column]] for column in columns)
                yield tuple(tsdb.unescape(value) if "\\" in value else value or None for value in chosen)


def has_markup(text: str) -> bool:
    return "⌊" in text or "⌋" in text


def is_prose(marked: str) -> bool:
    """Whether the input is free of LaTeX and program code."""
    return not _NOT_PROSE.search(marked)


class PlainText:
    """An item's input as ordinary text, which remembers where each character came from."""

    def __init__(self, marked: str) -> None:
        self.text = marked
        self._origins = list(range(len(marked)))
        for pattern in (_MARKUP, _SPARE_SPACE):
            for found in reversed(list(pattern.finditer(self.text))):
                del self._origins[found.start() : found.end()]
            self.text = pattern.sub("", self.text)

    def moved(self, span: Span) -> Span:
        """Where a span of the marked input now lies, without any space at its ends."""
        start, end = (bisect_left(self._origins, position) for position in span)
        piece = self.text[start:end]
        start += len(piece) - len(piece.lstrip())
        return start, start + len(piece.strip())


def decode_mrs(text: str) -> mrs.MRS:
    """The MRS may lack what an EDS does not need: its ICONS, and all properties but TENSE."""
    return decode_plain_mrs(text) or simplemrs.decode(text)


def decode_plain_mrs(text: str) -> mrs.MRS | None:
    """The MRS, or None unless all of the text is in the plain form."""
    if not (frame := _FRAME.fullmatch(text)):
        return None
    top, index, written, constraints = frame.groups()
    predications, done = [], 0
    while done < len(written):
        if not (found := _PREDICATION.match(written, done)):
            return None
        name, start, end, label, roles = found.groups()
        arguments = {role: variable or constant for role, constant, variable in _ARGUMENT.findall(roles)}
        span = Lnk.charspan(int(start), int(end))
        predications.append(mrs.EP(predicate.normalize(name), label, arguments, lnk=span))
        done = found.end()
    words = constraints.split()
    hcons = list(map(mrs.HCons.qeq, words[::3], words[2::3]))
    tenses = {variable: {"TENSE": tense} for variable, tense in _TENSE.findall(text)}
    return mrs.MRS(top, index.partition(" ")[0], predications, hcons, variables=tenses)
