"""The paper's published scores, from `resources/paper/`, and the MRP metric as it was applied to them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from math import fsum
from typing import Any, Literal, NamedTuple

from hitachi_mrp.files import read_resource
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph, Node
from hitachi_mrp.scoring.mrp import MrpScore, score_mrp

TEAM = "Hitachi"  # its row in Table 1
SUBMITTED = "sfl-ensemble"  # the variant of Tables 1 and 2
AVERAGE = "average"  # beside the frameworks
ALL, SPECIFIC = "all", "specific"  # beside the types of tuple: MRP F1, and the framework's own metric

Part = Literal["evaluation", "lpps"]


OFFICIAL_UCCA = (
    "UCCA is scored with the official scorer's search, as the published systems were. It can stop short of "
    "the best node mapping, which costs real parsers a point or two."
)
EXACT_UCCA = (
    "Our UCCA scores are exact. The published ones are the official scorer's, whose search can stop short of "
    "the best node mapping. That costs real parsers a point or two."
)
PUBLISHED_ON_LPPS = (
    "The published row is the paper's ensemble on our test set (its Table 2), trained on the licensed data."
)
CHARGED_FRAMES = (
    "LPPS has no PSD frames, so the paper lost a tuple on each verb that it gave one. Every predicted verb "
    "is charged that tuple here, the baseline's too."
)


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


def score_as_published(gold: Sequence[Graph], system: Sequence[Graph]) -> dict[str, MrpScore]:
    """With the official search for UCCA and, where gold PSD has no frames, a wrong one on each verb."""
    if not any(node.get("frame") for graph in gold if graph.framework == "psd" for node in graph.nodes):
        system = [
            replace(graph, nodes=list(map(_charged, graph.nodes))) if graph.framework == "psd" else graph
            for graph in system
        ]
    return score_mrp(gold, system, search="official")


def _charged(node: Node) -> Node:
    """The paper's valency lexicon has a frame for nearly every verb, and ours for few."""
    if node.get("frame") or not (node.get("pos") or "").startswith("VB"):
        return node
    return replace(node, properties=[*node.properties, ("frame", "unknown")])


@cache
def _table(number: int) -> Any:
    return read_resource(f"paper/table{number}.yaml")


def _rows(columns: Sequence[str], rows: dict[str, Any]) -> Rows:
    return {
        name: {column: Cell(*cell) for column, cell in zip(columns, row, strict=True) if cell}
        for name, row in rows.items()
    }
