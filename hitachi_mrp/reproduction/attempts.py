"""The time and commit of each attempt at a job, since a training goes on from where the last one stopped."""

import os
import time

from hitachi_mrp.files import read_json, write_json
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.machine import commit
from hitachi_mrp.settings import Strict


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
