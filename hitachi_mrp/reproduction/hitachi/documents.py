"""Everything that is derived from a results folder: its files, and the screen that a command ends on."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import shorten

from hitachi_mrp.corpora import DEFAULT, FOR_ABLATIONS, MRP2019
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import write_json, write_text
from hitachi_mrp.reproduction.hitachi.ablations.results import FILE as ABLATIONS
from hitachi_mrp.reproduction.hitachi.ablations.tables import ablation_tables
from hitachi_mrp.reproduction.hitachi.audit.document import Audit, audit
from hitachi_mrp.reproduction.hitachi.experiment import fallback_note
from hitachi_mrp.reproduction.hitachi.published import SUBMITTED
from hitachi_mrp.reproduction.hitachi.report import write_report
from hitachi_mrp.reproduction.hitachi.results import TABLE3, Results, Table3
from hitachi_mrp.reproduction.hitachi.table1 import table1
from hitachi_mrp.reproduction.hitachi.table2 import table2
from hitachi_mrp.reproduction.hitachi.table3 import brief_table, evaluation_table, table3
from hitachi_mrp.reproduction.report.table import Document, Table, write_tables

TABLES = {"table1": table1, "table2": table2, "table3": table3}
# table3.json and ablations.json are inputs, so they are never removed.
DERIVED = (
    *(f"{name}.{form}" for name in (*TABLES, "ablations") for form in ("md", "tex")),
    *("table1.json", "table2.json", "audit.json", "audit.md", "report.html"),
)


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


def tables(results: Results) -> list[Document]:
    """Those of Tables 1, 2 and 3 that the folder has the predictions for."""
    if not results.table3:
        return []
    return [*([table1(results), table2(results)] if SUBMITTED in results.variants else []), table3(results)]


def write_documents(folder: Path | Results) -> Audit:
    """Given `Results`, it does not score again what they have scored."""
    results = folder if isinstance(folder, Results) else Results(folder)
    if not (results.table3 or results.ablations):
        raise UserError(f"{results.folder} has no results: it has neither {TABLE3} nor {ABLATIONS}")
    _ = results.provenance  # read now, so that a damaged one costs no document
    results.check_rescorable()
    results.check_agreement()
    results.rescore_as_published()
    documents, verdicts = tables(results), audit(results)
    renewed = {"audit", *(each.name for each in documents), *(["ablations"] if results.ablations else [])}
    for path in (results.folder / name for name in DERIVED):
        if path.stem == "report" and path.exists():
            write_text(path, "")  # it keeps its mode, but cannot outlive a failure to write the new one
        elif path.stem not in renewed:
            path.unlink(missing_ok=True)
    for document in documents:
        document.write(results.folder)
    if results.ablations:
        write_tables(results.folder, "ablations", ablation_tables(results.ablations))
    write_text(results.folder / "audit.md", verdicts.markdown())
    write_json(results.folder / "audit.json", verdicts.model_dump(mode="json"))
    write_report(results, documents, verdicts)
    return verdicts


def screen(document: Document, table: Table3, folder: Path) -> list[Table]:
    """One screen: the table, what it shows, and where the rest is."""
    if document.name in _LEGENDS:
        shown, notes = [document.tables[0]], [_LEGENDS[document.name]]
    else:
        shown, notes = [brief_table(table)], []
        shown += [evaluation_table(table, brief=True)] if table.evaluation_set else []
    notes += [*_omissions(table), " ".join(_verdict(table)), _places(document.name, folder)]
    *others, last = (replace(each, notes=[]) for each in shown)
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
