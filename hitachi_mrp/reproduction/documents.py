"""Everything that is derived from a results folder."""

from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import write_json, write_text
from hitachi_mrp.reproduction.hitachi.ablations.results import FILE as ABLATIONS
from hitachi_mrp.reproduction.hitachi.ablations.tables import grids as ablation_grids
from hitachi_mrp.reproduction.hitachi.audit.document import Audit, audit
from hitachi_mrp.reproduction.published import SUBMITTED
from hitachi_mrp.reproduction.rendering import write_grids
from hitachi_mrp.reproduction.report import write_report
from hitachi_mrp.reproduction.results import TABLE3, Results
from hitachi_mrp.reproduction.tables.document import Document
from hitachi_mrp.reproduction.tables.leaderboard import table1
from hitachi_mrp.reproduction.tables.tuple_types import table2
from hitachi_mrp.reproduction.tables.variants import table3

TABLES = {"table1": table1, "table2": table2, "table3": table3}
# table3.json and ablations.json are inputs, so they are never removed.
DERIVED = (
    *(f"{name}.{form}" for name in (*TABLES, "ablations") for form in ("md", "tex")),
    *("table1.json", "table2.json", "audit.json", "audit.md", "report.html"),
)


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
        write_grids(results.folder, "ablations", ablation_grids(results.ablations))
    write_text(results.folder / "audit.md", verdicts.markdown())
    write_json(results.folder / "audit.json", verdicts.model_dump(mode="json"))
    write_report(results, documents, verdicts)
    return verdicts
