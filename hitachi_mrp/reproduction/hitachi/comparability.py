"""How far a run is the paper's experiment: in its data, in its features, and setting by setting."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple, Self

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.config.search import Range
from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.store import Contents
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.variants import ROWS
from hitachi_mrp.reproduction.report.comparison import Comparability
from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.settings import Strict

# The task's release, as its organisers describe it.
TRAINING_GRAPHS = {"dm": 35_656, "psd": 35_656, "eds": 35_656, "ucca": 6_572, "amr": 56_240}
EVALUATION_SENTENCES = 6_288
_LEFT_OUT = 0.01  # the share of training graphs that may have been dropped as flawed
_ORIGINAL_ELMO = (3, 1024)  # its layers and their width
_BERT_LARGE = (1024,)


TASK_TITLES = {"sdp": "DM and PSD", "eds": "EDS", "ucca": "UCCA", "amr": "AMR", "multitask": "Multi-task"}
MOST_VALUES = 3  # the trials of a longer search are given as a range


class RunComparability(Strict):
    """What a run has in common with the paper's experiment."""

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

    def with_published(self, both_on_lpps: bool = False, with_bert: bool = False) -> Comparability:
        """The published score is on the evaluation set, unless it and ours are both on LPPS."""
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


class _Change(NamedTuple):
    task: str
    variant: str
    key: str
    in_paper: str
    value: Any


def settings_tables(provenance: Mapping[str, Any]) -> list[Table]:
    """The settings that differ from the paper's, in a table for each task that has any."""
    changes = list(_changes(provenance))
    tables = []
    for task, title in TASK_TITLES.items():
        of_task = [change for change in changes if change.task == task]
        if keys := sorted({change.key for change in of_task}):
            variants = {change.variant for change in of_task}
            sections = [_rows([each for each in of_task if each.key == key], variants) for key in keys]
            header = ["Setting", "Paper", "This run", "Variants"]
            tables.append(
                Table(f"{title}: {len(keys)} changed", header, sections, [], text_columns=(0, 1, 2, 3))
            )
    return tables


def _rows(changes: list[_Change], variants: set[str]) -> list[list[str]]:
    """Of one setting. Variants that change it alike share a row."""
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for variant, title in ROWS.items():
        if own := [change for change in changes if change.variant == variant]:
            in_paper = ", ".join(dict.fromkeys(change.in_paper for change in own))
            alike[in_paper, _summarised([change.value for change in own])].append(title)
    return [
        [
            "" if at else changes[0].key,
            *values,
            "all" if len(titles) == len(variants) else ", ".join(titles),
        ]
        for at, (values, titles) in enumerate(alike.items())
    ]


def _changes(provenance: Mapping[str, Any]) -> Iterator[_Change]:
    """Each setting draws from its own random stream, so a trial differs only where its range does."""
    paper = replace(Recipe.resolve(), seed=provenance["seed"])
    trials: dict[str, int] = defaultdict(int)
    for name, job in provenance["jobs"].items():
        variant, _, rest = name.removeprefix("train.").partition(".")
        if "settings" not in job or variant not in ROWS:
            continue
        task, last = job["settings"]["task"], rest.rpartition(".")[2]
        if job["start_from"]:
            expected = paper.fine_tuning(task)
        elif last.isdigit():
            expected = paper.trial(task, int(last))
            trials[task] += 1
        else:
            expected = paper.untuned(task, last if last in FRAMEWORKS else None)
        for key, value in expected.model_dump(mode="json").items():
            if job["settings"].get(key, value) != value:
                searched = paper.spaces[task].get(key) if last.isdigit() else None
                in_paper = _range(Range(**searched)) if isinstance(searched, dict) else _shown(value)
                yield _Change(task, variant, key, in_paper, job["settings"][key])
    for task, count in trials.items():
        if count != paper.trials[task]:
            yield _Change(task, "sfl", "trials", str(paper.trials[task]), count)


def _range(searched: Range) -> str:
    if searched.choices:
        return " or ".join(map(_shown, searched.choices))
    ends = searched.uniform or [10**exponent for exponent in searched.log10_uniform or ()]
    return " to ".join(map(_shown, ends))


def _summarised(values: list[Any]) -> str:
    shown = list(dict.fromkeys(map(_shown, values)))
    if len(shown) > MOST_VALUES and all(isinstance(value, int | float) for value in values):
        return f"{_shown(min(values))} to {_shown(max(values))}"
    return ", ".join(shown)


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_shown, value))})"
    return f"{value:.3g}" if isinstance(value, float) else str(value).lower()
