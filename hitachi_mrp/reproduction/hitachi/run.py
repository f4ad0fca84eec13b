"""Tables 1 to 3 for the driver: which cells they need, and the run folder that they share."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel

from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, read_text, replacing, write_json, write_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.ablations.results import FILE as ABLATIONS
from hitachi_mrp.reproduction.hitachi.documents import TABLES, screen, write_documents
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan, cell_name, cells_among
from hitachi_mrp.reproduction.hitachi.published import AVERAGE, SUBMITTED
from hitachi_mrp.reproduction.hitachi.record import TEST_SCORER, Recording, digest_of_test_scorer
from hitachi_mrp.reproduction.hitachi.results import SIZES, TABLE3, Results
from hitachi_mrp.reproduction.hitachi.table3 import score_table3
from hitachi_mrp.reproduction.hitachi.variants import IMPROVED, ROWS
from hitachi_mrp.reproduction.protocol import (
    LEAST_TOLERANCE,
    Expectation,
    IncomparableError,
    Reproduction,
    Score,
)
from hitachi_mrp.reproduction.report.comparison import Comparison, Comparisons
from hitachi_mrp.reproduction.report.table import Table, format_score
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Job, TrainingStep
from hitachi_mrp.reproduction.workflow.provenance import PROVENANCE, Command, provenance_of
from hitachi_mrp.training.curves import draw_curves


class _Compared(BaseModel):
    """What the JSON of the three tables has in common."""

    corpus: str
    size: str
    comparisons: Comparisons = {}


class TableReproduction(Reproduction[Results]):
    record_files: ClassVar = (TABLE3, ABLATIONS)
    summary_names_folder: ClassVar = True
    tolerance_rule: ClassVar = (
        "A score may differ by the width of its recorded 95% interval, and at least "
        f"{format_score(LEAST_TOLERANCE)}."
    )

    def __init__(
        self,
        table: str,
        experiment: Experiment,
        folder: Path | None = None,
        variants: Sequence[str] = (),
        frameworks: Sequence[str] = (),
    ) -> None:
        """`table` is a key of `TABLES`. Naming no variants, or no frameworks, means all that it has."""
        if IMPROVED in variants and IMPROVED not in experiment.variants:
            raise UserError(f"there is no {IMPROVED} row, as the settings have no `{IMPROVED}` section")
        plan = Plan(experiment)
        super().__init__(experiment, plan, folder or experiment.default_folder, experiment.corpus)
        self.table, self.experiment = table, experiment
        self.variants = variants or (list(ROWS) if table == "table3" else [SUBMITTED])
        self.frameworks = frameworks or FRAMEWORKS
        plan.limit_features_to(self.targets())

    def targets(self) -> list[str]:
        return ["references", *(cell_name(row, name) for row in self.variants for name in self.frameworks)]

    def warnings(self) -> Iterator[str]:
        return self.experiment.warnings()

    def gather(self, jobs: Sequence[Job], command: Command) -> Results:
        folder, cells = self.folder, cells_among(jobs)
        _write_predictions(folder, cells)
        if self.experiment.corpus == MRP2019:
            write_submissions(folder, [row for row in cells if len(cells[row]) == len(FRAMEWORKS)])
        write_curves(folder, [job.step for job in jobs if isinstance(job.step, TrainingStep)])
        results, provenance = Results(folder), provenance_of(self.setup, self.plan, jobs, folder, command)
        table = score_table3(self.experiment, folder, jobs, provenance, results.all_scores())
        contents = CorpusStore(folder / places.CORPUS).contents
        write_json(folder / SIZES, contents.report | contents.model_dump(include={"sentences", "graphs"}))
        write_json(folder / TABLE3, table.model_dump())
        write_json(folder / PROVENANCE, {TEST_SCORER: digest_of_test_scorer()} | provenance)
        write_documents(results)
        return results

    def summary(self, outcome: Results) -> list[Table]:
        return list(screen(TABLES[self.table](outcome), outcome.require_table3(), self.folder))

    def scores(self, outcome: Results) -> dict[str, Score]:
        """The table's scores in the rows and columns that the command asks for."""
        contents, left_out = outcome.read(f"{self.table}.json", _Compared), self._left_out()
        return {
            f"{row} {column}": Score(comparison.reproduced, _tolerance(comparison))
            for row, cells in (contents.comparisons if contents else {}).items()
            for column, comparison in cells.items()
            if comparison.reproduced is not None and not {row, column} & left_out
        }

    def expect(self, record: Path) -> Expectation:
        recorded, file = Results(record), f"{self.table}.json"
        if not (contents := recorded.read(file, _Compared)) or not recorded.provenance:
            raise IncomparableError(f"it lacks {PROVENANCE if contents else file}")
        self.require_options(contents)
        if not (scores := self.scores(recorded)):
            raise IncomparableError("it has none of the scores that this command gives")
        absent = contents.comparisons.keys() - self._left_out() - cells_among(self.plan.jobs.values()).keys()
        if rows := [row for row in ROWS if row in absent]:
            raise IncomparableError(f"this run cannot have {', '.join(rows)}. Choose rows with --variant")
        self.require_inputs(recorded.provenance)
        return Expectation(scores, recorded.provenance)

    def record(self, outcome: Results, destination: Path) -> None:
        Recording(self.experiment, self.plan, outcome, destination).write()

    def _left_out(self) -> set[str]:
        columns = {*FRAMEWORKS} - {*self.frameworks}
        return {*ROWS} - {*self.variants} | columns | ({AVERAGE} if columns else set())


def _tolerance(comparison: Comparison) -> float:
    low, high = comparison.interval or (0, 0)
    return max(high - low, LEAST_TOLERANCE)


def _write_predictions(folder: Path, cells: Mapping[str, Sequence[str]]) -> None:
    """Join each variant's cells into one file."""
    write_text(folder / layout.predictions(places.BASELINE_ROW), read_text(folder / places.BASELINE))
    for variant in ROWS:
        path = folder / layout.predictions(variant)
        if files := [folder / places.cell(variant, name) for name in cells.get(variant, ())]:
            write_text(path, "".join(map(read_text, files)))
        else:
            path.unlink(missing_ok=True)


def write_submissions(folder: Path, complete: Collection[str]) -> None:
    """Write the answer to the task's `input.mrp` for these variants: their predictions, with today's date."""
    today = datetime.now(UTC).date().isoformat()
    for variant in ROWS:
        path = folder / places.submission(variant)
        if variant in complete:
            lines = filter(None, read_text(folder / layout.predictions(variant)).split("\n"))
            graphs = (json.loads(line) | {"time": today} for line in lines)
            write_text(path, "".join(json.dumps(graph, ensure_ascii=False) + "\n" for graph in graphs))
        else:
            path.unlink(missing_ok=True)


def write_curves(folder: Path, trainings: Sequence[TrainingStep]) -> None:
    """Write each training's learning curve as numbers and as a picture. Only new curves are drawn."""
    kept = []
    for step in trainings:
        name, curve = step.folder.name, step.learning_curve(folder)
        numbers = folder / places.curve(name)
        picture = numbers.with_suffix(".png")
        kept += [path.relative_to(folder) for path in (numbers, picture)]
        if not (picture.exists() and numbers.exists() and read_json(numbers) == curve):
            picture.unlink(missing_ok=True)
            write_json(numbers, curve)
            with replacing(picture) as draft:
                draw_curves({name: curve}, draft)
    places.remove_other_curves(folder, kept)
