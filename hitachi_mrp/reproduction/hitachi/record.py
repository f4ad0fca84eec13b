"""`--record` for Tables 1 to 3: it copies a run's results, and loses none that were recorded before.

A table can so be made a few rows at a time, in several run folders. A recorded cell stays beside the new
ones only if today's settings, code and data would give it.
"""

from collections.abc import Collection, Mapping
from math import isclose
from pathlib import Path
from typing import TypeVar

from hitachi_mrp.code_digests import code_of_module, digest_of_code
from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_text, write_json, write_text
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.ablations.results import FILE as ABLATIONS
from hitachi_mrp.reproduction.hitachi.ablations.results import Ablations
from hitachi_mrp.reproduction.hitachi.documents import write_documents
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.notes import notes_of_run
from hitachi_mrp.reproduction.hitachi.plan import cell_name
from hitachi_mrp.reproduction.hitachi.results import (
    COUNTS,
    SIZES,
    TABLE3,
    Results,
    SavedCounts,
    SentenceCounts,
    Table3,
)
from hitachi_mrp.reproduction.hitachi.scoring import score_as_published
from hitachi_mrp.reproduction.hitachi.table3 import best_variants, transposed
from hitachi_mrp.reproduction.hitachi.variants import ROWS
from hitachi_mrp.reproduction.protocol import record_graphs
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import JobGraph, TrainingStep
from hitachi_mrp.reproduction.workflow.provenance import PROVENANCE, why_not_kept, with_kept_jobs

TEST_SCORER = "test_scorer"  # a key of the provenance
_MOST_NAMED = 3
_BY_CELL = ("validation", "validation_by_type", "evaluation_set", "evaluation_details")  # fields of `Table3`

_Value = TypeVar("_Value")
_Grid = Mapping[str, Mapping[str, _Value]]
"""Something for each cell, by variant and framework."""


class Recording:
    """A run's results on their way into a record, which may be new."""

    def __init__(self, experiment: Experiment, plan: JobGraph, run: Results, destination: Path) -> None:
        self.experiment, self.plan, self.run, self.destination = experiment, plan, run, destination
        self.recorded, self.is_licensed = Results(destination), experiment.corpus == MRP2019
        ours, theirs = _cells(run.require_table3()), _cells(self.recorded.table3)
        self.kept = [cell for cell in theirs if cell not in ours]
        needed = plan.needed_for(cell_name(*cell) for cell in self.kept)
        self.kept_jobs = [plan.jobs[name] for name in needed if name not in run.provenance.get("jobs", {})]
        self.kept_curves = [
            places.curve(job.step.folder.name) for job in self.kept_jobs if isinstance(job.step, TrainingStep)
        ]

    def write(self) -> None:
        """A graph's labels spell out its sentence, so of a licensed corpus only the counts are copied."""
        run, destination = self.run, self.destination
        if self.kept and (reason := self._why_not_kept()):
            lacking = _named([" ".join(cell) for cell in self.kept])
            held = f"{lacking}. They cannot stay beside the new ones, as {reason}"
            raise _refusal(destination, held, "Run those cells too, or choose another folder for --record")
        curves = [path.relative_to(run.folder) for path in places.curve_files(run.folder)]
        # The table is first, as it marks the folder as a record for a command that follows a stop.
        copied = [*map(Path, [SIZES] if self.kept else [TABLE3, PROVENANCE, SIZES]), *curves]
        if run.ablations and not run.stray_ablations:
            require_no_lost_ablations(destination, run.ablations)
            copied.append(Path(ABLATIONS))
        counts = self._counts() if self.is_licensed else None
        graphs = {row: [] if self.is_licensed else self._graphs(row) for row in (*ROWS, places.BASELINE_ROW)}

        for name in copied:
            write_text(destination / name, read_text(run.folder / name))
        places.remove_other_curves(destination, [*curves, *self.kept_curves])
        if self.kept:
            self._write_joined_table()
        if counts:
            write_text(destination / COUNTS, counts.model_dump_json() + "\n")
        for row, predictions in graphs.items():
            record_graphs(destination / layout.predictions(row), predictions)
        write_documents(destination if self.is_licensed or self.kept else run.copied_to(destination))

    def _why_not_kept(self) -> str | None:
        recorded, cells = self.recorded, [cell_name(*cell) for cell in self.kept]
        if reason := why_not_kept(cells, self.plan, recorded.provenance, self.run.provenance):
            return reason
        if self.is_licensed and recorded.provenance.get(TEST_SCORER) != digest_of_test_scorer():
            return "other code scored them"  # and without their predictions, they cannot be scored again
        curves = places.curve_files(self.destination)
        if lost := [curve for curve in self.kept_curves if self.destination / curve not in curves]:
            return f"{lost[0]} is missing or damaged"
        for variant, name in self.kept:
            if (stated := recorded.require_table3().rows.get(variant, {}).get(name)) is not None:
                score = recorded.scores(variant).get(name)
                if not (score and isclose(score.all.f, stated)):
                    return f"the predictions of {variant} {name} are missing, or do not have their score"
        return None

    @property
    def _kept_variants(self) -> set[str]:
        return {variant for variant, _ in self.kept}

    def _graphs(self, row: str) -> list[Graph]:
        graphs = self.run.predictions(row)
        if row in self._kept_variants:
            graphs = graphs + [
                each for each in self.recorded.predictions(row) if (row, each.framework) in self.kept
            ]
        return sorted(graphs, key=lambda graph: FRAMEWORKS.index(graph.framework))

    def _counts(self) -> SavedCounts:
        old, new = self.recorded.sentence_counts() if self.kept else {}, self.run.sentence_counts()
        mrp = _joined(*({variant: each.mrp for variant, each in side.items()} for side in (old, new)))
        own = _joined(*({variant: each.own for variant, each in side.items()} for side in (old, new)))
        return SavedCounts({variant: SentenceCounts(mrp=mrp[variant], own=own[variant]) for variant in mrp})

    def _write_joined_table(self) -> None:
        """The notes read the learning curves, so those must be in the record already."""
        run, recorded = self.run, self.recorded
        old, new = recorded.require_table3(), run.require_table3()
        provenance = with_kept_jobs(run.provenance, recorded.provenance, self.kept_jobs, self.plan)
        scores = _joined({each: recorded.scores(each) for each in self._kept_variants}, run.all_scores())
        scores[places.BASELINE_ROW] = run.scores(places.BASELINE_ROW)
        jobs = [self.plan.jobs[name] for name in provenance["jobs"]]
        contents = CorpusStore(run.folder / places.CORPUS).contents
        by_cell = {field: _joined(getattr(old, field), getattr(new, field)) for field in _BY_CELL}
        changes = {
            "best": best_variants(by_cell["validation"]),
            "own_tests": transposed(_joined(transposed(old.own_tests), transposed(new.own_tests))),
            "notes": notes_of_run(self.experiment, contents, jobs, self.destination, provenance, scores),
        }
        table = new.rescored(scores).model_copy(update=by_cell | changes)
        write_json(self.destination / PROVENANCE, provenance)
        write_json(self.destination / TABLE3, table.model_dump())


