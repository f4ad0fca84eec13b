"""The program that Snakemake starts for each job. It runs the job's step and writes the job's record.

python -m hitachi_mrp.reproduction.workflow.worker LEASE JOB CORES
"""

import os
import pkgutil
import sys
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from hitachi_mrp.code_digests import digest_of_code
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, write_json, write_text
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow import lease as leases
from hitachi_mrp.reproduction.workflow.archive import files_in, result_of
from hitachi_mrp.reproduction.workflow.jobs import Allocation, Identity, Step, TrainingStep
from hitachi_mrp.reproduction.workflow.machine import blas_kernel, commit, hardware, peak_megabytes
from hitachi_mrp.reproduction.workflow.scheduler import stating_failure
from hitachi_mrp.settings import Strict
from hitachi_mrp.workers import available_cores


def main(lease: Path, name: str, cores: int) -> None:
    with stating_failure(), leases.held(lease, name):
        leases.exit_with(lease)
        [planned] = (job for job in read_json(lease)["jobs"] if job["name"] == name)
        step: Step = pkgutil.resolve_name(planned["class"]).model_validate_json(planned["step"])
        if digest_of_code(step.code()) != planned["code"]:
            raise UserError("the code was edited after the run began. Give the command again.")
        given = Allocation(planned["gpu"], min(cores, available_cores()))
        run_job(name, step, planned["needs"], planned["writes"], given)


def run_job(
    name: str, step: Step, needs: Sequence[str], writes: Sequence[str | Path], given: Allocation
) -> None:
    """The working directory is the run folder, in which the jobs in `needs` have finished."""
    identity = Identity.of(step, {need: read_json(layout.record(need))["result"] for need in needs})
    attempts = Attempts(name, identity.digest)

    def report(share: float) -> None:
        attempts.note_progress()
        write_text(layout.progress(name), str(share))

    report(0)
    step.run(report, given)
    counted = attempts.finish(read_json(step.log)["inputs"] if isinstance(step, TrainingStep) else None)
    record = {
        "commits": list(dict.fromkeys(attempt.commit for attempt in counted)),
        "attempts": len(counted),
        **identity.model_dump(),
        "files": (files := files_in(Path(), writes)),
        "result": result_of(step, identity, Path(), files),
        **step.record_fields(),
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(sum(attempt.seconds for attempt in counted), 1),
        "cpu_seconds": round(sum(attempt.cpu_seconds for attempt in counted), 1),
        "peak_megabytes": peak_megabytes(),
        "processor": hardware()["processor"],
        "blas": blas_kernel(),
        "gpu": None if given.gpu is None else _gpu_model(given.gpu),
    }
    write_json(layout.record(name), record)


class Attempt(Strict):
    step_digest: str
    commit: str | None
    seconds: float
    cpu_seconds: float
    result: str | None = None  # set at the end: what a later attempt would find already made


class Attempts:
    """The time and commit of each attempt at a job, since a training goes on from where the last stopped."""

    def __init__(self, job: str, step_digest: str) -> None:
        self.path, self.step_digest = layout.attempts(job), step_digest
        self.earlier = [Attempt(**each) for each in read_json(self.path)] if self.path.exists() else []
        self.started, self.commit = time.monotonic(), commit()

    def note_progress(self) -> None:
        self._save([*self.earlier, self._current()])

    def finish(self, result: str | None) -> list[Attempt]:
        """Returns the attempts that the result came from. A job with no `result` starts afresh each time."""
        counted = [
            each
            for each in self.earlier
            if result and (each.result == result if each.result else each.step_digest == self.step_digest)
        ]
        attempts = [attempt.model_copy(update={"result": result}) for attempt in (*counted, self._current())]
        self._save(attempts if result else [])
        return attempts

    def _current(self) -> Attempt:
        return Attempt(
            step_digest=self.step_digest,
            commit=self.commit,
            seconds=round(time.monotonic() - self.started, 1),
            cpu_seconds=round(sum(os.times()[:4]), 1),  # user and system time, with that of child processes
        )

    def _save(self, attempts: list[Attempt]) -> None:
        write_json(self.path, [attempt.model_dump() for attempt in attempts])


def _gpu_model(gpu: int) -> str:
    return chainer.backends.cuda.cupy.cuda.runtime.getDeviceProperties(gpu)["name"].decode()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
