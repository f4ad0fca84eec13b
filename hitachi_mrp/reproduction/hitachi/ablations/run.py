"""The ablations for the driver. They share their run folder, and its record, with Table 3."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.files import write_json
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.ablations.effects import averages, notes, result_of
from hitachi_mrp.reproduction.hitachi.ablations.plan import AblationPlan, Pair
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, FILE, Ablations, NotRun
from hitachi_mrp.reproduction.hitachi.ablations.tables import ablation_tables
from hitachi_mrp.reproduction.hitachi.documents import write_documents
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.record import require_no_lost_ablations
from hitachi_mrp.reproduction.hitachi.run import TableReproduction
from hitachi_mrp.reproduction.protocol import (
    LEAST_TOLERANCE,
    Expectation,
    IncomparableError,
    Reproduction,
    Score,
)
from hitachi_mrp.reproduction.report.table import Table, format_score
from hitachi_mrp.reproduction.workflow.jobs import Job
from hitachi_mrp.reproduction.workflow.provenance import Command, cost_note, provenance_of

_NOT_ASKED = "no command has asked for it with these settings and seeds"
_BASELINE_TOLERANCE = 0.03


class AblationReproduction(Reproduction[Ablations]):
    plan: AblationPlan
    record_files: ClassVar = TableReproduction.record_files
    tolerance_rule: ClassVar = (
        "A change may differ by the width of its recorded 95% interval, and at least "
        f"{format_score(LEAST_TOLERANCE)}. A baseline may differ by {format_score(_BASELINE_TOLERANCE)}."
    )

    def __init__(
        self, experiment: Experiment, plan: AblationPlan, chosen: Sequence[Pair], folder: Path | None = None
    ) -> None:
        super().__init__(experiment, plan, folder or experiment.default_folder, experiment.corpus)
        self.experiment, self.chosen = experiment, chosen
        plan.limit_features_to(self.targets())

    def targets(self) -> list[str]:
        return ["corpus", *(job for pair in self.chosen for job in pair.jobs)]

    def warnings(self) -> Iterator[str]:
        return self.experiment.warnings()

    def gather(self, jobs: Sequence[Job], command: Command) -> Ablations:
        """The result has every ablation that is up to date in the folder, whichever command ran it."""
        plan, experiment, folder = self.plan, self.experiment, self.folder
        finished = {job.name for job in jobs}
        done = [pair for pair in plan.pairs if finished.issuperset(pair.jobs)]
        waiting = [NotRun(**dict(pair.entry), reason=_NOT_ASKED) for pair in plan.pairs if pair not in done]
        used = [plan.jobs[name] for name in plan.needed_for(job for pair in done for job in pair.jobs)]
        contents = CorpusStore(folder / places.CORPUS).contents
        record, source = provenance_of(experiment, plan, used, folder, command), CORPORA[experiment.corpus]
        ablations = Ablations(
            corpus=experiment.corpus,
            size=experiment.size,
            derived_psd=source.derives_psd,
            seeds=plan.seeds,
            results=[result_of(pair, folder, source.tests_on_lpps, record["jobs"]) for pair in done],
            averages=averages(done, folder),
            not_run=[*plan.impossible, *waiting],
            notes=[*notes(experiment, contents, plan.seeds), cost_note(record)],
            provenance={"ablations": self._declarations(done)} | record,
        )
        _save(ablations, folder)
        return ablations

    def summary(self, outcome: Ablations) -> list[Table]:
        return ablation_tables(outcome)

    def scores(self, outcome: Ablations) -> dict[str, Score]:
        """The baseline and the change of each chosen ablation."""
        scores = {}
        for pair in self.chosen:
            if result := outcome.find(pair.entry.name, pair.entry.framework):
                name, effect = f"{result.name} {result.framework}", result.effects[ALL]
                width = max(effect.high - effect.low, LEAST_TOLERANCE)
                scores[f"{name} baseline"] = Score(effect.baseline, _BASELINE_TOLERANCE)
                scores[f"{name} change"] = Score(effect.change, width)
        return scores

    def expect(self, record: Path) -> Expectation:
        """A check runs only the ablations that are recorded."""
        if (recorded := Ablations.read(record)) is None:
            raise IncomparableError(f"it lacks {FILE}")
        self.require_options(recorded, seeds=self.plan.seeds)
        self.chosen = [pair for pair in self.chosen if recorded.find(pair.entry.name, pair.entry.framework)]
        if not self.chosen:
            raise IncomparableError("it has none of the ablations that this command can run")
        self.require_inputs(recorded.provenance)
        skipped = dict.fromkeys(
            f"{entry.name} is recorded but was not checked, as {entry.reason}."
            for entry in self.plan.impossible
            if recorded.find(entry.name, entry.framework)
        )
        return Expectation(self.scores(recorded), recorded.provenance, list(skipped))

    def record(self, outcome: Ablations, destination: Path) -> None:
        """The file holds no text of a test sentence, so it is recorded as it is."""
        require_no_lost_ablations(destination, outcome)
        _save(outcome, destination)

    def _declarations(self, pairs: Sequence[Pair]) -> dict[str, Any]:
        """What each changes, and by framework the jobs that scored its baseline and the changed system."""
        declarations: dict[str, Any] = {}
        for pair in pairs:
            written = self.plan.declared[pair.entry.name].model_dump(
                mode="json", include={"baseline", "change"}
            )
            jobs = declarations.setdefault(pair.entry.name, written | {"jobs": {}})["jobs"]
            jobs[pair.entry.framework] = pair.jobs
        return declarations


def _save(ablations: Ablations, folder: Path) -> None:
    write_json(folder / FILE, ablations.model_dump())
    write_documents(folder)
