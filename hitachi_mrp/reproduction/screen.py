"""What a table's command ends on: one screen, with the table, what it shows, and where the rest is."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import shorten

from hitachi_mrp.corpora import DEFAULT, FOR_ABLATIONS, MRP2019
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.reproduction.grids import brief_grid, evaluation_grid
from hitachi_mrp.reproduction.hitachi.experiment import fallback_note
from hitachi_mrp.reproduction.rendering import Table
from hitachi_mrp.reproduction.table3 import Table3
from hitachi_mrp.reproduction.tables.document import Document

LONGEST_REASON = 150  # characters; the files have the whole of it

_WHAT_IT_SHOWS = {
    "demo": "This toy corpus shows that every part runs. It says nothing about accuracy.",
    "sample": "With 73 training sentences, this shows that every part runs, and not how well it works.",
    DEFAULT: "This shows that the paper's method learns real graphs from a small part of the open "
    "data, with PSD derived from DM and AMR partly silver. It is too small to test the paper's scores or its "
    "ranking of the variants.",
    FOR_ABLATIONS: "This is the paper's method, trained to convergence on a small part of the open data. "
    "It is for comparing parts of the parser, and too small to test the paper's scores.",
    "open": "This is the paper's method on the nearest open equivalent of its data, with PSD derived from DM "
    "and AMR mostly silver. A gap to the paper may come from the data, the features or the size.",
    MRP2019: "This is the paper's method on your copy of its data. A gap to the paper may come from the "
    "features or the size.",
}
_LEGENDS = {
    "table1": "All rows but ours are published, and are on the licensed evaluation set unless they say LPPS.",
    "table2": "The paper's rows are published; eval. is its evaluation set. Own is the framework's metric.",
}


def screen(document: Document, table: Table3, folder: Path) -> list[Table]:
    if document.name in _LEGENDS:
        grids, notes = [document.grids[0]], [_LEGENDS[document.name]]
    else:
        grids, notes = [brief_grid(table)], []
        grids += [evaluation_grid(table, brief=True)] if table.evaluation_set else []
    notes += [*_omissions(table), " ".join(_verdict(table)), _places(document.name, folder)]
    *others, last = (replace(grid, notes=[]) for grid in grids)
    return [*others, replace(last, notes=notes)]


def _omissions(table: Table3) -> Iterator[str]:
    if table.validation and not table.rows:
        yield "There are no test scores, as no gold evaluation graphs were found."
    if table.why_demo:
        yield fallback_note(shorten(table.why_demo, LONGEST_REASON))
    for reason in dict.fromkeys(table.not_run.values()):
        yield f"The BERT rows were not run: {shorten(reason, LONGEST_REASON)}"


def _verdict(table: Table3) -> Iterator[str]:
    yield _WHAT_IT_SHOWS[table.corpus]
    if CORPORA[table.corpus].tests_on_lpps:
        yield "Each row is one seed and LPPS has 100 sentences, so a gap of a point or two means little."


def _places(name: str, folder: Path) -> str:
    return (
        f"Notes and intervals are in {folder / name}.md, the report is {folder / 'report.html'}, and the "
        "recorded runs are in the repository's results/ folder."
    )
