"""What a run folder or a recorded one holds: `table3.json`, the predictions, and their scores.

The folders of release 0.1.0 open too. That release scored UCCA by the exact search, charged PSD only for the
frames that it predicted, and meant other data by `open`.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from math import isclose
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, RootModel

from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.store import CONTENTS, CorpusStore
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_model
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.hitachi import places, published
from hitachi_mrp.reproduction.hitachi.ablations.results import Ablations
from hitachi_mrp.reproduction.hitachi.comparability import RunComparability
from hitachi_mrp.reproduction.hitachi.evaluation_set import EvaluationScore
from hitachi_mrp.reproduction.hitachi.published import ALL, AVERAGE, SPECIFIC, rank, task_average
from hitachi_mrp.reproduction.hitachi.scoring import CHARGED_FRAMES, PUBLISHED_ON_LPPS, score_as_published
from hitachi_mrp.reproduction.hitachi.variants import ROWS
from hitachi_mrp.reproduction.report.comparison import Comparisons
from hitachi_mrp.reproduction.report.table import format_score
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.provenance import Provenance, have_one_origin, read_provenance
from hitachi_mrp.scoring.metrics import own_counts
from hitachi_mrp.scoring.mrp import MrpScore, Search, score_mrp
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.tuples import KINDS
from hitachi_mrp.settings import Strict

Scores = dict[str, float]
COLUMNS = ("average", *FRAMEWORKS)

_Counts = Mapping[str, Any]
"""`MrpScore.as_json`."""


TABLE3, SIZES, COUNTS = "table3.json", "corpus.json", "counts.json"

_Model = TypeVar("_Model", bound=BaseModel)
_Scorer = Callable[[list[Graph], list[Graph]], dict[str, MrpScore]]


_EARLIER_OPEN = (
    "the earlier open corpus: Redwoods without the WSJ, UCCA Wiki and EWT, three open AMR corpora and "
    "the organisers' sample"
)
_RENEWED_NOTES = {  # by how the old note begins
    "LPPS has no PSD frames": [CHARGED_FRAMES],
    "Published on LPPS is": [PUBLISHED_ON_LPPS],
    "The published numbers under each row are on another test set": [],
}


class Table3(Strict):
    """The contents of `table3.json`, which `table3.score_table3` fills in."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    corpus: str
    size: str
    training_data: str = ""  # a phrase for the notes
    derived_psd: bool = False  # whether PSD trains on graphs that are derived from DM
    why_demo: str | None = None
    search: Search = "exact"  # `official` if the test scores are by `score_as_published`
    rows: dict[str, Scores]  # by variant, then framework
    averages: Scores  # of the variants that have all five
    not_run: dict[str, str]  # by variant, the reason
    best: dict[str, str] = {}  # by framework, the variant with the highest F1 on the tuning set
    edges: dict[str, Scores] = {}  # as `rows`
    by_type: dict[str, dict[str, Scores]] = {}  # by variant, framework and type of tuple
    validation: dict[str, Scores] = {}  # as `rows`, on the tuning set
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
    comparability: RunComparability = Field(
        default=RunComparability(), validation_alias="likeness", serialization_alias="likeness"
    )
    # These are derived from the predictions, the provenance and the rest.
    changed_settings: str | None = None  # a note, for a run that has the paper's size but not all its values
    comparisons: Comparisons = {}  # by variant, then framework or `average`
    ranks: dict[str, dict[str, int]] = {}  # likewise, where they mean something

    def rescored(self, scores: Mapping[str, Mapping[str, MrpScore]]) -> Self:
        """The table with other test scores, which are by variant and framework."""
        return self.model_copy(update=scores_on_test_set(scores))

    def published_beside(self, variant: str) -> Scores | None:
        """The variant's published scores on the test set of this run, if there are any."""
        if self.corpus == MRP2019:
            return self.published.get(variant)
        return self.published_on_lpps if variant == published.SUBMITTED else None


class SentenceCounts(BaseModel):
    """A variant's counts for each test sentence, by framework. The tables need no more of its predictions."""

    mrp: dict[str, MrpScore]
    own: dict[str, dict[str, Counts]]  # of the framework's own metric


SavedCounts = RootModel[dict[str, SentenceCounts]]


