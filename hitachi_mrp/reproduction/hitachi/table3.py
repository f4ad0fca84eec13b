"""Table 3 (section 9.2): the MRP F1 of each variant in each framework, beside the published one.

`plan.py` lists the trainings behind each cell. `score_table3` gathers the cells' scores into `table3.json`,
`table3` adds the intervals and the comparison with the paper, and `table3_tables` lays the result out.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_lowercase

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.files import read_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi import places, published
from hitachi_mrp.reproduction.hitachi.comparability import RunComparability, settings_note
from hitachi_mrp.reproduction.hitachi.estimates import compared, estimate
from hitachi_mrp.reproduction.hitachi.evaluation_set import MEASURES, published_scores
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.notes import (
    caveats,
    evaluation_notes,
    notes_of_run,
    rank_note,
    ucca_note,
)
from hitachi_mrp.reproduction.hitachi.plan import cells_among
from hitachi_mrp.reproduction.hitachi.published import SUBMITTED
from hitachi_mrp.reproduction.hitachi.results import (
    COLUMNS,
    Results,
    Scores,
    Table3,
    column_title,
    f1_by_type,
    f1_scores,
    format_with_rank,
    ranks_of,
    run_caption,
    scores_on_test_set,
)
from hitachi_mrp.reproduction.hitachi.variants import IMPROVED, ROWS, VARIANTS, uses_bert
from hitachi_mrp.reproduction.report.comparison import INTERVAL_METHOD, Comparisons, comparison_table
from hitachi_mrp.reproduction.report.table import Document, Table, format_score, span
from hitachi_mrp.reproduction.workflow.jobs import Job
from hitachi_mrp.reproduction.workflow.provenance import Provenance
from hitachi_mrp.scoring.mrp import MrpScore

Rows = list[list[str]]

_LEGEND = (
    "SFL: single-framework learning. MTL: multi-task learning. FT: fine-tuning. NT: one run, no search. "
    "A dash is a score that was not measured."
)
_SEARCH_FLATTERS = "A row with a search chose its trials on these sentences, which flatters it here."
_PUBLISHED = "  published"


def score_table3(
    experiment: Experiment,
    folder: Path,
    jobs: Sequence[Job],
    provenance: Provenance,
    scores: Mapping[str, Mapping[str, MrpScore]],
) -> Table3:
    """Gather the scores of a run folder. `jobs` are up to date, and `scores` are those on the test set."""
    contents, source = CorpusStore(folder / places.CORPUS).contents, CORPORA[experiment.corpus]
    rows = cells_among(jobs)
    held_out = {
        variant: {name: read_json(folder / places.cell_scores(variant, name)) for name in names}
        for variant, names in rows.items()
    }
    tuning = {v: {name: cell["validation"] for name, cell in row.items()} for v, row in held_out.items()}
    validation = {variant: f1_scores(row) for variant, row in tuning.items()}
    own_tests = {
        variant: {name: f1_scores(cell["own_tests"]) for name, cell in row.items()}
        for variant, row in held_out.items()
    }
    evaluation = {
        variant: cells
        for variant, row in held_out.items()
        if (cells := {name: each for name, cell in row.items() if (each := cell.get("evaluation_set"))})
    }
    ceilings = read_json(folder / places.CEILINGS)
    return Table3(
        corpus=experiment.corpus,
        size=experiment.size,
        training_data=source.training_data,
        derived_psd=source.derives_psd,
        why_demo=experiment.why_demo,
        **scores_on_test_set(scores),
        not_run=experiment.not_run,
        best=best_variants(validation),
        validation=validation,
        validation_by_type={variant: f1_by_type(row) for variant, row in tuning.items()},
        own_tests=transposed(own_tests),
        evaluation_set={
            variant: {name: {metric: cell[metric]["f"] for metric in cell} for name, cell in row.items()}
            for variant, row in evaluation.items()
        },
        evaluation_details=evaluation,
        evaluation_notes=evaluation_notes(contents),
        ceilings=f1_scores(ceilings),
        ceilings_by_type=f1_by_type(ceilings),
        published=published.table3(),
        published_on_lpps=published.lpps() if source.tests_on_lpps else None,
        published_edges_on_lpps=published.lpps("edges") if source.tests_on_lpps else None,
        caveats=caveats(experiment, contents),
        notes=notes_of_run(experiment, contents, jobs, folder, provenance, scores),
        comparability=RunComparability.of(experiment, contents),
    )


def best_variants(validation: Mapping[str, Scores]) -> dict[str, str]:
    """The variant with the best score in each framework. The earliest row wins a tie."""
    best = {}
    for name in FRAMEWORKS:
        if scores := {variant: row[name] for variant, row in validation.items() if name in row}:
            best[name] = max(scores, key=scores.__getitem__)
    return best


def transposed(grid: Mapping[str, Mapping[str, Scores]]) -> dict[str, dict[str, Scores]]:
    """Each variant's scores by framework and split become scores by split and framework, or the reverse."""
    turned: dict[str, dict[str, Scores]] = {}
    for variant, row in grid.items():
        for outer, scores in row.items():
            for inner, score in scores.items():
                turned.setdefault(variant, {}).setdefault(inner, {})[outer] = score
    return turned


