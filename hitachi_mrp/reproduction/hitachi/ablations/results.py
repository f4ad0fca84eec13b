"""The contents of `ablations.json`."""

from pathlib import Path
from typing import Literal, Self

from hitachi_mrp.files import read_model
from hitachi_mrp.reproduction.workflow.provenance import Provenance
from hitachi_mrp.settings import Strict

FILE = "ablations.json"
ALL = "all"  # beside the types of tuple

ScoredOn = Literal["test", "validation"]


class Effect(Strict):
    """On MRP F1, from 0 to 1. Each F1 is the mean over the seeds."""

    baseline: float
    ablated: float
    change: float  # ablated minus baseline
    low: float  # the change's 95% interval, over sentences and seeds
    high: float
    by_seed: list[float]  # the change

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


class Entry(Strict):
    """One ablation in one framework."""

    name: str
    title: str
    framework: str


class Result(Entry):
    retrains: bool
    scored_on: ScoredOn  # the test set, or the tuning set
    sentences: int
    effects: dict[str, Effect]  # for `ALL`, and for each type of tuple that the framework has
    remarks: list[str] = []
    caveat: str | None = None  # on its properties, and through them on `ALL`
    unconverged: dict[str, str] | None = None  # the reason by training; None where a release did not check


class NotRun(Entry):
    reason: str


class Ablations(Strict):
    corpus: str
    size: str
    derived_psd: bool = False  # whether PSD trains on graphs that are derived from DM
    seeds: int
    results: list[Result]
    averages: dict[str, Effect] = {}  # by ablation, for those that have test scores in all five frameworks
    not_run: list[NotRun]
    notes: list[str]
    provenance: Provenance = {}  # its own, as it may lie beside a Table 3 from another run

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """Those of a run folder or a recorded one, if it has any."""
        if not (folder / FILE).exists():
            return None
        return read_model(folder / FILE, cls)

    def find(self, name: str, framework: str) -> Result | None:
        return next((each for each in self.results if (each.name, each.framework) == (name, framework)), None)
