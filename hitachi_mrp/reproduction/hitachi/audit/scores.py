"""The verdict on one reproduced score, beside the published one."""

from hitachi_mrp.reproduction.hitachi.published import AVERAGE
from hitachi_mrp.reproduction.hitachi.results import Table3
from hitachi_mrp.reproduction.report.comparison import Comparison, ScoreVerdict, score_verdict
from hitachi_mrp.scoring.significance import Interval

SCORE_RULE = (
    "A score is reproduced if our 95% interval over the test sentences holds the published figure, and "
    "otherwise it is above or below. It is not testable if no figure was published for those sentences, or "
    "if we train on graphs that no annotator checked: PSD that is derived by rule, or AMR from a parser."
)
_WITHOUT_OPEN_TREEBANK = ("psd", "amr", AVERAGE)


def verdict_of_score(comparison: Comparison, table: Table3, column: str) -> ScoreVerdict:
    """`column` is the framework of the score, or `average`. `SCORE_RULE` states the rule."""
    is_other_test_set = comparison.comparability.same_test_set is False
    return verdict_against(
        None if is_other_test_set else comparison.published, comparison.interval, table, column
    )


def verdict_against(
    published: float | None, ours: Interval | None, table: Table3, column: str
) -> ScoreVerdict:
    trains_on_stand_ins = table.derived_psd and column in _WITHOUT_OPEN_TREEBANK
    return "not testable" if trains_on_stand_ins else score_verdict(published, ours)
