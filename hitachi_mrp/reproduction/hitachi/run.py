"""Tables 1 to 3 from start to end: plan, run what is out of date, score, and write the run folder."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_text, write_json, write_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.reproduction.hitachi.ablations.results import FILE as ABLATIONS
from hitachi_mrp.reproduction.hitachi.documents import write_documents
from hitachi_mrp.reproduction.hitachi.experiment import IMPROVED, ROWS, Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan, cell_name, cells_among
from hitachi_mrp.reproduction.hitachi.results import COUNTS, SIZES, TABLE3, Results, SavedCounts
from hitachi_mrp.reproduction.hitachi.steps import Train
from hitachi_mrp.reproduction.hitachi.table3 import score_table3
from hitachi_mrp.reproduction.learning_curves import copy_curves, gather_curves
from hitachi_mrp.reproduction.origin import provenance
from hitachi_mrp.reproduction.recording import require_no_loss
from hitachi_mrp.reproduction.submission import write_submissions
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.provenance import PROVENANCE
from hitachi_mrp.reproduction.workflow.runner import Runner


class Run(Runner):
    def __init__(
        self,
        experiment: Experiment,
        folder: Path,
        variants: Sequence[str] = (),
        frameworks: Sequence[str] = (),
    ) -> None:
        """With no variants or frameworks named, it is of them all."""
        if IMPROVED in variants and IMPROVED not in experiment.variants:
            raise UserError(f"there is no {IMPROVED} row, as the settings have no `{IMPROVED}` section")
        self.variants, self.frameworks = variants or list(ROWS), frameworks or FRAMEWORKS
        cells = [cell_name(variant, name) for variant in self.variants for name in self.frameworks]
        super().__init__(Plan(experiment), folder, ["references", *cells])
        self.experiment = experiment

    @property
    def runnable(self) -> list[str]:
        """The variants that the settings have and the machine can run."""
        return list(cells_among(self.plan.jobs.values()))

    def complete(self, execution: Execution, console: Console) -> Results:
        started = time.monotonic()
        with self.finished(execution, console) as current:
            cells = cells_among(current)
            self._gather_predictions(cells)
            if self.experiment.corpus == MRP2019:
                write_submissions(self.folder, [row for row in cells if len(cells[row]) == len(FRAMEWORKS)])
            results = Results(self.folder)
            table = score_table3(self.experiment, self.folder, current, results.all_scores())
            contents = CorpusStore(self.folder / layout.CORPUS).contents
            sizes = contents.model_dump(include={"sentences", "graphs"})
            write_json(self.folder / SIZES, contents.report | sizes)
            write_json(self.folder / TABLE3, table.model_dump())
            record = provenance(self.experiment, execution, current, self.folder, time.monotonic() - started)
            write_json(self.folder / PROVENANCE, record)
            gather_curves([job.step.name for job in current if isinstance(job.step, Train)], self.folder)
            write_documents(results)
        return results

    def record(self, results: Results, destination: Path) -> None:
        """Copy the results without the models, and without the test sentences, which are other people's.

        A graph's labels spell out its sentence, so of a licensed corpus only the counts are copied.
        """
        names = [TABLE3, PROVENANCE, SIZES]
        require_no_loss(destination, results.require_table3())
        if results.ablations and not results.stray_ablations:
            require_no_loss(destination, results.ablations)
            names.append(ABLATIONS)
        for name in names:
            write_text(destination / name, read_text(self.folder / name))
        copy_curves(self.folder, destination)
        is_licensed = self.experiment.corpus == MRP2019
        if is_licensed:
            write_text(destination / COUNTS, SavedCounts(results.sentence_counts()).model_dump_json() + "\n")
        for variant in (*ROWS, layout.BASELINE_ROW):
            if (self.folder / (path := layout.predictions(variant))).exists() and not is_licensed:
                write_mrp(
                    destination / path, [replace(graph, text=None) for graph in results.predictions(variant)]
                )
            else:
                (destination / path).unlink(missing_ok=True)
        write_documents(destination if is_licensed else results.copied_to(destination))

    def _gather_predictions(self, cells: dict[str, list[str]]) -> None:
        write_text(
            self.folder / layout.predictions(layout.BASELINE_ROW), read_text(self.folder / layout.BASELINE)
        )
        for variant in ROWS:
            files = [self.folder / layout.cell(variant, name) for name in cells.get(variant, ())]
            path = self.folder / layout.predictions(variant)
            if files:
                write_text(path, "".join(map(read_text, files)))
            else:
                path.unlink(missing_ok=True)
