"""The paper's published scores, from `resources/paper/`."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import fsum
from typing import Any, Literal, NamedTuple

from hitachi_mrp.files import read_resource
from hitachi_mrp.graphs.graph import FRAMEWORKS

TEAM = "Hitachi"  # its row in Table 1
SUBMITTED = "sfl-ensemble"  # the variant of Tables 1 and 2
AVERAGE = "average"  # beside the frameworks
ALL, SPECIFIC = "all", "specific"  # beside the types of tuple: MRP F1, and the framework's own metric

Part = Literal["evaluation", "lpps"]


class Cell(NamedTuple):
    score: float
    rank: int | None  # the baselines have none


Rows = dict[str, dict[str, Cell]]
"""By row and column, without the cells that are dashes."""


def leaderboard() -> Rows:
    """Table 1, by team and then by framework or `average`."""
    return _rows(_table(1)["columns"], _table(1)["rows"])


def by_type(part: Part) -> Rows:
    """Table 2, by framework or `average` and then by type of tuple, `all` or `specific`."""
    rows = {AVERAGE if name == ALL else name: row[part] for name, row in _table(2)["rows"].items()}
    return _rows(_table(2)["columns"], rows)


def variants() -> Rows:
    """Table 3, by variant and then by framework or `average`."""
    return _rows(_table(3)["columns"], _table(3)["rows"])


def table3() -> dict[str, dict[str, float]]:
    """MRP F1 on the evaluation set, by variant and then by framework or `average`."""
    return {variant: {name: cell.score for name, cell in row.items()} for variant, row in variants().items()}


def lpps(kind: str = ALL) -> dict[str, float]:
    """Table 2's F1 on LPPS for one type of tuple, which the paper gives only for the SFL ensemble."""
    return {name: row[kind].score for name, row in by_type("lpps").items()}


def rivals(column: str, of: str = TEAM) -> list[float]:
    """The other ranked teams' scores in a column of Table 1, from the best down."""
    cells = (row[column] for team, row in leaderboard().items() if team != of and column in row)
    return sorted((cell.score for cell in cells if cell.rank), reverse=True)


def rank(column: str, score: float, of: str = TEAM) -> int:
    """The place of a score in Table 1, had it been that team's."""
    return 1 + sum(other > round(score, 4) for other in rivals(column, of))


def task_average(scores: Iterable[float]) -> float:
    """The task averages over all five frameworks, and counts one that has no score as zero."""
    return fsum(scores) / len(FRAMEWORKS)


@cache
def _table(number: int) -> Any:
    return read_resource(f"paper/table{number}.yaml")


def _rows(columns: Sequence[str], rows: dict[str, Any]) -> Rows:
    return {
        name: {column: Cell(*cell) for column, cell in zip(columns, row, strict=True) if cell}
        for name, row in rows.items()
    }
