"""The verdict on a claim, with the evidence that it needs, and the verdict on one reproduced score."""

from collections.abc import Sequence
from typing import Literal

from hitachi_mrp.corpora import FOR_ABLATIONS, MRP2019
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Effect, Result
from hitachi_mrp.reproduction.hitachi.published import AVERAGE
from hitachi_mrp.reproduction.hitachi.results import Table3
from hitachi_mrp.reproduction.report.comparison import Comparison, ScoreVerdict, score_verdict
from hitachi_mrp.scoring.significance import FEWEST_SENTENCES, Interval
from hitachi_mrp.settings import Strict

Verdict = Literal["supported", "contradicted", "inconclusive", "untestable here"]
UNTESTABLE: Verdict = "untestable here"

_REAL_CORPORA = ("open", FOR_ABLATIONS, MRP2019)


class Claim(Strict):
    name: str
    statement: str
    place: str  # where the paper makes it, or leaves it open


class Evidence(Strict):
    """A difference in MRP F1, which the claim says is positive."""

    name: str
    published: float | None = None
    ours: float | None = None
    interval: Interval | None = None
    by_seed: list[float] = []

    @classmethod
    def of(cls, name: str, effect: Effect, sign: int, published: float | None = None) -> "Evidence":
        """`sign` is -1 if the claim is that the ablation lowers the score."""
        return cls(
            name=name,
            published=published,
            ours=sign * effect.change,
            interval=Interval(*sorted([sign * effect.low, sign * effect.high])),
            by_seed=[sign * change for change in effect.by_seed],
        )


class Finding(Claim):
    verdict: Verdict
    reason: str
    corpus: str  # the only one that the verdict holds for
    measure: str  # what the differences are of
    rule: str
    evidence: list[Evidence]  # on the test set; the first decides
    secondary: list[Evidence] = []  # on the tuning set and the sources' own test splits
    caveats: list[str] = []


def verdict_of(interval: Interval, supported_above: float = 0, contradicted_below: float = 0) -> Verdict:
    if interval.low > supported_above:
        return "supported"
    return "contradicted" if interval.high < contradicted_below else "inconclusive"


def unfit_data(corpus: str, sentences: int | None) -> str | None:
    """Why no verdict can come from this corpus and this many test sentences, if none can."""
    if corpus not in _REAL_CORPORA:
        return f"The {corpus} corpus is too small to support any conclusion."
    if sentences is not None and sentences < FEWEST_SENTENCES:
        return f"A verdict needs {FEWEST_SENTENCES} test sentences, and there are {sentences}."
    return None


def missing_evidence(results: Sequence[Result]) -> list[str]:
    """What these ablations lack for a verdict: converged runs, and seeds if they compare trainings."""
    missing = []
    if any(each.retrains and len(each.effects[ALL].by_seed) < 2 for each in results):
        missing.append("more than one seed")
    unconverged = {training for each in results for training in each.unconverged or ()}
    if any(each.unconverged is None for each in results):
        missing.append("runs that are known to have converged")
    elif unconverged:
        missing.append(f"converged runs ({len(unconverged)} of its trainings had not converged)")
    return missing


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
