"""Table 3: the saved predictions scored, beside the published numbers."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Self

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.files import read_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction import layout, published
from hitachi_mrp.reproduction.experiment import VARIANTS, Experiment
from hitachi_mrp.reproduction.notes import notes
from hitachi_mrp.reproduction.rendering import Grid
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.settings import Strict

Scores = dict[str, float]
COLUMNS = ("average", *FRAMEWORKS)
_LEGEND = "SFL: single-framework learning. MTL: multi-task learning. FT: fine-tuning. NT: one run, no search."


class Table3(Strict):
    corpus: str
    size: str
    rows: dict[str, Scores]  # by variant, then framework
    averages: Scores  # of the variants that have all five
    not_run: dict[str, str]  # by variant, the reason
    baseline: Scores
    ceilings: Scores
    published: dict[str, Scores]
    published_on_lpps: Scores | None
    notes: list[str]

    @classmethod
    def score(cls, experiment: Experiment, folder: Path) -> Self:
        """Score what `folder/predictions` holds."""
        corpus = Corpus.load(folder / layout.CORPUS)
        gold = [graph for example in corpus.test for graph in example.graphs.values()]
        rows, remarks = {}, notes(experiment, corpus)
        for name in (*VARIANTS, layout.BASELINE_ROW):
            if (path := folder / layout.predictions(name)).exists():
                system = read_mrp(path)
                predicted = {graph.framework for graph in system}
                scores = score_mrp([graph for graph in gold if graph.framework in predicted], system)
                rows[name] = {column: scores[column].all.f for column in FRAMEWORKS if column in scores}
                if inexact := sum(len(score.inexact) for score in scores.values()):
                    remarks.append(
                        f"{name}: the scorer met its limit on {inexact} graphs, and gives a lower bound."
                    )
        baseline = rows.pop(layout.BASELINE_ROW)
        return cls(
            corpus=experiment.corpus,
            size=experiment.size,
            rows=rows,
            averages={name: fmean(row.values()) for name, row in rows.items() if len(row) == len(FRAMEWORKS)},
            not_run=experiment.not_run,
            baseline=baseline,
            ceilings=read_json(folder / layout.CEILINGS),
            published=published.table3(),
            published_on_lpps=published.lpps() if CORPORA[experiment.corpus].tests_on_lpps else None,
            notes=remarks,
        )

    def grid(self) -> Grid:
        sections = [
            [[title, *self._reproduced(variant)], ["  published", *_cells(self.published[variant], "({})")]]
            for variant, title in VARIANTS.items()
        ]
        references = [["Baseline, no parsing", *_cells(self.baseline)], ["Ceiling", *_cells(self.ceilings)]]
        if self.published_on_lpps:
            references.append(["Published on LPPS", *_cells(self.published_on_lpps, "({})")])
        reasons = [
            f"{', '.join(VARIANTS[v] for v in self.not_run if self.not_run[v] == reason)}: not run: {reason}."
            for reason in dict.fromkeys(self.not_run.values())
        ]
        return Grid(
            title=f"Table 3 on the {self.corpus} corpus, size {self.size}: MRP F1",
            header=["Variant", "Average", *(name.upper() for name in FRAMEWORKS)],
            sections=[*sections, references],
            notes=[*reasons, *self.notes, _LEGEND],
        )

    def _reproduced(self, variant: str) -> list[str]:
        if variant in self.not_run:
            return ["not run"] * len(COLUMNS)
        average = {"average": self.averages[variant]} if variant in self.averages else {}
        return _cells(self.rows.get(variant, {}) | average)


def _cells(scores: Mapping[str, float], form: str = "{}") -> list[str]:
    return [form.format(f"{scores[c]:.4f}".removeprefix("0")) if c in scores else "-" for c in COLUMNS]