class Results:
    """A run folder or a recorded one. Each file is read and scored once, when it is first asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._predictions: dict[str, list[Graph]] = {}
        self._scores: dict[str, dict[str, MrpScore]] = {}
        self._own_counts: dict[tuple[str, str], dict[str, Counts]] = {}

    def copied_to(self, folder: Path) -> "Results":
        """The results of a folder that these predictions were copied to. They need no scoring again."""
        copy = Results(folder)
        copy.gold, copy._scores, copy._own_counts = self.gold, self._scores, self._own_counts
        return copy

    def sentence_counts(self) -> dict[str, SentenceCounts]:
        """Each variant's counts. Numbers take the place of the ids, since an id may quote its text."""
        counts = {}
        for variant in self.variants:
            counts[variant] = SentenceCounts(mrp={}, own={})
            for name, score in self.scores(variant).items():
                numbers = [f"{number:06}" for number in range(len(score.graphs))]
                graphs = [score.graphs[graph_id] for graph_id in sorted(score.graphs)]
                counts[variant].mrp[name] = MrpScore(dict(zip(numbers, graphs, strict=True)))
                counts[variant].own[name] = dict(
                    zip(numbers, self.counts(variant, name, SPECIFIC), strict=True)
                )
        return counts

    @cached_property
    def _saved_counts(self) -> dict[str, SentenceCounts]:
        """The record of a licensed corpus has these counts in place of predictions."""
        saved = self.read(COUNTS, SavedCounts) if self.is_recorded else None
        return saved.root if saved else {}

    @property
    def is_recorded(self) -> bool:
        """Recorded results are for sharing, so nothing that is written there may hold a test sentence."""
        return not layout.is_run_folder(self.folder)

    @cached_property
    def table3(self) -> Table3 | None:
        table = self.read(TABLE3, Table3)
        if table and table.corpus not in CORPORA:
            raise UserError(f"{self.folder / TABLE3}: there is no corpus {table.corpus}")
        if table and not table.training_data:
            return table.model_copy(update={"training_data": _training_data_of(table.corpus)})
        return table

    def require_table3(self) -> Table3:
        if self.table3 is None:
            raise UserError(f"{self.folder} has no {TABLE3}")
        return self.table3

    @cached_property
    def ablations(self) -> Ablations | None:
        return Ablations.read(self.folder)

    @property
    def stray_ablations(self) -> str | None:
        """A warning, if the ablations beside the table are of another run."""
        if (ours := self.ablations) is None or self.table3 is None:
            return None
        if (ours.corpus, ours.size) != (self.corpus, self.size):
            return f"The ablations here are of another run, on the {ours.corpus} corpus, size {ours.size}."
        if not have_one_origin(ours.provenance, self.provenance):
            return "The ablations here are of another run, with other data, settings or code."
        return None

    @property
    def corpus(self) -> str:
        return (self.table3 or self.ablations or self.require_table3()).corpus

    @property
    def size(self) -> str:
        return (self.table3 or self.ablations or self.require_table3()).size

    @cached_property
    def provenance(self) -> Provenance:
        return read_provenance(self.folder)

    @cached_property
    def sizes(self) -> dict[str, Any]:
        """The sizes of the corpus, with the report of its build."""
        contents = self.read(SIZES, RootModel[dict[str, Any]])
        return contents.root if contents else {}

    @property
    def variants(self) -> list[str]:
        """The variants that have predictions or their counts, in the table's order."""
        return [each for each in ROWS if each in self._saved_counts or self.predictions_file(each).exists()]

    @cached_property
    def gold(self) -> list[Graph]:
        """The test graphs. There are none for a recorded licensed run, or a release that lacks them."""
        if (self.folder / places.CORPUS / CONTENTS).exists():
            examples = CorpusStore(self.folder / places.CORPUS).examples("test", *FRAMEWORKS)
        elif self.table3 and CORPORA[self.table3.corpus].tests_on_lpps:
            return read_mrp(fetch(source("lpps")))
        else:
            examples = demo_examples("test") if self.table3 and self.table3.corpus == "demo" else []
        return [graph for example in examples for graph in example.graphs.values()]

    def predictions_file(self, variant: str) -> Path:
        """A record's is compressed, unless release 0.1.0 wrote it. A run folder's is plain."""
        plain = self.folder / layout.predictions(variant)
        compressed = plain.with_name(f"{plain.name}.gz")
        return compressed if compressed.exists() else plain

    def predictions(self, variant: str) -> list[Graph]:
        if variant not in self._predictions:
            path = self.predictions_file(variant)
            self._predictions[variant] = read_mrp(path) if path.exists() else []
        return self._predictions[variant]

    def scores(self, variant: str) -> dict[str, MrpScore]:
        """The variant's score in each of its frameworks. `MrpScore.graphs` has each sentence's."""
        if variant in self._saved_counts:
            return self._saved_counts[variant].mrp
        if variant not in self._scores:
            self._scores[variant] = self._scored(variant, score_as_published)
        return self._scores[variant]

    def all_scores(self) -> dict[str, dict[str, MrpScore]]:
        return {variant: self.scores(variant) for variant in (*ROWS, places.BASELINE_ROW)}

    def _scored(self, variant: str, scorer: _Scorer) -> dict[str, MrpScore]:
        system = self.predictions(variant)
        predicted = {graph.framework for graph in system}
        scores = scorer([graph for graph in self.gold if graph.framework in predicted], system)
        return {name: scores[name] for name in FRAMEWORKS if name in scores}

    def counts(self, variant: str, framework: str, kind: str = ALL) -> tuple[Counts, ...]:
        """Each sentence's counts, in the order of the ids, so that all frameworks share a resample."""
        graphs = self.scores(variant)[framework].graphs
        if kind != SPECIFIC:
            return tuple(each.all if kind == ALL else each.counts[kind] for _, each in sorted(graphs.items()))
        key = variant, framework
        if variant in self._saved_counts:
            self._own_counts[key] = self._saved_counts[variant].own[framework]
        elif key not in self._own_counts:
            self._own_counts[key] = own_counts(framework, self.gold, self.predictions(variant))
        return tuple(self._own_counts[key][graph_id] for graph_id in sorted(graphs))

    def check_agreement(self) -> None:
        """Documents that drew on both a table and other predictions than its own would mislead."""
        if not (table := self.table3) or not (self.gold or self._saved_counts):
            return
        is_official = table.search == "official"
        # Release 0.1.0 read dominance otherwise in a UCCA graph with a cycle.
        slack = {} if is_official else {"ucca": 0.01}
        for variant in self.variants:
            scores = self.scores(variant) if is_official else self._scored(variant, score_mrp)
            stated = table.rows.get(variant, {})
            if scores.keys() != stated.keys() or not all(
                isclose(scores[n].all.f, stated[n], abs_tol=slack.get(n, 0)) for n in stated
            ):
                path = (
                    self.folder / COUNTS if variant in self._saved_counts else self.predictions_file(variant)
                )
                raise UserError(
                    f"{path} does not have the scores in {TABLE3}. Give the command that made them again."
                )

    def rescore_as_published(self) -> None:
        """A table of release 0.1.0 gets today's test scores, if all its predictions are there."""
        table = self.table3
        if table and table.search != "official" and self.gold and table.rows.keys() <= {*self.variants}:
            changes = {"notes": _renewed_notes(table.notes, table.training_data)}
            self.table3 = table.rescored(self.all_scores()).model_copy(update=changes)

    def check_rescorable(self) -> None:
        """Without gold and predicted graphs, the documents would lose intervals, verdicts and metrics."""
        for variant, row in self.table3.comparisons.items() if self.table3 else ():
            can_be_scored = variant in self._saved_counts or (self.gold and variant in self.variants)
            if any(each.interval for each in row.values()) and not can_be_scored:
                raise UserError(
                    f"{self.folder} has no {layout.predictions(variant) if self.gold else 'gold graphs'}, so "
                    "its intervals cannot be computed again. Its documents are unchanged. To renew them, "
                    f"give a table's command{' with --record' if self.is_recorded else ''}."
                )

    def read(self, name: str, model: type[_Model]) -> _Model | None:
        return read_model(self.folder / name, model) if (self.folder / name).exists() else None


