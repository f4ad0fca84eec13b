"""Which jobs each ablation needs, and which it shares."""

from dataclasses import replace

import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.errors import UserError
from hitachi_mrp.reproduction.hitachi.ablations.plan import AblationPlan, corrections
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.hitachi.steps import Train


def experiment(corpus="demo", **changes):
    overlay = Overlay(**{"glove": "glove.txt", "elmo": "elmo"} | changes)
    return Experiment(corpus, "paper", Recipe.resolve([overlay]))


@pytest.fixture(scope="module")
def plan():
    return AblationPlan(experiment(), 3)


def pair(plan, name, framework):
    (found,) = plan.chosen([name], [framework], retraining=True)
    return found


def trainings(plan, arm, framework=None):
    members = [member for system in arm.systems for member in system[framework or arm.framework]]
    return [plan.jobs[f"train.{member.training}"].step for member in members]


def differences(before, after):
    return {key: value for key, value in after.settings if value != getattr(before.settings, key)}


def reasons(plan):
    return {entry.name: entry.reason for entry in plan.impossible}


def test_with_all_features_every_ablation_can_run_but_that_of_another_corpus(plan):
    assert reasons(plan) == {"little-prince": "it is for the open-ablations corpus"}
    assert {each.entry.name for each in plan.pairs} == set(plan.declared) - {"little-prince"}
    assert plan.needed_for(job for each in plan.pairs for job in each.jobs) == list(plan.jobs)


def test_jobs_that_table_3_also_has_are_the_same(plan):
    table3 = Plan(experiment()).jobs
    shared = plan.jobs.keys() & table3.keys()
    assert {"corpus", "train.sfl.sdp.3", "train.sfl.eds", "train.bert-mtl-ft.sdp"} <= shared
    assert all(plan.jobs[name] == table3[name] for name in shared)


def test_nothing_is_trained_or_parsed_twice(plan):
    jobs = (Plan(experiment()).jobs | plan.jobs).values()
    steps = [job.step for job in jobs if job.step.kind in ("train", "arm")]
    assert len({str(step.model_copy(update={"name": ""}).arguments()) for step in steps}) == len(steps)


def test_an_ablated_run_is_its_trial_but_for_the_change(plan):
    ct = pair(plan, "ct-edges", "ucca")
    before, after = trainings(plan, ct.baseline), trainings(plan, ct.ablated)
    assert [step.name for step in before] == ["sfl.ucca.1", "sfl.ucca.2", "sfl.ucca.3"]
    assert [step.seed for step in after] == [step.seed for step in before]
    assert list(map(differences, before, after)) == [{"ct_edges": False}] * 3
    assert [(step.variant, step.trial) for step in after] == [(None, 1), (None, 2), (None, 3)]


def test_one_joint_run_serves_dm_psd_and_the_dm_under_eds(plan):
    dm, psd, eds = (pair(plan, "pos-feature", name).ablated for name in ("dm", "psd", "eds"))
    assert trainings(plan, dm) == trainings(plan, psd) == trainings(plan, eds, "dm")
    assert not any(step.settings.pos_feature for step in trainings(plan, dm) + trainings(plan, eds))


def test_eds_repeats_its_run_with_other_seeds(plan):
    gold = pair(plan, "gold-dm", "eds")
    runs = trainings(plan, gold.baseline)
    assert [step.name for step in runs] == ["sfl.eds", "sfl.eds.2", "sfl.eds.3"]
    assert len({step.seed for step in runs}) == 3
    assert gold.ablated.systems == gold.baseline.systems
    assert (gold.baseline.gold_foundation, gold.ablated.gold_foundation, gold.remarks) == (False, True, [])


def test_separate_training_has_a_run_for_each_framework(plan):
    for name in ("dm", "psd"):
        runs = trainings(plan, pair(plan, "joint-training", name).ablated)
        assert [step.frameworks for step in runs] == [(name,)] * 3


