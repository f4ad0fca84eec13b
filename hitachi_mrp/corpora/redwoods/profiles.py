"""Reads [incr tsdb()] profiles. Only `relations`, `item`, `parse` (for its two ids) and `result` are used."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from delphin import mrs, tsdb
from delphin.exceptions import PyDelphinException

from hitachi_mrp.corpora.redwoods import simple_mrs
from hitachi_mrp.corpora.redwoods.conventions import to_1214
from hitachi_mrp.corpora.redwoods.lexicon import Lexicon
from hitachi_mrp.corpora.redwoods.markup import PlainText, has_markup, is_prose
from hitachi_mrp.corpora.redwoods.semantics import from_mrs
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph


class Analysis(NamedTuple):
    """All of a profile's item that its conversion depends on."""

    marked: str  # the input, with its markup
    is_grammatical: bool
    mrs: str | None


@dataclass
class Item:
    text: str
    eds: Graph  # without an id
    variables: dict[int, dict[str, str]]  # by node and role, with ARG0 and the roles that nothing fills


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


def convert(analysis: Analysis, lexicon: Lexicon) -> Item | str:
    """The item in the conventions of ERG 1214, or why there is none."""
    marked = analysis.marked
    if not analysis.is_grammatical:
        return "ungrammatical"
    if not analysis.mrs:
        return "no result"
    if not is_prose(marked):
        return "formula or code"
    try:
        source = simple_mrs.decode(analysis.mrs)
    except (PyDelphinException, StopIteration, ValueError):
        return "unreadable MRS"
    if not source.rels or not mrs.has_intrinsic_variable_property(source):
        return "ill-formed MRS"
    if any(has_markup(each.carg or "") for each in source.rels):
        return "analysis rests on markup"  # such as italics, which the grammar reads as quotation marks
    if any(each.cto > len(marked) for each in source.rels):
        return "invalid anchors"
    semantics = from_mrs(source, PlainText(marked))
    to_1214(semantics, lexicon)
    if not all(map(semantics.words, semantics.nodes)):
        return "invalid anchors"
    variables = {index: node.types for index, node in enumerate(semantics.nodes)}
    return Item(semantics.text, semantics.graph(""), variables)
