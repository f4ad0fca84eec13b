"""The scores of a results folder, each with its values on the bootstrap's resamples of the test sentences."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.published import ALL, AVERAGE, SPECIFIC, task_average
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.report.comparison import Comparability, Comparison
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.significance import Interval, resampled_f1


class Estimate(NamedTuple):
    value: float
    samples: np.ndarray | None  # none if there are no gold graphs or predictions to score again

    @property
    def interval(self) -> Interval | None:
        return None if self.samples is None else Interval.of(self.samples)

    def minus(self, other: "Estimate") -> "Estimate":
        """Both have the same resamples, so the interval is that of the paired bootstrap."""
        if self.samples is None or other.samples is None:
            return Estimate(self.value - other.value, None)
        return Estimate(self.value - other.value, self.samples - other.samples)


def estimate(results: Results, variant: str, column: str, kind: str = ALL) -> Estimate | None:
    """`column` is a framework or `average`. `kind` is a type of tuple, `all` or `specific`."""
    if column == AVERAGE:
        return _average(results, variant, kind)
    if column not in results.scores(variant):
        table = results.require_table3()
        stated = table.rows.get(variant, {}).get(column)
        if kind != ALL:
            stated = table.by_type.get(variant, {}).get(column, {}).get(kind)
        return None if stated is None else Estimate(stated, None)
    counts = results.counts(variant, column, kind)
    total = sum(counts, Counts())
    return Estimate(total.f, _resampled(counts)) if kind == ALL or total.gold or total.system else None


def compared(
    name: str, published: float | None, ours: Estimate | None, comparability: Comparability
) -> Comparison:
    value, interval = (ours.value, ours.interval) if ours else (None, None)
    return Comparison.of(name, published, value, interval, comparability)


def _average(results: Results, variant: str, kind: str) -> Estimate | None:
    if kind == SPECIFIC or not all(estimate(results, variant, name) for name in FRAMEWORKS):
        return None
    if not (parts := [part for name in FRAMEWORKS if (part := estimate(results, variant, name, kind))]):
        return None
    samples = [part.samples for part in parts if part.samples is not None]
    return Estimate(
        task_average(part.value for part in parts),
        np.sum(samples, axis=0) / len(FRAMEWORKS) if len(samples) == len(parts) else None,
    )


@lru_cache(maxsize=256)  # the tables, the audit and the report ask for the same scores
def _resampled(counts: tuple[Counts, ...]) -> np.ndarray:
    return resampled_f1(counts)
