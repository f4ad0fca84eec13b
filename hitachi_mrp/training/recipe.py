"""Tables 4 and 5 with overlays on them: the settings of every training run in an experiment."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import PositiveInt, ValidationError

from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import RESOURCES, read_resource, read_yaml
from hitachi_mrp.frameworks.registry import REGISTRY
from hitachi_mrp.settings import DECODING, TASK_SETTINGS, FeatureSources, Settings, Strict, fixes_a_shape
from hitachi_mrp.training import search

_FEATURES = tuple(FeatureSources.model_fields)
_SECTIONS = {  # each with the tasks that it reaches
    "all": list(TASK_SETTINGS),
    **{task: [task] for task in TASK_SETTINGS},
    "fine_tuning": [task for task in TASK_SETTINGS if task != "multitask"],
}


class Overlay(Strict):
    """Changes to the settings. A section reaches the runs that it names; later sections win."""

    seed: int | None = None
    trials: dict[Literal["sdp", "ucca", "amr"], PositiveInt] = {}
    glove: str | None = None
    elmo: str | None = None
    bert: str | None = None
    all: dict[str, Any] = {}
    sdp: dict[str, Any] = {}
    eds: dict[str, Any] = {}
    ucca: dict[str, Any] = {}
    amr: dict[str, Any] = {}
    multitask: dict[str, Any] = {}
    fine_tuning: dict[str, Any] = {}
    improved: dict[str, dict[str, Any] | None] | None = None  # by task or framework
    redwoods: list[str] = []

    @classmethod
    def read(cls, path: Path) -> Self:
        written = read_yaml(path)
        try:
            return cls._parse({} if written is None else written).located(path.parent.resolve())
        except ValidationError as error:
            raise UserError(f"{path}: {first_problem(error)}") from None
        except UserError as error:
            raise UserError(f"{path}: {error}") from None

    @classmethod
    def _parse(cls, written: Any) -> Self:
        if not isinstance(written, dict):
            raise UserError("settings are written as `key: value` lines")
        for key in written:
            if key not in cls.model_fields:
                raise UserError(f"`{key}` is not one of the top-level keys: {', '.join(cls.model_fields)}")
        # An empty section changes nothing, whereas an empty feature or row is turned off.
        overlay = cls.model_validate(
            {
                key: value
                for key, value in written.items()
                if value is not None or key in (*_FEATURES, "improved")
            }
        )
        for section in _SECTIONS:
            for key, value in getattr(overlay, section).items():
                _check_entry(section, key, value)
        for section, changes in (overlay.improved or {}).items():
            _check_improvements(section, changes or {})
        return overlay

    def located(self, folder: Path) -> Self:
        """With its paths resolved from `folder`, since jobs run elsewhere."""
        paths: dict[str, Any] = {}
        for name in _FEATURES:
            if (value := getattr(self, name)) and (name, value) != ("glove", TAGGER_VECTORS):
                path = _from(folder, value)
                if path.exists():
                    paths[name] = str(path)
                elif name != "bert" or value.startswith(("/", ".", "~")):  # else a name on the hub
                    raise UserError(f"`{name}` names {path}, which does not exist")
        if self.redwoods:
            profiles = [_from(folder, value) for value in self.redwoods]
            for profile in profiles:
                if not profile.is_dir():
                    raise UserError(f"`redwoods` names {profile}, which is not a folder")
            paths["redwoods"] = list(map(str, profiles))
        return self.model_copy(update=paths)


def _from(folder: Path, path: str) -> Path:
    return folder / os.path.expanduser(path)  # noqa: PTH111 (pathlib's raises on an unknown user)


def presets(size: str, corpus: str) -> list[Overlay]:
    names = {"paper": [], "small": ["small", corpus]}[size]
    return [Overlay.read(RESOURCES / "presets" / f"{name}.yaml") for name in names]


@dataclass(frozen=True)
class Recipe:
    seed: int
    trials: dict[str, int]
    features: FeatureSources
    spaces: dict[str, dict[str, Any]]  # by task, for the runs that start from random weights
    fine_tuning_spaces: dict[str, dict[str, Any]]  # for those that start from the multi-task model
    improved: dict[str, dict[str, Any]] | None = None  # by framework, the changes to its run without a search
    redwoods: tuple[Path, ...] = ()

    @classmethod
    def resolve(cls, overlays: Sequence[Overlay] = ()) -> Self:
        """The paper's values, changed by each overlay in turn."""
        table4, table5 = read_resource("paper/table4.yaml"), read_resource("paper/table5.yaml")
        spaces = {task: table4["common"] | table4[task] for task in ("sdp", "ucca", "amr")}
        spaces["eds"] = _known_to("eds", search.chosen(table4["common"], "dm"))
        spaces["multitask"] = table5["architecture"] | table5["multitask"]
        fine_tuning = table5["fine_tuning"] | {"eds": dict(spaces["eds"])}
        top_level: dict[str, Any] = {}
        trials: dict[str, int] = {}
        unstated = [Overlay.read(RESOURCES / "paper" / name) for name in ("text.yaml", "guesses.yaml")]
        for overlay in (*unstated, *overlays):
            top_level |= overlay.model_dump(include={"seed", "redwoods", *_FEATURES}, exclude_unset=True)
            trials |= {str(task): count for task, count in overlay.trials.items()}
            for task, space in spaces.items():
                space |= _known_to(task, overlay.all) | getattr(overlay, task)
            for task, space in fine_tuning.items():
                space |= _known_to(task, overlay.all | getattr(overlay, task) | overlay.fine_tuning)
        multitask = search.chosen(spaces["multitask"], "multitask")
        shapes = {key: value for key, value in multitask.items() if fixes_a_shape(key)}
        for task, space in fine_tuning.items():
            space |= _known_to(task, shapes)
        seed, redwoods = top_level.pop("seed"), tuple(map(Path, top_level.pop("redwoods", ())))
        features = FeatureSources(**top_level)
        recipe = cls(seed, trials, features, spaces, fine_tuning, _improvements(overlays), redwoods)
        recipe._check_single_runs()
        return recipe

    def trial(self, task: str, number: int) -> Settings:
        return _settings(task, search.draw, self.spaces[task], search.derive_seed(self.seed, task, number))

    def untuned(self, task: str, framework: str | None = None) -> Settings:
        """The settings of a single run, with the values that were chosen for `framework`."""
        return _settings(task, search.chosen, self.spaces[task], framework or task)

    def fine_tuning(self, task: str) -> Settings:
        return _settings(task, search.chosen, self.fine_tuning_spaces[task], task)

    def improved_training(self, framework: str) -> Settings:
        """Without the changes to decoding, so that trying one of those trains nothing again."""
        changes = (self.improved or {}).get(framework, {})
        return self._changed(framework, {key: changes[key] for key in changes if key not in DECODING})

    def improved_decoding(self, framework: str) -> dict[str, Any]:
        changed = self._changed(framework, (self.improved or {}).get(framework, {})).model_dump(mode="json")
        trained = self.improved_training(framework).model_dump(mode="json")
        return {key: value for key, value in changed.items() if value != trained[key]}

    def _changed(self, framework: str, changes: dict[str, Any]) -> Settings:
        task = REGISTRY[framework].task
        return _settings(task, search.chosen, self.spaces[task] | changes, framework)

    def _check_single_runs(self) -> None:
        """So that a bad value is met now, whichever variants are then run."""
        for name, framework in REGISTRY.items():
            self.untuned(framework.task, name)
            self.fine_tuning(framework.task)
            self.improved_decoding(name)
        self.untuned("multitask")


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


