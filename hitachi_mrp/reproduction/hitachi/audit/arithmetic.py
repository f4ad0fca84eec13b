"""Whether the published Tables 1 to 3 agree with themselves, with each other and with the text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi import published
from hitachi_mrp.reproduction.hitachi.published import ALL, AVERAGE, SUBMITTED, TEAM, Cell, Rows
from hitachi_mrp.reproduction.hitachi.results import column_title
from hitachi_mrp.reproduction.hitachi.variants import VARIANTS
from hitachi_mrp.reproduction.report.table import format_score
from hitachi_mrp.settings import Strict

_ROUNDING = 1.001e-4  # half a last digit in the parts, and half in their mean
_PUBLISHED_AMR_GAP = 0.2952  # section 9.2: from the best system to the paper's


class Sum(Strict):
    """One kind of check."""

    name: str
    checked: int
    discrepancies: list[str]


class _Case(NamedTuple):
    name: str
    printed: float | None
    expected: float | None


def arithmetic() -> list[Sum]:
    teams, variants = published.leaderboard(), published.variants()
    table2 = {name: row[ALL] for name, row in published.by_type("evaluation").items()}
    titled = {VARIANTS[variant]: row for variant, row in variants.items()}
    gap = published.rivals("amr")[0] - teams[TEAM]["amr"].score
    return [
        _sum("Table 1's averages are the means of five", _averages(teams), _ROUNDING),
        _sum("Table 2's averages are the means of five", _averages(_table2_columns()), _ROUNDING),
        _sum("Table 3's averages are the means of five", _averages(titled), _ROUNDING),
        _sum("Table 2's scores are Table 1's", _same(table2, teams[TEAM], "score")),
        _sum("Table 3's ensemble has Table 1's scores", _same(variants[SUBMITTED], teams[TEAM], "score")),
        _sum("Section 9.2's gap in AMR is Table 1's", [_Case("AMR", _PUBLISHED_AMR_GAP, gap)]),
        _sum("Table 1's ranks follow from its scores", _ranks(teams, own_teams=True)),
        _sum("Table 2's ranks are Table 1's", _same(table2, teams[TEAM], "rank")),
        _sum("Table 3's ensemble has Table 2's ranks", _same(variants[SUBMITTED], table2, "rank")),
        _sum("Table 3's ranks follow from Table 1's scores", _ranks(titled, own_teams=False)),
    ]


def _sum(name: str, cases: Iterable[_Case], tolerance: float = 1e-9) -> Sum:
    def shown(value: float | None) -> str:
        return str(value) if isinstance(value, int) else format_score(value)

    cases = list(cases)
    discrepancies = [
        f"{case.name} is printed as {shown(case.printed)}, not {shown(case.expected)}"
        for case in cases
        if abs((case.printed or 0) - (case.expected or 0)) > tolerance
    ]
    return Sum(name=name, checked=len(cases), discrepancies=discrepancies)


def _averages(rows: Rows) -> Iterator[_Case]:
    for title, row in rows.items():
        mean = published.task_average(row[name].score for name in FRAMEWORKS if name in row)
        yield _Case(title, row[AVERAGE].score, mean)


def _table2_columns() -> Rows:
    parts = {"evaluation": published.by_type("evaluation"), "LPPS": published.by_type("lpps")}
    return {
        f"{part} {kind}": {name: row[kind] for name, row in rows.items() if kind in row}
        for part, rows in parts.items()
        for kind in rows[AVERAGE]
    }


def _same(printed: dict[str, Cell], expected: dict[str, Cell], field: str) -> Iterator[_Case]:
    for name, cell in printed.items():
        yield _Case(column_title(name), getattr(cell, field), getattr(expected[name], field))


def _ranks(rows: Rows, own_teams: bool) -> Iterator[_Case]:
    for title, row in rows.items():
        for name, cell in row.items():
            if cell.rank:
                expected = published.rank(name, cell.score, of=title if own_teams else TEAM)
                yield _Case(f"{title} in {column_title(name)}", cell.rank, expected)
