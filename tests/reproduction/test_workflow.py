"""The command and Snakemake, for real, on two cells of the demo corpus."""

import json
import os
import shutil
import signal
import time

import psutil
import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction import layout
from tests.reproduction.users import User, is_alive, jobs_done, printed_row, stamps

DM = "--corpus demo --variant sfl --framework dm"
BOTH = f"{DM} --framework ucca"
JOBS = ["corpus", "references", "train.sfl.sdp.1", "parse.sfl.dm", "train.sfl.ucca.1", "parse.sfl.ucca"]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("first"))
    return user, user.call(f"{BOTH} --record recorded")


@pytest.fixture
def user(first_run, tmp_path):
    """One who has run both cells, and has since moved the folder."""
    shutil.copytree(first_run[0].home, tmp_path / "moved")
    return User(tmp_path / "moved")


def test_only_the_cells_asked_for_are_run_and_shown(first_run):
    user, result = first_run
    assert sorted(jobs_done(result)) == sorted(JOBS)
    assert "about 0:00:00 left" in result.stderr
    table = user.read("table3.json")
    assert {variant: list(row) for variant, row in table["rows"].items()} == {"sfl": ["dm", "ucca"]}
    assert table["averages"] == {}
    assert [cell != "-" for cell in printed_row(result.stdout, "SFL")] == [0, 1, 0, 0, 1, 0]


def test_provenance_has_each_jobs_resolved_settings(first_run):
    provenance = first_run[0].read("provenance.json")
    assert list(provenance["jobs"]) == JOBS
    assert provenance["jobs"]["train.sfl.ucca.1"]["settings"]["epochs"] == 2
    assert provenance["execution_of_last_command"] == {"executor": "local", "jobs": 1, "gpu": None}
    assert "demo/train.yaml" in provenance["data"]


def test_a_record_has_the_results_but_no_models_and_no_test_text(first_run):
    user = first_run[0]
    recorded, path = user.home / "recorded", layout.predictions("sfl")
    reports = {"table3.md", "table3.tex", "table3.json", "audit.md", "audit.json", "report.html"}
    reports |= {"provenance.json", "corpus.json"}
    curves = {f"curves/sfl.{task}.1.{kind}" for task in ("sdp", "ucca") for kind in ("json", "png")}
    assert set(stamps(recorded)) == {*reports, *curves, "predictions/sfl.mrp", "predictions/baseline.mrp"}
    assert not any('"input"' in file.read_text() for file in recorded.rglob("*.mrp"))
    for kept, full in zip(read_mrp(recorded / path), read_mrp(user.out / path), strict=True):
        assert full.text
        assert vars(kept) == vars(full) | {"text": None}


def test_finished_jobs_are_not_run_again_and_their_cells_stay(user):
    table, models = user.read("table3.json"), stamps(user.out / "models")
    assert "0 of 4 jobs to run" in user.call(DM).stderr
    assert (user.read("table3.json"), stamps(user.out / "models")) == (table, models)


@pytest.mark.slow
def test_a_run_of_the_first_release_is_kept_before_it_is_trained_again(user):
    """That release's records name no training method, and their digests are of other steps."""
    name = layout.record("train.sfl.sdp.1")
    record = {key: value for key, value in user.read(name).items() if key != "method"}
    (user.out / name).write_text(json.dumps(record | {"step_digest": "earlier"}))
    before = stamps(user.out / "models")
    assert jobs_done(user.call(DM)) == ["train.sfl.sdp.1", "parse.sfl.dm"]
    assert stamps(user.home / f"{user.out.name}-0.1.0" / "models").items() <= before.items()
    assert (user.home / f"{user.out.name}-0.1.0" / "models" / "sfl" / "dm" / "01" / "weights.h5").exists()
    assert stamps(user.out / "models") != before


