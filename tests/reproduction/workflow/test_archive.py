"""The command and Snakemake, for real, on two cells of the demo corpus."""

import gzip
import json
import os
import shutil
import signal
import time

import psutil
import pytest
from typer.testing import CliRunner

from hitachi_mrp.cli.main import app
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE, RESOURCES
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.parsing.model_folder import held_frameworks
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.cells import FillCell
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.workflow import archive, layout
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
    curves = {f"curves/sfl.{task}.1.json" for task in ("sdp", "ucca")}
    assert set(stamps(recorded)) == {
        *reports,
        *curves,
        "predictions/sfl.mrp.gz",
        "predictions/baseline.mrp.gz",
    }
    assert not any(b'"input"' in gzip.decompress(file.read_bytes()) for file in recorded.rglob("*.gz"))
    for kept, full in zip(read_mrp(recorded / f"{path}.gz"), read_mrp(user.out / path), strict=True):
        assert full.text
        assert vars(kept) == vars(full) | {"text": None}


def test_finished_jobs_are_not_run_again_and_their_cells_stay(user):
    table, models = user.read("table3.json"), stamps(user.out / "models")
    assert "0 of 4 jobs to run" in user.call(DM).stderr
    assert (user.read("table3.json"), stamps(user.out / "models")) == (table, models)


def as_an_older_release_left_it(user):
    for path in (user.out / layout.RECORDS).iterdir():
        newer = {"step", "code", "code_files", "needs", "result", "files", "method"}
        path.write_text(json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k not in newer}))


def test_an_older_releases_work_is_used_only_if_it_is_accepted_and_is_then_marked(user):
    as_an_older_release_left_it(user)
    table, models = user.read("table3.json"), stamps(user.out / "models")
    assert user.would_run(BOTH) == JOBS
    assert "because an earlier release made it: corpus and 5 more" in user.call(f"{BOTH} --dry-run").stderr
    user.set(ucca={"epochs": 1})
    assert user.would_run(f"{BOTH} --accept-older") == ["train.sfl.ucca.1", "parse.sfl.ucca"]

    user.set()
    assert jobs_done(user.call(f"{BOTH} --accept-older")) == user.would_run(BOTH) == []
    assert (user.read("table3.json")["rows"], stamps(user.out / "models")) == (table["rows"], models)
    assert user.read("provenance.json")["accepted_from_other_code"] == JOBS
    assert "Other code made 6 of the 6 jobs' results" in (user.out / "table3.md").read_text()


@pytest.fixture
def edit(user):
    """The user's commands run a copy of the package, which this edits."""
    copy = shutil.copytree(PACKAGE, user.home / "code" / PACKAGE.name)
    shutil.copytree(RESOURCES, copy / RESOURCES.name)
    user.environment["PYTHONPATH"] = str(copy.parent)

    def edit(file, old, new):
        text = (copy / file).read_text()
        assert old in text
        (copy / file).write_text(text.replace(old, new))

    return edit


@pytest.mark.slow
def test_an_edit_runs_its_jobs_again_and_undoing_it_finds_the_earlier_work(user, edit):
    def state():
        weights = [path.read_bytes() for path in sorted((user.out / "models").rglob("weights.h5"))]
        return user.read("table3.json")["rows"], weights

    before = state()
    edit("frameworks/ucca/model.py", "\nclass ", "\n# A comment.\nclass ")
    edit("reproduction/hitachi/table3.py", '"Variant"', '"Row"')
    edit("reproduction/hitachi/steps.py", "the derived seed", "the seed")
    assert "0 of 6 jobs to run" in user.run(f"{BOTH} --dry-run").stdout

    change = "frameworks/ucca/model.py", "self.non_terminal(self.r)", "self.non_terminal(-self.r)"
    edit(*change)
    result = user.run(BOTH)
    assert sorted(jobs_done(result)) == ["parse.sfl.ucca", "references", "train.sfl.ucca.1"]
    assert "because the code changed (frameworks/ucca/model.py): references and 2 more" in result.stderr
    edited = state()
    assert edited[1] != before[1]

    edit(change[0], change[2], change[1])
    result = user.run(f"{BOTH} --against recorded")
    assert jobs_done(result) == [] and state() == before
    assert "Other code made the record" not in result.stdout

    edit("nn/adam.py", "1e-8", "1e-7")
    result = user.run(f"{BOTH} --accept-older --against recorded")
    assert jobs_done(result) == [] and state() == before
    assert "Other code made the record. These files differ: nn/adam.py." in result.stdout
    accepted = user.read("provenance.json")["accepted_from_other_code"]
    assert "train.sfl.sdp.1" in accepted and "corpus" not in accepted

    edit("nn/adam.py", "1e-7", "1e-8")
    assert jobs_done(user.run(BOTH)) == user.read("provenance.json")["accepted_from_other_code"] == []


