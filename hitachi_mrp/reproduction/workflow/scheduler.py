"""Hands the jobs that are to run to Snakemake, and says in one line why it failed.

Snakemake orders the jobs, runs them in parallel here or on a cluster, and retries them. It sees no job that
is done: `archive` alone judges that, since it also knows the code and keeps what Snakemake would delete.
"""

import json
import os
import re
import site
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from hitachi_mrp.code_digests import digest_of_code
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE, cache_folder, write_text
from hitachi_mrp.reproduction.workflow import layout, lease
from hitachi_mrp.reproduction.workflow.execution import Execution, demands
from hitachi_mrp.reproduction.workflow.jobs import JobGraph
from hitachi_mrp.supervisor import KILLED

_ERROR = "error: "  # starts the line in which a job states its own failure
_POLL_SECONDS = 0.5
_CONTINUES = "The same command continues"
_COMPLAINT = re.compile(r"\berror: (.+?)(?:'\.)?$", re.MULTILINE)  # sbatch's, maybe quoted, or argparse's
_PROBE_BYTES = 1 << 16


@contextmanager
def stating_failure() -> Iterator[None]:
    """End a job's process with the one line that `explain_failure` looks for."""
    try:
        yield
    except (UserError, OSError) as error:
        sys.exit(_ERROR + " ".join(str(error).split()))


def run_jobs(
    plan: JobGraph,
    names: Sequence[str],
    folder: Path,
    execution: Execution,
    watch: Callable[[dict[str, float]], None] = lambda _: None,
) -> None:
    """Run the named jobs. `watch` hears, now and then, what share of each started job is done."""
    with lease.granted(folder, configuration(plan, names, execution)) as file:
        for name in names:
            for stale in (layout.record(name), layout.progress(name), layout.log(name)):
                (folder / stale).unlink(missing_ok=True)
        with _snakemake(names, folder, execution, file) as process:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
                watch(shares_done(folder, names))
    if process.returncode:
        raise UserError(explain_failure(folder, names, process.returncode))


def configuration(plan: JobGraph, names: Sequence[str], execution: Execution) -> dict[str, Any]:
    """What the Snakefile and the workers are told about the named jobs."""
    # The job with the longest chain of work behind it starts first.
    chain = {name: job.cost for name, job in plan.jobs.items()}
    for job in reversed(plan.jobs.values()):
        for name in job.needs:
            chain[name] = max(chain[name], plan.jobs[name].cost + chain[job.name])
    by_kind = demands(plan.scale)
    jobs = [
        {
            "name": job.name,
            "inputs": [str(layout.record(name)) for name in plan.needed_for(job.needs) if name in names],
            # Not its folders: Snakemake would delete them in place, and with them a finished training.
            "outputs": [str(path) for path in (layout.record(job.name), *job.files)],
            "log": str(layout.log(job.name)),
            "priority": round(chain[job.name]),
            "kind": job.step.kind,
            "gpu": execution.gpu if job.step.uses_gpu() else None,
            # A cluster would refuse a job that asks for more cores than its nodes have.
            "threads": job.step.most_cores if execution.is_local else 1,
            **by_kind[job.step.kind],
            # The rest is for the worker.
            "class": f"{type(job.step).__module__}:{type(job.step).__qualname__}",
            "step": json.dumps(job.step.arguments() | job.step.labels(), sort_keys=True),
            "code": digest_of_code(job.step.code()),
            "needs": job.needs,
            "writes": list(map(str, job.outputs)),
        }
        for job in plan.jobs.values()
        if job.name in names
    ]
    return {"python": sys.executable, "jobs": jobs}


def shares_done(folder: Path, names: Sequence[str]) -> dict[str, float]:
    """How far each of the named jobs has come, if it has started."""
    shares = {}
    for name in names:
        # A network file system can fail a read, or give part of a file. The next poll will do.
        with suppress(OSError, ValueError):
            if (folder / layout.record(name)).exists():
                shares[name] = 1.0
            elif 0 <= (share := float((folder / layout.progress(name)).read_bytes())) <= 1:
                shares[name] = min(share, 0.99)
    return shares


@contextmanager
def _snakemake(
    names: Sequence[str], folder: Path, execution: Execution, file: Path
) -> Iterator[subprocess.Popen[bytes]]:
    command = [
        *(
            sys.executable,
            "-P",
            "-m",
            lease.__name__,
            str(file),
            "local" if execution.is_local else "cluster",
        ),
        *(str(layout.record(name)) for name in names),
        *("--snakefile", str(Path(__file__).with_name("Snakefile")), "--workflow-profile", "none"),
        *("--directory", str(folder.absolute()), "--configfile", str(file)),
        # The caller holds a lock that dies with it, where Snakemake's would be left behind.
        *("--nolock", "--rerun-incomplete", "--forceall"),
        # Or a job that an earlier run left on a cluster would delete this run's files as it ends.
        "--keep-incomplete",
        *execution.options(),
    ]
    path = folder / layout.WORKFLOW_LOG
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


def _kill_with_its_jobs(snakemake: psutil.Process) -> None:
    """If it were only signalled, Snakemake would let its running jobs finish, which can take hours."""
    snakemake.suspend()
    for process in (*snakemake.children(recursive=True), snakemake):
        with suppress(psutil.NoSuchProcess):
            process.kill()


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


def explain_failure(folder: Path, names: Sequence[str], status: int) -> str:
    """Find the cause in the logs. `status` is Snakemake's, after it was asked to run the named jobs."""
    unfinished = {
        name: folder / layout.log(name)
        for name in names
        if (folder / layout.log(name)).exists() and not (folder / layout.record(name)).exists()
    }
    for name, log in unfinished.items():
        if cause := _stated_cause(_read(log)):
            return f"{name} failed: {cause} (see {log})"
    if cause := _why_unwritable(folder):  # then the logs could not be written either
        return f"cannot write in {folder}: {cause}"
    if status < 0:
        return f"Snakemake was killed. {_CONTINUES}."
    log = folder / layout.WORKFLOW_LOG
    started = [name for name in unfinished if (folder / layout.progress(name)).exists()]
    # A job that the scheduler refused has an empty log too.
    if started or (unfinished and not _COMPLAINT.search(_read(log))):
        return f"{[*started, *unfinished][0]} was killed, perhaps for lack of memory or time. {_CONTINUES}."
    return f"Snakemake failed: {_snakemakes_cause(_read(log))} (see {log})"


def _stated_cause(log: str) -> str | None:
    if found := re.search(f"^{_ERROR}(.+)", log, re.MULTILINE):
        return None if found[1] == KILLED else found[1]  # a scheduler also kills for lack of time
    return _last_line(log) if "Traceback (most recent call last)" in log else None


def _snakemakes_cause(output: str) -> str:
    """A complaint, or else Snakemake's own error, which may go on in the next line."""
    found = _COMPLAINT.search(output) or re.search(r"(?:Error|Exception)\b.*?:\s+(.+)", output)
    return found[1].strip() if found else _last_line(output)


def _why_unwritable(folder: Path) -> str | None:
    probe = folder / layout.WORK / "probe"
    try:
        write_text(probe, os.urandom(_PROBE_BYTES // 2).hex())
        probe.unlink()
    except OSError as error:
        return error.strerror
    return None


def _read(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace")


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
