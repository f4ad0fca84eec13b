"""From counts to effects, and from effects to tables."""

import pytest

from hitachi_mrp.files import write_text
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.ablations.effects import effect, result_of
from hitachi_mrp.reproduction.hitachi.ablations.plan import Pair
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Ablations, Entry, NotRun
from hitachi_mrp.reproduction.hitachi.ablations.scoring import ArmCounts, Member, ScoreArm
from hitachi_mrp.reproduction.hitachi.ablations.tables import ablation_tables
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.settings import FeatureSources


def sentences(correct):
    return [Counts(10, 10, correct)] * 5


def test_the_change_is_ablated_minus_baseline_and_the_interval_is_students():
    found = effect([(sentences(8), sentences(7)), (sentences(9), sentences(6))])
    assert (found.baseline, found.ablated, found.change) == pytest.approx((0.85, 0.65, -0.2))
    assert found.by_seed == pytest.approx([-0.1, -0.3])
    margin = 12.7062 * 0.1  # t with one degree of freedom, times the standard error
    assert (found.low, found.high) == pytest.approx((-0.2 - margin, -0.2 + margin), abs=1e-4)


def test_the_effect_on_several_frameworks_is_on_their_mean_in_each_seed():
    gaining = [(sentences(4), sentences(8)), (sentences(4), sentences(6))]
    losing = [(sentences(8), sentences(6)), (sentences(8), sentences(8))]
    found = effect(gaining, losing)
    assert (found.baseline, found.ablated, *found.by_seed) == pytest.approx((0.6, 0.7, 0.1, 0.1))
    assert (found.low, found.high) == pytest.approx((0.1, 0.1))


def test_seeds_that_disagree_leave_zero_in_the_interval():
    assert not effect([(sentences(8), sentences(7)), (sentences(6), sentences(9))]).excludes_zero


def psd_tables(tmp_path, scored_on, jobs=None):
    arms, system = [], {"psd": [Member(training="run")]}
    for name, correct in (("before", 8), ("after", 6)):
        arms.append(ScoreArm(name=name, framework="psd", systems=[system], features=FeatureSources()))
        seed = {ALL: sentences(correct), "properties": sentences(correct), "edges": sentences(5)}
        counts = ArmCounts(scored_on=scored_on, seeds=[seed | {"attributes": [Counts()] * 5}], inexact=0)
        write_text(tmp_path / places.arm_counts(name), counts.model_dump_json())
    entry = Entry(name="frames", title="No frames", framework="psd")
    result = result_of(
        Pair(entry, *arms, retrains=False, remarks=[]), tmp_path, on_lpps=True, jobs=jobs or {}
    )
    lacking = NotRun(name="elmo", title="No ELMo", framework="dm", reason="ELMo is off")
    return ablation_tables(
        Ablations(corpus="open", size="small", seeds=1, results=[result], not_run=[lacking], notes=[])
    )


def test_a_row_says_that_it_was_scored_on_validation_where_psd_has_frames(tmp_path):
    overall, by_type, summary = psd_tables(tmp_path, "validation")
    row = ["No frames, on validation (1)", "80.00", "60.00", "* -20.00", "-20.00 to -20.00", "-20.0"]
    assert overall.sections == [[row]]
    assert overall.notes[0].startswith("(1) Scored on the 5 sentences of the tuning set")
    assert "So few support no conclusion" in overall.notes[0]
    assert by_type.header == ["Ablation", "Properties", "Edges"]
    assert by_type.sections[0][0][1:] == ["* -20.00", "0.00"]
    assert by_type.notes == []
    assert summary.notes[0] == "Not run, as ELMo is off: elmo (DM)."


def test_a_row_is_marked_if_a_training_had_not_converged(tmp_path):
    jobs = {"train.run": {"updates": 50, "best": {"psd": {"epoch": 5, "updates": 50}}}}
    overall, _, _ = psd_tables(tmp_path, "test", jobs)
    assert overall.sections[0][0][0] == "No frames (!)"
    assert overall.notes[0] == "(!) It rests on trainings that had not converged: 1 kept its last epoch."


def test_psds_properties_on_lpps_have_a_footnote(tmp_path):
    _, by_type, _ = psd_tables(tmp_path, "test")
    assert by_type.header == ["Ablation", "Properties (a)", "Edges"]
    assert by_type.notes[0].startswith("(a) LPPS has no PSD frames")
