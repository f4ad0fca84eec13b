"""The settings class of each task, and the kinds that its settings declare.

A task is what one training learns: a framework, DM with PSD, or the four frameworks of multi-task training.
"""

from typing import Annotated, Literal

from pydantic import BeforeValidator, NonNegativeFloat, PositiveInt, SerializeAsAny

from hitachi_mrp.improved.settings import AmrSwitches, SdpSwitches, SharedSettings, UccaSwitches
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.settings import CommonSettings, Kind, OnlyFor, Share


class MultiTaskSettings(SdpSwitches, UccaSwitches, AmrSwitches):
    """Table 5's multi-task run. `training.multitask` turns the coefficients into equation 25."""

    task: Literal["multitask"] = "multitask"
    lambda_biaffine: NonNegativeFloat
    lambda_label: Share
    lambda_frame: NonNegativeFloat
    lambda_remote: NonNegativeFloat
    lambda_pointer: NonNegativeFloat
    lambda_generation: NonNegativeFloat
    lambda_coverage: NonNegativeFloat

    amr_repeats: PositiveInt = 1  # not in the paper: how often an epoch has each AMR sentence


def task_settings() -> dict[str, type[CommonSettings]]:
    own = {framework.task: framework.settings for framework in REGISTRY.values()}
    return own | {"multitask": MultiTaskSettings}


def _of_its_task(value: object) -> object:
    if not isinstance(value, dict):
        return value
    kinds = task_settings() | {"shared": SharedSettings}  # no overlay reaches that one
    if (task := str(value.get("task"))) not in kinds:
        raise ValueError(f"unknown task `{task}`")
    return kinds[task].model_validate(value)


Settings = Annotated[SerializeAsAny[CommonSettings], BeforeValidator(_of_its_task)]
"""The settings of any task. As a pydantic field, it is read as the class that its `task` names."""


def keys_of(task: str) -> set[str]:
    return set(task_settings()[task].model_fields) - {"task"}


def fixes_a_shape(key: str) -> bool:
    """Whether a setting decides the shape of weights or a codec, so that fine-tuning must inherit it."""
    return Kind.SHAPING in _marks(key)


def is_decoding(key: str) -> bool:
    """Whether a trained network can be given the setting without training it again."""
    return Kind.DECODING in _marks(key)


def only_for(key: str) -> str | None:
    """The framework of a joint run without which the setting has no effect, if there is one."""
    return next((mark.framework for mark in _marks(key) if isinstance(mark, OnlyFor)), None)


def _marks(key: str) -> list[object]:
    fields = (kind.model_fields.get(key) for kind in task_settings().values())
    return [mark for field in fields if field for mark in field.metadata]
