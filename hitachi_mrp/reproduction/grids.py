"""Table 3 laid out: the test set, the comparison, each source's own test split, and validation set (ii)."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from string import ascii_lowercase

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.experiment import IMPROVED, ROWS, VARIANTS
from hitachi_mrp.reproduction.rendering import Grid, figure
from hitachi_mrp.reproduction.table3 import COLUMNS, Scores, Table3
from hitachi_mrp.reproduction.tables.comparison import comparison_grid
from hitachi_mrp.reproduction.tables.document import EXACT_UCCA, rank_note, ranked, setting

_LEGEND = "SFL: single-framework learning. MTL: multi-task learning. FT: fine-tuning. NT: one run, no search."


def grids(table: Table3) -> list[Grid]:
    return [
        _test(table),
        *([_comparison(table)] if table.comparisons.keys() & VARIANTS else []),
        *([_own_tests(table)] if table.own_tests else []),
        *([_validation(table)] if table.validation else []),
    ]


def _test(table: Table3) -> Grid:
    sections = [
        [[title, *_reproduced(table, variant)], ["  published", *_cells(table.published[variant], "({})")]]
        for variant, title in VARIANTS.items()
    ]
    if IMPROVED in table.rows | table.not_run:
        sections.append([[ROWS[IMPROVED], *_reproduced(table, IMPROVED)]])
    references = [["Baseline, no parsing", *_cells(table.baseline)], ["Ceiling", *_cells(table.ceilings)]]
    if table.published_on_lpps:
        references.append(["Published on LPPS", *_cells(table.published_on_lpps, "({})")])
    if table.published_edges_on_lpps:
        references.append(["  edges only", *_cells(table.published_edges_on_lpps, "({})")])
    best = [
        ["Best on validation", *_cells(_averaged(_of_best(table, table.rows)))],
        ["  edges only", *_cells(_averaged(_of_best(table, table.edges)))],
    ]
    reasons = [
        f"{', '.join(ROWS[v] for v in table.not_run if table.not_run[v] == reason)}: not run: {reason}."
        for reason in dict.fromkeys(table.not_run.values())
    ]
    marks = {name: f"({letter})" for name, letter in zip(table.caveats, ascii_lowercase, strict=False)}
    choice = ", ".join(f"{name.upper()} from {ROWS[variant]}" for name, variant in table.best.items())
    return Grid(
        title=f"Table 3 {setting(table)}: MRP F1",
        header=["Variant", "Average", *(f"{n.upper()} {marks.get(n, '')}".strip() for n in FRAMEWORKS)],
        sections=[*sections, *([best] if table.best else []), references],
        notes=[
            *reasons,
            *(f"{marks[name]} {caveat}" for name, caveat in table.caveats.items()),
            *([f"Best on validation takes {choice}. No test score enters the choice."] if choice else []),
            *table.notes,
            _LEGEND,
        ],
    )


def _comparison(table: Table3) -> Grid:
    groups = {title: table.comparisons[v].values() for v, title in VARIANTS.items() if v in table.comparisons}
    elsewhere = ["Tables 1 and 2 compare the ensemble with its published scores on our test set."]
    return comparison_grid(
        "Each variant against its published row, which is on the evaluation set: MRP F1",
        groups,
        [*(elsewhere if table.published_on_lpps else []), rank_note(table), EXACT_UCCA],
    )


def _own_tests(table: Table3) -> Grid:
    variants = list(table.own_tests)
    cells = dict.fromkeys(
        (split, name) for splits in table.own_tests.values() for split, row in splits.items() for name in row
    )
    rows = []
    for split, name in cells:
        scores = {v: row[name] for v in variants if name in (row := table.own_tests[v].get(split, {}))}
        rows.append([f"{split}, {name.upper()}", *_cells(scores, columns=variants)])
    headings = (ROWS[variant].replace("+", " +") for variant in variants)  # so that a terminal can wrap them
    return Grid("Each source's own test split: MRP F1", ["Split", *headings], [rows], [])


def _validation(table: Table3) -> Grid:
    return Grid(
        title="Validation set (ii): MRP F1",
        header=["Variant", "Average", *(name.upper() for name in FRAMEWORKS)],
        sections=[[[ROWS[variant], *_cells(_averaged(row))] for variant, row in table.validation.items()]],
        notes=["A row with a search chose its trials on these sentences, which flatters it here."],
    )


def _reproduced(table: Table3, variant: str) -> list[str]:
    if variant in table.not_run:
        return ["not run"] * len(COLUMNS)
    scores, ranks = _averaged(table.rows.get(variant, {})), table.ranks.get(variant, {})
    return [ranked(scores.get(name), ranks.get(name)) for name in COLUMNS]


def _of_best(table: Table3, rows: Mapping[str, Scores]) -> Scores:
    return {
        name: rows[variant][name] for name, variant in table.best.items() if name in rows.get(variant, {})
    }


def _averaged(row: Scores) -> Scores:
    return row | {"average": fmean(row.values())} if len(row) == len(FRAMEWORKS) else row


def _cells(scores: Mapping[str, float], form: str = "{}", columns: Sequence[str] = COLUMNS) -> list[str]:
    return [form.format(figure(scores[c])) if c in scores else "-" for c in columns]
