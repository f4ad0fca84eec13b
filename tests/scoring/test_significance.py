"""The bootstrap, against SciPy's and on cases with a known answer."""

import numpy as np
import pytest
from scipy import stats

from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.significance import (
    Interval,
    interval_over_seeds,
    p_value,
    resampled_change,
    resampled_f1,
)

_GENERATOR = np.random.default_rng(1)
SENTENCES = [Counts(20, 18, int(correct)) for correct in _GENERATOR.integers(0, 17, size=100)]


def better(by):
    return [Counts(each.gold, each.system, each.correct + by) for each in SENTENCES]


def test_the_interval_is_scipys():
    correct = [each.correct for each in SENTENCES]
    expected = stats.bootstrap([correct], lambda c: 2 * np.mean(c) / 38, method="percentile", rng=0)
    assert Interval.of(resampled_f1(SENTENCES)) == pytest.approx(expected.confidence_interval, abs=0.005)


def test_a_steady_gain_is_certain_however_much_the_sentences_vary():
    assert Interval.of(resampled_change(SENTENCES, better(1))) == pytest.approx((1 / 19, 1 / 19))


def over_seeds(pairs):
    changes = [sum(after, Counts()).f - sum(before, Counts()).f for before, after in pairs]
    return interval_over_seeds(changes, [resampled_change(*pair) for pair in pairs])


def test_seeds_that_disagree_widen_the_interval():
    pairs = [(SENTENCES, better(2)), (SENTENCES, better(1)), (better(1), SENTENCES)]
    low, high = over_seeds(pairs)
    assert low < 0 < 1 / 19 < high


def test_one_seed_gets_the_interval_of_the_sentences():
    after = better(1)[:50] + SENTENCES[50:]
    assert over_seeds([(SENTENCES, after)]) == Interval.of(resampled_change(SENTENCES, after))


def coverage(seed_deviation, runs):
    """How often three seeds' interval holds a true gain of 2 points, on fresh sentences of 40 tuples."""
    draw, covered = np.random.default_rng(0), 0
    for _ in range(runs):
        # Sentences differ in difficulty, and in how much the change helps them. Each training has its luck.
        rates = draw.uniform(0.5, 0.8, 100) + np.outer([0, 1], draw.normal(0.02, 0.04, 100))
        correct = draw.binomial(40, (rates + draw.normal(0, seed_deviation, (3, 2, 1))).clip(0, 1))
        low, high = over_seeds(
            [[[Counts(40, 40, each) for each in side] for side in seed] for seed in correct.tolist()]
        )
        covered += low <= 0.02 <= high
    return covered / runs


@pytest.mark.parametrize("seed_deviation", [0.01, 0.03])
def test_the_interval_over_three_seeds_covers_the_true_change_about_95_times_in_100(seed_deviation):
    assert coverage(seed_deviation, runs=200) == pytest.approx(0.95, abs=0.045)


@pytest.mark.parametrize("sentences", [[], [Counts()]])
def test_no_tuples_score_zero(sentences):
    assert Interval.of(resampled_f1(sentences)) == (0, 0)


def test_the_p_value_is_that_of_scipys_exact_two_sided_test():
    a, b = SENTENCES[:10], SENTENCES[10:20]
    expected = stats.permutation_test(
        [[each.correct for each in side] for side in (a, b)],
        lambda one, other: np.mean(other) - np.mean(one),
        permutation_type="samples",
    )
    assert p_value(a, b) == p_value(b, a) == pytest.approx(expected.pvalue, abs=0.015)


def test_the_p_value_is_one_for_equal_systems_and_never_zero():
    assert (p_value(SENTENCES, SENTENCES), p_value(SENTENCES, better(1))) == (1, 0.0001)
