"""Hands a plan to Snakemake, which decides what is out of date and runs it in parallel."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE, cache_folder, read_text, write_json
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.plan import Job, Plan

_POLL_SECONDS = 0.5


class Workflow:
    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.folder = plan, folder

    def outdated(self) -> list[str]:
        """The jobs that have not run, or whose settings or inputs have changed since."""
        if not (self.folder / layout.CORPUS).exists():
            return list(self.plan.jobs)
        options = ["--summary", "--dry-run"]  # a dry run writes no log
        with self._snakemake(
            list(self.plan.jobs), options, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as process:
            summary, errors = process.communicate()
        if process.returncode:
            raise UserError(f"Snakemake cannot read {self.folder}: {_last_line(errors + summary)}")
        rows = (line.split("\t") for line in summary.splitlines() if line.count("\t") == 5)
        # With no log on record, as when .snakemake is lost, it cannot tell whether the settings changed.
        trusted = {
            path
            for path, _, _, log, status, verdict in rows
            if verdict == "no update" and status != "missing" and log != "-"
        }
        outdated: list[str] = []
        for job in self.plan.jobs.values():
            if not trusted.issuperset(_outputs(job)) or any(name in outdated for name in job.needs):
                outdated.append(job.name)
        return outdated

    def run(self, names: Sequence[str], parallel: int, watch: Callable[[dict[str, float]], None]) -> None:
        """Run these outdated jobs. `watch` hears, now and then, what share of each started job is done."""
        for name in names:
            for stale in (layout.record(name), layout.progress(name), layout.log(name)):
                (self.folder / stale).unlink(missing_ok=True)
        log = self.folder / layout.WORKFLOW_LOG
        log.parent.mkdir(parents=True, exist_ok=True)
        options = ["--cores", str(parallel), "--scheduler", "greedy"]
        with log.open("w") as file, self._snakemake(names, options, stdout=file, stderr=file) as process:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
                watch(self._shares(names))
        if process.returncode:
            raise UserError(self._failure(names))

    def _shares(self, names: Sequence[str]) -> dict[str, float]:
        shares = {}
        for name in names:
            if (self.folder / layout.record(name)).exists():
                shares[name] = 1.0
            elif (path := self.folder / layout.progress(name)).exists():
                shares[name] = min(float(read_text(path)), 0.99)
        return shares

    def _failure(self, names: Sequence[str]) -> str:
        for name in names:
            log = self.folder / layout.log(name)
            if log.exists() and not (self.folder / layout.record(name)).exists():
                return f"{name} failed: {_last_line(read_text(log)) or 'it was killed'} (see {log})"
        return f"Snakemake failed (see {self.folder / layout.WORKFLOW_LOG})"

    @contextmanager
    def _snakemake(
        self, targets: Sequence[str], options: list[str], **streams: Any
    ) -> Iterator[subprocess.Popen]:
        with tempfile.TemporaryDirectory() as scratch:
            configuration = Path(scratch, "plan.json")
            write_json(configuration, {"jobs": self._rules()})
            command = [
                *(sys.executable, "-m", "snakemake", *(str(layout.record(name)) for name in targets)),
                *("--snakefile", str(Path(__file__).with_name("Snakefile"))),
                *("--directory", str(self.folder), "--configfile", str(configuration)),
                # The caller holds a lock that dies with it, where Snakemake's would be left behind.
                *("--nolock", "--rerun-incomplete", "--rerun-triggers", "mtime", "params", "input"),
                *options,
            ]
            with subprocess.Popen(command, env=_environment(), text=True, **streams) as process:
                try:
                    yield process
                except BaseException:
                    if process.poll() is None:
                        _kill_with_its_jobs(psutil.Process(process.pid))
                    raise

    def _rules(self) -> list[dict[str, Any]]:
        # The job with the longest chain of work behind it starts first.
        chain = {name: job.cost for name, job in self.plan.jobs.items()}
        for job in reversed(self.plan.jobs.values()):
            for name in job.needs:
                chain[name] = max(chain[name], self.plan.jobs[name].cost + chain[job.name])
        return [
            {
                "name": job.name,
                "inputs": [path for name in job.needs for path in _outputs(self.plan.jobs[name])],
                "files": [str(path) for path in (layout.record(job.name), *job.files)],
                "folders": [str(path) for path in job.folders],
                "log": str(layout.log(job.name)),
                "priority": round(chain[job.name]),
                "step": job.step.model_dump_json(),
            }
            for job in self.plan.jobs.values()
        ]


def _kill_with_its_jobs(snakemake: psutil.Process) -> None:
    """If it were only signalled, Snakemake would let its running jobs finish, which can take hours."""
    snakemake.suspend()
    for process in (*snakemake.children(recursive=True), snakemake):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _outputs(job: Job) -> list[str]:
    return [str(path) for path in (layout.record(job.name), *job.files, *job.folders)]


def _environment() -> dict[str, str]:
    """Jobs run in another folder, with this very package, and on one BLAS thread (Snakemake's default)."""
    environment = os.environ | {
        "HITACHI_MRP_PYTHON": sys.executable,
        "HITACHI_MRP_CACHE": str(cache_folder()),
    }
    environment["PYTHONPATH"] = os.pathsep.join(
        filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")])
    )
    if (mirror := os.environ.get("HITACHI_MRP_MIRROR")) and Path(mirror).expanduser().is_dir():
        environment["HITACHI_MRP_MIRROR"] = str(Path(mirror).expanduser().absolute())
    return environment


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
