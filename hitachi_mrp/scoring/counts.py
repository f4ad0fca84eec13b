"""The three counts behind precision, recall and F1."""

from collections.abc import Set
from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    gold: int = 0
    system: int = 0
    correct: int = 0

    @classmethod
    def of(cls, gold: Set[object], system: Set[object]) -> "Counts":
        return cls(len(gold), len(system), len(gold & system))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.gold + other.gold, self.system + other.system, self.correct + other.correct)

    @property
    def p(self) -> float:
        return self.correct / self.system if self.system else 0.0

    @property
    def r(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f(self) -> float:
        return 2 * self.correct / (self.gold + self.system) if self.correct else 0.0

    def as_json(self) -> dict[str, float]:
        return {"g": self.gold, "s": self.system, "c": self.correct, "p": self.p, "r": self.r, "f": self.f}
