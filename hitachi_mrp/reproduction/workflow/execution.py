"""Where and how jobs run. None of it changes what they compute, so none of it makes one run again."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import RESOURCES, read_resource, read_yaml
from hitachi_mrp.workers import fitting_processes

LOCAL = "local"
_JOBS_ON_ONE_GPU = 2  # one can decode on the CPU while the other computes
_JOBS_ON_A_CLUSTER = 50


def demands(scale: str) -> dict[str, dict[str, int]]:
    """By kind of job, its memory in megabytes (`mem_mb`) and its time in minutes (`runtime`)."""
    return read_resource("demands.yaml")[scale]


@dataclass(frozen=True)
class Execution:
    jobs: int | None = 1  # at once; None leaves it to `sized_for`
    gpu: int | None = None
    executor: str = LOCAL
    profile: Path | None = None  # its YAML file

    @classmethod
    def choose(
        cls,
        jobs: int | None = None,
        gpu: int | None = None,
        executor: str | None = None,
        profile: str | None = None,
    ) -> Self:
        """An option wins over the profile, and the profile over the default."""
        file = _profile_file(profile) if profile else None
        preset = read_yaml(file) if file else {}
        if not isinstance(preset, dict):
            raise UserError(f"{file} is not a Snakemake profile: it must map options to values")
        executor = executor or str(preset.get("executor", LOCAL))
        jobs = jobs or preset.get("jobs") or None
        if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
            raise UserError(f"{file}: jobs must be a positive number")
        return cls(jobs, gpu, executor, file)

    @property
    def is_local(self) -> bool:
        return self.executor == LOCAL

    def check(self) -> None:
        """Refuse now what would fail in the first job. A cluster's GPUs cannot be seen from here."""
        if self.is_local:
            if self.gpu is not None:
                _is_exclusive(self.gpu)
            return
        if self.gpu:
            raise UserError("on a cluster each job is given a GPU of its own, as number 0. Use --gpu 0.")
        if shlex.quote(sys.executable) != sys.executable:
            raise UserError(
                f"Snakemake cannot start {sys.executable} on a cluster. "
                "Install in a path without spaces or other special characters."
            )
        if self.executor == "slurm" and not shutil.which("sbatch"):
            raise UserError("Slurm's sbatch is not on the PATH. Run this on the cluster's login node.")

    def sized_for(self, scale: str) -> Self:
        """The same, with as many jobs as the hardware holds unless their number was chosen."""
        if self.jobs:
            return self
        if not self.is_local:
            return replace(self, jobs=_JOBS_ON_A_CLUSTER)
        jobs = fitting_processes(demands(scale)["train"]["mem_mb"])
        if self.gpu is not None:
            jobs = 1 if _is_exclusive(self.gpu) else min(jobs, _JOBS_ON_ONE_GPU)
        return replace(self, jobs=jobs)

    def options(self) -> list[str]:
        """Snakemake's command-line options."""
        profile = ["--profile", str(self.profile)] if self.profile else []
        limit = "--cores" if self.is_local else "--jobs"
        options = [*profile, "--executor", self.executor, limit, str(self.jobs), "--scheduler", "greedy"]
        if self.executor == "slurm" and _slurm_keeps_no_accounts():
            options += ["--slurm-status-command", "squeue"]  # the plugin would ask sacct for ever
        return options

    def described(self) -> dict[str, Any]:
        return {"executor": self.executor, "jobs": self.jobs, "gpu": self.gpu}


def _slurm_keeps_no_accounts() -> bool:
    sacct = shutil.which("sacct")
    return bool(sacct and subprocess.run([sacct, "--noheader"], capture_output=True).returncode)


@cache
def _is_exclusive(gpu: int) -> bool:
    """Whether the GPU admits only one process at a time. One that does not work is an error.

    Another process tries it: a CUDA context lasts as long as its process, and would lock the jobs out.
    """
    result = subprocess.run(
        [sys.executable, "-P", "-m", "hitachi_mrp.supervisor", "hitachi_mrp.nn.device", str(gpu)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2].removeprefix("error: ")
        prefix = f"cannot use GPU {gpu}: "
        raise UserError(prefix + (cause.removeprefix(prefix) or "its check was killed"))
    return result.stdout.split()[-1] == "exclusive"


def _profile_file(profile: str) -> Path:
    folder = RESOURCES / "profiles" / profile if profile == "slurm" else Path(profile).expanduser()
    files = sorted([*folder.glob("config*.yaml"), *folder.glob("profile*.yaml")])
    if len(files) != 1:
        raise UserError(f"{folder} is not a Snakemake profile, which is a folder with one config.yaml")
    return files[0].absolute()