def column_title(column: str, table: Table3 | None = None) -> str:
    """The heading of a column. Given the `table`, it is for our own scores, and says if PSD is derived."""
    if column == "psd" and table and table.derived_psd:
        return "PSD (derived)"
    return "Average" if column == AVERAGE else column.upper()


def format_with_rank(score: float | None, rank: int | None) -> str:
    return format_score(score) + (f" /{rank}" if rank else "")


def run_caption(table: Table3) -> str:
    return f"on the {table.corpus} corpus, size {table.size}"


def ranks_of(table: Table3, scores: Mapping[str, float]) -> dict[str, int]:
    return (
        {}
        if table.comparability.why_no_ranks
        else {name: rank(name, score) for name, score in scores.items()}
    )


def scores_on_test_set(scores: Mapping[str, Mapping[str, MrpScore]]) -> dict[str, Any]:
    """The fields of `Table3` that follow from the test scores, which are by variant and framework."""
    test = {variant: {name: row[name].as_json() for name in row} for variant, row in scores.items() if row}
    baseline = f1_scores(test.pop(places.BASELINE_ROW, {}))
    rows = {variant: f1_scores(row) for variant, row in test.items()}
    return {
        "search": "official",
        "rows": rows,
        "averages": {
            name: task_average(row.values()) for name, row in rows.items() if len(row) == len(FRAMEWORKS)
        },
        "edges": {variant: f1_scores(row, "edges") for variant, row in test.items()},
        "by_type": {variant: f1_by_type(row) for variant, row in test.items()},
        "baseline": baseline,
    }


def f1_scores(row: Mapping[str, _Counts], kind: str = "all") -> Scores:
    return {name: counts[kind]["f"] for name, counts in row.items()}


def f1_by_type(row: Mapping[str, _Counts]) -> dict[str, Scores]:
    """F1 by framework and type of tuple, without the types that a framework does not have."""
    return {
        name: {kind: counts[kind]["f"] for kind in KINDS if counts[kind]["g"] or counts[kind]["s"]}
        for name, counts in row.items()
    }


def _training_data_of(corpus: str) -> str:
    """The training data of a table that does not state its own."""
    return _EARLIER_OPEN if corpus == "open" else CORPORA[corpus].training_data


def _renewed_notes(notes: list[str], training_data: str) -> list[str]:
    """The notes of a table whose predictions have been scored again, as the published systems were."""
    renewed = [
        f"Release 0.1.0 trained these networks, on {training_data}. They have been scored again since."
    ]
    for note in notes:
        renewed += next((new for start, new in _RENEWED_NOTES.items() if note.startswith(start)), [note])
    return renewed
