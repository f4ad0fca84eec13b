"""GCN-Sem's settings. The values live in `resources/gcn_sem/`: the paper's, the guesses, and the presets."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import RESOURCES, read_yaml
from hitachi_mrp.settings import Rate, Strict

SIZES = ("paper", "small", "quick", "demo")
SPELLING_LENGTH = 50  # characters to a word, which AllenNLP takes for granted

HeadTag = Literal["offset", "pos_offset"]


class TrainingSettings(Strict):
    learning_rate: PositiveFloat
    adam_betas: tuple[Rate, Rate]
    max_gradient_norm: PositiveFloat
    annealing: bool  # the learning rate falls linearly to zero
    batch_size: PositiveInt  # sentences
    epochs: PositiveInt
    patience: PositiveInt | None  # epochs without improvement before stopping; None runs them all
    min_updates: NonNegativeInt  # no epoch but the last is kept, and few are validated, before this many
    dropout: Rate


class ElmoSettings(TrainingSettings):
    size: PositiveInt = Field(multiple_of=2)  # of a layer's vector, half of it for each direction
    cells: PositiveInt
    layers: PositiveInt
    character_size: PositiveInt
    filters: tuple[PositiveInt, ...] = Field(min_length=1, max_length=SPELLING_LENGTH)  # of width 1, 2, ...
    highways: NonNegativeInt
    vocabulary: PositiveInt  # the most frequent words, which the language model predicts


class TaggerSettings(TrainingSettings):
    gcn: bool  # without it, only the self-loops are left: a dense layer of the same size
    gcn_size: PositiveInt
    lstm_size: PositiveInt
    input_dropout: Rate  # on ELMo's vectors
    head_tags: tuple[HeadTag, ...] = Field(min_length=1)
    projective: bool  # decode to the best tree without crossing arcs


class GcnSemSettings(Strict):
    seed: NonNegativeInt = Field(lt=2**32)
    elmo: ElmoSettings
    tagger: TaggerSettings

    @classmethod
    def resolve(cls, size: str = "paper", overlay: Path | None = None) -> Self:
        """The paper's values and the guesses, changed by the size's preset and then by the user's file."""
        if size not in SIZES:
            raise UserError(f"the size `{size}` is none of {', '.join(SIZES)}")
        names = ["settings", "guesses", *(f"presets/{name}" for name in SIZES[1 : SIZES.index(size) + 1])]
        paths = [*(RESOURCES / "gcn_sem" / f"{name}.yaml" for name in names), *filter(None, [overlay])]
        values: dict[str, Any] = {}
        for path in paths:
            values = _changed(cls, values, read_yaml(path), f"{path}: ")
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise UserError(f"{paths[-1]}: {first_problem(error)}") from None


def _changed(kind: type[BaseModel], values: dict[str, Any], changes: Any, place: str) -> dict[str, Any]:
    """An empty file or section changes nothing."""
    if not isinstance(changes, dict | None):
        raise UserError(f"{place}settings are written as `key: value` lines")
    values = dict(values)
    for key, value in (changes or {}).items():
        if key not in kind.model_fields:
            raise UserError(f"{place}`{key}` is none of the keys {', '.join(kind.model_fields)}")
        inner = kind.model_fields[key].annotation
        if inner in (ElmoSettings, TaggerSettings):
            value = _changed(inner, values.get(key, {}), value, f"{place}in `{key}`, ")
        elif isinstance(value, bool) and inner is not bool:  # pydantic would take it for 1 or 0
            raise UserError(f"{place}`{key}` is not a switch, so it cannot be true or false")
        values[key] = value
    return values
