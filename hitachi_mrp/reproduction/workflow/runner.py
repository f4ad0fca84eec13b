"""Brings some of a plan's jobs up to date in a run folder, and shows how far they have come."""

import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from hitachi_mrp.errors import UserError
from hitachi_mrp.reproduction.workflow import layout, lease
from hitachi_mrp.reproduction.workflow.archive import Archive, Survey
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.jobs import OTHER_INPUTS, Job, JobGraph
from hitachi_mrp.reproduction.workflow.scheduler import run_jobs


class Runner:
    def __init__(
        self, plan: JobGraph, folder: Path, targets: Iterable[str], accept_older: bool = False
    ) -> None:
        """With `accept_older`, work that differs only in its code counts as done."""
        is_in_use = folder.is_file() or (folder.exists() and any(folder.iterdir()))
        if is_in_use and not layout.is_run_folder(folder):
            raise UserError(f"{folder} is in use and is not a run folder. Choose another with --out.")
        finished = {path.stem for path in (folder / layout.RECORDS).glob("*.json")}
        if finished and finished.isdisjoint(plan.jobs):
            raise UserError(f"{folder} holds a run of another paper. Choose another folder with --out.")
        self.plan, self.folder, self.accept_older = plan, folder, accept_older
        self.archive = Archive(plan, folder)
        self.wanted = plan.needed_for(targets)

    def pending(self, console: Console) -> list[str]:
        """The wanted jobs that are not done. It says why those that were done before run again."""
        return self._pending(self.archive.survey(self.accept_older), console)

    @contextmanager
    def finished(self, execution: Execution, console: Console) -> Iterator[list[Job]]:
        """Run what is out of date, and hold the folder while the caller reads it.

        It gives all jobs that are up to date, those of earlier commands included.
        """
        with _holding(self.folder):
            survey = self._arranged(self.archive.survey(self.accept_older), console)
            pending = self._pending(survey, console)
            preparations = [name for name in pending if self.plan.jobs[name].step.is_preparation]
            if preparations and OTHER_INPUTS in map(survey.reasons.get, pending):
                # If they give what they gave before, their readers are still up to date.
                console.print(f"{self.folder}: first {', '.join(preparations)}")
                survey = self._run(preparations, execution, console)
                pending = self._pending(survey, console)
            console.print(f"{self.folder}: {len(pending)} of {len(self.wanted)} jobs to run")
            if pending:
                survey = self._run(pending, execution, console)
            yield [job for name, job in self.plan.jobs.items() if name in survey.done]

    def _run(self, names: list[str], execution: Execution, console: Console) -> Survey:
        with showing_progress({name: self.plan.jobs[name].cost for name in names}, console) as watch:
            run_jobs(self.plan, names, self.folder, execution, watch)
        return self._arranged(self.archive.survey(self.accept_older), console)

    def _arranged(self, survey: Survey, console: Console) -> Survey:
        went, came = self.archive.arrange(survey)
        if went:
            console.print(f"Results that are put aside, in {self.folder / layout.ARCHIVE}: {went}")
        if came:
            console.print(f"Results that were found again in the archive: {came}")
        return survey

    def _pending(self, survey: Survey, console: Console) -> list[str]:
        pending = [name for name in self.wanted if name not in survey.done]
        reasons = {name: survey.reasons[name] for name in pending if name in survey.reasons}
        for heading, by_job in (("Accepted, although", survey.accepted), ("To run again, because", reasons)):
            by_reason = defaultdict(list)
            for name, reason in by_job.items():
                by_reason[reason].append(name)
            for reason, (first, *others) in by_reason.items():
                console.print(f"{heading} {reason}: {first}" + (f" and {len(others)} more" if others else ""))
        return pending


def clear_archive(folder: Path) -> int:
    """Delete the results that the last command did not use. Returns how many there were."""
    if not layout.is_run_folder(folder):
        raise UserError(f"{folder} is not a run folder")
    with _holding(folder):
        records = list((folder / layout.ARCHIVE).glob(f"*/*/{layout.RECORDS}/*.json"))
        for record in records:  # first, so that a kill leaves no part of a result that passes for whole
            record.unlink()
        if (folder / layout.ARCHIVE).exists():
            shutil.rmtree(folder / layout.ARCHIVE)
    return len(records)


@contextmanager
def _holding(folder: Path) -> Iterator[None]:
    (folder / layout.WORK).mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / layout.WORK / "lock", timeout=0):
            lease.revoke(folder)
            yield
    except Timeout:
        raise UserError(f"another run is using {folder}") from None


@contextmanager
def showing_progress(
    costs: Mapping[str, float], console: Console
) -> Iterator[Callable[[dict[str, float]], None]]:
    """Yield a function that shows the share done of each started job: as a bar, or in a log as lines."""
    started, total = time.monotonic(), sum(costs.values())
    finished: set[str] = set()
    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("starting", total=total)

        def watch(shares: dict[str, float]) -> None:
            completed = sum(costs[name] * share for name, share in shares.items())
            left = time_left(completed / total, time.monotonic() - started)
            for name, share in shares.items():
                if share == 1 and name not in finished:
                    finished.add(name)
                    if not console.is_terminal:
                        console.print(f"[{len(finished)}/{len(costs)}] {name} done; {left}")
            running = ", ".join(f"{name} {share:.0%}" for name, share in shares.items() if share < 1)
            bar.update(task, completed=completed, description=f"{left}  {running}")

        yield watch


def time_left(done: float, elapsed: float) -> str:
    """`done` is the share of the work that `elapsed` seconds have brought."""
    if done < 0.05:
        return "time left not yet known"
    return f"about {timedelta(seconds=round(elapsed * (1 - done) / done))} left"
