"""How many jobs run at once, and where."""

import os
import sys
from functools import cache

import psutil
import pytest
from snakemake.cli import parse_args

from hitachi_mrp import workers
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import write_text
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.workflow import execution
from hitachi_mrp.reproduction.workflow.execution import Execution
from tests.reproduction.users import User

NO_SUCH_GPU = 99


def as_snakemake_reads(**options):
    return parse_args(Execution.choose(**options).sized_for("small").options())[1]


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
        ("small", "open-mini", None, 64, 16),
        ("small", "open", None, 64, 9),
        ("paper", "open", None, 64, 6),
        ("paper", "open-mini", None, 8, 1),
        ("small", "open-mini", 0, 64, 2),
    ],
)
def test_as_many_jobs_run_as_cores_memory_and_gpu_allow(monkeypatch, size, corpus, gpu, gigabytes, expected):
    monkeypatch.setattr(workers, "available_cores", lambda: 16)
    monkeypatch.setattr(workers, "available_megabytes", lambda: gigabytes << 10)
    monkeypatch.setattr(execution, "_is_exclusive", lambda _: False)
    assert (
        Execution.choose(gpu=gpu).sized_for(Experiment(corpus, size, Recipe.resolve()).scale).jobs == expected
    )


@pytest.mark.parametrize(
    ("text", "problem"), [(None, "one config.yaml"), ("- slurm", "must map"), ("jobs: -1", "positive")]
)
def test_a_bad_profile_is_refused(tmp_path, text, problem):
    if text:
        (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(UserError, match=problem):
        Execution.choose(profile=str(tmp_path))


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
    (chosen := Execution.choose(gpu=0)).check()
    [opener] = map(int, (tmp_path / "opened").read_text().split())
    assert not psutil.pid_exists(opener)
    assert chosen.sized_for("small").jobs == jobs
