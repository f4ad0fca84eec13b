"""Appendix A.2: the ranges of Table 4, and seeded random draws from them."""

import hashlib
import random
from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field, model_validator

from hitachi_mrp.errors import UserError
from hitachi_mrp.settings import Strict


class Range(Strict):
    """The values that a search tries for one setting."""

    choices: list[Any] | None = Field(None, min_length=1)
    uniform: tuple[float, float] | None = None
    log10_uniform: tuple[float, float] | None = None
    chosen: Any  # for the runs without a search: one value, or one for each framework

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        if sum(kind is not None for kind in (self.choices, self.uniform, self.log10_uniform)) != 1:
            raise ValueError("a range has exactly one of choices, uniform and log10_uniform")
        if self.log10_uniform and max(self.log10_uniform) > 0:
            raise ValueError("log10_uniform takes exponents of at most 0, such as [-3, -2]")
        return self

    def draw(self, generator: random.Random) -> Any:
        if self.uniform:
            return generator.uniform(*self.uniform)
        if self.log10_uniform:
            return 10 ** generator.uniform(*self.log10_uniform)
        return generator.choice(self.choices or [])


Space = Mapping[str, Any]
"""Settings by name. A value that is a mapping describes a `Range`."""


def draw(space: Space, seed: int) -> dict[str, Any]:
    """One trial. Each setting has its own random stream, so changing one range moves no other draw."""
    return {
        key: Range(**value).draw(random.Random(derive_seed(seed, key))) if isinstance(value, dict) else value
        for key, value in space.items()
    }


def chosen(space: Space, framework: str) -> dict[str, Any]:
    """The settings that the paper's search chose for a framework, or for a task of several."""
    values = {
        key: Range(**value).chosen if isinstance(value, dict) else value for key, value in space.items()
    }
    for key, value in values.items():
        if isinstance(value, dict) and framework not in value:
            raise UserError(f"bad setting: {key}: `chosen` also needs a value for `{framework}`")
    return {key: value[framework] if isinstance(value, dict) else value for key, value in values.items()}


def derive_seed(*parts: object) -> int:
    """A 32-bit seed that depends on every part, and on nothing else."""
    return int.from_bytes(hashlib.sha256("/".join(map(str, parts)).encode()).digest()[:4])
