"""`reproduce ablations` on the demo corpus."""

import pytest

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction import job, layout
from hitachi_mrp.reproduction.ablations.plan import AblationPlan
from hitachi_mrp.reproduction.ablations.results import ALL, Ablations
from hitachi_mrp.reproduction.ablations.run import AblationRun, save
from hitachi_mrp.reproduction.execution import Execution
from hitachi_mrp.reproduction.experiment import Experiment
from hitachi_mrp.reproduction.steps import describe
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.training.overlay import Overlay
from hitachi_mrp.training.recipe import Recipe, presets
from tests.pretrained import write_tiny_bert, write_tiny_elmo, write_tiny_glove

pytestmark = pytest.mark.slow


def test_every_declared_ablation_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    tiny = Overlay(
        glove=str(write_tiny_glove(tmp_path / "glove.txt", ["the", "a", "."])),
        elmo=str(write_tiny_elmo(tmp_path / "elmo")),
        bert=str(write_tiny_bert(tmp_path / "bert")),
        all={"epochs": 1, "min_updates": 0, "encoder_layers": 1, "encoder_size": 16, "beam_width": 2},
    )
    experiment = Experiment("demo", "small", Recipe.resolve([*presets("small", "demo"), tiny]))
    plan, folder = AblationPlan(experiment, seeds=1), tmp_path / "run"
    run = AblationRun(experiment, plan, folder, plan.pairs)
    folder.mkdir()
    monkeypatch.chdir(folder)
    for name in run.wanted:  # in this process, as starting one for each job would take most of the time
        job.run(name, describe(plan.jobs[name].step), gpu=None)
    save(run.gather(set(run.wanted), Execution(), seconds=0), folder)

    ablations = Ablations.read(folder)
    assert ablations.not_run == []
    assert {result.name for result in ablations.results} == set(plan.declared)
    for pair in plan.pairs:
        name, result = pair.entry.framework, ablations.find(pair.entry.name, pair.entry.framework)
        part = "tuning" if result.name == "frame-lexicon" else "test"
        gold = [example.graphs[name] for example in demo_examples(part)]
        scores = score_mrp(gold, read_mrp(layout.arm_predictions(pair.ablated.name, 1)))
        assert result.effects[ALL].ablated == scores[name].all.f
    assert ablations.find("gold-dm", "eds").effects["edges"].low > 0
