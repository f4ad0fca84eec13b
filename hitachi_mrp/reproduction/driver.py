"""Runs any `Reproduction`: it brings the jobs up to date, prints the results, checks them and records them.

Whatever can be refused is refused before the first job, so a mistake costs no training.
"""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel
from rich.console import Console

from hitachi_mrp.code_digests import changed_files
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE, locked_folder, read_json, read_model, require_writable
from hitachi_mrp.reproduction.protocol import Expectation, IncomparableError, Outcome, Reproduction, Score
from hitachi_mrp.reproduction.report.table import Table, format_score
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.jobs import TrainingStep
from hitachi_mrp.reproduction.workflow.provenance import Command
from hitachi_mrp.reproduction.workflow.runner import Runner

RECORDED = PACKAGE.parent / "results"
_ROUNDING = 1e-12  # so that a tolerance of zero survives a sum in another order
_SUFFIXES = {".json", ".md", ".tex", ".html", ".mrp", ".gz", ".png"}  # of the results and their documents


@dataclass(frozen=True)
class Options:
    """The options that all experiments have. Both `against` and `tolerance` imply `check`."""

    execution: Execution
    record: Path | None = None
    check: bool = False
    against: Path | None = None
    tolerance: float | None = None
    accept_older: bool = False
    dry_run: bool = False


def reproduce(prepare: Callable[[bool], Reproduction[Outcome]], options: Options, messages: Console) -> bool:
    """Returns False if a check fails. `prepare` is told whether it may download the experiment's inputs."""
    if not options.dry_run:
        options.execution.check()
        messages.print("Checking the data and the pretrained models. The first run downloads them.")
    experiment = prepare(not options.dry_run)
    experiment.check_execution(options.execution)
    for warning in experiment.warnings():
        messages.print(warning)
    if options.record:
        require_recordable(options.record, experiment)
    is_checked = options.check or options.against or options.tolerance is not None
    check = Check(experiment, options.against, options.tolerance) if is_checked else None
    runner = Runner(experiment.plan, experiment.folder, experiment.targets(), options.accept_older)
    if options.dry_run:
        _list_jobs(runner, messages)
        return True

    outcome = _run(experiment, runner, options.execution, messages)
    for table in experiment.summary(outcome):
        table.print(Console())
    if not experiment.summary_names_folder:
        messages.print(f"Saved in {experiment.folder}")
    if check:
        verdict = check.compare(experiment.scores(outcome))
        check.table(verdict).print(Console())
        messages.print(verdict.sentence)
        if not verdict.passed:
            if options.record:
                messages.print(f"{options.record} is unchanged. To record this run, leave out the check.")
            return False
    if options.record:
        with locked_folder(options.record, ".lock"):  # several runs may add to one record
            require_recordable(options.record, experiment)  # it may have changed during the run
            experiment.record(outcome, options.record)
    return True


def _list_jobs(runner: Runner, messages: Console) -> None:
    pending = runner.pending(messages)
    for name in runner.wanted:
        print(f"{'run ' if name in pending else 'done'}  {name}")
    print(f"{runner.folder}: {len(pending)} of {len(runner.wanted)} jobs to run")


def _run(
    experiment: Reproduction[Outcome], runner: Runner, execution: Execution, messages: Console
) -> Outcome:
    require_writable_results(experiment.folder)
    command = Command(execution.sized_for(experiment.plan.scale), time.monotonic())
    try:
        with runner.finished(command.execution, messages) as jobs:
            return experiment.gather(jobs, command)
    except KeyboardInterrupt:
        messages.print("Stopped. The same command continues from the last epoch.")
        raise


class ScorePair(NamedTuple):
    name: str
    recorded: float
    rerun: float | None
    tolerance: float

    @property
    def difference(self) -> float | None:
        return None if self.rerun is None else self.rerun - self.recorded

    @property
    def agrees(self) -> bool:
        """A higher score fails too, since leaked test data would give one."""
        return self.difference is not None and abs(self.difference) <= self.tolerance + _ROUNDING


class Verdict(NamedTuple):
    pairs: list[ScorePair]
    unrecorded: list[str]  # the rerun's scores that there is nothing to compare with

    @classmethod
    def of(
        cls, recorded: Mapping[str, Score], rerun: Mapping[str, Score], tolerance: float | None
    ) -> "Verdict":
        """The rerun must have every recorded score. With no `tolerance`, each has its recorded one."""
        values = {name: score.value for name, score in rerun.items()}
        pairs = [
            ScorePair(
                name, score.value, values.get(name), score.tolerance if tolerance is None else tolerance
            )
            for name, score in recorded.items()
        ]
        return cls(pairs, [name for name in rerun if name not in recorded])

    @property
    def passed(self) -> bool:
        return bool(self.pairs) and all(pair.agrees for pair in self.pairs)

    @property
    def sentence(self) -> str:
        if not self.pairs:
            return "The check failed: there was no score to compare."
        if failed := sum(not pair.agrees for pair in self.pairs):
            return f"The check failed: {failed} of {len(self.pairs)} scores differ or are missing."
        return f"The check passed: {len(self.pairs)} of {len(self.pairs)} scores agree."


