"""The improved parser's experiment for the driver: its scores, their tables and its record."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.store import own_test
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, read_model, read_resource, read_text, write_json, write_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.parsing.safe_loading import digests_in
from hitachi_mrp.reproduction.hitachi import published
from hitachi_mrp.reproduction.hitachi.evaluation_set import EvaluationScore
from hitachi_mrp.reproduction.improved.plan import MODEL, NAME, TEST, TUNING, Plan, Study, scores_of
from hitachi_mrp.reproduction.protocol import Expectation, Reproduction, Score, record_graphs
from hitachi_mrp.reproduction.report.table import Document, Table, format_score, span
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.jobs import Job
from hitachi_mrp.reproduction.workflow.provenance import (
    PROVENANCE,
    Command,
    cost_note,
    provenance_of,
    read_provenance,
)
from hitachi_mrp.scoring.metrics import TITLES, own_metric
from hitachi_mrp.settings import Strict

CURVE = "curve.json"
_PART_TITLES = {TUNING: "Tuning set", TEST: "Test set"}


class Scores(Strict):
    """The contents of `improved.json`."""

    corpus: str
    size: str
    scores: dict[str, dict[str, dict[str, EvaluationScore]]]  # by part, framework and metric
    model_files: dict[str, str]  # the SHA-256 of each file that was scored
    notes: list[str]

    @property
    def document(self) -> Document:
        return Document(NAME, [self._test_table(), self._own_metrics_table()], self)

    def _test_table(self) -> Table:
        ours, corpus = [self.scores[TEST][name]["mrp"] for name in FRAMEWORKS], CORPORA[self.corpus]
        rows = [
            ["Improved", *(format_score(each.f) for each in ours)],
            [" 95% interval", *(span(each.interval) for each in ours)],
        ]
        notes = [
            f"It is trained on {corpus.training_data}, with any extra data that the corpus has. "
            f"It is tested on {corpus.test_data}."
        ]
        if corpus.tests_on_lpps:
            best = read_resource("paper/best_on_lpps.yaml")
            for title, scores in (("The paper", published.lpps()), ("The best of 2019", best)):
                rows.append([f"{title} (published)", *(format_score(scores[name]) for name in FRAMEWORKS)])
            notes.append(
                "The published systems had the licensed data. The best of 2019 is another team's in each "
                "framework. We have a later pretrained encoder and tagger, and more data for DM and EDS."
            )
        return Table("The improved parser: MRP F1", ["System", *map(str.upper, FRAMEWORKS)], [rows], notes)

    def _own_metrics_table(self) -> Table:
        header = ["Part", *(f"{name.upper()} ({TITLES[own_metric(name)]})" for name in FRAMEWORKS)]
        rows = [
            [
                _PART_TITLES.get(part) or part.removeprefix(own_test("")),
                *(
                    format_score(scores[name][own_metric(name)].f if name in scores else None)
                    for name in FRAMEWORKS
                ),
            ]
            for part, scores in self.scores.items()
        ]
        return Table("The improved parser: each framework's own F1", header, [rows], self.notes)


class ImprovedReproduction(Reproduction[Scores]):
    record_files: ClassVar = (f"{NAME}.json",)
    tolerance_rule: ClassVar = "A score may differ by the width of its recorded 95% interval."
    plan: Plan

    def __init__(self, study: Study, folder: Path | None = None) -> None:
        super().__init__(study, Plan(study), folder or Path("runs", f"{NAME}-{study.corpus}"), NAME)

    def targets(self) -> list[str]:
        return list(self.plan.jobs)

    def warnings(self) -> Iterator[str]:
        yield from ()

    def check_execution(self, execution: Execution) -> None:
        if self.plan.training.ranks > 1 and execution.gpu is not None:
            raise UserError("--ranks is for the CPU. Leave out --ranks or --gpu.")

    def gather(self, jobs: Sequence[Job], command: Command) -> Scores:
        folder = self.folder
        record = provenance_of(self.setup, self.plan, jobs, folder, command)
        outcome = Scores(
            corpus=self.setup.corpus,
            size=self.setup.size,
            scores={part: read_json(folder / scores_of(part)) for part in self.plan.parts},
            model_files=digests_in(folder / MODEL),
            notes=[cost_note(record)],
        )
        write_json(folder / CURVE, self.plan.training.learning_curve(folder))
        write_json(folder / PROVENANCE, record)
        outcome.document.write(folder)
        return outcome

    def summary(self, outcome: Scores) -> list[Table]:
        return outcome.document.tables

    def scores(self, outcome: Scores) -> dict[str, Score]:
        return {
            f"{part}, {name.upper()}, {TITLES[metric]}": Score(each.f, each.interval.high - each.interval.low)
            for part, by_framework in outcome.scores.items()
            for name, by_metric in by_framework.items()
            for metric, each in by_metric.items()
        }

    def expect(self, record: Path) -> Expectation:
        recorded, provenance = read_model(record / self.record_files[0], Scores), read_provenance(record)
        self.require_options(recorded)
        self.require_inputs(provenance)
        return Expectation(self.scores(recorded), provenance)

    def record(self, outcome: Scores, destination: Path) -> None:
        for name in (CURVE, PROVENANCE):
            write_text(destination / name, read_text(self.folder / name))
        path = layout.predictions(TEST)
        record_graphs(destination / path, read_mrp(self.folder / path))
        outcome.document.write(destination)
