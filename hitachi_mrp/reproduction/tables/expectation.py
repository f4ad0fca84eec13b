"""`--check` for Tables 1 to 3: each score of a comparison."""

from collections.abc import Collection
from pathlib import Path

from pydantic import BaseModel

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.checking import changed_inputs, recorded_folder
from hitachi_mrp.reproduction.expectation import LEAST_TOLERANCE, Expectation, Score
from hitachi_mrp.reproduction.hitachi.experiment import ROWS
from hitachi_mrp.reproduction.hitachi.published import AVERAGE
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.hitachi.run import Run
from hitachi_mrp.reproduction.report.comparison import Comparison, Comparisons
from hitachi_mrp.reproduction.report.table import format_score
from hitachi_mrp.reproduction.workflow.provenance import PROVENANCE


class _Table(BaseModel):
    """What the JSON of the three tables has in common."""

    corpus: str
    size: str
    comparisons: Comparisons = {}


class TableExpectation(Expectation[Results]):
    rule = (
        "A score may differ by the width of its recorded 95% interval, and at least "
        f"{format_score(LEAST_TOLERANCE)}."
    )

    def __init__(self, table: str, run: Run, against: Path | None, tolerance: float | None) -> None:
        super().__init__(recorded_folder(run.experiment.corpus, against, run.folder), tolerance)
        self._file, self._run = f"{table}.json", run
        self._left_out = {*ROWS, *FRAMEWORKS} - {*run.variants, *run.frameworks}
        if self._left_out & {*FRAMEWORKS}:
            self._left_out.add(AVERAGE)
        recorded = Results(self.folder)
        if not (contents := recorded.read(self._file, _Table)) or not recorded.provenance:
            raise self.refusal(f"it lacks {PROVENANCE if contents else self._file}")
        self.require_options(contents, corpus=run.experiment.corpus, size=run.experiment.size)
        self._finished = _finishing_times(run, recorded)
        self.recorded = self.scores(recorded)
        if not self.recorded:
            raise self.refusal("it has none of the scores that this command gives")
        self._require_same_jobs(run, contents.comparisons.keys() - self._left_out, recorded)

    def scores(self, rerun: Results) -> dict[str, Score]:
        """Those that the command was asked for."""
        contents = rerun.read(self._file, _Table)
        return {
            f"{row} {column}": Score(comparison.reproduced, _tolerance(comparison))
            for row, cells in (contents.comparisons if contents else {}).items()
            for column, comparison in cells.items()
            if comparison.reproduced is not None and not {row, column} & self._left_out
        }

    def remarks(self) -> list[str]:
        if not self._finished or self._finished != _finishing_times(self._run, Results(self._run.folder)):
            return []
        return [
            f"Nothing was rerun: the record was made from the jobs in {self._run.folder}. To train again, "
            "give a new folder with --out."
        ]

    def _require_same_jobs(self, run: Run, rows: Collection[str], recorded: Results) -> None:
        if absent := [row for row in ROWS if row in rows and row not in run.runnable]:
            raise self.refusal(f"this run cannot have {', '.join(absent)}. Choose rows with --variant")
        if changes := list(changed_inputs(map(run.plan.jobs.__getitem__, run.wanted), recorded.provenance)):
            others = f", and {len(changes) - 1} more inputs differ" if len(changes) > 1 else ""
            raise self.refusal(changes[0] + others)


def _finishing_times(run: Run, results: Results) -> dict[str, str]:
    jobs = results.provenance.get("jobs", {})
    return {name: jobs[name].get("finished") for name in run.wanted if name in jobs}


def _tolerance(comparison: Comparison) -> float:
    low, high = comparison.interval or (0, 0)
    return max(high - low, LEAST_TOLERANCE)
