"""Snakemake, made to end with the command that started it: `python -m ... LEASE local|cluster OPTIONS`.

Standard input is a pipe from that command, which closes however the command ends.
"""

import os
import runpy
import signal
import sys
import threading
import time
from pathlib import Path

from hitachi_mrp.reproduction.workflow import lease as leases

_CANCELLING_SECONDS = 60


def _interrupt_once(*_: object) -> None:
    """A second interruption would cut short the cancelling of the queued jobs."""
    signal.signal(signal.SIGINT, lambda *_: None)
    raise KeyboardInterrupt


def _end_with_the_command(lease: Path, on_cluster: bool) -> None:
    os.read(sys.stdin.fileno(), 1)
    lease.unlink(missing_ok=True)  # which ends the running jobs
    if on_cluster:
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(_CANCELLING_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    lease, on_cluster = Path(sys.argv.pop(1)), sys.argv.pop(1) == "cluster"
    signal.signal(signal.SIGINT, _interrupt_once)
    threading.Thread(target=_end_with_the_command, args=(lease, on_cluster), daemon=True).start()
    with leases.held(lease, "snakemake"):
        runpy.run_module("snakemake", run_name="__main__")
