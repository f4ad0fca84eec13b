"""How far a run is the paper's experiment: in its data, in its features, and setting by setting."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple, Self

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.config.search import Range
from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.corpora import MRP2019
from hitachi_mrp.corpora.store import Contents
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import cell_name
from hitachi_mrp.reproduction.hitachi.variants import ROWS
from hitachi_mrp.reproduction.report.comparison import Comparability
from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.reproduction.workflow.provenance import Provenance
from hitachi_mrp.settings import Strict

# The task's release, as its organisers describe it.
TRAINING_GRAPHS = {"dm": 35_656, "psd": 35_656, "eds": 35_656, "ucca": 6_572, "amr": 56_240}
EVALUATION_SENTENCES = 6_288
_LEFT_OUT = 0.01  # the share of training graphs that may have been dropped as flawed
_ORIGINAL_ELMO = (3, 1024)  # its layers and their width
_BERT_LARGE = (1024,)


TASK_TITLES = {"sdp": "DM and PSD", "eds": "EDS", "ucca": "UCCA", "amr": "AMR", "multitask": "Multi-task"}
MOST_VALUES = 3  # the trials of a longer search are given as a range
_EVERYWHERE = "all"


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


class Training(NamedTuple):
    """A training of one of Table 3's variants, as a provenance records it."""

    name: str
    variant: str
    trial: int | None  # its number in a search
    frameworks: list[str]  # those whose cells it fills
    record: Mapping[str, Any]


def variant_and_trial(training: str) -> tuple[str, int | None]:
    """Results of every release store a training under a name such as `sfl.ucca.2`, as in `curves/`."""
    parts = training.split(".")
    return parts[0], int(parts[-1]) if parts[-1].isdecimal() else None


def recorded_trainings(provenance: Provenance) -> list[Training]:
    """The trainings of the variants, without the ablated ones."""
    jobs, trainings = provenance.get("jobs", {}), []
    for job, record in jobs.items():
        name = job.removeprefix("train.")
        variant, trial = variant_and_trial(name)
        if "start_from" in record and variant in ROWS:
            cells = {each: jobs.get(cell_name(variant, each), {}) for each in FRAMEWORKS}
            frameworks = [each for each, cell in cells.items() if name in cell.get("members", ())]
            trainings.append(Training(name, variant, trial, frameworks, record))
    return trainings


def features_table(provenance: Provenance) -> Table | None:
    """The pretrained features of the trainings, beside the paper's. None if the provenance lacks them."""
    used = [each.record.get("features") for each in recorded_trainings(provenance)]
    if not (used := [features for features in used if features]):
        return None
    rows = [
        [
            title,
            in_paper,
            ", ".join(dict.fromkeys(describe(each[key]) for each in used if each[key])) or "off",
        ]
        for key, title, in_paper, describe in (
            ("glove", "Word vectors", "GloVe 840B", _describe_vectors),
            ("elmo", "ELMo", "the original ELMo", lambda source: Path(source).name),
            ("bert", "BERT, in the rows that have it", "all of bert-large-uncased", describe_bert),
        )
    ]
    return Table("Pretrained features", ["Feature", "Paper", "This run"], [rows], [], text_columns=(0, 1, 2))


def describe_bert(source: str) -> str:
    """Only a name on the hub can be cut. A folder's path is absolute by now."""
    name, _, layers = Path(source).name.partition(":")
    if Path(source).is_absolute() or not layers.isdecimal():
        return Path(source).name
    return f"only the first {'layer' if int(layers) == 1 else f'{int(layers)} layers'} of {name}"


def _describe_vectors(source: str) -> str:
    return "spaCy's word vectors" if source == TAGGER_VECTORS else Path(source).name


def settings_tables(provenance: Provenance) -> list[Table]:
    """The settings that differ from the paper's, in a table for each task that has any."""
    tables = []
    for title, changes in _changes(provenance).items():
        sections = [
            [["" if at else key, *row[1:]] for at, row in enumerate(map(list, rows))]
            for key, rows in groupby(changes, lambda change: change.key)
        ]
        header = ["Setting", "Paper", "This run", "Where"]
        tables.append(Table(f"{title}: {len(sections)} changed", header, sections, [], (0, 1, 2, 3)))
    return tables


