"""What Snakemake is told about GPUs and clusters."""

import os
import re
import sys
from functools import cache
from types import SimpleNamespace

import psutil
import pytest
from snakemake.cli import parse_args
from snakemake_executor_plugin_slurm.utils import set_gres_string

from hitachi_mrp import workers
from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import write_text
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.workflow import execution, layout
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.scheduler import Workflow
from tests.reproduction.users import User

NO_SUCH_GPU = 99


def workflow(folder, size="paper"):
    return Workflow(Plan(Experiment("demo", size, Recipe.resolve([Overlay(glove="spacy")]))), folder)


def as_snakemake_reads(**options):
    return parse_args(Execution.choose("small", **options).options())[1]


@pytest.fixture
def sacct(tmp_path, monkeypatch):
    """A stand-in on the PATH, so that no real cluster is asked."""
    path = tmp_path / "bin" / "sacct"
    write_text(path, "#!/bin/sh\nexit 0\n")
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(path.parent), prepend=os.pathsep)
    return path


def test_a_slurm_without_accounting_is_watched_through_squeue(sacct):
    assert "squeue" not in Execution(executor="slurm").options()
    sacct.write_text("#!/bin/sh\nexit 1\n")
    assert as_snakemake_reads(executor="slurm").slurm_status_command == "squeue"


def test_the_slurm_profile_is_one_that_snakemake_accepts(sacct):
    read = as_snakemake_reads(profile="slurm")
    assert (read.executor, read.jobs, read.cores, read.retries) == ("slurm", 50, None, 2)
    assert read.slurm_pass_command_as_script


def test_an_option_wins_over_the_profile_and_the_profile_over_the_default(tmp_path, sacct):
    (tmp_path / "config.yaml").write_text("executor: slurm\njobs: 7\n")
    assert as_snakemake_reads(profile=str(tmp_path)).jobs == 7
    read = as_snakemake_reads(profile=str(tmp_path), executor="local", jobs=3)
    assert (read.executor, read.cores) == ("local", 3)


@pytest.mark.parametrize(
    ("size", "corpus", "gpu", "gigabytes", "expected"),
    [
        ("small", None, None, 64, 16),
        ("small", "open", None, 64, 9),
        ("paper", "open", None, 64, 6),
        ("paper", None, None, 8, 1),
        ("small", None, 0, 64, 2),
    ],
)
def test_as_many_jobs_run_as_cores_memory_and_gpu_allow(monkeypatch, size, corpus, gpu, gigabytes, expected):
    monkeypatch.setattr(workers, "available_cores", lambda: 16)
    monkeypatch.setattr(workers, "available_megabytes", lambda: gigabytes << 10)
    monkeypatch.setattr(execution, "_is_exclusive", lambda _: False)
    assert Execution.choose(execution.scale_of(size, corpus), gpu=gpu).jobs == expected


