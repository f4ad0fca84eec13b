"""GCN-Sem's experiment for the driver: its run folder, the scores that a check compares, and its record."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

from hitachi_mrp.corpora.semeval import SOURCES
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_text, write_json, write_text
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.gcn_sem import places
from hitachi_mrp.reproduction.gcn_sem.plan import GcnSemPlan, Study
from hitachi_mrp.reproduction.gcn_sem.report import documents, write_documents
from hitachi_mrp.reproduction.gcn_sem.scores import Scores
from hitachi_mrp.reproduction.gcn_sem.steps import ParseSets
from hitachi_mrp.reproduction.gcn_sem.tables import KINDS, SYSTEMS, notes, title
from hitachi_mrp.reproduction.protocol import (
    Expectation,
    IncomparableError,
    Reproduction,
    Score,
    record_graphs,
)
from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.reproduction.workflow.jobs import Job, TrainingStep
from hitachi_mrp.reproduction.workflow.provenance import (
    PROVENANCE,
    Command,
    cost_note,
    provenance_of,
    read_provenance,
)


class GcnSemReproduction(Reproduction[Scores]):
    record_files: ClassVar = (places.SCORES,)
    check_title: ClassVar = "Primary F1 against"
    tolerance_rule: ClassVar = "A score may differ by the width of its recorded 95% interval."

    def __init__(self, study: Study, folder: Path | None = None) -> None:
        folder = folder or Path("runs", f"gcn-sem-{study.corpus}-{study.size}")
        if any((folder / places.corpus(source)).exists() for source in SOURCES.keys() - study.sources):
            raise UserError(f"{folder} holds a run on another corpus. Choose another folder with --out.")
        super().__init__(study, GcnSemPlan(study), folder, "gcn-sem")
        self.study = study

    def targets(self) -> list[str]:
        return list(self.plan.jobs)

    def warnings(self) -> Iterator[str]:
        if self.study.why_demo:
            yield f"Running the demo corpus, because the task's is unavailable: {self.study.why_demo}"

    def gather(self, jobs: Sequence[Job], command: Command) -> Scores:
        folder = self.folder
        record = provenance_of(self.study, self.plan, jobs, folder, command)
        corpora: dict[str, Any] = {}
        for source in self.study.sources:
            corpora |= CorpusStore(folder / places.corpus(source)).contents.report["sources"]
        remarks = [*notes(self.study, record["jobs"]), cost_note(record)]
        scores = Scores.gather(self.study, folder, corpora, remarks)
        trainings = [job.step for job in jobs if isinstance(job.step, TrainingStep)]
        write_json(
            folder / places.CURVES, {step.folder.name: step.learning_curve(folder) for step in trainings}
        )
        write_json(folder / PROVENANCE, record)
        write_json(folder / places.SCORES, scores.model_dump(mode="json"))
        write_documents(folder)
        return scores

    def summary(self, outcome: Scores) -> list[Table]:
        return [table for document in documents(outcome) for table in document.tables]

    def scores(self, outcome: Scores) -> dict[str, Score]:
        """Each system's primary F1 on each test set."""
        figures = {
            f"{SYSTEMS[system]}, {title(name)}, {label.lower()}": rows[f"{kind} primary"]
            for system in SYSTEMS
            for name in outcome.test_sets
            if (rows := outcome.figures[system].get(name))
            for kind, label in KINDS.items()
        }
        return {name: Score(each.f, each.interval.high - each.interval.low) for name, each in figures.items()}

    def expect(self, record: Path) -> Expectation:
        recorded = Scores.read(record)
        self.require_options(recorded)
        if recorded.settings != self.study.settings:
            raise IncomparableError("it was run with other --settings")
        return Expectation(self.scores(recorded), read_provenance(record))

    def record(self, outcome: Scores, destination: Path) -> None:
        for name in (places.SCORES, places.CURVES, PROVENANCE):
            write_text(destination / name, read_text(self.folder / name))
        for job in self.plan.jobs.values():
            if isinstance(step := job.step, ParseSets):
                for name in places.scored_sets(step.system, step.source).keys() - {
                    places.development(step.source)
                }:
                    path = places.graphs(step.system, name)
                    record_graphs(destination / path, read_mrp(self.folder / path))
        write_documents(destination)
