"""Intervals by the bootstrap over sentences (Efron and Tibshirani 1993) and over seeds, and a paired test."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean, variance
from typing import NamedTuple, Self

import numpy as np

from hitachi_mrp.scoring.score import Counts

RESAMPLES = 2000
SHUFFLES = 9999  # so the least p-value is 0.0001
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
    return _f1(_draws(len(sentences)) @ _table(sentences))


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


def p_value(a: Sequence[Counts], b: Sequence[Counts]) -> float:
    """The two-sided p-value of the difference in F1, by approximate randomisation (Noreen 1989; Yeh 2000).

    Each shuffle swaps the two systems' counts on a random half of the sentences. The observed difference
    counts as one more shuffle, so the value is never 0 (Phipson and Smyth 2010).
    """
    first, second = _table(a), _table(b)
    swaps = (second - first)[(first != second).any(axis=1)].astype(float)
    first, second = first.sum(axis=0), second.sum(axis=0)
    draw = np.random.default_rng(len(swaps))
    moved = np.array([draw.integers(2, size=len(swaps), dtype=bool) @ swaps for _ in range(SHUFFLES)])
    shuffled, observed = _f1(second - moved) - _f1(first + moved), _f1(second) - _f1(first)
    as_large = int(np.count_nonzero(abs(shuffled) >= abs(observed) - 1e-12))  # ties count, despite rounding
    return (as_large + 1) / (SHUFFLES + 1)


def _table(sentences: Sequence[Counts]) -> np.ndarray:
    """A row for each sentence: its tuples on both sides together, and its matches."""
    return np.array([(each.gold + each.system, each.correct) for each in sentences]).reshape(-1, 2)


def _f1(sums: np.ndarray) -> np.ndarray:
    totals, correct = sums.T
    return 2 * correct / np.maximum(totals, 1)


@lru_cache(maxsize=8)
def _draws(sentences: int) -> np.ndarray:
    """How often each resample has each sentence."""
    drawn = np.random.default_rng(sentences).integers(sentences, size=(RESAMPLES, sentences))
    return np.array([np.bincount(row, minlength=sentences) for row in drawn], float)
