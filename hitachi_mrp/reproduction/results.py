"""What a run folder or a recorded one holds. Each file is read and scored once, when first asked for."""

from collections.abc import Callable
from functools import cached_property
from math import isclose
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, RootModel

from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.store import CONTENTS, CorpusStore
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_model
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction import upgrade
from hitachi_mrp.reproduction.hitachi.ablations.results import Ablations
from hitachi_mrp.reproduction.hitachi.experiment import ROWS
from hitachi_mrp.reproduction.official_scoring import score_as_published
from hitachi_mrp.reproduction.published import ALL, SPECIFIC
from hitachi_mrp.reproduction.table3 import Table3
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.provenance import Provenance, have_one_origin, read_provenance
from hitachi_mrp.scoring.metrics import own_counts
from hitachi_mrp.scoring.mrp import MrpScore, score_mrp
from hitachi_mrp.scoring.score import Counts

TABLE3, SIZES, COUNTS = "table3.json", "corpus.json", "counts.json"

_Model = TypeVar("_Model", bound=BaseModel)
_Scorer = Callable[[list[Graph], list[Graph]], dict[str, MrpScore]]


class SentenceCounts(BaseModel):
    """A variant's counts for each test sentence, by framework. The tables need no more of its predictions."""

    mrp: dict[str, MrpScore]
    own: dict[str, dict[str, Counts]]  # of the framework's own metric


SavedCounts = RootModel[dict[str, SentenceCounts]]


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._predictions: dict[str, list[Graph]] = {}
        self._scores: dict[str, dict[str, MrpScore]] = {}
        self._own_counts: dict[tuple[str, str], dict[str, Counts]] = {}

    def copied_to(self, folder: Path) -> "Results":
        """Those of a folder that these predictions were copied to, which need no scoring again."""
        copy = Results(folder)
        copy.gold, copy._scores, copy._own_counts = self.gold, self._scores, self._own_counts
        return copy

    def sentence_counts(self) -> dict[str, SentenceCounts]:
        """By variant. Numbers take the place of the ids, in their order, since an id may quote its text."""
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
        """What the record of a licensed corpus has in place of predictions."""
        saved = self.read(COUNTS, SavedCounts) if self.is_recorded else None
        return saved.root if saved else {}

    @property
    def is_recorded(self) -> bool:
        """Recorded results are for sharing, so nothing that is written there may hold a test sentence."""
        return not (self.folder / layout.WORK).is_dir()

    @cached_property
    def table3(self) -> Table3 | None:
        table = self.read(TABLE3, Table3)
        if table and table.corpus not in CORPORA:
            raise UserError(f"{self.folder / TABLE3}: there is no corpus {table.corpus}")
        if table and not table.training_data:
            return table.model_copy(update={"training_data": upgrade.training_data_of(table.corpus)})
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
        """What to say of ablations that another run left beside the table."""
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
        """The corpus's, with the report of its build."""
        contents = self.read(SIZES, RootModel[dict[str, Any]])
        return contents.root if contents else {}

    @property
    def variants(self) -> list[str]:
        """Those with predictions or their counts, in the table's order. The baseline has predictions too."""
        return [
            variant
            for variant in ROWS
            if variant in self._saved_counts or (self.folder / layout.predictions(variant)).exists()
        ]

    @cached_property
    def gold(self) -> list[Graph]:
        """The test graphs. There are none for a recorded licensed run, or a release that lacks them."""
        if (self.folder / layout.CORPUS / CONTENTS).exists():
            examples = CorpusStore(self.folder / layout.CORPUS).examples("test", *FRAMEWORKS)
        elif self.table3 and CORPORA[self.table3.corpus].tests_on_lpps:
            return read_mrp(fetch(source("lpps")))
        else:
            examples = demo_examples("test") if self.table3 and self.table3.corpus == "demo" else []
        return [graph for example in examples for graph in example.graphs.values()]

    def predictions(self, variant: str) -> list[Graph]:
        if variant not in self._predictions:
            path = self.folder / layout.predictions(variant)
            self._predictions[variant] = read_mrp(path) if path.exists() else []
        return self._predictions[variant]

    def scores(self, variant: str) -> dict[str, MrpScore]:
        """By framework, for those that the variant has. `MrpScore.graphs` has each sentence's."""
        if variant in self._saved_counts:
            return self._saved_counts[variant].mrp
        if variant not in self._scores:
            self._scores[variant] = self._scored(variant, score_as_published)
        return self._scores[variant]

    def all_scores(self) -> dict[str, dict[str, MrpScore]]:
        return {variant: self.scores(variant) for variant in (*ROWS, layout.BASELINE_ROW)}

    def _scored(self, variant: str, scorer: _Scorer) -> dict[str, MrpScore]:
        system = self.predictions(variant)
        predicted = {graph.framework for graph in system}
        scores = scorer([graph for graph in self.gold if graph.framework in predicted], system)
        return {name: scores[name] for name in FRAMEWORKS if name in scores}

    def counts(self, variant: str, framework: str, kind: str = ALL) -> tuple[Counts, ...]:
        """Each sentence's, in the order of the ids, so that a resample is the same in every framework."""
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
                source = COUNTS if variant in self._saved_counts else layout.predictions(variant)
                raise UserError(
                    f"{self.folder / source} does not have the scores in {TABLE3}. "
                    "Give the command that made them again."
                )

    def rescore_as_published(self) -> None:
        """A table of release 0.1.0 gets today's test scores, if all its predictions are there."""
        table = self.table3
        if table and table.search != "official" and self.gold and table.rows.keys() <= {*self.variants}:
            changes = {"notes": upgrade.renewed_notes(table.notes, table.training_data)}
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
