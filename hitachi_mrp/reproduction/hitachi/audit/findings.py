"""A verdict on one claim, and the rule that gives it."""

from typing import Literal

from hitachi_mrp.corpora.catalogue import MRP2019
from hitachi_mrp.scoring.significance import FEWEST_SENTENCES, Interval
from hitachi_mrp.settings import Strict

Verdict = Literal["supported", "contradicted", "inconclusive", "untestable here"]
UNTESTABLE: Verdict = "untestable here"

_REAL_CORPORA = ("open", MRP2019)


class Claim(Strict):
    name: str
    statement: str
    place: str  # where the paper makes it


class Evidence(Strict):
    """A difference in MRP F1, which the claim says is positive."""

    name: str
    published: float | None = None
    ours: float | None = None
    interval: Interval | None = None


class Finding(Claim):
    verdict: Verdict
    reason: str
    corpus: str  # the only one that the verdict holds for
    measure: str  # what the differences are of
    rule: str
    evidence: list[Evidence]  # on the test set; the first decides
    secondary: list[Evidence] = []  # on validation set (ii) and the sources' own test splits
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
