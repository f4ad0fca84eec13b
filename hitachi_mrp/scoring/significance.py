"""The bootstrap over test sentences (Efron and Tibshirani 1993), and intervals over seeds too."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean, variance
from typing import NamedTuple, Self

import numpy as np

from hitachi_mrp.scoring.score import Counts

RESAMPLES = 2000
CONFIDENCE = 0.95
FEWEST_SENTENCES = 100  # LPPS; the bootstrap of a handful of sentences gives intervals that are too narrow


class Interval(NamedTuple):
    low: float
    high: float

    @classmethod
    def of(cls, samples: np.ndarray) -> Self:
        """The middle 95% of the samples."""
        tail = (1 - CONFIDENCE) / 2
        return cls(*np.quantile(samples, [tail, 1 - tail]).tolist())


def resampled_f1(sentences: Sequence[Counts]) -> np.ndarray:
    """F1 on each resample. Lists of one length get the same resamples, so two systems' values are paired."""
    table = np.array([(each.gold + each.system, each.correct) for each in sentences]).reshape(-1, 2)
    totals, correct = (_draws(len(table)) @ table).T
    return 2 * correct / np.maximum(totals, 1)


def resampled_change(before: Sequence[Counts], after: Sequence[Counts]) -> np.ndarray:
    """The change in F1 on each resample."""
    return resampled_f1(after) - resampled_f1(before)


def interval_over_seeds(changes: Sequence[float], resampled: Sequence[np.ndarray]) -> Interval:
    """The interval of a mean change, given each seed's change and its resamples over the sentences.

    A bootstrap of three seeds would miss about a quarter of the time. So this is Student's t interval for
    the sum of both variances, with the degrees of freedom of Satterthwaite (1946). One seed has no variance
    to measure, and gets the interval of the sentences alone.
    """
    from scipy.special import stdtrit  # slow to import

    over_sentences, seeds = np.mean(resampled, axis=0), len(changes)
    of_seeds = variance(changes) / seeds if seeds > 1 else 0
    if not of_seeds:
        return Interval.of(over_sentences)
    total = of_seeds + over_sentences.var()
    margin = float(stdtrit((seeds - 1) * (total / of_seeds) ** 2, (1 + CONFIDENCE) / 2) * total**0.5)
    return Interval(fmean(changes) - margin, fmean(changes) + margin)


@lru_cache(maxsize=8)
def _draws(sentences: int) -> np.ndarray:
    """How often each resample has each sentence."""
    drawn = np.random.default_rng(sentences).integers(sentences, size=(RESAMPLES, sentences))
    return np.array([np.bincount(row, minlength=sentences) for row in drawn], float)