@pytest.mark.parametrize(
    ("text", "problem"), [(None, "one config.yaml"), ("- slurm", "must map"), ("jobs: -1", "positive")]
)
def test_a_bad_profile_is_refused(tmp_path, text, problem):
    if text:
        (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(UserError, match=problem):
        Execution.choose("small", profile=str(tmp_path))


@pytest.mark.parametrize(
    ("gpu", "python", "problem"),
    [(1, "/python", "Use --gpu 0"), (None, "/my venv/python", "without spaces"), (0, "/python", "sbatch")],
)
def test_what_would_fail_on_a_cluster_is_refused_at_once(monkeypatch, tmp_path, gpu, python, problem):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", python)
    with pytest.raises(UserError, match=problem):
        Execution(gpu=gpu, executor="slurm").check()


def test_a_gpu_that_does_not_work_is_refused_before_any_work(tmp_path):
    user = User(tmp_path)
    with pytest.raises(UserError, match=f"cannot use GPU {NO_SUCH_GPU}"):
        user.call(f"--corpus sample --gpu {NO_SUCH_GPU}")
    assert not user.out.exists()


@pytest.mark.parametrize("size", ["small", "paper"])
def test_every_job_declares_its_needs_and_a_gpu_changes_nothing_else(tmp_path, size):
    on_cpu, on_gpu = (workflow(tmp_path, size).configuration(gpu)["jobs"] for gpu in (None, 0))
    assert all(job["mem_mb"] > 0 and job["runtime"] > 0 for job in on_cpu)
    assert [job["name"] for job in on_gpu if not job["gpus"]] == ["corpus", "references", "features.glove"]
    assert [job | {"gpus": 0} for job in on_gpu] == on_cpu


@pytest.mark.parametrize("name", ["features.bert", "train.sfl.eds", "parse.sfl.dm"])
def test_no_step_falls_back_to_the_cpu(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    jobs = workflow(tmp_path).plan.jobs
    jobs["corpus"].step.run(print, None)
    with pytest.raises(UserError, match=f"cannot use GPU {NO_SUCH_GPU}"):
        jobs[name].step.run(print, NO_SUCH_GPU)


def test_snakemake_gets_each_jobs_needs_with_a_profiles_changes(tmp_path):
    (tmp_path / "config.yaml").write_text("config: {train_mem_mb: 32000}\nprintshellcmds: true\n")
    chosen = Execution.choose("paper", gpu=0, executor="dryrun", profile=str(tmp_path))
    workflow(tmp_path / "run").run(["corpus", "train.sfl.sdp.1"], chosen, lambda _: None)
    log = (tmp_path / "run" / layout.WORKFLOW_LOG).read_text()
    needs = {
        name: set(line.split(", "))
        for name, line in re.findall(r"rule (\S+):.*?resources: (.*?)\n", log, re.S)
    }
    assert needs["corpus"] >= {"mem_mb=8000", "runtime=240", "gpu=0"}
    assert needs["train.sfl.sdp.1"] >= {"mem_mb=32000", "runtime=1440", "gpu=1"}
    assert "}' 0 1 >work/logs/train.sfl.sdp.1.log" in log
    assert "}' 0 1 >work/logs/corpus.log" in log


def test_only_the_corpus_job_gets_the_cores_of_a_local_run(tmp_path):
    (tmp_path / "config.yaml").write_text("printshellcmds: true\n")
    chosen = Execution.choose("paper", jobs=3, profile=str(tmp_path))
    (run := workflow(tmp_path / "run")).run(["corpus"], chosen, lambda _: None)
    assert "}' none 3 >work/logs/corpus.log" in (tmp_path / "run" / layout.WORKFLOW_LOG).read_text()
    assert [job["name"] for job in run.configuration(None, True)["jobs"] if job["threads"] > 1] == ["corpus"]


def test_an_unknown_executor_gets_one_line(tmp_path):
    with pytest.raises(UserError, match=r"^Snakemake failed: .*invalid choice: 'slrum'.*\)$"):
        workflow(tmp_path).run(["corpus"], Execution(executor="slrum"), lambda _: None)


FAKE_GPU = """
import os, types
from hitachi_mrp.nn.backend import chainer
def get_device(_):
    import numpy
    with open(os.environ["OPENED_BY"], "a") as file:
        print(os.getpid(), file=file)
    gpu = types.SimpleNamespace(attributes={"ComputeMode": int(os.environ["MODE"])})
    return types.SimpleNamespace(use=lambda: None, xp=numpy, device=gpu)
runtime = types.SimpleNamespace(getDeviceCount=lambda: 1)
chainer.get_device, chainer.backends.cuda.available = get_device, True
chainer.backends.cuda.cupy = types.SimpleNamespace(cuda=types.SimpleNamespace(runtime=runtime))
"""


@pytest.mark.parametrize(("mode", "jobs"), [("0", 2), ("3", 1)])
def test_another_process_tries_the_gpu_and_an_exclusive_one_gets_one_job(tmp_path, monkeypatch, mode, jobs):
    (tmp_path / "sitecustomize.py").write_text(FAKE_GPU)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OPENED_BY", str(tmp_path / "opened"))
    monkeypatch.setenv("MODE", mode)
    monkeypatch.setattr(execution, "fitting_processes", lambda _: 16)
    monkeypatch.setattr(execution, "_is_exclusive", cache(execution._is_exclusive.__wrapped__))
    (chosen := Execution.choose("small", gpu=0)).check()
    [opener] = map(int, (tmp_path / "opened").read_text().split())
    assert not psutil.pid_exists(opener)
    assert chosen.jobs == jobs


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
    (tmp_path / "config.yaml").write_text(profile)
    chosen = Execution.choose("paper", gpu=0, executor="dryrun", profile=str(tmp_path))
    workflow(tmp_path / "run").run(["corpus", "train.sfl.sdp.1"], chosen, lambda _: None)
    log = (tmp_path / "run" / layout.WORKFLOW_LOG).read_text()
    asked = {}
    for name, line in re.findall(r"rule (\S+):.*?resources: (.*?)\n", log, re.S):
        pairs = (each.split("=") for each in line.split(", "))
        given = {key: int(value) if value.isdecimal() else value for key, value in pairs}
        resources = SimpleNamespace(get=given.get, **given)
        asked[name] = resources.slurm_partition, set_gres_string(SimpleNamespace(resources=resources))
    assert (asked["corpus"], asked["train.sfl.sdp.1"]) == (("long", on_cpu), ("gpus", on_gpu))


@pytest.mark.parametrize("content", [b"", b"\0\0\0", b"1e-", b"nan", b"\xff", None])
def test_a_progress_file_that_cannot_be_read_is_passed_over(tmp_path, content):
    write_text(tmp_path / layout.progress("good"), "0.5")
    bad = tmp_path / layout.progress("bad")
    bad.mkdir() if content is None else bad.write_bytes(content)
    assert workflow(tmp_path)._shares(["bad", "good", "absent"]) == {"good": 0.5}
