"""Table 3 with each of its scores beside the published one."""

from hitachi_mrp.reproduction.grids import grids
from hitachi_mrp.reproduction.hitachi.experiment import ROWS, uses_bert
from hitachi_mrp.reproduction.results import Results
from hitachi_mrp.reproduction.table3 import COLUMNS
from hitachi_mrp.reproduction.tables.comparison import Comparisons
from hitachi_mrp.reproduction.tables.document import Document, column_title, ranks_of
from hitachi_mrp.reproduction.tables.estimates import compared, estimate


def table3(results: Results) -> Document:
    run = results.require_table3()
    comparisons: Comparisons = {}
    ranks = {}
    for variant in (variant for variant in ROWS if variant in run.rows):
        ours = {column: score for column in COLUMNS if (score := estimate(results, variant, column))}
        beside = run.published_beside(variant)
        likeness = run.likeness.comparability(bool(beside and run.published_on_lpps), uses_bert(variant))
        theirs = beside or run.published.get(variant, {})
        comparisons[variant] = {
            name: compared(column_title(name, run), theirs.get(name), score, likeness)
            for name, score in ours.items()
        }
        if places := ranks_of(run, {name: score.value for name, score in ours.items()}):
            ranks[variant] = places
    table = run.model_copy(update={"comparisons": comparisons, "ranks": ranks})
    return Document("table3", grids(table), table)
