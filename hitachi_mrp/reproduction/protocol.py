"""What an experiment tells the driver, so that it can be run, checked against a record, and recorded."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple, TypeVar

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.jobs import Job, JobGraph
from hitachi_mrp.reproduction.workflow.provenance import Command, Provenance, Setup

LEAST_TOLERANCE = 0.01  # a score that few sentences move has an interval of nearly no width

Outcome = TypeVar("Outcome")


class Score(NamedTuple):
    value: float
    tolerance: float  # unless the user gives one


class Expectation(NamedTuple):
    """What a record says that a run must give again."""

    scores: Mapping[str, Score]
    provenance: Provenance
    remarks: Sequence[str] = ()  # for the notes under the check


class IncomparableError(Exception):
    """A record is of another experiment than this run. The message says why."""


class Reproduction(ABC, Generic[Outcome]):
    """One of a paper's results: the jobs that it needs, and how their files become its `Outcome`."""

    record_files: ClassVar[Collection[str]]  # a record of this paper has one or more of these JSON files
    tolerance_rule: ClassVar[str]  # a sentence on the tolerances that `scores` gives
    check_title: ClassVar[str] = "Against"
    summary_names_folder: ClassVar[bool] = False

    def __init__(self, setup: Setup, plan: JobGraph, folder: Path, record_name: str) -> None:
        """`folder` is the run folder, and the checkout's own record is `results/<record_name>`."""
        self.setup, self.plan, self.folder, self.record_name = setup, plan, folder, record_name

    @abstractmethod
    def targets(self) -> Iterable[str]:
        """The jobs that the command asks for."""

    @abstractmethod
    def warnings(self) -> Iterable[str]:
        """What to say, before the run, about inputs that are unavailable."""

    @abstractmethod
    def gather(self, jobs: Sequence[Job], command: Command) -> Outcome:
        """Write the results and their documents in the run folder, from all jobs that are up to date."""

    @abstractmethod
    def summary(self, outcome: Outcome) -> Iterable[Table]:
        """The tables that the command prints."""

    @abstractmethod
    def scores(self, outcome: Outcome) -> Mapping[str, Score]:
        """The scores that a check compares, by name."""

    @abstractmethod
    def expect(self, record: Path) -> Expectation:
        """Read a record before the run, or raise `IncomparableError`. This may narrow the targets."""

    @abstractmethod
    def record(self, outcome: Outcome, destination: Path) -> None:
        """Copy the results without the models, and without the test sentences, which are other people's."""

    def check_execution(self, execution: Execution) -> None:
        """Refuse hardware that its jobs cannot use."""

    def require_options(self, recorded: object, **more: object) -> None:
        """Refuse recorded results whose corpus, size or further attributes are not this run's options."""
        for option, value in {"corpus": self.setup.corpus, "size": self.setup.size, **more}.items():
            if value != (theirs := getattr(recorded, option)):
                raise IncomparableError(f"it was run with --{option} {theirs}, and this run has {value}")

    def require_inputs(self, recorded: Provenance) -> None:
        """Refuse a record whose jobs had other data, settings or seeds than those that the targets need."""
        shared = [name for name in self.plan.needed_for(self.targets()) if name in recorded.get("jobs", {})]
        changes = [each for name in shared for each in self.plan.jobs[name].step.differences(name, recorded)]
        if changes:
            others = f", and {len(changes) - 1} more inputs differ" if len(changes) > 1 else ""
            raise IncomparableError(changes[0] + others)


def record_graphs(path: Path, graphs: Sequence[Graph]) -> None:
    """Write a record's copy of an `.mrp` file, compressed and without its text. No graphs give no file."""
    compressed = path.with_name(f"{path.name}.gz")
    if graphs:
        write_mrp(compressed, [replace(graph, text=None) for graph in graphs])
    else:
        compressed.unlink(missing_ok=True)
    path.unlink(missing_ok=True)  # release 0.1.0 did not compress it
