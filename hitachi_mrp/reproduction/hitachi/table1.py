"""Table 1: the task's leaderboard, with our ensemble beside the published teams."""

from collections.abc import Mapping

from hitachi_mrp.reproduction.hitachi import published
from hitachi_mrp.reproduction.hitachi.estimates import compared, estimate
from hitachi_mrp.reproduction.hitachi.notes import ensemble_note, lpps_caveats, rank_note, ucca_note
from hitachi_mrp.reproduction.hitachi.published import SUBMITTED, TEAM, Cell, Part
from hitachi_mrp.reproduction.hitachi.results import (
    COLUMNS,
    Results,
    Table3,
    column_title,
    format_with_rank,
    ranks_of,
    run_caption,
)
from hitachi_mrp.reproduction.report.comparison import Comparisons, comparison_table
from hitachi_mrp.reproduction.report.table import Document, Table
from hitachi_mrp.settings import Strict


class Table1(Strict):
    corpus: str
    size: str
    published: dict[str, dict[str, Cell]]  # by team, then framework or `average`
    reproduced: dict[str, float]
    ranks: dict[str, int]  # ours, where they mean something
    why_no_ranks: str | None
    compared_on: Part  # the test set of the published scores in `comparisons`
    comparisons: Comparisons  # by variant, then framework or `average`


def table1(results: Results) -> Document:
    run = results.require_table3()
    on_lpps = run.published_on_lpps is not None
    theirs, comparability = (
        run.published_on_lpps or run.published[SUBMITTED],
        run.comparability.with_published(on_lpps),
    )
    ours = {column: score for column in COLUMNS if (score := estimate(results, SUBMITTED, column))}
    scores = {column: score.value for column, score in ours.items()}
    comparisons = {
        name: compared(column_title(name, run), theirs[name], ours[name], comparability) for name in ours
    }
    table = Table1(
        corpus=run.corpus,
        size=run.size,
        published=published.leaderboard(),
        reproduced=scores,
        ranks=ranks_of(run, scores),
        why_no_ranks=run.comparability.why_no_ranks,
        compared_on="lpps" if on_lpps else "evaluation",
        comparisons={SUBMITTED: comparisons},
    )
    title = f"Our ensemble against {TEAM}'s, as published on {'LPPS' if on_lpps else 'the evaluation set'}"
    beside = [comparison_table(title, {"": comparisons.values()})] if comparisons else []
    return Document("table1", [_leaderboard(table, run), *beside], table)


def _leaderboard(table: Table1, run: Table3) -> Table:
    def row(title: str, cells: Mapping[str, Cell]) -> list[str]:
        return [title, *(format_with_rank(*cells[name]) if name in cells else "-" for name in COLUMNS)]

    teams = [row(team, cells) for team, cells in table.published.items() if cells["average"].rank]
    baselines = [row(team, cells) for team, cells in table.published.items() if not cells["average"].rank]
    ours = {name: Cell(score, table.ranks.get(name)) for name, score in table.reproduced.items()}
    last = [row("Ours", ours)]
    if run.published_on_lpps:
        theirs = {name: Cell(score, None) for name, score in run.published_on_lpps.items()}
        last = [row(f"{TEAM}, LPPS", theirs), row("Ours, LPPS", ours)]
    if run.derived_psd:
        last.append(["", *("derived" if name == "psd" else "" for name in COLUMNS)])
    return Table(
        title=f"Table 1 {run_caption(run)}: MRP F1 /rank",
        header=["Team", *map(column_title, COLUMNS)],
        sections=[teams, baselines, last],
        notes=[
            "All rows but ours are published, and are on the licensed evaluation set"
            f"{' unless they say LPPS' if run.published_on_lpps else ''}. TUPA is the task's baseline.",
            ensemble_note(run),
            *lpps_caveats(run),
            rank_note(run),
            ucca_note(run),
        ],
    )
