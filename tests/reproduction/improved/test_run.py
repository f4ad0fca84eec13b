"""`reproduce improved`: its settings, and a whole run on the demo corpus."""

import pytest
import yaml
from typer.testing import CliRunner

from hitachi_mrp.cli.main import app
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, read_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.parsing.safe_loading import digests_in
from hitachi_mrp.reproduction.improved import plan
from hitachi_mrp.reproduction.improved.plan import Plan, Study
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.training.checkpoint import read_description
from tests.networks import SIZES
from tests.reproduction.users import User, jobs_done


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"all": {"epochs": 1}}, "all: Extra inputs"),
        ({"network": {"epoch": 1}}, "epoch: Extra inputs"),
        ({"network": {"weights": {"dm": {"edge": 2}}}}, "`weights` needs exactly these terms"),
        ({"network": {"patience": 2}}, "needs `annealing: false`"),
        ([1], "valid dictionary"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, changes, message):
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(changes))
    with pytest.raises(UserError, match=f"mine.yaml: .*{message}"):
        Study.prepare("demo", tmp_path / "mine.yaml", download=False)


def improved_user(home, **changes):
    user = User(home)
    user.command = "improved"
    network = SIZES | {"epochs": 2, "min_count": 1} | changes
    (home / "settings.yaml").write_text(yaml.safe_dump({"glove": "off", "bert": "off", "network": network}))
    return user


def test_ranks_without_mpi_are_refused_at_once(monkeypatch, tmp_path):
    monkeypatch.setattr(plan, "MPIEXEC", tmp_path / "mpiexec")
    with pytest.raises(UserError, match="2 ranks need MPI"):
        Study.prepare("demo", None, download=False, ranks=2)


def test_ranks_with_a_gpu_are_refused_before_any_job(monkeypatch, tmp_path):
    monkeypatch.setattr(plan, "MPIEXEC", tmp_path)
    with pytest.raises(UserError, match="--ranks is for the CPU"):
        command = "reproduce improved --corpus demo --ranks 2 --gpu 0 --dry-run"
        CliRunner().invoke(app, command.split(), catch_exceptions=False)


def test_a_change_to_decoding_reaches_the_model_and_not_the_training(tmp_path):
    def steps(**changes):
        (tmp_path / "mine.yaml").write_text(yaml.safe_dump({"network": changes}))
        jobs = Plan(Study.prepare("demo", tmp_path / "mine.yaml", download=False)).jobs
        return jobs["train.shared"].step, jobs["model"].step.decoding

    changes = {"beam_width": 2, "repaired_amr": False, "semi_filter": False}
    (training, decoding), (same_training, other_decoding) = steps(), steps(**changes)
    assert training == same_training != steps(epochs=1)[0]
    assert other_decoding == decoding | changes != decoding


@pytest.mark.slow
@pytest.mark.skipif(not plan.MPIEXEC.exists(), reason="needs requirements-mpi.txt")
def test_two_ranks_train_and_their_error_is_shown(tmp_path):
    user = improved_user(tmp_path)
    user.run("--corpus demo --ranks 2 --record record")
    assert "ranks is 1 here and 2 there" in user.run("--corpus demo --against record", status=1).stderr
    assert user.read("provenance.json")["jobs"]["train.shared"]["ranks"] == 2
    assert [each["epoch"] for each in user.read("curve.json")["curve"]] == [1, 2]
    failed = improved_user(tmp_path, learning_rate=1e30).run("--corpus demo --ranks 2", status=1)
    assert "training diverged" in failed.stderr


@pytest.mark.slow
def test_a_run_scores_the_files_that_it_saves_and_can_be_checked(tmp_path):
    user = improved_user(tmp_path)
    assert "The improved parser: MRP F1" in user.run("--corpus demo --record record").stdout
    model, record = user.out / "models/improved", read_json(tmp_path / "record/improved.json")
    assert record["model_files"] == digests_in(model)
    assert read_description(model / "shared/01").settings.repaired_amr
    examples = demo_examples("test")
    parsed = Parser.load(model, FRAMEWORKS, well_formed=True).parse([each.sentence for each in examples])
    for name in ("dm", "eds", "amr"):
        score = score_mrp([each.graphs[name] for each in examples], parsed[name])[name]
        assert record["scores"]["test"][name]["mrp"]["f"] == score.all.f
    assert {graph.text for graph in read_mrp(tmp_path / "record/predictions/test.mrp.gz")} == {None}
    assert "published" not in read_text(tmp_path / "record/improved.md")
    checked = user.run("--corpus demo --against record --tolerance 0")
    assert jobs_done(checked) == [] and "The check passed" in checked.stderr
    refused = improved_user(tmp_path, beam_width=1).run("--corpus demo --against record", status=1)
    assert "beam_width is 1 here and 5 there" in refused.stderr