def settings_note(provenance: Provenance) -> str | None:
    """The same differences in one note, for a run that has few."""
    values: dict[str, list[str]] = defaultdict(list)
    for title, changes in _changes(provenance).items():
        for key, in_paper, ours, where in sorted(changes, key=lambda each: each.where != _EVERYWHERE):
            scope = title if where == _EVERYWHERE else where if where in title else f"{title}, in {where}"
            values[scope].append(f"{key} {ours} ({in_paper})")
    listed = " ".join(f"{where}: {', '.join(each)}." for where, each in values.items())
    return f"These settings differ from the paper's, which are in brackets. {listed}" if listed else None


class _Change(NamedTuple):
    key: str
    in_paper: str
    ours: str
    where: str  # the variants, or the framework of a run that has one variant


_Place = tuple[str, str | None]  # a variant, and a framework if Table 4 chose its values apart
_Values = dict[str, list[tuple[str, Any]]]  # by setting, the paper's value and ours in each training


def _changes(provenance: Provenance) -> dict[str, list[_Change]]:
    """The changes by the title of their task. Variants that change a setting alike share one."""
    by_task: dict[str, list[Training]] = defaultdict(list)
    for training in recorded_trainings(provenance):
        by_task[training.record["settings"]["task"]].append(training)
    changes = {}
    for task in (task for task in TASK_TITLES if task in by_task):
        values = _changed_values(task, by_task[task], replace(Recipe.resolve(), seed=provenance["seed"]))
        alike: dict[tuple[str, str, str], list[_Place]] = defaultdict(list)
        for key in sorted({key for each in values.values() for key in each}):
            for place in (place for place in values if key in values[place]):
                in_paper, ours = zip(*values[place][key], strict=True)
                alike[key, ", ".join(dict.fromkeys(in_paper)), _summarised(ours)].append(place)
        if alike:
            changes[TASK_TITLES[task]] = [_Change(*row, _where(at, [*values])) for row, at in alike.items()]
    return changes


def _changed_values(task: str, trainings: Sequence[Training], paper: Recipe) -> dict[_Place, _Values]:
    """Each setting draws from its own random stream, so a trial differs only where its range does."""
    values: dict[_Place, _Values] = defaultdict(lambda: defaultdict(list))
    for name, variant, trial, frameworks, record in sorted(
        trainings, key=lambda each: [*ROWS].index(each.variant)
    ):
        space = paper.spaces[task] if trial and task in paper.trials else {}
        expected: dict[str | None, Settings]
        if record["start_from"]:
            expected = {None: paper.fine_tuning(task)}
        elif trial and space:
            expected = {None: paper.trial(task, trial)}
        elif task == "sdp":
            expected = {
                each: paper.untuned(task, each) for each in frameworks or ["psd" if "psd" in name else "dm"]
            }
        else:
            expected = {None: paper.untuned(task)}
        # The size of a feature's MLP means nothing while the feature is off.
        unused = {f"{key}_mlp" for key, source in record.get("features", {}).items() if not source}
        for framework, settings in expected.items():
            changed = values[variant, framework]
            for key, value in settings.model_dump(mode="json", exclude=unused).items():
                if (ours := record["settings"].get(key, value)) != value:
                    is_searched = isinstance(space.get(key), dict)
                    changed[key].append((_range(Range(**space[key])) if is_searched else _shown(value), ours))
    trials = sum(each.variant == "sfl" for each in trainings)
    if trials and trials != paper.trials.get(task, trials):
        values["sfl", None]["trials"].append((str(paper.trials[task]), trials))
    return values


def _where(places: Sequence[_Place], every: Sequence[_Place]) -> str:
    if len(places) == len(every):
        return _EVERYWHERE
    if len({variant for variant, _ in every}) == 1:
        return " and ".join(str(framework).upper() for _, framework in places)
    titles = []
    for variant, framework in places:
        is_whole = all(place in places for place in every if place[0] == variant)
        titles.append(ROWS[variant] if is_whole else f"{ROWS[variant]} for {str(framework).upper()}")
    return ", ".join(dict.fromkeys(titles))


def _range(searched: Range) -> str:
    if searched.choices:
        return " or ".join(map(_shown, searched.choices))
    ends = searched.uniform or [10**exponent for exponent in searched.log10_uniform or ()]
    return " to ".join(map(_shown, ends))


def _summarised(values: Sequence[Any]) -> str:
    shown = list(dict.fromkeys(map(_shown, values)))
    if len(shown) > MOST_VALUES and all(isinstance(value, int | float) for value in values):
        return f"{_shown(min(values))} to {_shown(max(values))}"
    return ", ".join(shown)


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_shown, value))})"
    return f"{value:.3g}" if isinstance(value, float) else str(value).lower()