def test_a_job_refuses_code_that_was_edited_after_the_run_began(user, monkeypatch):
    shutil.rmtree(user.out / layout.model("sfl") / "dm")
    monkeypatch.setattr(FillCell, "code", lambda _: {"nn/layers.py": "as it was"})
    with pytest.raises(UserError, match="the code was edited after the run began"):
        user.call(DM)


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


def test_other_settings_put_work_aside_and_the_earlier_ones_find_it_again(user):
    table, models = user.read("table3.json"), stamps(user.out / "models" / "sfl" / "ucca")
    user.set(ucca={"epochs": 1})
    assert "because a setting changed (epochs): train.sfl.ucca.1" in user.call(f"{BOTH} --dry-run").stderr
    (user.out / "curves" / "sfl.notes.json").write_text("{}")
    assert jobs_done(user.call(DM)) == []
    assert set(stamps(user.out / "curves")) == {"sfl.notes.json", "sfl.sdp.1.json", "sfl.sdp.1.png"}
    assert list(Parser.load(user.out / "models" / "sfl", ["dm"]).ensembles) == ["dm"]
    assert held_frameworks(user.out / "models" / "sfl") == ["dm"]

    user.set()
    assert jobs_done(user.call(BOTH)) == []
    assert (user.read("table3.json"), stamps(user.out / "models" / "sfl" / "ucca")) == (table, models)
    assert list(Parser.load(user.out / "models" / "sfl", ["ucca"]).ensembles) == ["ucca"]


def test_cleaning_deletes_only_what_was_put_aside(user):
    user.set(ucca={"epochs": 1})
    user.call(DM)
    assert CliRunner().invoke(app, ["reproduce", "clean", str(user.out)]).stderr.endswith(": 2\n")
    user.set()
    assert user.would_run(BOTH) == ["train.sfl.ucca.1", "parse.sfl.ucca"]


@pytest.mark.parametrize("calls", range(6))
def test_a_kill_while_work_is_moved_loses_no_training(user, monkeypatch, calls):
    link, made = archive._link, []

    def link_until_killed(source, target):
        if len(made) == 2 * calls + 1:
            raise KeyboardInterrupt
        made.append(link(source, target))

    with monkeypatch.context() as patch:
        patch.setattr(archive, "_link", link_until_killed)
        with pytest.raises(KeyboardInterrupt):
            for changes in ({"ucca": {"epochs": 1}}, {}):
                user.set(**changes)
                moving = archive_of(user)
                moving.arrange(moving.survey())
    user.set()
    assert list(archive_of(user).survey().done) == JOBS


def archive_of(user):
    experiment = Experiment.prepare("demo", "small", user.home / "settings.yaml", download=False)
    return archive.Archive(Plan(experiment), user.out)


def test_a_deleted_model_is_made_again(user):
    shutil.rmtree(user.out / layout.model("sfl") / "dm")
    assert user.would_run(BOTH) == ["parse.sfl.dm"]


@pytest.mark.parametrize(
    ("lost", "again"),
    [
        (".snakemake/metadata", []),
        ("models/sfl/dm/01", ["parse.sfl.dm"]),
        ("work/trainings/sfl.sdp.1/psd", ["train.sfl.sdp.1", "parse.sfl.dm"]),
    ],
)
def test_a_job_is_done_if_its_record_and_all_its_files_are_there(user, lost, again):
    shutil.rmtree(user.out / lost)
    assert user.would_run(BOTH) == again


@pytest.mark.slow
def test_lost_files_are_made_again_and_the_same_corpus_trains_nothing(user):
    table = user.read("table3.json")["rows"]
    shutil.rmtree(user.out / places.CORPUS)
    (user.out / "models" / "sfl" / "dm" / "01" / "network.json").unlink()
    assert jobs_done(user.call(BOTH)) == ["corpus", "parse.sfl.dm"]
    assert user.read("table3.json")["rows"] == table


def test_work_of_two_older_versions_is_not_accepted_together(user):
    for name, digest in (("train.sfl.sdp.1", "tanh"), ("train.sfl.ucca.1", "relu")):
        record = user.read(layout.record(name))
        record |= {"code": digest, "code_files": record["code_files"] | {"nn/layers.py": digest}}
        (user.out / layout.record(name)).write_text(json.dumps(record))
    assert user.would_run(f"{BOTH} --accept-older") == ["train.sfl.ucca.1", "parse.sfl.ucca"]


def test_a_row_that_the_settings_no_longer_have_leaves_the_models(user):
    row = next(job for job in archive_of(user).plan.left_out if job.name == "parse.bert-sfl.dm")
    shutil.copytree(user.out / layout.model("sfl"), user.out / layout.model("bert-sfl"))
    shutil.copy(user.out / layout.record("parse.sfl.dm"), user.out / layout.record(row.name))
    user.call(BOTH)
    assert held_frameworks(user.out / layout.model("bert-sfl")) == []
    assert list((user.out / layout.ARCHIVE / row.name).glob("*/model/dm/01/weights.h5"))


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
