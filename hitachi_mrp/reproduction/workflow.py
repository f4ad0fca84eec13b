"""Hands a plan to Snakemake, which decides what is out of date and runs it in parallel."""

import os
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from hitachi_mrp.corpora.converter import MAX_WORKERS
from hitachi_mrp.encoder.storage import digest_of
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE, cache_folder, read_json, read_text, write_json
from hitachi_mrp.reproduction import layout, lease
from hitachi_mrp.reproduction.execution import Execution, demands
from hitachi_mrp.reproduction.failure import explain, snakemakes_cause
from hitachi_mrp.reproduction.jobs import Job, JobGraph
from hitachi_mrp.reproduction.steps import BuildCorpus, describe

_POLL_SECONDS = 0.5


class Workflow:
    def __init__(self, plan: JobGraph, folder: Path) -> None:
        self.plan, self.folder = plan, folder

    def outdated(self) -> list[str]:
        """The jobs that have not run, or whose settings or inputs have changed since."""
        if not (self.folder / layout.RECORDS).exists():
            return list(self.plan.jobs)
        with tempfile.TemporaryDirectory() as scratch:
            write_json(file := Path(scratch, "plan.json"), self.configuration(None) | {"lease": ""})
            options = [*self._options(list(self.plan.jobs), file), "--summary", "--dry-run"]  # writes no log
            result = subprocess.run(
                [sys.executable, "-P", "-m", "snakemake", *options],
                env=_environment(),
                capture_output=True,
                text=True,
            )
        if result.returncode:
            cause = (
                "it was killed" if result.returncode < 0 else snakemakes_cause(result.stderr + result.stdout)
            )
            raise UserError(f"Snakemake cannot read {self.folder}: {cause}")
        rows = (line.split("\t") for line in result.stdout.splitlines() if line.count("\t") == 5)
        # With no log on record, as when .snakemake is lost, it cannot tell whether the settings changed.
        trusted = {
            path
            for path, _, _, log, status, verdict in rows
            if verdict == "no update" and status != "missing" and log != "-"
        }
        outdated: list[str] = []
        for job in self.plan.jobs.values():
            whole = trusted.issuperset(_outputs(job)) and self._is_done(job)
            if not whole or any(name in outdated for name in job.needs):
                outdated.append(job.name)
        return outdated

    def _is_done(self, job: Job) -> bool:
        """If Snakemake was killed as a job ended, it still remembers the settings of the time before."""
        made_by = read_json(self.folder / layout.record(job.name)).get("step_digest")
        has_folders = all((self.folder / folder).is_dir() for folder in job.folders)
        return has_folders and made_by == digest_of([describe(job.step)])

    def run(
        self, names: Sequence[str], execution: Execution, watch: Callable[[dict[str, float]], None]
    ) -> None:
        """Run these outdated jobs. `watch` hears, now and then, what share of each started job is done."""
        with lease.granted(self.folder, self.configuration(execution.gpu, execution.is_local)) as file:
            for name in names:
                for stale in (layout.record(name), layout.progress(name), layout.log(name)):
                    (self.folder / stale).unlink(missing_ok=True)
            with self._engine(names, execution, file) as process:
                while process.returncode is None:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_POLL_SECONDS)
                    watch(self._shares(names))
        if process.returncode:
            raise UserError(explain(self.folder, names, process.returncode))

    def _shares(self, names: Sequence[str]) -> dict[str, float]:
        shares = {}
        for name in names:
            if (self.folder / layout.record(name)).exists():
                shares[name] = 1.0
            elif (path := self.folder / layout.progress(name)).exists():
                shares[name] = min(float(read_text(path)), 0.99)
        return shares

    @contextmanager
    def _engine(self, names: Sequence[str], execution: Execution, file: Path) -> Iterator[subprocess.Popen]:
        command = [
            *(sys.executable, "-P", "-m", "hitachi_mrp.reproduction.engine"),
            *(str(file), "local" if execution.is_local else "cluster"),
            *self._options(names, file),
            *execution.options(),
        ]
        path = self.folder / layout.WORKFLOW_LOG
        path.parent.mkdir(exist_ok=True)
        with (
            path.open("w") as log,
            subprocess.Popen(
                command, env=_environment(), stdin=subprocess.PIPE, stdout=log, stderr=log
            ) as process,
        ):
            try:
                yield process
            finally:
                if execution.is_local and process.poll() is None:
                    _kill_with_its_jobs(psutil.Process(process.pid))

    def _options(self, targets: Sequence[str], configuration: Path) -> list[str]:
        return [
            *(str(layout.record(name)) for name in targets),
            *("--snakefile", str(Path(__file__).with_name("Snakefile")), "--workflow-profile", "none"),
            *("--directory", str(self.folder.absolute()), "--configfile", str(configuration)),
            # The caller holds a lock that dies with it, where Snakemake's would be left behind.
            *("--nolock", "--rerun-incomplete", "--rerun-triggers", "mtime", "params", "input"),
            # Or a job that an earlier run left on a cluster would delete this run's files as it ends.
            "--keep-incomplete",
        ]

    def configuration(self, gpu: int | None, is_local: bool = False) -> dict[str, Any]:
        """What the Snakefile reads."""
        # The job with the longest chain of work behind it starts first.
        chain = {name: job.cost for name, job in self.plan.jobs.items()}
        for job in reversed(self.plan.jobs.values()):
            for name in job.needs:
                chain[name] = max(chain[name], self.plan.jobs[name].cost + chain[job.name])
        by_kind = demands(self.plan.scale)
        jobs = [
            {
                "name": job.name,
                "inputs": [path for name in job.needs for path in _outputs(self.plan.jobs[name])],
                "outputs": _outputs(job),
                "log": str(layout.log(job.name)),
                "priority": round(chain[job.name]),
                "step": describe(job.step),
                "kind": job.step.kind,
                "gpus": int(gpu is not None and job.step.uses_gpu),
                # A cluster would refuse a job that asks for more cores than its nodes have.
                "threads": MAX_WORKERS if is_local and isinstance(job.step, BuildCorpus) else 1,
                **by_kind[job.step.kind],
            }
            for job in self.plan.jobs.values()
        ]
        return {"python": sys.executable, "gpu": "none" if gpu is None else str(gpu), "jobs": jobs}


def _kill_with_its_jobs(snakemake: psutil.Process) -> None:
    """If it were only signalled, Snakemake would let its running jobs finish, which can take hours."""
    snakemake.suspend()
    for process in (*snakemake.children(recursive=True), snakemake):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _outputs(job: Job) -> list[str]:
    """Not its folders: Snakemake would delete them in place, and with them a finished training."""
    return [str(path) for path in (layout.record(job.name), *job.files)]


def _environment() -> dict[str, str]:
    """Jobs run in another folder, with this very package, and on one BLAS thread (Snakemake's default)."""
    environment = os.environ | {"HITACHI_MRP_CACHE": str(cache_folder())}
    environment.pop("SNAKEMAKE_PROFILE", None)  # only --profile chooses one
    # On PYTHONPATH, site-packages would come before the standard library.
    if PACKAGE.parent not in map(Path, (*site.getsitepackages(), site.getusersitepackages())):
        paths = filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")])
        environment["PYTHONPATH"] = os.pathsep.join(paths)
    if (mirror := os.environ.get("HITACHI_MRP_MIRROR")) and Path(mirror).expanduser().is_dir():
        environment["HITACHI_MRP_MIRROR"] = str(Path(mirror).expanduser().absolute())
    return environment
