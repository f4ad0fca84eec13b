"""The tables and the report of a GCN-Sem folder, whether of a run or recorded."""

from pathlib import Path

from hitachi_mrp.reproduction.gcn_sem.report import write_report
from hitachi_mrp.reproduction.gcn_sem.rivals import comparisons
from hitachi_mrp.reproduction.gcn_sem.scores import Scores
from hitachi_mrp.reproduction.gcn_sem.tables import section5, table1, table2
from hitachi_mrp.reproduction.tables.document import Document


def documents(scores: Scores) -> list[Document]:
    return [make(scores) for make in (table1, table2, section5, comparisons)]


def write_documents(folder: Path) -> None:
    scores = Scores.read(folder)
    made = documents(scores)
    for each in made:
        each.write(folder)
    write_report(folder, scores, made)
