"""Brings some of a plan's jobs up to date in a run folder."""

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
from hitachi_mrp.reproduction.workflow.archive import Archive, Survey, is_preparation
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.identity import OTHER_INPUTS
from hitachi_mrp.reproduction.workflow.jobs import Job, JobGraph
from hitachi_mrp.reproduction.workflow.scheduler import Workflow


class Runner:
    accept_older = False
    """Whether work that differs only in its code counts as done."""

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
            survey = self.archive.survey(self.accept_older)
            pending = self._pending(survey, console)
            self._arrange(survey, console)
            preparations = [name for name in pending if is_preparation(self.plan.jobs[name].step)]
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
        with watching({name: self.plan.jobs[name].cost for name in names}, console) as watch:
            Workflow(self.plan, self.folder).run(names, execution, watch)
        survey = self.archive.survey(self.accept_older)
        self._arrange(survey, console)
        return survey

    def _arrange(self, survey: Survey, console: Console) -> None:
        went, came = self.archive.arrange(survey)
        if went:
            console.print(f"Results that are put aside, in {self.folder / layout.ARCHIVE}: {went}")
        if came:
            console.print(f"Results that were found again in the archive: {came}")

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
    if not (folder / layout.WORK).is_dir():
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


def time_left(costs: Mapping[str, float], shares: Mapping[str, float], elapsed: float) -> str:
    """Extrapolated from the work done so far."""
    done = sum(costs[name] * share for name, share in shares.items()) / sum(costs.values())
    if done < 0.05:
        return "time left not yet known"
    return f"about {timedelta(seconds=round(elapsed * (1 - done) / done))} left"


@contextmanager
def watching(costs: Mapping[str, float], console: Console) -> Iterator[Callable[[dict[str, float]], None]]:
    """Yields a function to call with the share done of each job that has started."""
    started = time.monotonic()
    finished: set[str] = set()
    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("starting", total=sum(costs.values()))

        def watch(shares: dict[str, float]) -> None:
            left = time_left(costs, shares, time.monotonic() - started)
            for name, share in shares.items():
                if share == 1 and name not in finished:
                    finished.add(name)
                    if not console.is_terminal:  # a terminal has the bar instead
                        console.print(f"[{len(finished)}/{len(costs)}] {name} done; {left}")
            running = ", ".join(f"{name} {share:.0%}" for name, share in shares.items() if share < 1)
            completed = sum(costs[name] * share for name, share in shares.items())
            bar.update(task, completed=completed, description=f"{left}  {running}")

        yield watch