def table3(results: Results) -> Document:
    """The stored table, with each score's interval and its comparison with the published one."""
    run = results.require_table3()
    comparisons: Comparisons = {}
    ranks = {}
    for variant in (variant for variant in ROWS if variant in run.rows):
        ours = {column: score for column in COLUMNS if (score := estimate(results, variant, column))}
        beside = run.published_beside(variant)
        comparability = run.comparability.with_published(
            bool(beside and run.published_on_lpps), uses_bert(variant)
        )
        theirs = beside or run.published.get(variant, {})
        comparisons[variant] = {
            name: compared(column_title(name, run), theirs.get(name), score, comparability)
            for name, score in ours.items()
        }
        if variant_ranks := ranks_of(run, {name: score.value for name, score in ours.items()}):
            ranks[variant] = variant_ranks
    changed = settings_note(results.provenance) if run.size == "paper" else None
    table = run.model_copy(update={"comparisons": comparisons, "ranks": ranks, "changed_settings": changed})
    return Document("table3", table3_tables(table), table)


def table3_tables(table: Table3) -> list[Table]:
    return [
        _main_table(table),
        *([evaluation_table(table), _evaluation_details(table)] if table.evaluation_set else []),
        *_comparison(table),
        *([_intervals(table)] if table.comparisons else []),
        *([_own_test_table(table)] if table.own_tests else []),
        *([_validation(table)] if table.validation else []),
        _as_published(table),
    ]


def brief_table(table: Table3) -> Table:
    """The scores alone, for the terminal and the README."""
    title = f"Table 3 {run_caption(table)}: MRP F1{' on LPPS' if table.published_on_lpps else ''}"
    return Table(title, _header(table), _score_rows(table), [])


def _score_rows(table: Table3) -> list[Rows]:
    """The variants, each above the published row of the same test set if there is one, and the baseline."""
    rows = []
    for variant in (*VARIANTS, *([IMPROVED] if IMPROVED in table.rows | table.not_run else [])):
        rows.append([ROWS[variant], *_reproduced(table, variant)])
        if theirs := table.published_beside(variant):
            rows.append([_PUBLISHED, *_cells(theirs, "({})")])
    return [rows, [["Baseline, no parsing", *_cells(table.baseline)]]]


def _main_table(table: Table3) -> Table:
    brief = brief_table(table)
    variants, references = brief.sections
    references.append(["Ceiling", *_cells(table.ceilings)])
    has_choice = len(table.validation) > 1 or len(set(table.best.values())) > 1
    best = [["Best on validation", *_cells(_averaged(_of_best(table, table.rows)))]] if has_choice else []
    best.append(["  edges only" if best else "Edges only", *_cells(_averaged(_of_best(table, table.edges)))])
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
            *(f"{mark} {table.caveats[name]}" for name, mark in marks.items()),
            *([f"Best on validation takes {choice}. No test score enters the choice."] if has_choice else []),
            *table.notes,
            *filter(None, [table.changed_settings]),
            ucca_note(table),
            _LEGEND,
        ],
    )


def evaluation_table(table: Table3, brief: bool = False) -> Table:
    """DM and EDS on the rebuilt evaluation set. A `brief` table has only the ensemble's published row."""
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
    return [comparison_table(title, groups, [rank_note(table)])] if groups else []


def _intervals(table: Table3) -> Table:
    rows = [
        [ROWS[variant], *(span(row[name].interval) if name in row else "-" for name in COLUMNS)]
        for variant, row in table.comparisons.items()
    ]
    return Table("95% intervals on the test set: MRP F1", _header(table), [rows], [INTERVAL_METHOD])


def _own_test_table(table: Table3) -> Table:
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
        title="The tuning set, which is the paper's validation set (ii): MRP F1",
        header=_header(table),
        sections=[[[ROWS[variant], *_cells(_averaged(row))] for variant, row in table.validation.items()]],
        notes=[
            *([] if all(map(uses_bert, table.validation)) else [_SEARCH_FLATTERS]),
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
    return [format_with_rank(scores.get(name), ranks.get(name)) for name in COLUMNS]


def _of_best(table: Table3, rows: Mapping[str, Scores]) -> Scores:
    return {
        name: rows[variant][name] for name, variant in table.best.items() if name in rows.get(variant, {})
    }


def _averaged(row: Scores) -> Scores:
    return row | {"average": published.task_average(row.values())} if len(row) == len(FRAMEWORKS) else row


def _cells(scores: Mapping[str, float], form: str = "{}", columns: Sequence[str] = COLUMNS) -> list[str]:
    return [form.format(format_score(scores[c])) if c in scores else "-" for c in columns]
