"""Which trainings each variant of Table 3 has (section 9.1 and Appendix A)."""

from collections import Counter
from dataclasses import replace

import pytest

from hitachi_mrp.cli.choices import Framework, Variant
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.experiment import VARIANTS, Experiment
from hitachi_mrp.reproduction.plan import Plan
from hitachi_mrp.reproduction.steps import Train
from hitachi_mrp.training.recipe import Overlay, Recipe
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


def test_the_options_name_every_row_and_column():
    assert (list(Variant), tuple(Framework)) == (list(VARIANTS), FRAMEWORKS)


def test_there_are_25_cells_and_every_training_serves_one(plan):
    cells = [f"parse.{variant}.{framework}" for variant in VARIANTS for framework in FRAMEWORKS]
    assert plan.needed_for(["references", *cells]) == list(plan.jobs)
    trainings = [job.step for job in plan.jobs.values() if isinstance(job.step, Train)]
    counts = Counter(step.name.split(".")[0] for step in trainings)
    assert counts == {"sfl": 20 + 50 + 25 + 1, "bert-sfl": 5, "bert-mtl": 1, "bert-mtl-ft": 4}
    assert len({step.seed for step in trainings}) == len(trainings)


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
    cells = [name for name in plan.needed_for([f"parse.{variant}.eds"]) if name.startswith("parse.")]
    assert cells == [f"parse.{variant}.dm", f"parse.{variant}.eds"]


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


def test_new_contents_of_a_weight_file_change_its_job(tmp_path):
    steps = []
    for contents in ("the 0.1\n", "the 0.25\n"):
        (tmp_path / "glove.txt").write_text(contents)
        steps.append(Plan(experiment(glove=str(tmp_path / "glove.txt"))).jobs["features.glove"].step)
    assert steps[0] != steps[1]
