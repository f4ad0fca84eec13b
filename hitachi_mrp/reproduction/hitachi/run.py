"""Tables 1 to 3 for the driver: which cells they need, the run folder that they share, and its record."""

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
from hitachi_mrp.reproduction.hitachi.ablations.results import Ablations
from hitachi_mrp.reproduction.hitachi.documents import TABLES, screen, write_documents
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan, cell_name, cells_among
from hitachi_mrp.reproduction.hitachi.published import AVERAGE, SUBMITTED
from hitachi_mrp.reproduction.hitachi.results import COUNTS, SIZES, TABLE3, Results, SavedCounts, Table3
from hitachi_mrp.reproduction.hitachi.table3 import score_table3
from hitachi_mrp.reproduction.hitachi.variants import IMPROVED, ROWS
from hitachi_mrp.reproduction.protocol import (
    LEAST_TOLERANCE,
    Expectation,
    IncomparableError,
    Reproduction,
    Score,
    record_graphs,
)
from hitachi_mrp.reproduction.report.comparison import Comparison, Comparisons
from hitachi_mrp.reproduction.report.table import Table, format_score
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Job, TrainingStep
from hitachi_mrp.reproduction.workflow.provenance import PROVENANCE, Command, provenance_of
from hitachi_mrp.training.curves import draw_curves

_MOST_NAMED = 3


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
        results = Results(folder)
        table = score_table3(self.experiment, folder, jobs, results.all_scores())
        contents = CorpusStore(folder / places.CORPUS).contents
        write_json(folder / SIZES, contents.report | contents.model_dump(include={"sentences", "graphs"}))
        write_json(folder / TABLE3, table.model_dump())
        write_json(folder / PROVENANCE, provenance_of(self.setup, self.plan, jobs, folder, command))
        write_curves(folder, [job.step for job in jobs if isinstance(job.step, TrainingStep)])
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
        """A graph's labels spell out its sentence, so of a licensed corpus only the counts are copied."""
        names = [TABLE3, PROVENANCE, SIZES]
        require_no_loss(destination, outcome.require_table3())
        if outcome.ablations and not outcome.stray_ablations:
            require_no_loss(destination, outcome.ablations)
            names.append(ABLATIONS)
        curves = [path.relative_to(self.folder) for path in places.curve_files(self.folder)]
        for name in (*map(Path, names), *curves):
            write_text(destination / name, read_text(self.folder / name))
        _remove_other_curves(destination, [destination / path for path in curves])
        is_licensed = self.experiment.corpus == MRP2019
        if is_licensed:
            write_text(destination / COUNTS, SavedCounts(outcome.sentence_counts()).model_dump_json() + "\n")
        for row in (*ROWS, places.BASELINE_ROW):
            record_graphs(
                destination / layout.predictions(row), [] if is_licensed else outcome.predictions(row)
            )
        write_documents(destination if is_licensed else outcome.copied_to(destination))

    def _left_out(self) -> set[str]:
        columns = {*FRAMEWORKS} - {*self.frameworks}
        return {*ROWS} - {*self.variants} | columns | ({AVERAGE} if columns else set())


def _tolerance(comparison: Comparison) -> float:
    low, high = comparison.interval or (0, 0)
    return max(high - low, LEAST_TOLERANCE)


def require_no_loss(destination: Path, new: Table3 | Ablations) -> None:
    """A record gives way only to results that have all that it has."""
    recorded = Results(destination)
    if not (old := recorded.ablations if isinstance(new, Ablations) else recorded.table3):
        return
    if lost := [name for name in _entries(old) if name not in _entries(new)]:
        more = f" and {len(lost) - _MOST_NAMED} more" if len(lost) > _MOST_NAMED else ""
        held = f"results that this run lacks: {', '.join(lost[:_MOST_NAMED])}{more}"
    elif isinstance(old, Ablations) and isinstance(new, Ablations) and old.seeds > new.seeds:
        held = f"ablations over {old.seeds} seeds"
    else:
        return
    raise UserError(
        f"nothing was recorded, as {destination} holds {held}. Choose another folder for --record, "
        "or delete that one. The run is saved, and will not train again."
    )


def _entries(results: Table3 | Ablations) -> list[str]:
    if isinstance(results, Ablations):
        return [f"{each.name} {each.framework}" for each in results.results]
    rows = results.validation | results.rows  # a release without gold test graphs gives only the first
    return [f"{variant} {framework}" for variant, row in rows.items() for framework in row]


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
        numbers, picture = (folder / places.CURVES / f"{name}.{kind}" for kind in ("json", "png"))
        kept += [numbers, picture]
        if not (picture.exists() and numbers.exists() and read_json(numbers) == curve):
            picture.unlink(missing_ok=True)
            write_json(numbers, curve)
            with replacing(picture) as draft:
                draw_curves({name: curve}, draft)
    _remove_other_curves(folder, kept)


def _remove_other_curves(folder: Path, kept: Collection[Path]) -> None:
    for numbers in places.curve_files(folder):
        for path in (numbers.with_suffix(".png"), numbers):
            if path not in kept:
                path.unlink(missing_ok=True)