def test_without_retraining_only_the_seeds_are_trained(plan):
    chosen = plan.chosen([], [], retraining=False)
    assert {each.entry.name for each in chosen} == {
        *("semi-filter", "frequency-scaling", "frame-lexicon", "special-labels"),
        *("gold-dm", "rules-alone", "anchor-network", "tree-decoding", "voting", "beam-width"),
    }
    steps = [plan.jobs[name].step for name in plan.needed_for(job for each in chosen for job in each.jobs)]
    assert sum(isinstance(step, Train) for step in steps) == 4 * 3
    greedy = pair(plan, "beam-width", "amr").ablated
    assert [system["amr"][0].decoding for system in greedy.systems] == [{"beam_width": 1}] * 3


def test_each_seed_has_both_decoders_and_one_is_the_trial(plan):
    decoders = pair(plan, "decoder-type", "amr")
    for deep, wide in zip(trainings(plan, decoders.baseline), trainings(plan, decoders.ablated), strict=True):
        assert (deep.settings.decoder_type, wide.settings.decoder_type) == ("deep small", "shallow wide")
        assert deep.name.startswith("sfl.") != wide.name.startswith("sfl.")


def test_bert_is_added_to_the_baseline(plan):
    bert = pair(plan, "bert", "amr")
    assert bert.ablated == pair(plan, "coverage", "amr").baseline
    for with_it, without in zip(trainings(plan, bert.baseline), trainings(plan, bert.ablated), strict=True):
        assert with_it.features.bert and not without.features.bert
        assert (with_it.settings, with_it.seed) == (without.settings, without.seed)


def test_an_ablation_of_one_corpus_runs_on_that_corpus():
    plan = AblationPlan(experiment("open-ablations"), 1)
    book = pair(plan, "little-prince", "amr")
    assert plan.impossible == []
    assert differences(*trainings(plan, book.baseline), *trainings(plan, book.ablated)) == {
        "extra_data": True
    }


def test_the_multi_task_run_is_repeated_for_each_seed_and_each_is_fine_tuned(plan):
    runs = trainings(plan, pair(plan, "multi-task", "ucca").ablated)
    assert [step.name for step in runs] == ["bert-mtl", "bert-mtl.2", "bert-mtl.3"]
    assert len({step.seed for step in runs}) == 3
    tuned = trainings(plan, pair(plan, "multi-task-fine-tuned", "ucca").ablated)
    for trial, (start, step) in enumerate(zip(runs, tuned, strict=True), 1):
        assert (step.variant, step.trial, step.start_from) == ("bert-mtl-ft", trial, start.folder / "ucca")
        assert f"train.{start.name}" in plan.jobs[f"train.{step.name}"].needs


def test_the_baseline_of_the_multi_task_rows_has_bert_and_table_4s_settings(plan):
    baseline = pair(plan, "multi-task", "psd").baseline
    assert baseline == pair(plan, "multi-task-fine-tuned", "psd").baseline
    for step in trainings(plan, baseline):
        assert step.features.bert and step.settings == plan.recipe.untuned("sdp", "psd")


def test_eds_has_one_transfer_for_both_multi_task_rows_and_each_rows_dm(plan):
    shared, tuned = (pair(plan, name, "eds").ablated for name in ("multi-task", "multi-task-fine-tuned"))
    assert trainings(plan, shared) == trainings(plan, tuned)
    assert [trainings(plan, arm, "dm")[0].name for arm in (shared, tuned)] == ["bert-mtl", "bert-mtl-ft.sdp"]


def test_a_vote_has_three_members_even_with_one_seed():
    plan = AblationPlan(experiment(), 1)
    voting = pair(plan, "voting", "ucca")
    assert [len(trainings(plan, arm)) for arm in (voting.baseline, voting.ablated)] == [3, 1]


