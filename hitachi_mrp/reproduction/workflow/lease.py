"""Keeps the processes of a run that was killed from writing into the next one's folder.

Snakemake and its jobs work only for as long as their run's plan file exists, and each holds a lock while it
works. So deleting that file and then taking each lock ends them all, on whichever machine they are.
"""

import os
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
