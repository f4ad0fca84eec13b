"""A reproduced score beside a published one, and how far the two can be compared."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, Self

from hitachi_mrp.reproduction.report.table import Table, format_score, span
from hitachi_mrp.scoring.significance import RESAMPLES, Interval
from hitachi_mrp.settings import Strict

ScoreVerdict = Literal["reproduced", "above", "below", "not testable"]

INTERVAL_METHOD = (
    f"The interval is that of our score, over {RESAMPLES:,} resamples of the test sentences. It leaves out "
    "seed variance."
)


class Comparability(Strict):
    same_test_set: bool | None  # None if it is meant to be, and cannot be confirmed
    same_training_data: bool | None
    same_size: bool

    @property
    def word(self) -> str:
        """Scores on different test sets are not comparable, whatever else is the same."""
        if self.same_test_set is False:
            return "no"
        return "yes" if self.same_test_set and self.same_training_data and self.same_size else "partly"

    @property
    def reason(self) -> str:
        facts = {
            "test set": self.same_test_set,
            "training data": self.same_training_data,
            "size": self.same_size,
        }
        words = {True: "same", None: "probably the same", False: "different"}
        return ", ".join(f"{words[same]} {name}" for name, same in facts.items())


class Comparison(Strict):
    name: str
    published: float | None
    reproduced: float | None
    difference: float | None  # reproduced minus published, unless they are on different test sets
    interval: Interval | None  # of the reproduced score
    comparability: Comparability

    @classmethod
    def of(
        cls,
        name: str,
        published: float | None,
        reproduced: float | None,
        interval: Interval | None,
        comparability: Comparability,
    ) -> Self:
        return cls(
            name=name,
            published=published,
            reproduced=reproduced,
            difference=None
            if published is None or reproduced is None or comparability.same_test_set is False
            else reproduced - published,
            interval=interval,
            comparability=comparability,
        )

    def cells(self) -> list[str]:
        scores = format_score(self.published), format_score(self.reproduced), span(self.interval)
        return [self.name, *scores, format_score(self.difference, "+"), self.comparability.word]


Comparisons = dict[str, dict[str, Comparison]]
"""By a table's row and column."""


def score_verdict(published: float | None, ours: Interval | None) -> ScoreVerdict:
    """A score is reproduced if our interval holds the published figure."""
    if published is None or ours is None:
        return "not testable"
    if ours.low > published:
        return "above"
    return "below" if ours.high < published else "reproduced"


def comparison_table(
    title: str, groups: Mapping[str, Iterable[Comparison]], notes: Sequence[str] = ()
) -> Table:
    """Each group stands under its name, unless that is empty."""
    header = ["Score", "Published", "Ours", "95% interval", "Difference", "Comparable"]
    sections, reasons = [], []
    for name, comparisons in groups.items():
        rows = [[name, *[""] * (len(header) - 1)]] if name else []
        for each in comparisons:
            label, *cells = each.cells()
            rows.append([f"  {label}" if name else label, *cells])
            reasons.append(f"Comparable, {each.comparability.word}: {each.comparability.reason}.")
        sections.append(rows)
    return Table(title, header, sections, [*dict.fromkeys(reasons), INTERVAL_METHOD, *notes])