def test_a_tied_vote_goes_to_the_trial_that_it_is_compared_with(plan):
    voting = pair(plan, "voting", "ucca")
    for together, alone in zip(voting.baseline.systems, voting.ablated.systems, strict=True):
        assert together["ucca"][:1] == alone["ucca"]
        assert sorted(each.training for each in together["ucca"]) == [f"sfl.ucca.{n}" for n in (1, 2, 3)]


def test_table_5_has_bugs_only_for_dm_and_psd(plan):
    values = pair(plan, "fine-tuning-values", "psd")
    table4 = {"pos_drop": 0.1, "learning_rate": 0.000858, "adam_betas": (0.9, 0.999), "lambda_label": 0.021}
    runs = trainings(plan, values.baseline), trainings(plan, values.ablated)
    assert list(map(differences, *runs)) == [table4] * 3
    assert [corrections(plan.recipe, task) for task in ("ucca", "amr")] == [({}, [])] * 2


def test_bugs_that_the_settings_hide_are_named():
    hiding = {"learning_rate": 0.004, "adam_betas": [0.9, 0.95]}
    plan = AblationPlan(experiment(all=hiding), 1)
    values = pair(plan, "fine-tuning-values", "dm")
    runs = trainings(plan, values.baseline) + trainings(plan, values.ablated)
    assert set(differences(*runs)) == {"pos_drop", "lambda_label"}
    assert "replace Table 5's learning_rate, adam_betas." in values.remarks[-1]
    plan = AblationPlan(experiment(all=hiding | {"pos_drop": 0.3, "lambda_label": 0.1}), 1)
    assert "replace Table 5's pos_drop, learning_rate" in reasons(plan)["fine-tuning-values"]


def test_what_cannot_run_has_a_reason():
    lacking = replace(experiment(elmo=None, all={"beam_width": 1}), why_no_bert="no BERT weights (offline)")
    plan = AblationPlan(lacking, 1)
    assert reasons(plan) == {
        "elmo": "ELMo is off",
        "bert": "there are no BERT weights (offline)",
        "fine-tuning-values": "there are no BERT weights (offline)",
        "multi-task": "there are no BERT weights (offline)",
        "multi-task-fine-tuned": "there are no BERT weights (offline)",
        "little-prince": "it is for the open-ablations corpus",
        "beam-width": "it changes nothing under these settings",
    }
    assert not any("bert" in name for name in plan.jobs)


@pytest.mark.parametrize(
    ("names", "frameworks", "message"),
    [
        (["beam"], [], "`beam` is not one of the ablations: word-feature, "),
        (["beam-width"], ["dm"], "only for --framework amr"),
        (["coverage"], [], "does not go with --no-retraining"),
    ],
)
def test_a_choice_that_would_run_nothing_is_refused(plan, names, frameworks, message):
    with pytest.raises(UserError, match=message):
        plan.chosen(names, frameworks, retraining=False)


def test_a_users_ablation_leaves_the_other_jobs_alone(plan, tmp_path):
    (own := tmp_path / "own.yaml").write_text("shallow:\n  frameworks: ucca\n  change: {encoder_layers: 2}\n")
    extended = AblationPlan(experiment(), 3, own)
    assert {name: extended.jobs[name] for name in plan.jobs} == plan.jobs
    same = [str(seed) for seed in (1, 2, 3) if plan.trial("ucca", seed).settings.encoder_layers == 2]
    assert pair(extended, "shallow", "ucca").remarks[0].endswith(f"in seed {', '.join(same)}.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("voting: {change: {epochs: 3}}", "`voting` is the name of a built-in ablation"),
        ("mine: {change: {beam_width: 0}}", "`mine`: beam_width: Input should be greater than 0"),
        ("mine: {change: {epochs: false}}", "`mine`: epochs: it is not a switch"),
    ],
)
def test_a_users_bad_value_is_met_before_any_job(tmp_path, text, message):
    (own := tmp_path / "own.yaml").write_text(text)
    with pytest.raises(UserError, match=f"own.yaml: {message}"):
        AblationPlan(experiment(), 1, own)
