"""Brings some of a plan's jobs up to date in a run folder."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from rich.console import Console

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json
from hitachi_mrp.reproduction import layout, lease
from hitachi_mrp.reproduction.execution import Execution
from hitachi_mrp.reproduction.jobs import Job, JobGraph
from hitachi_mrp.reproduction.progress import watching
from hitachi_mrp.reproduction.steps import Train
from hitachi_mrp.reproduction.upgrade import keep_copy
from hitachi_mrp.reproduction.workflow import Workflow


class Runner:
    def __init__(self, plan: JobGraph, folder: Path, targets: Iterable[str]) -> None:
        if (
            folder.exists()
            and not (folder / layout.WORK).is_dir()
            and (folder.is_file() or any(folder.iterdir()))
        ):
            raise UserError(f"{folder} is in use and is not a run folder. Choose another with --out.")
        finished = {path.stem for path in (folder / layout.RECORDS).glob("*.json")}
        if finished and finished.isdisjoint(plan.jobs):
            raise UserError(f"{folder} holds a run of the other paper. Choose another folder with --out.")
        self.plan, self.folder = plan, folder
        self.workflow = Workflow(plan, folder)
        self.wanted = plan.needed_for(targets)

    def pending(self) -> list[str]:
        outdated = self.workflow.outdated()
        return [name for name in self.wanted if name in outdated]

    @contextmanager
    def finished(self, execution: Execution, console: Console) -> Iterator[list[Job]]:
        """Run what is out of date, and hold the folder while the caller reads it.

        It gives all jobs that are up to date, those of earlier commands included.
        """
        with self._lock():
            outdated = self.workflow.outdated()
            pending = [name for name in self.wanted if name in outdated]
            console.print(f"{self.folder}: {len(pending)} of {len(self.wanted)} jobs to run")
            if any(map(self._is_trained_by_first_release, pending)):
                console.print(
                    f"Training has changed since release 0.1.0. Its run is kept in {keep_copy(self.folder)}."
                )
            if pending:
                with watching({name: self.plan.jobs[name].cost for name in pending}, console) as watch:
                    self.workflow.run(pending, execution, watch)
            yield [job for name, job in self.plan.jobs.items() if name in pending or name not in outdated]

    def _is_trained_by_first_release(self, name: str) -> bool:
        record = self.folder / layout.record(name)
        return (
            isinstance(self.plan.jobs[name].step, Train)
            and record.exists()
            and "method" not in read_json(record)
        )

    @contextmanager
    def _lock(self) -> Iterator[None]:
        (self.folder / layout.WORK).mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.folder / layout.WORK / "lock", timeout=0):
                lease.revoke(self.folder)
                yield
        except Timeout:
            raise UserError(f"another run is using {self.folder}") from None
