"""Finds in the logs why a workflow failed, and says it in one line."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from hitachi_mrp.files import write_text
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.supervisor import KILLED

ERROR = "error: "  # starts the line in which a job states its own failure
_CONTINUES = "The same command continues"
_COMPLAINT = re.compile(r"\berror: (.+?)(?:'\.)?$", re.MULTILINE)  # sbatch's, maybe quoted, or argparse's
_PROBE_BYTES = 1 << 16


def explain(folder: Path, names: Sequence[str], status: int) -> str:
    """`status` is Snakemake's, after it was asked to run the named jobs."""
    unfinished = {
        name: folder / layout.log(name)
        for name in names
        if (folder / layout.log(name)).exists() and not (folder / layout.record(name)).exists()
    }
    for name, log in unfinished.items():
        if cause := _stated_cause(_read(log)):
            return f"{name} failed: {cause} (see {log})"
    if cause := _unwritable(folder):  # then the logs could not be written either
        return f"cannot write in {folder}: {cause}"
    if status < 0:
        return f"Snakemake was killed. {_CONTINUES}."
    log = folder / layout.WORKFLOW_LOG
    started = [name for name in unfinished if (folder / layout.progress(name)).exists()]
    # A job that the scheduler refused has an empty log too.
    if started or (unfinished and not _COMPLAINT.search(_read(log))):
        return f"{[*started, *unfinished][0]} was killed, perhaps for lack of memory or time. {_CONTINUES}."
    return f"Snakemake failed: {snakemakes_cause(_read(log))} (see {log})"


def snakemakes_cause(output: str) -> str:
    """A complaint, else Snakemake's own error, which may go on in the next line."""
    found = _COMPLAINT.search(output) or re.search(r"(?:Error|Exception)\b.*?:\s+(.+)", output)
    return found[1].strip() if found else _last_line(output)


def _stated_cause(log: str) -> str | None:
    if found := re.search(f"^{ERROR}(.+)", log, re.MULTILINE):
        return None if found[1] == KILLED else found[1]  # a scheduler also kills for lack of time
    return _last_line(log) if "Traceback (most recent call last)" in log else None


def _unwritable(folder: Path) -> str | None:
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
