"""A training that starts several MPI ranks on its own machine, and the program that each of them runs.

python -m hitachi_mrp.reproduction.improved.ranked STEP
"""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import PositiveInt

from hitachi_mrp.errors import UserError
from hitachi_mrp.reproduction.hitachi.steps import Train
from hitachi_mrp.reproduction.workflow.jobs import Allocation, differences_of
from hitachi_mrp.reproduction.workflow.scheduler import stating_failure
from hitachi_mrp.supervisor import die_with
from hitachi_mrp.training.loop import Report
from hitachi_mrp.workers import thread_variables

MPIEXEC = Path(sys.executable).with_name("mpiexec")  # MPICH's, from requirements-mpi.txt
# The ranks talk through shared memory, and listen on no outside address.
LOOPBACK = ("-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1")
SHARED_MEMORY = {"UCX_TLS": "self,sm", "FI_PROVIDER": "tcp", "FI_TCP_IFACE": "lo"}
_PROGRESS = "done: "


class RankedTrain(Train):
    ranks: PositiveInt = 1  # each draws its own dropout masks, so their number changes the result

    def run(self, report: Report, given: Allocation) -> None:
        if self.ranks == 1:
            super().run(report, given)
            return
        program = [sys.executable, "-P", "-m", __name__, self.model_dump_json()]
        with subprocess.Popen(
            [MPIEXEC, *LOOPBACK, "-n", str(self.ranks), *program],
            env=os.environ | SHARED_MEMORY | thread_variables(1),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=partial(die_with, os.getpid()),
        ) as ranks:
            for line in ranks.stdout or ():
                if line.startswith(_PROGRESS):
                    report(float(line.removeprefix(_PROGRESS)))
                else:
                    print(line, end="", flush=True)
        if ranks.returncode:
            # The scheduler shows the log's first error, which is a rank's own if it stated one.
            raise UserError("a rank failed, or was killed for lack of memory. The same command continues.")

    def differences(self, job: str, recorded: Mapping[str, Any]) -> Iterator[str]:
        yield from super().differences(job, recorded)
        yield from differences_of(job, {"ranks": self.ranks}, recorded["jobs"][job])


if __name__ == "__main__":
    with stating_failure():
        step = RankedTrain.model_validate_json(sys.argv[1])
        Train.run(step, lambda share: print(f"{_PROGRESS}{share}", flush=True), Allocation())
