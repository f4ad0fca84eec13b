"""What the three kinds of `--check` share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple, TypeVar

from hitachi_mrp.code_digests import changed_files
from hitachi_mrp.errors import UserError
from hitachi_mrp.reproduction.checking import Check, check
from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.reproduction.workflow.identity import code_of_all_steps
from hitachi_mrp.reproduction.workflow.provenance import Provenance, read_provenance

LEAST_TOLERANCE = 0.01  # a score that few sentences move has an interval of nearly no width

Rerun = TypeVar("Rerun")


class Score(NamedTuple):
    value: float
    tolerance: float  # unless the user gives one


class Expectation(ABC, Generic[Rerun]):
    """The recorded scores that a run must give again.

    They are read before the run, so a mismatch costs no training and `--record` cannot change them.
    """

    title: ClassVar = "Against"
    rule: ClassVar[str]  # of the default tolerances
    recorded: Mapping[str, Score]

    def __init__(self, folder: Path, tolerance: float | None) -> None:
        self.folder, self.tolerance = folder, tolerance

    @abstractmethod
    def scores(self, rerun: Rerun) -> Mapping[str, Score]: ...

    def remarks(self) -> list[str]:
        return []

    def recorded_provenance(self) -> Provenance:
        return read_provenance(self.folder)

    def _code_remarks(self) -> list[str]:
        """A check is how an edit is tested against a record, so other code is named and not refused."""
        recorded = self.recorded_provenance().get("code")
        if recorded is None:
            return ["The record does not state its code, so other code may have made it."]
        changed = changed_files(recorded, code_of_all_steps())
        return [f"Other code made the record. These files differ: {changed}."] if changed else []

    def compare(self, rerun: Rerun) -> Check:
        return check(
            {name: each.value for name, each in self.recorded.items()},
            {name: each.value for name, each in self.scores(rerun).items()},
            {name: each.tolerance for name, each in self.recorded.items()}
            if self.tolerance is None
            else self.tolerance,
        )

    def grid(self, outcome: Check) -> Table:
        rule = (
            f"{self.rule} That allows for another processor, on which training takes another path. On the "
            "same machine, use --tolerance 0."
        )
        notes = [*([rule] if self.tolerance is None else []), *self.remarks(), *self._code_remarks()]
        return outcome.grid(f"{self.title} {self.folder}", notes)

    def require_options(self, recorded: object, **ours: object) -> None:
        for option, value in ours.items():
            if value != (theirs := getattr(recorded, option)):
                raise self.refusal(f"it was run with --{option} {theirs}, and this run has {value}")

    def refusal(self, reason: str) -> UserError:
        return UserError(f"cannot check against {self.folder}: {reason}")
