"""What Snakemake is told about each job, and the one line that its failure leaves."""

import errno
import re
from pathlib import Path
from types import SimpleNamespace
from typing import ClassVar

import pytest
from snakemake_executor_plugin_slurm.utils import set_gres_string

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, write_json, write_text
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.workflow import layout, scheduler
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.jobs import Allocation, Job, JobGraph, Step
from hitachi_mrp.reproduction.workflow.scheduler import configuration, run_jobs, shares_done
from hitachi_mrp.supervisor import KILLED
from hitachi_mrp.workers import available_cores

NO_SUCH_GPU = 99
TRACEBACK = "Traceback (most recent call last):\n  File ...\nMemoryError: no 8 GB\n"
REFUSED = "Error in rule a:\n  message: It failed with 'sbatch: error: invalid partition'.\n"


@pytest.mark.parametrize(
    ("logs", "status", "expected"),
    [
        ({"a": "", "b": "a warning\nerror: no weights\nnoise\n"}, 1, "b failed: no weights (see "),
        ({"a": TRACEBACK}, 1, "a failed: MemoryError: no 8 GB (see "),
        ({"a": "a warning\n", "snakemake": "Error in rule a"}, 1, "a was killed"),
        ({"a": f"error: {KILLED}\n", "snakemake": "Error in rule a"}, 1, "a was killed"),
        ({"a": ""}, -9, "Snakemake was killed"),
        ({"a": "", "snakemake": REFUSED}, 1, "Snakemake failed: invalid partition (see "),
        (
            {"snakemake": "Building\nWorkflowError:\nno account\nBye\n"},
            1,
            "Snakemake failed: no account (see ",
        ),
    ],
)
def test_the_cause_is_found_in_the_logs(tmp_path, logs, status, expected):
    for name, text in logs.items():
        write_text(tmp_path / layout.log(name), text)
    assert scheduler.explain_failure(tmp_path, ["a", "b"], status).startswith(expected)