class Check:
    """`--check`. It reads the recorded scores before the run, so `--record` cannot change them."""

    def __init__(self, experiment: Reproduction[Any], against: Path | None, tolerance: float | None) -> None:
        self.experiment, self.tolerance = experiment, tolerance
        self.folder = _recorded_folder(experiment, against)
        try:
            self.expected: Expectation = experiment.expect(self.folder)
        except IncomparableError as reason:
            raise UserError(f"cannot check against {self.folder}: {reason}") from None

    def compare(self, rerun: Mapping[str, Score]) -> Verdict:
        return Verdict.of(self.expected.scores, rerun, self.tolerance)

    def table(self, verdict: Verdict) -> Table:
        rows = [
            [
                *(pair.name, format_score(pair.recorded), format_score(pair.rerun)),
                *(format_score(pair.difference, "+"), format_score(pair.tolerance)),
                "yes" if pair.agrees else "NO",
            ]
            for pair in verdict.pairs
        ]
        notes = [*self.expected.remarks, *self._rerun_notes(), *self._code_notes()]
        if self.tolerance is None:
            notes.insert(
                0,
                f"{self.experiment.tolerance_rule} That allows for another processor, on which training "
                "takes another path. On the same machine, use --tolerance 0.",
            )
        if verdict.unrecorded:
            notes.append(f"Not recorded, so not compared: {'; '.join(verdict.unrecorded)}.")
        header = ["Score", "Recorded", "Rerun", "Difference", "Tolerance", "Agrees"]
        return Table(f"{self.experiment.check_title} {self.folder}", header, [rows], notes)

    def _rerun_notes(self) -> list[str]:
        experiment, recorded = self.experiment, self.expected.provenance.get("jobs", {})
        are_the_same = [
            name in recorded
            and (path := experiment.folder / layout.record(name)).exists()
            and read_json(path)["finished"] == recorded[name]["finished"]
            for name in experiment.plan.needed_for(experiment.targets())
            if isinstance(experiment.plan.jobs[name].step, TrainingStep)
        ]
        note = (
            f"Nothing was trained: the record was made from the networks in {experiment.folder}. To train "
            "again, give a new folder with --out."
        )
        return [note] if are_the_same and all(are_the_same) else []

    def _code_notes(self) -> list[str]:
        """A check is how an edit is tested against a record, so other code is named and not refused."""
        recorded = self.expected.provenance.get("code")
        if recorded is None:
            return ["The record does not state its code, so other code may have made it."]
        changed = changed_files(recorded, self.experiment.plan.code())
        return [f"Other code made the record. These files differ: {changed}."] if changed else []


def _recorded_folder(experiment: Reproduction[Any], chosen: Path | None) -> Path:
    """The folder that the user chose, or else the checkout's own record of the experiment."""
    if chosen is None and not (RECORDED.is_dir() and (RECORDED.parent / "pyproject.toml").exists()):
        raise UserError("an installed copy has no recorded results. Name a folder of them with --against.")
    folder = chosen or RECORDED / experiment.record_name
    if not folder.is_dir():
        raise UserError(f"there are no recorded results in {folder}. Name a folder of them with --against.")
    if folder.resolve() == experiment.folder.resolve():
        raise UserError(f"{folder} is this run's own folder, and a run is not checked against itself")
    return folder


class _Heading(BaseModel):
    """What each of an experiment's `record_files` begins with, in any release."""

    corpus: str
    size: str


def require_recordable(destination: Path, experiment: Reproduction[Any]) -> None:
    """`--record` takes a new or empty folder, or a record of the same paper, corpus and size."""
    if reason := _why_not_recordable(destination, experiment):
        raise UserError(f"{destination} {reason}. Choose another folder for --record.")
    require_writable_results(destination)


def require_writable_results(folder: Path) -> None:
    """Meet a read-only table before the training, and not when half of the results are new."""
    files = [path for pattern in ("*", "*/*") for path in folder.glob(pattern) if path.suffix in _SUFFIXES]
    require_writable(folder, *sorted({path.parent for path in files}), *files)


def _why_not_recordable(destination: Path, experiment: Reproduction[Any]) -> str | None:
    if destination.resolve() == experiment.folder.resolve() or layout.is_run_folder(destination):
        return "is a run folder"
    if destination.is_file():
        return "is a file"
    names = {path.name for path in destination.glob("[!.]*")}
    ours = names.intersection(experiment.record_files)
    if names and not ours:  # the user's own table1.tex would be replaced, or another paper's
        return "is in use and holds no recorded results of this paper"
    for name in sorted(ours):
        held = read_model(destination / name, _Heading)
        if (held.corpus, held.size) != (experiment.setup.corpus, experiment.setup.size):
            return f"holds results of the {held.corpus} corpus, size {held.size}"
    return None
