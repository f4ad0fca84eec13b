"""Hands the jobs that are to run to Snakemake, which runs them in parallel, here or on a cluster."""

import os
import site
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from hitachi_mrp.code_digests import digest_of_code
from hitachi_mrp.corpora.converter import MAX_WORKERS
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE, cache_folder
from hitachi_mrp.reproduction.hitachi.steps import BuildCorpus, describe
from hitachi_mrp.reproduction.workflow import layout, lease
from hitachi_mrp.reproduction.workflow.execution import Execution, demands
from hitachi_mrp.reproduction.workflow.failure import explain
from hitachi_mrp.reproduction.workflow.identity import code_of_step
from hitachi_mrp.reproduction.workflow.jobs import Job, JobGraph

_POLL_SECONDS = 0.5


class Workflow:
    def __init__(self, plan: JobGraph, folder: Path) -> None:
        self.plan, self.folder = plan, folder

    def run(
        self, names: Sequence[str], execution: Execution, watch: Callable[[dict[str, float]], None]
    ) -> None:
        """Run these outdated jobs. `watch` hears, now and then, what share of each started job is done."""
        configuration = self.configuration(execution.gpu, execution.is_local)
        with lease.granted(self.folder, self._limited_to(names, configuration)) as file:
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

    def _limited_to(self, names: Sequence[str], configuration: dict[str, Any]) -> dict[str, Any]:
        """Snakemake sees no job that is done, so it cannot judge one. Each job learns what it must match."""
        jobs = []
        for entry in (entry for entry in configuration["jobs"] if entry["name"] in names):
            job = self.plan.jobs[entry["name"]]
            before = [name for name in self.plan.needed_for(job.needs) if name in names]
            inputs = [str(layout.record(name)) for name in before]
            code = digest_of_code(code_of_step(job.step))
            writes = list(map(str, (*job.files, *job.folders)))
            jobs.append(entry | {"inputs": inputs, "needs": job.needs, "code": code, "writes": writes})
        return configuration | {"jobs": jobs}

    def _shares(self, names: Sequence[str]) -> dict[str, float]:
        shares = {}
        for name in names:
            # A network file system can fail a read, or give part of a file. The next poll will do.
            with suppress(OSError, ValueError):
                if (self.folder / layout.record(name)).exists():
                    shares[name] = 1.0
                elif 0 <= (share := float((self.folder / layout.progress(name)).read_bytes())) <= 1:
                    shares[name] = min(share, 0.99)
        return shares

    @contextmanager
    def _engine(self, names: Sequence[str], execution: Execution, file: Path) -> Iterator[subprocess.Popen]:
        command = [
            *(sys.executable, "-P", "-m", "hitachi_mrp.reproduction.workflow.engine"),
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
            *("--nolock", "--rerun-incomplete", "--forceall"),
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