def test_a_disk_too_full_for_the_log_is_named(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_text(tmp_path / layout.log("a"), "")
    monkeypatch.setattr(scheduler, "write_text", full)
    assert (
        scheduler.explain_failure(tmp_path, ["a"], 1)
        == f"cannot write in {tmp_path}: No space left on device"
    )


def plan_of(size="paper"):
    return Plan(Experiment("demo", size, Recipe.resolve([Overlay(glove="spacy")])))


def resources_in_a_dry_run(folder, profile):
    """What Snakemake would ask a cluster for, by job, under a profile with this text."""
    (folder / "config.yaml").write_text(profile)
    chosen = Execution.choose(gpu=0, executor="dryrun", profile=str(folder)).sized_for("paper")
    run_jobs(plan_of(), ["corpus", "train.sfl.sdp.1"], folder / "run", chosen)
    log = (folder / "run" / layout.WORKFLOW_LOG).read_text()
    return {
        name: {
            key: int(value) if value.isdecimal() else value
            for key, value in re.findall(r"(\w+)=([^,]+)", line)
        }
        for name, line in re.findall(r"rule (\S+):.*?resources: (.*?)\n", log, re.S)
    }


@pytest.mark.parametrize("size", ["small", "paper"])
def test_every_job_declares_its_needs_and_a_gpu_changes_nothing_else(size):
    plan = plan_of(size)
    on_cpu, on_gpu = (configuration(plan, list(plan.jobs), Execution(gpu=gpu))["jobs"] for gpu in (None, 0))
    assert all(job["mem_mb"] > 0 and job["runtime"] > 0 for job in on_cpu)
    assert [job["name"] for job in on_gpu if job["gpu"] is None] == ["corpus", "references", "features.glove"]
    assert [job | {"gpu": None} for job in on_gpu] == on_cpu


@pytest.mark.parametrize("name", ["features.bert", "train.sfl.eds", "parse.sfl.dm"])
def test_no_step_falls_back_to_the_cpu(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    jobs = plan_of().jobs
    jobs["corpus"].step.run(print, Allocation())
    with pytest.raises(UserError, match=f"cannot use GPU {NO_SUCH_GPU}"):
        jobs[name].step.run(print, Allocation(NO_SUCH_GPU))


def test_snakemake_gets_each_jobs_needs_with_a_profiles_changes(tmp_path):
    needs = resources_in_a_dry_run(tmp_path, "config: {train_mem_mb: 32000}")
    assert needs["corpus"].items() >= {"mem_mb": 8000, "runtime": 240, "gpu": 0}.items()
    assert needs["train.sfl.sdp.1"].items() >= {"mem_mb": 32000, "runtime": 1440, "gpu": 1}.items()


@pytest.mark.parametrize(("executor", "parallel"), [("local", ["corpus"]), ("slurm", [])])
def test_only_the_corpus_job_of_a_local_run_asks_for_several_cores(executor, parallel):
    plan = plan_of()
    jobs = configuration(plan, list(plan.jobs), Execution(executor=executor))["jobs"]
    assert [job["name"] for job in jobs if job["threads"] > 1] == parallel


def test_a_job_waits_only_for_those_that_are_to_run():
    jobs = configuration(plan_of(), ["features.glove", "parse.sfl.eds"], Execution())["jobs"]
    assert [job["inputs"] for job in jobs] == [[], [str(layout.record("features.glove"))]]


class NoteAllocation(Step):
    """A step that the workflow knows nothing of."""

    kind: str = "references"
    most_cores: ClassVar = 8

    def run(self, report, given):
        write_json(Path("given.json"), given._asdict())

    def code(self):
        return {}


def test_a_step_of_any_module_runs_with_the_cores_of_the_command_and_no_gpu_unless_it_asks(tmp_path):
    plan = JobGraph("small")
    plan.add(Job("note", NoteAllocation(), [], [Path("given.json")]))
    run_jobs(plan, ["note"], tmp_path, Execution(jobs=3, gpu=NO_SUCH_GPU))
    assert read_json(tmp_path / "given.json") == {"gpu": None, "cores": min(3, available_cores())}


def test_an_unknown_executor_gets_one_line(tmp_path):
    with pytest.raises(UserError, match=r"^Snakemake failed: .*invalid choice: 'slrum'.*\)$"):
        run_jobs(plan_of(), ["corpus"], tmp_path, Execution(executor="slrum"))


@pytest.mark.parametrize(
    ("default", "on_cpu", "on_gpu"),
    [
        ("gpu_model: a100", "", " --gpus=a100:1"),
        ("gres: 'gpu:a100:1'", "", " --gres=gpu:a100:1"),
        ("gres: 'scratch:9'", " --gres=scratch:9", " --gres=scratch:9 --gpus=1"),
    ],
)
def test_only_gpu_jobs_get_a_gpu_and_its_partition(tmp_path, default, on_cpu, on_gpu):
    profile = (
        f"default-resources: {{slurm_partition: long, {default}}}\nconfig: {{gpu_slurm_partition: gpus}}\n"
    )
    asked = {}
    for name, given in resources_in_a_dry_run(tmp_path, profile).items():
        resources = SimpleNamespace(get=given.get, **given)
        asked[name] = resources.slurm_partition, set_gres_string(SimpleNamespace(resources=resources))
    assert (asked["corpus"], asked["train.sfl.sdp.1"]) == (("long", on_cpu), ("gpus", on_gpu))


@pytest.mark.parametrize("content", [b"", b"\0\0\0", b"1e-", b"nan", b"\xff", None])
def test_a_progress_file_that_cannot_be_read_is_passed_over(tmp_path, content):
    write_text(tmp_path / layout.progress("good"), "0.5")
    bad = tmp_path / layout.progress("bad")
    bad.mkdir() if content is None else bad.write_bytes(content)
    assert shares_done(tmp_path, ["bad", "good", "absent"]) == {"good": 0.5}
