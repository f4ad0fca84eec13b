"""What the three kinds of `--check` share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple, TypeVar

from hitachi_mrp.errors import UserError
from hitachi_mrp.reproduction.checking import Check, check
from hitachi_mrp.reproduction.rendering import Grid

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

    def compare(self, rerun: Rerun) -> Check:
        return check(
            {name: each.value for name, each in self.recorded.items()},
            {name: each.value for name, each in self.scores(rerun).items()},
            {name: each.tolerance for name, each in self.recorded.items()}
            if self.tolerance is None
            else self.tolerance,
        )

    def grid(self, outcome: Check) -> Grid:
        rule = (
            f"{self.rule} That allows for another processor, on which training takes another path. On the "
            "same machine, use --tolerance 0."
        )
        notes = [*([rule] if self.tolerance is None else []), *self.remarks()]
        return outcome.grid(f"{self.title} {self.folder}", notes)

    def require_options(self, recorded: object, **ours: object) -> None:
        for option, value in ours.items():
            if value != (theirs := getattr(recorded, option)):
                raise self.refusal(f"it was run with --{option} {theirs}, and this run has {value}")

    def refusal(self, reason: str) -> UserError:
        return UserError(f"cannot check against {self.folder}: {reason}")
