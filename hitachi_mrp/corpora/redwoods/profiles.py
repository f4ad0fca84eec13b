"""Reads [incr tsdb()] profiles. Only `relations`, `item`, `parse` (for its two ids) and `result` are used."""

import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from delphin import mrs, tsdb
from delphin.codecs import simplemrs
from delphin.exceptions import PyDelphinException

from hitachi_mrp.corpora.redwoods.conventions import to_1214
from hitachi_mrp.corpora.redwoods.markup import PlainText, is_prose
from hitachi_mrp.corpora.redwoods.semantics import from_mrs
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph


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


def read_profile(folder: Path, semi: Mapping[str, list[str]]) -> Profile:
    """Each item's first result, which in a treebank is the chosen one, in the conventions of ERG 1214."""
    profile = Profile()
    for number, marked, well_formed, result in _rows(folder):
        if well_formed == "0":
            outcome: Item | str = "ungrammatical"
        elif not result:
            outcome = "no result"
        elif not is_prose(marked):
            outcome = "formula or code"
        else:
            outcome = _item(f"{folder.resolve().name}/{number}", marked, result, semi)
        if isinstance(outcome, Item):
            profile.items.append(outcome)
        else:
            profile.skipped[outcome] += 1
    return profile


def _rows(folder: Path) -> list[tuple[str, str, str, str | None]]:
    if not (folder / tsdb.SCHEMA_FILENAME).is_file():
        raise UserError(f"{folder} is not an [incr tsdb()] profile: it has no `relations` file")
    try:
        database = tsdb.Database(folder)
        item_of = dict(database.select_from("parse", ["parse-id", "i-id"]))
        results: dict[str, str] = {}
        for parse, result in database.select_from("result", ["parse-id", "mrs"]):
            results.setdefault(item_of[parse], result)
        items = database.select_from("item", ["i-id", "i-input", "i-wf"])
        return [(number, text or "", well_formed, results.get(number)) for number, text, well_formed in items]
    except (PyDelphinException, OSError, EOFError, zlib.error, ValueError, LookupError) as error:
        cause = " ".join(str(error).split())
        raise UserError(f"cannot read the profile {folder}: {type(error).__name__}: {cause}") from None


def _item(item_id: str, marked: str, result: str, semi: Mapping[str, list[str]]) -> Item | str:
    """The item, or why there is none."""
    try:
        source = simplemrs.decode(result)
    except (PyDelphinException, StopIteration, ValueError):
        return "unreadable MRS"
    if not source.rels or not mrs.has_complete_intrinsic_variables(source):
        return "ill-formed MRS"
    semantics = from_mrs(source, PlainText(marked))
    if not all(0 <= each.cfrom < each.cto <= len(marked) for each in source.rels) or not all(
        map(semantics.words, semantics.nodes)
    ):
        return "invalid anchors"
    to_1214(semantics, semi)
    variables = {index: node.types for index, node in enumerate(semantics.nodes)}
    return Item(item_id, semantics.text, semantics.graph(item_id), variables)
