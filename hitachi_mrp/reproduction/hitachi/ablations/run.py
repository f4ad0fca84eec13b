"""`reproduce ablations` from start to end, in the run folder that it shares with Table 3."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.console import Console

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.files import write_json
from hitachi_mrp.reproduction.effort import cost_note
from hitachi_mrp.reproduction.hitachi.ablations.effects import averages, notes, result_of
from hitachi_mrp.reproduction.hitachi.ablations.plan import AblationPlan, Pair
from hitachi_mrp.reproduction.hitachi.ablations.results import FILE, Ablations, NotRun
from hitachi_mrp.reproduction.hitachi.documents import write_documents
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.origin import provenance
from hitachi_mrp.reproduction.recording import require_no_loss
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.runner import Runner

_NOT_ASKED = "no command has asked for it with these settings and seeds"


class AblationRun(Runner):
    plan: AblationPlan

    def __init__(
        self, experiment: Experiment, plan: AblationPlan, folder: Path, chosen: Sequence[Pair]
    ) -> None:
        super().__init__(plan, folder, ["corpus", *(job for pair in chosen for job in pair.jobs)])
        self.experiment = experiment

    def complete(self, execution: Execution, console: Console) -> Ablations:
        """The result has all that are up to date in the folder, whichever command ran them."""
        started = time.monotonic()
        with self.finished(execution, console) as current:
            ablations = self.gather({job.name for job in current}, execution, time.monotonic() - started)
            save(ablations, self.folder)
        return ablations

    def record(self, ablations: Ablations, destination: Path) -> None:
        """The file holds no text of a test sentence, so it is recorded as it is."""
        require_no_loss(destination, ablations)
        save(ablations, destination)

    def gather(self, finished: set[str], execution: Execution, seconds: float) -> Ablations:
        plan, experiment, folder = self.plan, self.experiment, self.folder
        done = [pair for pair in plan.pairs if finished.issuperset(pair.jobs)]
        waiting = [NotRun(**dict(pair.entry), reason=_NOT_ASKED) for pair in plan.pairs if pair not in done]
        jobs = [plan.jobs[name] for name in plan.needed_for(job for pair in done for job in pair.jobs)]
        contents = CorpusStore(folder / layout.CORPUS).contents
        record, source = provenance(experiment, execution, jobs, folder, seconds), CORPORA[experiment.corpus]
        return Ablations(
            corpus=experiment.corpus,
            size=experiment.size,
            derived_psd=source.derives_psd,
            seeds=plan.seeds,
            results=[result_of(pair, folder, source.tests_on_lpps, record["jobs"]) for pair in done],
            averages=averages(done, folder),
            not_run=[*plan.impossible, *waiting],
            notes=[*notes(experiment, contents, plan.seeds), cost_note(jobs, folder)],
            provenance={"ablations": self._declarations(done)} | record,
        )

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


def save(ablations: Ablations, folder: Path) -> None:
    write_json(folder / FILE, ablations.model_dump())
    write_documents(folder)