@pytest.mark.slow
def test_a_changed_setting_reruns_only_what_depends_on_it(user):
    user.set(ucca={"epochs": 1})
    before = stamps(user.out)
    assert user.would_run(BOTH) == ["train.sfl.ucca.1", "parse.sfl.ucca"]
    assert stamps(user.out) == before

    assert jobs_done(user.call(DM)) == []
    assert list(user.read("table3.json")["rows"]["sfl"]) == ["dm"]
    assert {graph.framework for graph in read_mrp(user.out / layout.predictions("sfl"))} == {"dm"}

    assert jobs_done(user.call(BOTH)) == ["train.sfl.ucca.1", "parse.sfl.ucca"]
    assert list(user.read("table3.json")["rows"]["sfl"]) == ["dm", "ucca"]
    assert user.read("provenance.json")["jobs"]["train.sfl.ucca.1"]["settings"]["epochs"] == 1


def test_a_deleted_model_is_made_again(user):
    shutil.rmtree(user.out / layout.model("sfl") / "dm")
    assert user.would_run(BOTH) == ["parse.sfl.dm"]


def test_results_whose_settings_are_forgotten_are_not_trusted(user):
    shutil.rmtree(user.out / ".snakemake")
    user.set(seed=99)
    assert user.would_run(BOTH) == JOBS


@pytest.mark.slow
def test_a_failed_job_gives_one_line_with_its_cause(user):
    (user.home / "no weights").mkdir()
    user.set(elmo="no weights")
    *progress, error = user.run(DM, status=1).stderr.splitlines()
    assert error.startswith("error: features.elmo failed: ")
    assert "no weights" in error and error.endswith("(see my {run}/work/logs/features.elmo.log)")
    assert progress[-1] == "my {run}: 3 of 5 jobs to run"


def test_a_first_dry_run_shows_the_plan_and_writes_nothing(tmp_path):
    user = User(tmp_path)
    before = sorted(tmp_path.rglob("*"))
    assert user.would_run(BOTH) == JOBS
    assert sorted(tmp_path.rglob("*")) == before


def test_a_bad_trial_is_refused_before_any_job(tmp_path):
    user = User(tmp_path)
    user.set(amr={"word_drop": {"uniform": [1, 2], "chosen": 0.1}})
    with pytest.raises(UserError, match="amr: word_drop"):
        user.call(DM)
    assert not user.out.exists()


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    user = User(tmp_path)
    user.out.mkdir()
    (user.out / "table3.md").write_text("mine")
    with pytest.raises(UserError, match="is not a run folder"):
        user.call(DM)
    assert [path.read_text() for path in user.out.iterdir()] == ["mine"]


def test_a_corpus_asked_for_by_name_is_never_replaced(tmp_path):
    user = User(tmp_path)
    with pytest.raises(UserError, match=r"HITACHI_MRP_MIRROR\) has no"):
        user.call("--corpus sample")
    assert not user.out.exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "stop",
    [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGTERM)],
    ids=["Ctrl-C", "kill"],
)
def test_a_run_holds_its_folder_until_it_is_stopped_and_then_continues(user, stop):
    user.set(sdp={"epochs": 30, "patience": None})
    progress = user.out / layout.progress("train.sfl.sdp.1")
    progress.unlink()
    # A shell's background jobs inherit an ignored SIGINT.
    with user.start(
        DM, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        while not progress.exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        children = psutil.Process(process.pid).children(recursive=True)
        children[-1].suspend()  # the training now lasts for as long as the test needs
        try:
            assert user.run(DM, status=1).stderr.endswith("error: another run is using my {run}\n")
            stop(process.pid)
            messages = process.communicate(timeout=60)[1]
            assert [child for child in children if is_alive(child)] == []
        finally:
            for child in filter(is_alive, children):
                child.kill()
    assert process.returncode == 130
    assert "The same command continues" in messages and "Traceback" not in messages
    assert jobs_done(user.call(DM)) == ["train.sfl.sdp.1", "parse.sfl.dm"]
    assert list(user.read("table3.json")["rows"]["sfl"]) == ["dm", "ucca"]
