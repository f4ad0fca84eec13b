"""`--check` for Tables 1 to 3: the recorded scores that a run must give again."""

from collections.abc import Collection, Mapping
from pathlib import Path

from pydantic import BaseModel

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.checking import Check, changed_inputs, check, recorded_folder
from hitachi_mrp.reproduction.experiment import ROWS
from hitachi_mrp.reproduction.published import AVERAGE
from hitachi_mrp.reproduction.rendering import Grid, figure
from hitachi_mrp.reproduction.results import PROVENANCE, Results
from hitachi_mrp.reproduction.run import Run
from hitachi_mrp.reproduction.tables.comparison import Comparison, Comparisons

_LEAST_TOLERANCE = 0.01  # a score of nearly 0 or 1 has an interval of nearly no width


class _Table(BaseModel):
    """What the JSON of the three tables has in common."""

    corpus: str
    size: str
    comparisons: Comparisons = {}


class Expectation:
    """It is read before the run, so a mismatch costs no training and `--record` cannot change it."""

    def __init__(self, table: str, run: Run, against: Path | None, tolerance: float | None) -> None:
        self.table, self.tolerance, self._run = table, tolerance, run
        self.folder = recorded_folder(run.experiment.corpus, against, run.folder)
        self._left_out = {*ROWS, *FRAMEWORKS} - {*run.variants, *run.frameworks}
        if self._left_out & {*FRAMEWORKS}:
            self._left_out.add(AVERAGE)
        recorded = Results(self.folder)
        if not (contents := recorded.read(f"{table}.json", _Table)) or not recorded.provenance:
            raise self._refusal(f"it lacks {PROVENANCE if contents else f'{table}.json'}")
        for key in ("corpus", "size"):
            if (ours := getattr(run.experiment, key)) != (theirs := getattr(contents, key)):
                raise self._refusal(f"its {key} is {theirs}, and this run's is {ours}")
        self._finished = _finishing_times(run, recorded)
        self._recorded = self._named(contents.comparisons)
        if not self._recorded:
            raise self._refusal("it has none of the scores that this command gives")
        self._require_same_jobs(run, contents.comparisons.keys() - self._left_out, recorded)

    def compare(self, results: Results) -> Check:
        contents = results.read(f"{self.table}.json", _Table)
        rerun = self._named(contents.comparisons) if contents else {}
        tolerances = {name: self._tolerance(each) for name, each in self._recorded.items()}
        return check(_scores(self._recorded), _scores(rerun), tolerances)

    def grid(self, outcome: Check) -> Grid:
        rule = (
            "The tolerance is the width of the recorded score's 95% interval, and at least "
            f"{figure(_LEAST_TOLERANCE)}. It allows for another processor, on which training takes another "
            "path. On the same machine, use --tolerance 0."
        )
        notes = [rule] if self.tolerance is None else []
        if self._finished and self._finished == _finishing_times(self._run, Results(self._run.folder)):
            notes.append(
                f"Nothing was rerun: the record was made from the jobs in {self._run.folder}. To train "
                "again, give a new folder with --out."
            )
        return outcome.grid(f"Against {self.folder}", notes)

    def _tolerance(self, recorded: Comparison) -> float:
        if self.tolerance is not None:
            return self.tolerance
        low, high = recorded.interval or (0, 0)
        return max(high - low, _LEAST_TOLERANCE)

    def _named(self, comparisons: Comparisons) -> dict[str, Comparison]:
        """Those that the command was asked for."""
        return {
            f"{row} {column}": comparison
            for row, cells in comparisons.items()
            for column, comparison in cells.items()
            if not {row, column} & self._left_out
        }

    def _require_same_jobs(self, run: Run, rows: Collection[str], recorded: Results) -> None:
        if absent := [row for row in ROWS if row in rows and row not in run.runnable]:
            raise self._refusal(f"this run cannot have {', '.join(absent)}. Choose rows with --variant")
        if changes := list(changed_inputs(map(run.plan.jobs.__getitem__, run.wanted), recorded.provenance)):
            others = f", and {len(changes) - 1} more inputs differ" if len(changes) > 1 else ""
            raise self._refusal(changes[0] + others)

    def _refusal(self, reason: str) -> UserError:
        return UserError(f"cannot check against {self.folder}: {reason}")


def _finishing_times(run: Run, results: Results) -> dict[str, str]:
    jobs = results.provenance.get("jobs", {})
    return {name: jobs[name].get("finished") for name in run.wanted if name in jobs}


def _scores(comparisons: Mapping[str, Comparison]) -> dict[str, float]:
    return {name: each.reproduced for name, each in comparisons.items() if each.reproduced is not None}
