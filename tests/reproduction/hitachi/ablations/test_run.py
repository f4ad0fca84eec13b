"""`reproduce ablations` on the demo corpus."""

import json
import time

import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, presets
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.ablations.plan import AblationPlan
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, Ablations
from hitachi_mrp.reproduction.hitachi.ablations.run import AblationReproduction
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.jobs import Allocation
from hitachi_mrp.reproduction.workflow.provenance import Command
from hitachi_mrp.reproduction.workflow.worker import run_job
from hitachi_mrp.scoring.mrp import score_mrp
from tests.pretrained import write_tiny_bert, write_tiny_elmo, write_tiny_glove
from tests.reproduction.users import User, jobs_done, stamps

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
    run = AblationReproduction(experiment, plan, plan.pairs, folder)
    folder.mkdir()
    monkeypatch.chdir(folder)
    jobs = [plan.jobs[name] for name in plan.needed_for(run.targets())]
    for job in jobs:  # in this process, as starting one for each job would take most of the time
        run_job(job.name, job.step, job.needs, job.outputs, Allocation())
    run.gather(jobs, Command(Execution(), time.monotonic()))

    ablations = Ablations.read(folder)
    assert [entry.name for entry in ablations.not_run] == ["little-prince"]  # it is for another corpus
    assert {result.name for result in ablations.results} == set(plan.declared) - {"little-prince"}
    for pair in plan.pairs:
        name, result = pair.entry.framework, ablations.find(pair.entry.name, pair.entry.framework)
        part = "tuning" if result.name == "frame-lexicon" else "test"
        gold = [example.graphs[name] for example in demo_examples(part)]
        scores = score_mrp(gold, read_mrp(places.arm_predictions(pair.ablated.name, 1)))
        assert result.effects[ALL].ablated == scores[name].all.f
    assert ablations.find("gold-dm", "eds").effects["edges"].low > 0


def test_ablations_share_a_folder_with_table_3_and_are_recorded_and_checked(tmp_path):
    user, recorded = User(tmp_path), tmp_path / "recorded"
    demo = "--corpus demo --framework psd"
    user.command = "ablations"
    assert "train.sfl.sdp.1" in jobs_done(user.call(f"{demo} --seeds 1 --only special-labels"))
    before = stamps(user.out / "work" / "trainings"), user.read("ablations.json")

    user.command = "table3"
    assert set(jobs_done(user.call(f"{demo} --variant sfl"))) == {"references", "parse.sfl.psd"}
    assert (stamps(user.out / "work" / "trainings"), user.read("ablations.json")) == before

    user.command = "ablations"
    assert len(jobs_done(user.call(f"{demo} --seeds 1 --only frame-lexicon --record recorded"))) == 2
    ablations = Ablations.read(recorded)
    assert [result.name for result in ablations.results] == ["frame-lexicon", "special-labels"]
    baseline = ablations.find("special-labels", "psd").effects[ALL].baseline
    assert baseline == user.read("table3.json")["rows"]["sfl"]["psd"]
    texts = [path.read_text() for path in recorded.glob("ablations.*")]
    assert len(texts) == 3
    assert not any(example.sentence.text in text for example in demo_examples("test") for text in texts)

    # The check runs only what is recorded, which is all there.
    assert "passed: 4 of 4" in user.call(f"{demo} --seeds 1 --against recorded --tolerance 0").stderr
    with pytest.raises(UserError, match="it was run with --seeds 1"):
        user.call(f"{demo} --against recorded")
    contents = ablations.model_dump()
    contents["results"][0]["effects"][ALL]["change"] -= 0.5
    (recorded / "ablations.json").write_text(json.dumps(contents))
    assert "failed: 1 of 4" in user.run(f"{demo} --seeds 1 --against recorded", status=1).stderr
