"""Reads [incr tsdb()] profiles. Only `relations`, `item`, `parse` (for its two ids) and `result` are used."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from delphin import mrs, tsdb
from delphin.codecs import simplemrs
from delphin.exceptions import PyDelphinException

from hitachi_mrp.corpora.redwoods.conventions import to_1214
from hitachi_mrp.corpora.redwoods.lexicon import Lexicon
from hitachi_mrp.corpora.redwoods.markup import PlainText, has_markup, is_prose
from hitachi_mrp.corpora.redwoods.semantics import from_mrs
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph

# Decoding takes most of the time, and these are a third of what there is to decode.
_UNUSED_PROPERTY = re.compile(r" (?:GEND|IND|MOOD|NUM|PERF|PERS|PROG|PT|SF): \S+")

Wanted = Callable[[str, str], bool]
"""Whether to read an item, given its id and its text."""


@dataclass
class Item:
    id: str
    text: str
    eds: Graph
    variables: dict[int, dict[str, str]]  # by node and role, with ARG0 and the roles that nothing fills


@dataclass
class Profile:
    items: list[Item] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason


def read_profile(folder: Path, semi: Mapping[str, list[str]], wanted: Wanted = lambda *_: True) -> Profile:
    """Each item's first result, which in a treebank is the chosen one, in the conventions of ERG 1214."""
    profile, lexicon, name = Profile(), Lexicon(semi), folder.resolve().name
    for number, marked, well_formed, result in _rows(folder):
        if not wanted(item_id := f"{name}/{number}", marked):
            continue
        if not well_formed:
            outcome: Item | str = "ungrammatical"
        elif not result:
            outcome = "no result"
        elif not is_prose(marked):
            outcome = "formula or code"
        else:
            outcome = _item(item_id, marked, result, lexicon)
        if isinstance(outcome, Item):
            profile.items.append(outcome)
        else:
            profile.skipped[outcome] += 1
    return profile


def _rows(folder: Path) -> list[tuple[str, str, bool, str | None]]:
    if not (folder / tsdb.SCHEMA_FILENAME).is_file():
        raise UserError(f"{folder} is not an [incr tsdb()] profile: it has no `relations` file")
    try:
        database = tsdb.Database(folder)
        item_of = dict(_select(database, "parse", "parse-id", "i-id"))
        results: dict[str, str] = {}
        for parse, result in _select(database, "result", "parse-id", "mrs"):
            results.setdefault(item_of[parse], result)
        items = _select(database, "item", "i-id", "i-input", "i-wf")
        return [(number, text or "", int(wf or 1) != 0, results.get(number)) for number, text, wf in items]
    except (PyDelphinException, OSError, EOFError, zlib.error, ValueError, LookupError) as error:
        cause = " ".join(str(error).split())
        raise UserError(f"cannot read the profile {folder}: {type(error).__name__}: {cause}") from None


def _select(database: tsdb.Database, relation: str, *columns: str) -> Iterator[tuple[Any, ...]]:
    """PyDelphin's own selection does not count a line's fields, and so misreads lines that were joined."""
    fields = database.schema[relation]
    index = tsdb.make_field_index(fields)
    with tsdb.open(database.path, relation, encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                values = tsdb.split(line.rstrip("\r\n"))
                if len(values) != len(fields):
                    raise UserError(
                        f"cannot read the profile {database.path}: line {number} of `{relation}` has "
                        f"{len(values)} fields, not {len(fields)}. Each record must end with a line feed."
                    )
                yield tuple(values[index[column]] for column in columns)


def _item(item_id: str, marked: str, result: str, lexicon: Lexicon) -> Item | str:
    """The item, or why there is none."""
    try:
        source = simplemrs.decode(_UNUSED_PROPERTY.sub("", result))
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
    return Item(item_id, semantics.text, semantics.graph(item_id), variables)
