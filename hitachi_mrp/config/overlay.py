"""An overlay is a YAML file of changes to the settings: a preset, or the user's own."""

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, PositiveInt, ValidationError, field_validator, model_validator

from hitachi_mrp.config import search
from hitachi_mrp.config.tasks import fixes_a_shape, is_decoding, keys_of, only_for, task_settings
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import read_yaml
from hitachi_mrp.registry import REGISTRY, frameworks_of
from hitachi_mrp.settings import FEATURES, Precision, Strict

FILES = (*FEATURES, "czengvallex")


class Overlay(Strict):
    """Changes to the settings. A section reaches the runs that it names; later sections win.

    Beside the fields, each task has a section of its own name, such as `ucca`.
    """

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, dict[str, Any]] = Field(init=False)

    seed: int | None = None
    trials: dict[Literal["sdp", "ucca", "amr"], PositiveInt] = {}
    random_search: bool | None = None
    glove: str | None = None
    elmo: str | None = None
    bert: str | None = None
    precision: Precision | None = None
    all: dict[str, Any] = {}
    fine_tuning: dict[str, Any] = {}
    improved: dict[str, dict[str, Any] | None] | None = None  # by task or framework
    redwoods: list[str] = []
    czengvallex: str | None = None
    held_out: dict[Literal["sdp", "ucca", "amr"], tuple[PositiveInt, PositiveInt]] = {}

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, written: dict[str, Any]) -> dict[str, Any]:
        _check_keys(written)
        return {key: value for key, value in written.items() if key in cls.model_fields or value != {}}

    @field_validator(*FILES, mode="before")
    @classmethod
    def _can_be_off(cls, value: object) -> object:
        if _is_on(value):
            raise ValueError("it takes a path or a name, or `off`")
        return None if str(value).lower() in ("off", "no", "false") else value

    @classmethod
    def read(cls, path: Path, must_exist: bool = True) -> Self:
        written = read_yaml(path)
        try:
            return cls._parse({} if written is None else written).located(path.parent.resolve(), must_exist)
        except ValidationError as error:
            raise UserError(f"{path}: {first_problem(error)}") from None
        except UserError as error:
            raise UserError(f"{path}: {error}") from None

    @classmethod
    def _parse(cls, written: object) -> Self:
        if not isinstance(written, dict):
            raise UserError("settings are written as `key: value` lines")
        _check_keys(written)
        # An empty section changes nothing, whereas an empty feature or row is turned off.
        overlay = cls.model_validate(
            {key: value for key, value in written.items() if value is not None or key in (*FILES, "improved")}
        )
        for section in _sections():
            for key, value in overlay.section(section).items():
                _check_entry(section, key, value)
        for section, changes in (overlay.improved or {}).items():
            _check_improvements(section, changes or {})
        return overlay

    def section(self, name: str) -> dict[str, Any]:
        return getattr(self, name, {})

    def settings_named(self) -> set[str]:
        """The hyperparameters that any of its sections sets."""
        sections = [*map(self.section, _sections()), *(self.improved or {}).values()]
        return {key for section in sections for key in section or ()}

    def located(self, folder: Path, must_exist: bool = True) -> Self:
        """A copy with its paths resolved from `folder`, since jobs run elsewhere."""
        paths: dict[str, Any] = {}
        for name in FILES:
            if (value := getattr(self, name)) and (name, value) != ("glove", TAGGER_VECTORS):
                path = _from(folder, value)
                if name == "bert" and not path.exists() and not value.startswith(("/", ".", "~")):
                    continue  # a name on the hub
                if must_exist and not path.exists():
                    raise UserError(f"`{name}` names {path}, which does not exist")
                paths[name] = str(path)
        if self.redwoods:
            profiles = [_from(folder, value) for value in self.redwoods]
            for profile in profiles:
                if not profile.is_dir():
                    raise UserError(f"`redwoods` names {profile}, which is not a folder")
            paths["redwoods"] = list(map(str, profiles))
        return self.model_copy(update=paths)

    def require_used(
        self, path: Path | None, unused: Mapping[str, str], frameworks: Collection[str] = REGISTRY.keys()
    ) -> None:
        """Refuse what a command would ignore.

        `unused` says why the command has no use for a top-level key or a switch. `frameworks` are those
        that it trains.
        """
        for place, reason in self._unused(unused, frameworks):
            raise UserError(f"{path}: {place} would have no effect, as {reason}. Leave it out.")

    def _unused(self, unused: Mapping[str, str], frameworks: Collection[str]) -> Iterator[tuple[str, str]]:
        for key, value in self:
            if key in unused and (value or (key == "improved" and value is not None)):
                yield f"`{key}`", unused[key]
        sections = [(f"`{name}`", name, self.section(name)) for name in _sections()]
        sections += [(f"`improved.{name}`", name, each or {}) for name, each in (self.improved or {}).items()]
        sections += [("`trials`", task, {task: count}) for task, count in self.trials.items()]
        for title, section, entries in sections:
            for key, value in entries.items():
                place = f"`{key}` in {title}"
                if key in unused and _is_on(value):
                    yield place, unused[key]
                elif section == "all":  # by its definition, it passes over the runs that lack a setting
                    if "multitask" in unused and not any(key in keys_of(f.task) for f in REGISTRY.values()):
                        yield place, unused["multitask"]
                elif section not in ("multitask", "fine_tuning"):
                    reached = [section] if section in REGISTRY else frameworks_of(section)
                    for needed in (reached, [only] if (only := only_for(key)) else reached):
                        if not set(needed) & set(frameworks):
                            titles = (REGISTRY[name].title for name in needed)
                            yield place, f"no {' or '.join(titles)} is trained"


