"""Makes a run's processes end with it, so that none of a killed run writes into the next one's folder.

Snakemake and its jobs work only for as long as their run's plan file, the lease, exists. Each holds a lock
while it works, so deleting that file and then taking each lock ends them all, on whichever machine they are.

`python -m hitachi_mrp.reproduction.workflow.lease LEASE local|cluster OPTIONS` is Snakemake under a lease.
"""

import os
import runpy
import signal
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import write_json
from hitachi_mrp.reproduction.workflow import layout

_POLL_SECONDS = 0.25
_PATIENCE_SECONDS = 120  # a network file system can take a minute to show a deletion
_CANCELLING_SECONDS = 60


@contextmanager
def granted(folder: Path, plan: dict[str, Any]) -> Iterator[Path]:
    """Yield a plan file of a new name, which also holds its own path, as `lease`."""
    revoke(folder)
    lease = (folder / layout.LEASES / f"{uuid.uuid4().hex}.json").absolute()
    try:
        write_json(folder / layout.PLAN, plan | {"lease": str(lease)})
        lease.parent.mkdir(exist_ok=True)
        (folder / layout.PLAN).rename(lease)
        yield lease
    finally:
        revoke(folder)


def revoke(folder: Path) -> None:
    """Return once nothing that an earlier plan started is at work."""
    for lease in (folder / layout.LEASES).glob("*.json"):
        lease.unlink(missing_ok=True)
    for lock in sorted((folder / layout.LEASES).glob("*.lock")):
        try:
            with FileLock(lock, timeout=_PATIENCE_SECONDS):
                continue
        except Timeout:
            raise UserError(f"{lock.stem}, of an earlier run in {folder}, does not stop. Kill it.") from None


@contextmanager
def held(lease: Path, name: str) -> Iterator[None]:
    with FileLock(lease.with_name(f"{name}.lock")):
        if not lease.exists():
            raise SystemExit(1)
        yield


def exit_with(lease: Path) -> None:
    """From now on this process ends when the lease does. Every write is atomic, so any moment will do."""

    def watch() -> None:
        while lease.exists():
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _run_snakemake(lease: Path, on_cluster: bool) -> None:
    """Standard input is a pipe from the command, which closes however the command ends."""

    def interrupt_once(*_: object) -> None:
        signal.signal(
            signal.SIGINT, lambda *_: None
        )  # a second would cut short the cancelling of queued jobs
        raise KeyboardInterrupt

    def end_with_the_command() -> None:
        os.read(sys.stdin.fileno(), 1)
        lease.unlink(missing_ok=True)  # which ends the running jobs
        if on_cluster:
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(_CANCELLING_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, interrupt_once)
    threading.Thread(target=end_with_the_command, daemon=True).start()
    with held(lease, "snakemake"):
        runpy.run_module("snakemake", run_name="__main__")


if __name__ == "__main__":
    _run_snakemake(Path(sys.argv.pop(1)), on_cluster=sys.argv.pop(1) == "cluster")
