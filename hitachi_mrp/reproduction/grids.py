"""Table 3 laid out: the test set, the evaluation set, the comparison, other test splits, and validation."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from string import ascii_lowercase

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.evaluation_set import MEASURES, published_scores
from hitachi_mrp.reproduction.hitachi.experiment import IMPROVED, ROWS, VARIANTS
from hitachi_mrp.reproduction.published import SUBMITTED
from hitachi_mrp.reproduction.rendering import Table, format_score, span
from hitachi_mrp.reproduction.table3 import COLUMNS, Scores, Table3
from hitachi_mrp.reproduction.tables.comparison import INTERVAL_METHOD, comparison_grid
from hitachi_mrp.reproduction.tables.document import column_title, rank_note, ranked, setting, ucca_note

Rows = list[list[str]]

_LEGEND = "SFL: single-framework learning. MTL: multi-task learning. FT: fine-tuning. NT: one run, no search."
_PUBLISHED = "  published"


def grids(table: Table3) -> list[Table]:
    return [
        _main_grid(table),
        *([evaluation_grid(table), _evaluation_details(table)] if table.evaluation_set else []),
        *_comparison(table),
        *([_intervals(table)] if table.comparisons else []),
        *([_own_tests(table)] if table.own_tests else []),
        *([_validation(table)] if table.validation else []),
        _as_published(table),
    ]


def _score_rows(table: Table3) -> list[Rows]:
    """The variants, each above the published row of the same test set if there is one, and the baseline."""
    rows = []
    for variant in (*VARIANTS, *([IMPROVED] if IMPROVED in table.rows | table.not_run else [])):
        rows.append([ROWS[variant], *_reproduced(table, variant)])
        if theirs := table.published_beside(variant):
            rows.append([_PUBLISHED, *_cells(theirs, "({})")])
    return [rows, [["Baseline, no parsing", *_cells(table.baseline)]]]


def brief_grid(table: Table3) -> Table:
    """The scores alone, for the terminal and the README."""
    title = f"Table 3 {setting(table)}: MRP F1{' on LPPS' if table.published_on_lpps else ''}"
    return Table(title, _header(table), _score_rows(table), [])


def _main_grid(table: Table3) -> Table:
    brief = brief_grid(table)
    variants, references = brief.sections
    references.append(["Ceiling", *_cells(table.ceilings)])
    best = [
        ["Best on validation", *_cells(_averaged(_of_best(table, table.rows)))],
        ["  edges only", *_cells(_averaged(_of_best(table, table.edges)))],
    ]
    if table.published_edges_on_lpps:
        best.append(["  published edges", *_cells(table.published_edges_on_lpps, "({})")])
    reasons = [
        f"{', '.join(ROWS[v] for v in table.not_run if table.not_run[v] == reason)}: not run: {reason}."
        for reason in dict.fromkeys(table.not_run.values())
    ]
    marks = {name: f"({letter})" for name, letter in zip(table.caveats, ascii_lowercase, strict=False)}
    choice = ", ".join(f"{name.upper()} from {ROWS[variant]}" for name, variant in table.best.items())
    headings = (f"{column_title(n, table)} {marks.get(n, '')}".strip() for n in COLUMNS)
    return Table(
        title=brief.title,
        header=["Variant", *headings],
        sections=[variants, *([best] if table.best else []), references],
        notes=[
            *reasons,
            *(f"{marks[name]} {caveat}" for name, caveat in table.caveats.items()),
            *([f"Best on validation takes {choice}. No test score enters the choice."] if choice else []),
            *table.notes,
            ucca_note(table),
            _LEGEND,
        ],
    )


def evaluation_grid(table: Table3, brief: bool = False) -> Table:
    """A `brief` one has the published row of the ensemble alone."""
    rows = []
    for variant in (each for each in ROWS if each in table.evaluation_set or each == SUBMITTED):
        ours, theirs = table.evaluation_set.get(variant, {}), published_scores(variant)
        rows.append(
            [ROWS[variant], *(format_score(ours.get(name, {}).get(metric)) for name, metric in MEASURES)]
        )
        if theirs and (variant == SUBMITTED or not brief):
            cells = (f"({format_score(theirs[key])})" if key in theirs else "-" for key in MEASURES)
            rows.append([f"{_PUBLISHED}, real set", *cells])
    return Table(
        "On the rebuilt evaluation set", ["Variant", *MEASURES.values()], [rows], table.evaluation_notes
    )


def _evaluation_details(table: Table3) -> Table:
    scores = [
        (f"{ROWS[variant]}: {title}", row[name][metric])
        for variant, row in table.evaluation_details.items()
        for (name, metric), title in MEASURES.items()
        if name in row
    ]
    rows = [
        [title, format_score(each.f), span(each.interval), *map(format_score, each.by_source.values())]
        for title, each in scores
    ]
    header = ["Score", "Both", "95% interval", *scores[0][1].by_source]
    return Table("The rebuilt evaluation set, by source", header, [rows], [])


def _comparison(table: Table3) -> list[Table]:
    groups = {ROWS[v]: row.values() for v, row in table.comparisons.items() if table.published_beside(v)}
    title = "Against the published scores on the same test set: MRP F1"
    return [comparison_grid(title, groups, [rank_note(table)])] if groups else []


def _intervals(table: Table3) -> Table:
    rows = [
        [ROWS[variant], *(span(row[name].interval) if name in row else "-" for name in COLUMNS)]
        for variant, row in table.comparisons.items()
    ]
    return Table("95% intervals on the test set: MRP F1", _header(table), [rows], [INTERVAL_METHOD])


def _own_tests(table: Table3) -> Table:
    variants = list(table.own_tests)
    cells = dict.fromkeys(
        (split, name) for splits in table.own_tests.values() for split, row in splits.items() for name in row
    )
    rows = []
    for split, name in cells:
        scores = {v: row[name] for v in variants if name in (row := table.own_tests[v].get(split, {}))}
        rows.append([f"{split}, {name.upper()}", *_cells(scores, columns=variants)])
    return Table(
        "Each source's own test split: MRP F1", ["Split", *map(ROWS.__getitem__, variants)], [rows], []
    )


def _validation(table: Table3) -> Table:
    return Table(
        title="Validation set (ii): MRP F1",
        header=_header(table),
        sections=[[[ROWS[variant], *_cells(_averaged(row))] for variant, row in table.validation.items()]],
        notes=[
            "A row with a search chose its trials on these sentences, which flatters it here.",
            "These and the sources' own test splits are scored by the exact search.",
        ],
    )


def _as_published(table: Table3) -> Table:
    rows = [[title, *_cells(table.published[variant])] for variant, title in VARIANTS.items()]
    title = "The paper's Table 3, as published on the licensed evaluation set: MRP F1"
    return Table(title, ["Variant", *map(column_title, COLUMNS)], [rows], [])


def _header(table: Table3) -> list[str]:
    return ["Variant", *(column_title(name, table) for name in COLUMNS)]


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
    return [form.format(format_score(scores[c])) if c in scores else "-" for c in columns]
