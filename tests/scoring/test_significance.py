"""The bootstrap, against SciPy's and on cases with a known answer."""

import numpy as np
import pytest
from scipy import stats

from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.significance import Interval, resampled_change, resampled_f1

_GENERATOR = np.random.default_rng(1)
SENTENCES = [Counts(20, 18, int(correct)) for correct in _GENERATOR.integers(0, 17, size=100)]


def better(by):
    return [Counts(each.gold, each.system, each.correct + by) for each in SENTENCES]


def test_the_interval_is_scipys():
    correct = [each.correct for each in SENTENCES]
    expected = stats.bootstrap([correct], lambda c: 2 * np.mean(c) / 38, method="percentile", rng=0)
    assert Interval.of(resampled_f1(SENTENCES)) == pytest.approx(expected.confidence_interval, abs=0.005)


def test_a_steady_gain_is_certain_however_much_the_sentences_vary():
    assert Interval.of(resampled_change([(SENTENCES, better(1))])) == pytest.approx((1 / 19, 1 / 19))


def test_seeds_that_disagree_widen_the_interval():
    pairs = [(SENTENCES, better(2)), (SENTENCES, better(1)), (better(1), SENTENCES)]
    low, high = Interval.of(resampled_change(pairs))
    assert low < 0 < 1 / 19 < high


@pytest.mark.parametrize("sentences", [[], [Counts()]])
def test_no_tuples_score_zero(sentences):
    assert Interval.of(resampled_f1(sentences)) == (0, 0)
