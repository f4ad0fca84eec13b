"""The bootstrap over test sentences (Efron and Tibshirani 1993)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from hitachi_mrp.scoring.counts import Counts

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


def resampled_change(pairs: Sequence[tuple[Sequence[Counts], Sequence[Counts]]]) -> np.ndarray:
    """The mean change in F1 on each resample, given the counts before and after for each seed.

    The seeds are resampled too (Sellam et al. 2022), so that the luck of a training widens the interval.
    """
    changes = np.array([resampled_f1(after) - resampled_f1(before) for before, after in pairs])
    seeds = np.random.default_rng(0).integers(len(changes), size=changes.shape)
    return np.take_along_axis(changes, seeds, axis=0).mean(axis=0)


@lru_cache(maxsize=8)
def _draws(sentences: int) -> np.ndarray:
    """How often each resample has each sentence."""
    drawn = np.random.default_rng(sentences).integers(sentences, size=(RESAMPLES, sentences))
    return np.array([np.bincount(row, minlength=sentences) for row in drawn], float)
