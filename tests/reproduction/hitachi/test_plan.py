"""Which trainings each variant of Table 3 has (section 9.1 and Appendix A)."""

from collections import Counter
from dataclasses import replace

import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.hitachi.steps import Train
from hitachi_mrp.reproduction.hitachi.variants import VARIANTS
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Identity
from hitachi_mrp.training.stopping import JOINT


def experiment(**changes):
    return Experiment("demo", "paper", Recipe.resolve([Overlay(**changes)]))


@pytest.fixture(scope="module")
def plan():
    return Plan(experiment())


def candidates(plan, variant, framework):
    names = plan.jobs[f"parse.{variant}.{framework}"].step.candidates
    return [plan.jobs[f"train.{name}"].step for name in names]


def changed_trainings(before, after):
    jobs = [name for name, job in before.jobs.items() if job.step != after.jobs[name].step]
    return [name.removeprefix("train.") for name in jobs if name.startswith("train.")]


def test_there_are_25_cells_and_every_training_serves_one(plan):
    cells = [f"parse.{variant}.{framework}" for variant in VARIANTS for framework in FRAMEWORKS]
    assert plan.needed_for(["references", *cells]) == list(plan.jobs)
    trainings = [job.step for job in plan.jobs.values() if isinstance(job.step, Train)]
    counts = Counter(step.variant for step in trainings)
    assert counts == {"sfl": 20 + 50 + 25 + 1, "bert-sfl": 5, "bert-mtl": 1, "bert-mtl-ft": 4}
    assert len({step.seed for step in trainings}) == len(trainings)


def test_a_trial_knows_its_number_but_its_labels_are_no_part_of_its_identity(plan):
    trials = candidates(plan, "sfl", "amr")
    assert [trial.trial for trial in trials] == list(range(1, 26))
    relabelled = trials[1].model_copy(update={"variant": None, "trial": 7})
    assert Identity.of(relabelled, {}) == Identity.of(trials[1], {})


def test_each_job_comes_after_those_that_it_needs(plan):
    order = list(plan.jobs)
    assert all(order.index(name) < order.index(job.name) for job in plan.jobs.values() for name in job.needs)


@pytest.mark.parametrize(
    ("framework", "count"), {"dm": 20, "psd": 20, "eds": 1, "ucca": 50, "amr": 25}.items()
)
def test_sfl_and_its_ensemble_share_one_search(plan, framework, count):
    trials = candidates(plan, "sfl", framework)
    assert len({trial.settings for trial in trials}) == count
    assert candidates(plan, "sfl-ensemble", framework) == trials


def test_only_dm_psd_and_ucca_have_ensembles(plan):
    ensembles = [name for name, job in plan.jobs.items() if getattr(job.step, "ensemble", False)]
    assert ensembles == ["parse.sfl-ensemble.dm", "parse.sfl-ensemble.psd", "parse.sfl-ensemble.ucca"]


@pytest.mark.parametrize("variant", ["sfl", "bert-mtl", "bert-mtl-ft"])
def test_dm_and_psd_are_trained_together(plan, variant):
    assert candidates(plan, variant, "dm") == candidates(plan, variant, "psd")


def test_bert_sfl_has_a_joint_run_with_dms_settings_and_one_with_psds(plan):
    (dm,), (psd,) = candidates(plan, "bert-sfl", "dm"), candidates(plan, "bert-sfl", "psd")
    assert (dm.settings.task, dm.settings.learning_rate) == ("sdp", 0.000858)
    assert (psd.settings.task, psd.settings.learning_rate) == ("sdp", 0.000675)


def test_dm_and_psd_share_a_bert_sfl_run_if_their_settings_are_equal():
    alike = Recipe.resolve().untuned("sdp", "dm").model_dump(exclude={"task"})
    plan = Plan(experiment(sdp=alike, improved={"amr": {"beam_width": 2}}))
    cells = [(variant, name) for variant in ("bert-sfl", "improved") for name in ("dm", "psd")]
    assert {run.name for cell in cells for run in candidates(plan, *cell)} == {"bert-sfl.dm"}
    assert "train.bert-sfl.psd" not in plan.jobs


def test_without_the_random_search_trials_differ_only_in_their_seeds():
    trials = candidates(Plan(experiment(random_search=False, trials={"amr": 3})), "sfl", "amr")
    assert (len({run.settings for run in trials}), len({run.seed for run in trials})) == (1, 3)


@pytest.mark.parametrize("framework", ["dm", "psd", "ucca", "amr"])
def test_one_multitask_run_serves_all_but_eds(plan, framework):
    (run,) = candidates(plan, "bert-mtl", framework)
    assert (run.name, run.settings.task, run.start_from) == ("bert-mtl", "multitask", None)


@pytest.mark.parametrize(
    ("framework", "task", "epoch"),
    [("dm", "sdp", JOINT), ("eds", "eds", JOINT), ("ucca", "ucca", "ucca"), ("amr", "amr", "amr")],
)
def test_fine_tuning_starts_from_the_epoch_of_appendix_a1(plan, framework, task, epoch):
    (run,) = candidates(plan, "bert-mtl-ft", framework)
    assert (run.settings, run.start_from) == (
        plan.recipe.fine_tuning(task),
        layout.training("bert-mtl") / epoch,
    )
    assert "train.bert-mtl" in plan.jobs[f"train.{run.name}"].needs


def test_both_multitask_rows_transfer_the_encoder_to_eds(plan):
    assert candidates(plan, "bert-mtl", "eds") == candidates(plan, "bert-mtl-ft", "eds")