def _sections() -> dict[str, list[str]]:
    """Each section, with the tasks that it reaches."""
    tasks = list(task_settings())
    fine_tuned = [task for task in tasks if task != "multitask"]
    return {"all": tasks, **{task: [task] for task in tasks}, "fine_tuning": fine_tuned}


def _check_keys(written: Collection[str]) -> None:
    known = [*Overlay.model_fields, *task_settings()]
    for key in written:
        if key not in known:
            raise UserError(f"`{key}` is not one of the top-level keys: {', '.join(known)}")


def _is_on(value: object) -> bool:
    return str(value).lower() in ("on", "yes", "true")


def _from(folder: Path, path: str) -> Path:
    return folder / os.path.expanduser(path)  # noqa: PTH111 (pathlib's raises on an unknown user)


def _check_improvements(section: str, changes: dict[str, Any]) -> None:
    tasks = {each: framework.task for name, framework in REGISTRY.items() for each in (framework.task, name)}
    if section not in tasks:
        raise UserError(f"`{section}` is not one of the sections of `improved`: {', '.join(tasks)}")
    for key, value in changes.items():
        if key not in keys_of(tasks[section]):
            raise UserError(f"`{section}` in `improved` has no setting `{key}`")
        if is_decoding(key) and section in REGISTRY and only_for(key) not in (None, section):
            raise UserError(f"`{key}` in `improved` is a setting of `{only_for(key)}`, not of `{section}`")
        if isinstance(value, dict):
            raise UserError(f"`improved` has no search, so `{key}` takes one value")


def _check_entry(section: str, key: str, value: object) -> None:
    if not any(key in keys_of(task) for task in _sections()[section]):
        raise UserError(f"`{section}` has no setting `{key}`")
    if section == "fine_tuning" and fixes_a_shape(key):
        raise UserError(f"fine-tuning takes `{key}` from `multitask`; set it there")
    if isinstance(value, dict):
        try:
            chosen = search.Range.model_validate(value).chosen
        except ValidationError as error:
            raise UserError(f"`{key}` in `{section}` is a bad range: {first_problem(error)}") from None
        runs = [name for task in _sections()[section] for name in (task, *frameworks_of(task))]
        for name in chosen if isinstance(chosen, dict) else ():
            if name not in runs:
                raise UserError(f"`{key}` in `{section}` is chosen for `{name}`, which is not among its runs")
