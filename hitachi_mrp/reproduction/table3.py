"""Table 3: the saved predictions scored, beside the published numbers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, Self

from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.files import read_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction import published
from hitachi_mrp.reproduction.corpus_notes import caveats, evaluation_notes
from hitachi_mrp.reproduction.effort import effort_notes
from hitachi_mrp.reproduction.hitachi.evaluation_set import EvaluationScore
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import cells_among
from hitachi_mrp.reproduction.likeness import Likeness
from hitachi_mrp.reproduction.notes import notes
from hitachi_mrp.reproduction.tables.comparison import Comparisons
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Job
from hitachi_mrp.scoring.mrp import MrpScore, Search
from hitachi_mrp.scoring.tuples import KINDS
from hitachi_mrp.settings import Strict

Scores = dict[str, float]
COLUMNS = ("average", *FRAMEWORKS)

_Counts = Mapping[str, Any]
"""`MrpScore.as_json`."""


class Table3(Strict):
    corpus: str
    size: str
    training_data: str = ""  # a phrase for the notes
    derived_psd: bool = False  # whether PSD trains on graphs that are derived from DM
    why_demo: str | None = None
    search: Search = "exact"  # `official` if the test scores are by `score_as_published`
    rows: dict[str, Scores]  # by variant, then framework
    averages: Scores  # of the variants that have all five
    not_run: dict[str, str]  # by variant, the reason
    best: dict[str, str] = {}  # by framework, the variant with the highest F1 on validation set (ii)
    edges: dict[str, Scores] = {}  # as `rows`
    by_type: dict[str, dict[str, Scores]] = {}  # by variant, framework and type of tuple
    validation: dict[str, Scores] = {}  # as `rows`, on validation set (ii)
    validation_by_type: dict[str, dict[str, Scores]] = {}
    own_tests: dict[str, dict[str, Scores]] = {}  # by variant, test split and framework
    evaluation_set: dict[str, dict[str, Scores]] = {}  # by variant, framework and metric, on the rebuilt one
    evaluation_details: dict[str, dict[str, dict[str, EvaluationScore]]] = {}  # likewise
    evaluation_notes: list[str] = []
    baseline: Scores
    ceilings: Scores
    ceilings_by_type: dict[str, Scores] = {}
    published: dict[str, Scores]
    published_on_lpps: Scores | None
    published_edges_on_lpps: Scores | None = None
    caveats: dict[str, str] = {}  # by framework
    notes: list[str]
    likeness: Likeness = Likeness()
    # These two are derived from the predictions and the rest.
    comparisons: Comparisons = {}  # by variant, then framework or `average`
    ranks: dict[str, dict[str, int]] = {}  # likewise, where they mean something

    @classmethod
    def score(
        cls,
        experiment: Experiment,
        folder: Path,
        jobs: Sequence[Job],
        scores: Mapping[str, Mapping[str, MrpScore]],
    ) -> Self:
        """`jobs` are those that are up to date, and `scores` those of each file in `folder/predictions`."""
        contents, source = CorpusStore(folder / layout.CORPUS).contents, CORPORA[experiment.corpus]
        remarks = notes(experiment, contents) + effort_notes(jobs, folder)
        remarks += [
            f"{variant}: the scorer met its limit on {inexact} graphs, and gives a lower bound."
            for variant, row in scores.items()
            if (inexact := sum(len(score.inexact) for name, score in row.items() if name != "ucca"))
        ]
        held_out = {
            variant: {name: read_json(folder / layout.cell_scores(variant, name)) for name in names}
            for variant, names in cells_among(jobs).items()
        }
        tuning = {v: {name: cell["validation"] for name, cell in row.items()} for v, row in held_out.items()}
        validation = {variant: _f1(row) for variant, row in tuning.items()}
        evaluation = {
            variant: cells
            for variant, row in held_out.items()
            if (cells := {name: each for name, cell in row.items() if (each := cell.get("evaluation_set"))})
        }
        ceilings = read_json(folder / layout.CEILINGS)
        return cls(
            corpus=experiment.corpus,
            size=experiment.size,
            training_data=source.training_data,
            derived_psd=source.derives_psd,
            why_demo=experiment.why_demo,
            **_test_scores(scores),
            not_run=experiment.not_run,
            best=best_variants(validation),
            validation=validation,
            validation_by_type={variant: _by_type(row) for variant, row in tuning.items()},
            own_tests={variant: splits for variant, row in held_out.items() if (splits := _own_tests(row))},
            evaluation_set={
                variant: {name: {metric: cell[metric]["f"] for metric in cell} for name, cell in row.items()}
                for variant, row in evaluation.items()
            },
            evaluation_details=evaluation,
            evaluation_notes=evaluation_notes(contents),
            ceilings=_f1(ceilings),
            ceilings_by_type=_by_type(ceilings),
            published=published.table3(),
            published_on_lpps=published.lpps() if source.tests_on_lpps else None,
            published_edges_on_lpps=published.lpps("edges") if source.tests_on_lpps else None,
            caveats=caveats(experiment, contents),
            notes=remarks,
            likeness=Likeness.of(experiment, contents),
        )

    def rescored(self, scores: Mapping[str, Mapping[str, MrpScore]]) -> Self:
        """With other test scores, which are as for `score`."""
        return self.model_copy(update=_test_scores(scores))

    def published_beside(self, variant: str) -> Scores | None:
        """The variant's published scores on the test set of this run, if there are any."""
        if self.corpus == MRP2019:
            return self.published.get(variant)
        return self.published_on_lpps if variant == published.SUBMITTED else None


def best_variants(validation: Mapping[str, Scores]) -> dict[str, str]:
    """By framework. Of equals, the earliest row."""
    best = {}
    for name in FRAMEWORKS:
        if scores := {variant: row[name] for variant, row in validation.items() if name in row}:
            best[name] = max(scores, key=scores.__getitem__)
    return best


def _test_scores(scores: Mapping[str, Mapping[str, MrpScore]]) -> dict[str, Any]:
    test = {variant: {name: row[name].as_json() for name in row} for variant, row in scores.items() if row}
    baseline = _f1(test.pop(layout.BASELINE_ROW, {}))
    rows = {variant: _f1(row) for variant, row in test.items()}
    return {
        "search": "official",
        "rows": rows,
        "averages": {name: fmean(row.values()) for name, row in rows.items() if len(row) == len(FRAMEWORKS)},
        "edges": {variant: _f1(row, "edges") for variant, row in test.items()},
        "by_type": {variant: _by_type(row) for variant, row in test.items()},
        "baseline": baseline,
    }


def _f1(row: Mapping[str, _Counts], kind: str = "all") -> Scores:
    return {name: counts[kind]["f"] for name, counts in row.items()}


def _by_type(row: Mapping[str, _Counts]) -> dict[str, Scores]:
    """Without the types that a framework does not have."""
    return {
        name: {kind: counts[kind]["f"] for kind in KINDS if counts[kind]["g"] or counts[kind]["s"]}
        for name, counts in row.items()
    }


def _own_tests(cells: Mapping[str, Mapping[str, Any]]) -> dict[str, Scores]:
    splits: dict[str, Scores] = {}
    for name, cell in cells.items():
        for split, score in _f1(cell["own_tests"]).items():
            splits.setdefault(split, {})[name] = score
    return splits
