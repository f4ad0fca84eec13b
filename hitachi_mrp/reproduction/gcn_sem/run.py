"""`reproduce gcn-sem` from start to end: plan, run what is out of date, and write the run folder."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.console import Console

from hitachi_mrp.corpora.semeval import SOURCES
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, read_text, write_json, write_text
from hitachi_mrp.graphs.mrp import read_mrp, write_mrp
from hitachi_mrp.reproduction.effort import cost_note
from hitachi_mrp.reproduction.gcn_sem import places
from hitachi_mrp.reproduction.gcn_sem.plan import GcnSemPlan
from hitachi_mrp.reproduction.gcn_sem.report import write_documents
from hitachi_mrp.reproduction.gcn_sem.scores import Scores
from hitachi_mrp.reproduction.gcn_sem.steps import ParseSets
from hitachi_mrp.reproduction.gcn_sem.study import Study
from hitachi_mrp.reproduction.gcn_sem.tables import notes
from hitachi_mrp.reproduction.hitachi.steps import AnyTraining
from hitachi_mrp.reproduction.origin import provenance
from hitachi_mrp.reproduction.recording import require_recordable
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.provenance import PROVENANCE
from hitachi_mrp.reproduction.workflow.runner import Runner
from hitachi_mrp.training.state import LOG


class GcnSemRun(Runner):
    def __init__(self, study: Study, folder: Path) -> None:
        plan = GcnSemPlan(study)
        for source in SOURCES.keys() - study.sources:
            if (folder / places.corpus(source)).exists():
                raise UserError(f"{folder} holds a run on another corpus. Choose another folder with --out.")
        super().__init__(plan, folder, plan.jobs)
        self.study = study

    def complete(self, execution: Execution, console: Console) -> Scores:
        started, folder = time.monotonic(), self.folder
        with self.finished(execution, console) as jobs:
            record = provenance(self.study, execution, jobs, folder, time.monotonic() - started)
            corpora: dict[str, Any] = {}
            for source in self.study.sources:
                corpora |= CorpusStore(folder / places.corpus(source)).contents.report["sources"]
            remarks = [*notes(self.study, record["jobs"]), cost_note(jobs, folder)]
            scores = Scores.gather(self.study, folder, corpora, remarks)
            logs = {
                job.step.folder.name: read_json(folder / job.step.folder / LOG)
                for job in jobs
                if isinstance(job.step, AnyTraining)
            }
            curves = {name: {key: log[key] for key in ("best", "curve")} for name, log in logs.items()}
            write_json(folder / places.CURVES, curves)
            write_json(folder / PROVENANCE, record)
            write_json(folder / places.SCORES, scores.model_dump(mode="json"))
            write_documents(folder)
        return scores

    def record(self, destination: Path) -> None:
        """Copy the results without the models, and without the sentences, which are other people's."""
        require_recordable(destination, self.folder, self.study)  # it may have changed during the run
        for name in (places.SCORES, places.CURVES, PROVENANCE):
            write_text(destination / name, read_text(self.folder / name))
        for job in self.plan.jobs.values():
            if isinstance(step := job.step, ParseSets):
                for name in places.scored_sets(step.system, step.source):
                    if name != places.development(step.source):
                        path = places.graphs(step.system, name)
                        graphs = [replace(graph, text=None) for graph in read_mrp(self.folder / path)]
                        write_mrp(destination / path, graphs)
        write_documents(destination)