@pytest.mark.parametrize("variant", VARIANTS)
def test_eds_reads_its_own_variants_dm(plan, variant):
    cells = [name for name in plan.jobs[f"parse.{variant}.eds"].needs if name.startswith("parse.")]
    assert cells == [f"parse.{variant}.dm"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_only_the_bert_rows_have_bert(plan, variant):
    runs = [run for framework in FRAMEWORKS for run in candidates(plan, variant, framework)]
    assert {bool(run.features.bert) for run in runs} == {"BERT" in VARIANTS[variant]}


def test_without_bert_the_other_jobs_are_the_same(plan):
    without = Plan(replace(experiment(), why_no_bert="no weights"))
    assert without.jobs == {name: job for name, job in plan.jobs.items() if "bert" not in name}


def test_a_longer_search_keeps_the_earlier_trials(plan):
    assert changed_trainings(plan, Plan(experiment(trials={"sdp": 30}))) == []


def test_a_fine_tuning_setting_reaches_only_fine_tuning(plan):
    after = Plan(experiment(fine_tuning={"lambda_remote": 0.9}))
    assert changed_trainings(plan, after) == ["bert-mtl-ft.ucca"]


def test_the_improved_row_changes_no_job_of_the_papers_rows(plan):
    after = Plan(experiment(improved={"sdp": {"epochs": 3}, "amr": {"beam_width": 2}}))
    assert {name: job for name, job in after.jobs.items() if "improved" not in name} == plan.jobs
    assert [name for name in after.jobs if name.startswith("train.improved")] == [
        "train.improved.dm",
        "train.improved.psd",
    ]


def test_an_improved_run_is_bert_sfls_with_the_changes():
    plan = Plan(experiment(improved={"sdp": {"epochs": 3, "batch_size": 7}, "psd": {"epochs": 4}}))
    for framework, epochs in {"dm": 3, "psd": 4}.items():
        (run,), (base,) = (candidates(plan, variant, framework) for variant in ("improved", "bert-sfl"))
        assert run.settings == base.settings.model_copy(update={"epochs": epochs, "batch_size": 7})
        assert (run.seed, run.features, run.variant) == (base.seed, base.features, "improved")


def test_improved_dm_and_psd_share_a_run_if_their_settings_are_equal():
    alike = Recipe.resolve().untuned("sdp", "dm").model_dump(exclude={"task"})
    plan = Plan(experiment(improved={"sdp": alike | {"epochs": 3}}))
    assert [run.name for name in ("dm", "psd") for run in candidates(plan, "improved", name)] == [
        "improved.dm"
    ] * 2


@pytest.mark.parametrize("others", [{}, {"epochs": 3}])
def test_a_change_to_decoding_trains_nothing(others):
    before, after = (Plan(experiment(improved={"amr": others | more})) for more in ({}, {"beam_width": 2}))
    assert [name for name, job in after.jobs.items() if job != before.jobs[name]] == ["parse.improved.amr"]
    cell = after.jobs["parse.improved.amr"].step
    assert (cell.decoding, cell.follows) == ({"beam_width": 2}, None)


@pytest.mark.parametrize(
    ("improved", "message"),
    [
        ("multitask: {}", "`multitask` is not one of the sections of `improved`"),
        ("dm: {beam_width: 2}", "`dm` in `improved` has no setting `beam_width`"),
        ("amr: {epochs: {choices: [1], chosen: 1}}", "`improved` has no search"),
        ("amr: {beam_width: 0}", "bad setting for amr: beam_width"),
    ],
)
def test_a_bad_improvement_is_refused(tmp_path, improved, message):
    (tmp_path / "mine.yaml").write_text(f"improved:\n  {improved}\n")
    with pytest.raises(UserError, match=message):
        Recipe.resolve([Overlay.read(tmp_path / "mine.yaml")])


def test_a_later_overlay_can_remove_the_improved_row(tmp_path):
    (tmp_path / "mine.yaml").write_text("improved: null")
    assert Recipe.resolve([Overlay(improved={}), Overlay()]).improved is not None
    assert Recipe.resolve([Overlay(improved={}), Overlay.read(tmp_path / "mine.yaml")]).improved is None


def test_a_new_switch_that_is_off_reruns_nothing(plan):
    step = plan.jobs["train.bert-sfl.amr"].step

    class LaterSettings(type(step.settings)):
        novelty: bool = False

    class LaterTrain(Train):
        settings: LaterSettings

    off, on = (
        LaterTrain(**dict(step) | {"settings": LaterSettings(**dict(step.settings), novelty=value)})
        for value in (False, True)
    )
    assert off.arguments() == step.arguments() != on.arguments()


def test_a_users_redwoods_profile_is_an_input_of_the_corpus_job(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine.yaml").write_text("redwoods: [mine]")
    steps = []
    for contents in ("1@a", "1@b"):
        (tmp_path / "mine" / "item").write_text(contents)
        recipe = Recipe.resolve([Overlay.read(tmp_path / "mine.yaml")])
        steps.append(Plan(Experiment("demo", "paper", recipe)).jobs["corpus"].step)
    assert steps[0].supplied.redwoods == (tmp_path / "mine",)
    assert steps[0] != steps[1]
    with pytest.raises(UserError, match="`redwoods` is a setting of the open corpus"):
        Experiment.prepare("demo", "small", tmp_path / "mine.yaml", download=False)


def test_new_contents_of_a_weight_file_change_its_job(tmp_path):
    steps = []
    for contents in ("the 0.1\n", "the 0.25\n"):
        (tmp_path / "glove.txt").write_text(contents)
        steps.append(Plan(experiment(glove=str(tmp_path / "glove.txt"))).jobs["features.glove"].step)
    assert steps[0] != steps[1]
