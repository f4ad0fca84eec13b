"""`reproduce table3` from start to end: plan, run what is out of date, score, and write the run folder."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from hitachi_mrp.corpora.catalogue import MRP2019
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_text, write_json, write_text
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import read_mrp, write_mrp
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.execution import Execution
from hitachi_mrp.reproduction.experiment import IMPROVED, ROWS, Experiment
from hitachi_mrp.reproduction.grids import markdown
from hitachi_mrp.reproduction.learning_curves import copy_curves, gather_curves
from hitachi_mrp.reproduction.plan import Plan, cell_name, cells_among
from hitachi_mrp.reproduction.provenance import provenance
from hitachi_mrp.reproduction.runner import Runner
from hitachi_mrp.reproduction.steps import Train
from hitachi_mrp.reproduction.submission import write_submissions
from hitachi_mrp.reproduction.table3 import Table3

_REPORTS = ("table3.md", "table3.json", "provenance.json", "corpus.json")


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
        cells = [
            cell_name(variant, name) for variant in variants or ROWS for name in frameworks or FRAMEWORKS
        ]
        super().__init__(Plan(experiment), folder, ["references", *cells])
        self.experiment = experiment

    def complete(self, execution: Execution, console: Console) -> Table3:
        started = time.monotonic()
        with self.finished(execution, console) as current:
            cells = cells_among(current)
            self._gather_predictions(cells)
            if self.experiment.corpus == MRP2019:
                write_submissions(self.folder, [row for row in cells if len(cells[row]) == len(FRAMEWORKS)])
            table = Table3.score(self.experiment, self.folder, current)
            contents = CorpusStore(self.folder / layout.CORPUS).contents
            sizes = contents.model_dump(include={"sentences", "graphs"})
            write_json(self.folder / "corpus.json", contents.report | sizes)
            write_text(self.folder / "table3.md", markdown(table))
            write_json(self.folder / "table3.json", table.model_dump())
            record = provenance(self.experiment, execution, current, self.folder, time.monotonic() - started)
            write_json(self.folder / "provenance.json", record)
            gather_curves([job.step.name for job in current if isinstance(job.step, Train)], self.folder)
        return table

    def record(self, destination: Path) -> None:
        """Copy the results without the models, and without the test sentences, which are other people's."""
        for name in _REPORTS:
            write_text(destination / name, read_text(self.folder / name))
        copy_curves(self.folder, destination)
        for path in map(layout.predictions, (*ROWS, layout.BASELINE_ROW)):
            if (self.folder / path).exists():
                write_mrp(
                    destination / path, [replace(graph, text=None) for graph in read_mrp(self.folder / path)]
                )
            else:
                (destination / path).unlink(missing_ok=True)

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
