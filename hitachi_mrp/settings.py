"""The hyperparameters that all training runs share, and the marks by which a setting declares its kind.

Each framework's folder adds its own rows of Tables 4 and 5. The values live in `resources/paper/` and
`resources/presets/`, so only switches have a default, and the default is always the paper's system. A switch
that is on by default is a part of that system, which an ablation can remove.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, ClassVar, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)


class Kind(Enum):
    """When a setting can change. An unmarked one affects training, and fine-tuning may change it."""

    SHAPING = auto()
    """It decides the shape of the weights or of a codec, so fine-tuning inherits it."""
    DECODING = auto()
    """A trained network can be given another value without training it again."""


@dataclass(frozen=True)
class OnlyFor:
    """Marks a setting of a joint run that has no effect unless this framework is trained."""

    framework: str


Rate = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Size = Annotated[PositiveInt, Kind.SHAPING]
ShapingSwitch = Annotated[bool, Kind.SHAPING]
DecodingSwitch = Annotated[bool, Kind.DECODING]

Precision = Literal["float32", "mixed"]
"""`mixed` allows int8, bfloat16, float16 and TF32 where they are faster."""

Term = tuple[str, str]
"""A framework, and the name of one of its head's losses."""

FEATURES = ("glove", "elmo", "bert")


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class FeatureSources(Strict):
    """Where section 3.1's pretrained features come from, and the precision of the run that reads them."""

    # None turns a feature off.
    glove: str | None = None  # a GloVe text file, or "spacy" for the tagger's word vectors
    elmo: str | None = None  # a folder with the weights and the options
    bert: str | None = None  # a folder, or a model's name on the Hugging Face hub
    precision: Precision = "float32"  # stored models that state none were trained so

    @property
    def by_name(self) -> dict[str, str | None]:
        return {name: getattr(self, name) for name in FEATURES}


class CommonSettings(Strict):
    """The encoder (section 3) and the optimiser (Appendix A.1). A subclass names its task."""

    task: str

    min_count: Size
    word_size: Size
    lemma_size: Size
    pos_size: Size
    entity_size: Size
    glove_mlp: Size
    elmo_mlp: Size
    bert_mlp: Size
    word_drop: Rate
    pos_drop: Rate
    lemma_drop: Rate
    encoder_layers: Size
    encoder_size: Size
    encoder_dropout: Rate

    learning_rate: PositiveFloat
    adam_betas: tuple[Rate, Rate]
    max_gradient_norm: PositiveFloat
    batch_size: PositiveInt
    epochs: PositiveInt
    patience: PositiveInt | None  # epochs without improvement before stopping; None runs them all
    min_updates: NonNegativeInt  # no model is kept, and training does not stop, before this many

    word_feature: ShapingSwitch = True
    lemma_feature: ShapingSwitch = True
    pos_feature: ShapingSwitch = True  # both the universal and the English tag
    entity_feature: ShapingSwitch = True

    # These three are not in the paper, and serve any framework.
    annealing: bool = False  # the learning rate falls linearly to zero, and the last epoch is kept
    extra_data: bool = False  # also train on the corpus's extra data, of a kind that the paper did not have
    standardised_bert: ShapingSwitch = False  # its features are standardised, and projected with no ReLU

    embeds_node_labels: ClassVar[bool] = False
    """Whether a head reads node labels through the encoder's lemma embedding."""
    pairwise_losses: ClassVar[tuple[str, ...]] = ()
    """The losses that are divided by a batch's pairs of tokens. All others are divided by its tokens."""

    def loss_weights(self) -> dict[Term, float]:
        """The weight of each loss term when this task is trained alone."""
        raise NotImplementedError

    @model_validator(mode="before")
    @classmethod
    def _has_no_boolean_for_a_number(cls, values: object) -> object:
        """Pydantic would take true and false for 1 and 0."""
        if isinstance(values, dict):
            for key, field in cls.model_fields.items():
                if isinstance(values.get(key), bool) and field.annotation is not bool:
                    raise ValueError(f"{key}: it is not a switch, so it cannot be true or false")
        return values


class BiaffineSettings(CommonSettings):
    """The edge and label classifiers of section 4.1."""

    edge_mlp: Size
    label_mlp: Size
    biaffine_dropout: Rate
    edge_dropout: Rate
    label_dropout: Rate


def biaffine_weights(frameworks: list[str], label: float, share: float = 1) -> dict[Term, float]:
    """The weights of `share` (λ L_label + (1 - λ) L_edge) for each framework, where λ is `label`."""
    parts = {"label": label, "edge": 1 - label}
    return {(name, part): share * weight for name in frameworks for part, weight in parts.items()}
