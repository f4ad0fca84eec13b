"""In which respects a run is the paper's experiment, from its data and settings."""

from math import isclose
from pathlib import Path
from typing import Self

from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.store import Contents
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.tables.comparison import Comparability
from hitachi_mrp.settings import Strict
from hitachi_mrp.training.recipe import Recipe

# The task's release, as its organisers describe it.
TRAINING_GRAPHS = {"dm": 35_656, "psd": 35_656, "eds": 35_656, "ucca": 6_572, "amr": 56_240}
EVALUATION_SENTENCES = 6_288
_LEFT_OUT = 0.01  # the share of training graphs that may have been dropped as flawed
_ORIGINAL_ELMO = (3, 1024)  # its layers and their width
_BERT_LARGE = (1024,)


class Likeness(Strict):
    official_test_set: bool = False
    official_training_data: bool = False
    paper_settings: bool = False  # Tables 4 and 5, and the number of trials
    glove: bool = False  # from a file, not a stand-in
    original_elmo: bool = False
    bert_large: bool = False

    @classmethod
    def of(cls, experiment: Experiment, contents: Contents) -> Self:
        licensed, features = experiment.corpus == MRP2019, experiment.recipe.features
        parts = [contents.graphs[part] for part in ("train", "stopping", "tuning")]
        whole = all(
            isclose(sum(part[name] for part in parts), count, rel_tol=_LEFT_OUT)
            for name, count in TRAINING_GRAPHS.items()
        )
        scored = contents.sentences["test"] == EVALUATION_SENTENCES and not contents.sentences["unscored"]
        ours, papers = (
            (recipe.random_search, recipe.trials, recipe.spaces, recipe.fine_tuning_spaces)
            for recipe in (experiment.recipe, Recipe.resolve())
        )
        return cls(
            official_test_set=licensed and scored,
            official_training_data=licensed and whole,
            paper_settings=ours == papers,
            glove=features.glove not in (None, TAGGER_VECTORS),
            original_elmo=features.elmo is not None and _is_original(Elmo(Path(features.elmo))),
            bert_large=not experiment.why_no_bert and _is_large(features.bert or ""),
        )

    def comparability(self, both_on_lpps: bool = False, with_bert: bool = False) -> Comparability:
        """With a published score on the evaluation set, unless it and ours are both on LPPS."""
        same_features = self.glove and self.original_elmo and (self.bert_large or not with_bert)
        return Comparability(
            same_test_set=both_on_lpps or self.official_test_set,
            same_training_data=self.official_training_data,
            same_size=self.paper_settings and same_features,
        )

    @property
    def why_no_ranks(self) -> str | None:
        """A team could choose its own model, so the size does not matter."""
        if not self.official_test_set:
            return "they are not on the whole evaluation set, which the teams were ranked on"
        if not self.official_training_data:
            return "they are not from the task's training data, which the teams had"
        return None


def _is_original(elmo: Elmo) -> bool:
    return elmo.shape == _ORIGINAL_ELMO and not elmo.trained_on


def _is_large(bert: str) -> bool:
    """A folder's path is absolute by now, and its name says nothing."""
    if Path(bert).is_absolute():
        return Bert(bert).shape == _BERT_LARGE
    return bert == Recipe.resolve().features.bert