def _check_improvements(section: str, changes: dict[str, Any]) -> None:
    tasks = {each: framework.task for name, framework in REGISTRY.items() for each in (framework.task, name)}
    if section not in tasks:
        raise UserError(f"`{section}` is not one of the sections of `improved`: {', '.join(tasks)}")
    for key, value in changes.items():
        if key not in _keys(tasks[section]):
            raise UserError(f"`{section}` in `improved` has no setting `{key}`")
        if isinstance(value, dict):
            raise UserError(f"`improved` has no search, so `{key}` takes one value")


def _check_entry(section: str, key: str, value: Any) -> None:
    if not any(key in _keys(task) for task in _SECTIONS[section]):
        raise UserError(f"`{section}` has no setting `{key}`")
    if section == "fine_tuning" and fixes_a_shape(key):
        raise UserError(f"fine-tuning takes `{key}` from `multitask`; set it there")
    if isinstance(value, dict):
        try:
            search.Range.model_validate(value)
        except ValidationError as error:
            raise UserError(f"`{key}` in `{section}` is a bad range: {first_problem(error)}") from None


def _keys(task: str) -> set[str]:
    return set(TASK_SETTINGS[task].model_fields) - {"task"}


def _known_to(task: str, values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key in _keys(task)}


def _settings(task: str, pick: Any, space: search.Space, by: object) -> Settings:
    try:
        return TASK_SETTINGS[task](**pick(space, by))
    except ValidationError as error:
        raise UserError(f"bad setting for {task}: {first_problem(error)}") from None
