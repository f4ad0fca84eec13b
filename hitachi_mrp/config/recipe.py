"""A recipe is Tables 4 and 5 with overlays on them: the settings of every training run in an experiment."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pydantic import ValidationError

from hitachi_mrp.config import search
from hitachi_mrp.config.overlay import FILES, Overlay
from hitachi_mrp.config.tasks import Settings, fixes_a_shape, is_decoding, keys_of, task_settings
from hitachi_mrp.corpora.catalogue import Supplied
from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import RESOURCES, read_resource
from hitachi_mrp.registry import REGISTRY, frameworks_of
from hitachi_mrp.settings import FeatureSources


def presets(size: str, corpus: str) -> list[Overlay]:
    names = {"paper": [], "small": ["small", corpus]}[size]
    return list(map(preset, names))


def preset(name: str) -> Overlay:
    """A preset's row `improved` starts from the switches of the preset of that name."""
    overlay = Overlay.read(RESOURCES / "presets" / f"{name}.yaml")
    if not overlay.improved:
        return overlay
    switches = preset("improved")
    row = {task: switches.section(task) | (changes or {}) for task, changes in overlay.improved.items()}
    return overlay.model_copy(update={"improved": row})


@dataclass(frozen=True)
class Recipe:
    seed: int
    trials: dict[str, int]
    features: FeatureSources
    spaces: dict[str, dict[str, Any]]  # by task, for the runs that start from random weights
    fine_tuning_spaces: dict[str, dict[str, Any]]  # for those that start from the multi-task model
    improved: dict[str, dict[str, Any]] | None = None  # by framework, the changes to its run without a search
    supplied: Supplied = field(default_factory=Supplied)
    random_search: bool = True  # without it, trials have the chosen values and differ only in their seed

    @classmethod
    def resolve(cls, overlays: Sequence[Overlay] = ()) -> Self:
        """The paper's values, changed by each overlay in turn.

        They start from `table4.yaml`, `table5.yaml`, `text.yaml` and `guesses.yaml` in `resources/paper/`.
        An overlay's `all` and its section for a task also change that task's fine-tuning.
        """
        spaces, fine_tuning = _published_spaces()
        top_level: dict[str, Any] = {}
        trials: dict[str, int] = {}
        unstated = [Overlay.read(RESOURCES / "paper" / name) for name in ("text.yaml", "guesses.yaml")]
        for overlay in (*unstated, *overlays):
            top_level |= overlay.model_dump(
                include={"seed", "random_search", "precision", "redwoods", "held_out", *FILES},
                exclude_unset=True,
            )
            trials |= {str(task): count for task, count in overlay.trials.items()}
            for task, space in spaces.items():
                space |= _known_to(task, overlay.all) | overlay.section(task)
            for task, space in fine_tuning.items():
                space |= _known_to(task, overlay.all | overlay.section(task) | overlay.fine_tuning)
        multitask = _settings("multitask", search.chosen(spaces["multitask"], "multitask")).model_dump()
        shapes = {key: value for key, value in multitask.items() if fixes_a_shape(key)}
        for task, space in fine_tuning.items():
            space |= _known_to(task, shapes)
        features, supplied = (
            {key: value for key, value in top_level.items() if key in kind.model_fields}
            for kind in (FeatureSources, Supplied)
        )
        recipe = cls(
            top_level["seed"],
            trials,
            FeatureSources(**features),
            spaces,
            fine_tuning,
            _improvements(overlays),
            Supplied(**supplied),
            top_level.get("random_search", True),
        )
        recipe._check_single_runs()
        return recipe

    def trial(self, task: str, number: int) -> Settings:
        if not self.random_search:
            return self.untuned(task, frameworks_of(task)[0])
        return _settings(task, search.draw(self.spaces[task], search.derive_seed(self.seed, task, number)))

    def untuned(self, task: str, framework: str | None = None) -> Settings:
        """The settings of a single run, with the values that were chosen for `framework`."""
        return _settings(task, search.chosen(self.spaces[task], framework or task))

    def fine_tuning(self, task: str) -> Settings:
        return _settings(task, search.chosen(self.fine_tuning_spaces[task], task))

    def improvements(self, framework: str, *, decoding: bool) -> dict[str, Any]:
        """The changes in `improved`: those to decoding, or all the others."""
        changes = (self.improved or {}).get(framework, {})
        return {key: value for key, value in changes.items() if is_decoding(key) == decoding}

    def improved_training(self, framework: str) -> Settings:
        """The improved settings without the changes to decoding, so that trying one trains nothing again."""
        return self._changed(framework, self.improvements(framework, decoding=False))

    def improved_decoding(self, framework: str) -> dict[str, Any]:
        changed = self._changed(framework, (self.improved or {}).get(framework, {})).model_dump(mode="json")
        trained = self.improved_training(framework).model_dump(mode="json")
        return {key: value for key, value in changed.items() if value != trained[key]}

    def with_improvements(self, framework: str) -> Self:
        """The recipe in which all runs of the framework's task have its improved training."""
        task = REGISTRY[framework].task
        space = self.spaces[task] | self.improvements(framework, decoding=False)
        return replace(self, spaces=self.spaces | {task: space})

    def _changed(self, framework: str, changes: dict[str, Any]) -> Settings:
        task = REGISTRY[framework].task
        return _settings(task, search.chosen(self.spaces[task] | changes, framework))

    def _check_single_runs(self) -> None:
        """Refuse a bad value now, whichever variants are then run."""
        for name, framework in REGISTRY.items():
            self.untuned(framework.task, name)
            self.fine_tuning(framework.task)
            self.improved_decoding(name)
        self.untuned("multitask")


def _published_spaces() -> tuple[dict[str, dict[str, Any]], dict[str, dict[str, Any]]]:
    """Tables 4 and 5 by task: for the runs from random weights, and for fine-tuning.

    A task that the tables lack, such as EDS, takes the encoder and the optimiser that Table 4 chose for DM.
    """
    table4, table5 = read_resource("paper/table4.yaml"), read_resource("paper/table5.yaml")
    tasks, common = [framework.task for framework in REGISTRY.values()], table4["common"]
    listed = {task: common | table4[task] for task in tasks if task in table4}
    others = {task: _known_to(task, search.chosen(common, "dm")) for task in tasks if task not in table4}
    spaces = listed | others | {"multitask": table5["architecture"] | table5["multitask"]}
    return spaces, table5["fine_tuning"] | {task: dict(space) for task, space in others.items()}


def _improvements(overlays: Sequence[Overlay]) -> dict[str, dict[str, Any]] | None:
    improved: dict[str, dict[str, Any]] | None = None
    for overlay in overlays:
        if overlay.improved is not None:
            improved = improved or {name: {} for name in REGISTRY}
            for name, changes in improved.items():
                for section in (REGISTRY[name].task, name):
                    changes |= overlay.improved.get(section) or {}
        elif "improved" in overlay.model_fields_set:
            improved = None
    return improved


def _known_to(task: str, values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key in keys_of(task)}


def _settings(task: str, values: dict[str, Any]) -> Settings:
    try:
        return task_settings()[task](**values)
    except ValidationError as error:
        raise UserError(f"bad setting for {task}: {first_problem(error)}") from None
