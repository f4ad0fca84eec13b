"""The program that Snakemake starts for each job, in the run folder.

python -m ... LEASE NAME STEP GPU CORES
"""

import os
import sys
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter

from hitachi_mrp.code_digests import digest_of_code
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, write_json, write_text
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.reproduction.hitachi.steps import AnyTraining, BuildCorpus, Step, Train
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow import lease as leases
from hitachi_mrp.reproduction.workflow.archive import files_in, result_of
from hitachi_mrp.reproduction.workflow.failure import ERROR
from hitachi_mrp.reproduction.workflow.identity import Identity, code_of_step
from hitachi_mrp.reproduction.workflow.machine import blas_kernel, commit, hardware, peak_megabytes
from hitachi_mrp.settings import Strict
from hitachi_mrp.training.state import LOG
from hitachi_mrp.workers import available_cores


def run(
    name: str, step: Step, needs: Sequence[str], writes: Sequence[str | Path], gpu: int | None, cores: int = 1
) -> None:
    identity = Identity.of(step, {need: read_json(layout.record(need))["result"] for need in needs})
    attempts = Attempts(name, identity.digest)
    gpu = gpu if step.uses_gpu else None

    def report(share: float) -> None:
        attempts.note_progress()
        write_text(layout.progress(name), str(share))

    report(0)
    if isinstance(step, BuildCorpus):
        step.run(report, gpu, min(cores, available_cores()))
    else:
        step.run(report, gpu)
    trained_on = read_json(step.folder / LOG)["inputs"] if isinstance(step, AnyTraining) else None
    counted = attempts.finish(trained_on)
    record = {
        "commits": list(dict.fromkeys(attempt.commit for attempt in counted)),
        "attempts": len(counted),
        **identity.model_dump(),
        "files": (files := files_in(Path(), writes)),
        "result": result_of(step, identity, Path(), files),
        **({"method": step.method} if isinstance(step, Train) else {}),
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(sum(attempt.seconds for attempt in counted), 1),
        "cpu_seconds": round(sum(attempt.cpu_seconds for attempt in counted), 1),
        "peak_megabytes": peak_megabytes(),
        "processor": hardware()["processor"],
        "blas": blas_kernel(),
        "gpu": None if gpu is None else _gpu_model(gpu),
    }
    write_json(layout.record(name), record)


def _gpu_model(gpu: int) -> str:
    return chainer.backends.cuda.cupy.cuda.runtime.getDeviceProperties(gpu)["name"].decode()


def main(lease: str, name: str, description: str, gpu: str, cores: str) -> None:
    try:
        with leases.held(Path(lease), name):
            leases.exit_with(Path(lease))
            step: Step = TypeAdapter(Step).validate_json(description)
            [planned] = (job for job in read_json(Path(lease))["jobs"] if job["name"] == name)
            if digest_of_code(code_of_step(step)) != planned["code"]:
                raise UserError("the code was edited after the run began. Give the command again.")
            run(
                name,
                step,
                planned["needs"],
                planned["writes"],
                None if gpu == "none" else int(gpu),
                int(cores),
            )
    except (UserError, OSError) as error:
        sys.exit(ERROR + " ".join(str(error).split()))


class Attempt(Strict):
    step_digest: str
    commit: str | None
    seconds: float
    cpu_seconds: float
    result: str | None = None  # set at the end: what a later attempt would find already made


class Attempts:
    def __init__(self, job: str, step_digest: str) -> None:
        self.path, self.step_digest = layout.attempts(job), step_digest
        self.earlier = [Attempt(**each) for each in read_json(self.path)] if self.path.exists() else []
        self.started, self.commit = time.monotonic(), commit()

    def note_progress(self) -> None:
        self._save([*self.earlier, self._current()])

    def finish(self, result: str | None) -> list[Attempt]:
        """The attempts that the result came from. With no `result`, the job is one that starts afresh."""
        counted = [
            attempt
            for attempt in self.earlier
            if result and (attempt.result == result or (not attempt.result and self._is_alike(attempt)))
        ]
        attempts = [attempt.model_copy(update={"result": result}) for attempt in (*counted, self._current())]
        self._save(attempts if result else [])
        return attempts

    def _is_alike(self, attempt: Attempt) -> bool:
        return attempt.step_digest == self.step_digest

    def _current(self) -> Attempt:
        return Attempt(
            step_digest=self.step_digest,
            commit=self.commit,
            seconds=round(time.monotonic() - self.started, 1),
            cpu_seconds=round(sum(os.times()[:4]), 1),  # user and system time, with that of child processes
        )

    def _save(self, attempts: list[Attempt]) -> None:
        write_json(self.path, [attempt.model_dump() for attempt in attempts])


if __name__ == "__main__":
    main(*sys.argv[1:])