def digest_of_test_scorer() -> str:
    """The test set is scored after the jobs, so none of their digests covers this code."""
    return digest_of_code(code_of_module(score_as_published.__module__))


def require_no_lost_ablations(destination: Path, new: Ablations) -> None:
    """Recorded ablations give way only to results that have all that they have."""
    if not (old := Ablations.read(destination)):
        return
    ours, theirs = ([f"{each.name} {each.framework}" for each in side.results] for side in (new, old))
    if lost := [name for name in theirs if name not in ours]:
        raise _refusal(destination, _named(lost))
    if old.seeds > new.seeds:
        raise _refusal(destination, f"ablations over {old.seeds} seeds")


def _named(lacking: list[str]) -> str:
    more = f" and {len(lacking) - _MOST_NAMED} more" if len(lacking) > _MOST_NAMED else ""
    return f"results that this run lacks: {', '.join(lacking[:_MOST_NAMED])}{more}"


def _refusal(
    destination: Path, held: str, advice: str = "Choose another folder for --record, or delete that one"
) -> UserError:
    return UserError(
        f"nothing was recorded, as {destination} holds {held}. {advice}. The run is saved, and will not "
        "train again."
    )


def _cells(table: Table3 | None) -> Collection[tuple[str, str]]:
    # A framework without gold test graphs has only a validation score.
    rows = _joined(table.validation, table.rows) if table else {}
    return [(variant, framework) for variant, row in rows.items() for framework in row]


def _joined(old: _Grid[_Value], new: _Grid[_Value]) -> dict[str, dict[str, _Value]]:
    """The cells of both, in the table's order. A new one replaces an old one."""
    rows = {variant: {**old.get(variant, {}), **new.get(variant, {})} for variant in ROWS}
    return {
        variant: {name: row[name] for name in FRAMEWORKS if name in row}
        for variant, row in rows.items()
        if row
    }
