"""The hyperparameters of one training run: the rows of Tables 4 and 5, and those that the paper omits.

The values live in `resources/paper/` and `resources/presets/`. Only switches have a default here, and it is
always the paper's system. A switch that is on by default is a part of that system, for an ablation to remove
(docs/settings.md). One that is off by default departs from the paper (docs/improvements.md).
"""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

Rate = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Precision = Literal["float32", "mixed"]
"""`mixed` allows int8 and bfloat16 where they are faster (docs/speed.md)."""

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
    min_count: PositiveInt
    word_size: PositiveInt
    lemma_size: PositiveInt
    pos_size: PositiveInt
    entity_size: PositiveInt
    glove_mlp: PositiveInt
    elmo_mlp: PositiveInt
    bert_mlp: PositiveInt
    word_drop: Rate
    pos_drop: Rate
    lemma_drop: Rate
    encoder_layers: PositiveInt
    encoder_size: PositiveInt
    encoder_dropout: Rate

    learning_rate: PositiveFloat
    adam_betas: tuple[Rate, Rate]
    max_gradient_norm: PositiveFloat
    batch_size: PositiveInt
    epochs: PositiveInt
    patience: PositiveInt | None  # epochs without improvement before stopping; None runs them all
    min_updates: NonNegativeInt  # no model is kept, and training does not stop, before this many

    word_feature: bool = True
    lemma_feature: bool = True
    pos_feature: bool = True  # both the universal and the English tag
    entity_feature: bool = True

    annealing: bool = False  # the learning rate falls linearly to zero, and the last epoch is kept
    extra_data: bool = False  # also train on the corpus's extra data, of a kind that the paper did not have

    @model_validator(mode="before")
    @classmethod
    def _has_no_boolean_for_a_number(cls, values: Any) -> Any:
        """Pydantic would take true and false for 1 and 0."""
        for key, field in cls.model_fields.items() if isinstance(values, dict) else ():
            if isinstance(values.get(key), bool) and field.annotation is not bool:
                raise ValueError(f"{key}: it is not a switch, so it cannot be true or false")
        return values


class BiaffineSettings(CommonSettings):
    edge_mlp: PositiveInt
    label_mlp: PositiveInt
    biaffine_dropout: Rate
    edge_dropout: Rate
    label_dropout: Rate


class SdpHeadSettings(BiaffineSettings):
    frame_mlp: PositiveInt
    frame_dropout: Rate

    semi_filter: bool = True  # DM: only the frames that the SEM-I or the training graphs give the lemma
    frequency_scaling: bool = True  # DM: a frame's probability is scaled by its frequency
    frame_lexicon: bool = True  # PSD: frames from the valency lexicon; without it there are none
    special_labels: bool = True  # PSD: labels such as #PersPron, instead of the lemma

    psd_repeats: PositiveInt = 1  # how often an epoch has each PSD sentence
    grammar_labels: bool = False  # DM's labels are spelt as the grammar's words, and not as lemmas
    likely_nodes: bool = False  # a token that probably has some arc gets its likeliest


class UccaHeadSettings(BiaffineSettings):
    pointer_dropout: Rate
    pointer_attention_size: PositiveInt
    position_size: PositiveInt
    order_lstm_size: PositiveInt

    ct_edges: bool = True  # several tokens can be one unit
    positional_encoding: bool = True
    order_lstm: bool = True  # the extra biLSTM over tokens and non-terminals

    counted_non_terminals: bool = False  # a classifier at each token instead of the pointer network
    softmax_parents: bool = False  # a node's candidate parents compete
    tree_decoding: bool = False


class AmrHeadSettings(BiaffineSettings):
    decoder_type: Literal["deep small", "shallow wide"]
    deep_small_size: PositiveInt
    shallow_wide_size: PositiveInt
    decoder_dropout: Rate
    beam_width: PositiveInt

    anonymisation: bool = True
    source_copy: bool = True  # a node can be a copy of a token
    target_copy: bool = True  # a node can be a copy of an earlier one, which makes a reentrancy
    coverage: bool = True  # the coverage loss

    informed_edges: bool = False  # the biaffine network also reads the state after a node, and its token's
    softmax_parents: bool = False
    concept_lexicon: bool = False  # a token offers the concept that it stands for
    known_phrases: bool = False  # a phrase that was an entity in training is one, whatever the tagger says
    senses_by_arguments: bool = False  # a node with numbered arguments takes a frame's sense
    repetition_penalty: NonNegativeFloat = 0  # in beam search, on a node that the tokens do not call for


class SdpSettings(SdpHeadSettings):
    task: Literal["sdp"] = "sdp"
    lambda_label: Share
    lambda_frame: NonNegativeFloat

    derived_psd: bool = False  # sentences with only DM are also trained on as PSD, derived by rule

    @model_validator(mode="after")
    def _repeats_only_scarce_psd(self) -> Self:
        if self.derived_psd and self.psd_repeats > 1:
            raise ValueError(
                f"derived_psd gives every DM sentence a PSD graph, so psd_repeats: {self.psd_repeats} would "
                "repeat the whole epoch. Set psd_repeats: 1 beside it."
            )
        return self


class EdsSettings(CommonSettings):
    task: Literal["eds"] = "eds"
    anchor_label_size: PositiveInt
    anchor_lstm_size: PositiveInt
    anchor_dropout: Rate

    regressions: bool = True  # without them, each rule's guess stands
    anchor_network: bool = True  # without it, an abstract node spans the tokens below it

    repaired_dm: bool = False  # rules mend the predicted DM graph first


class UccaSettings(UccaHeadSettings):
    task: Literal["ucca"] = "ucca"
    lambda_edge: NonNegativeFloat
    lambda_label: Share
    lambda_remote: NonNegativeFloat
    lambda_pointer: NonNegativeFloat


class AmrSettings(AmrHeadSettings):
    task: Literal["amr"] = "amr"
    lambda_label: Share
    lambda_coverage: Share
    lambda_generation: Share

    @model_validator(mode="after")
    def _leaves_a_share_for_edges(self) -> Self:
        if self.lambda_coverage + self.lambda_generation > 1:
            raise ValueError("lambda_coverage and lambda_generation add up to more than 1")
        return self


class MultiTaskSettings(SdpHeadSettings, UccaHeadSettings, AmrHeadSettings):
    task: Literal["multitask"] = "multitask"
    lambda_biaffine: NonNegativeFloat
    lambda_label: Share
    lambda_frame: NonNegativeFloat
    lambda_remote: NonNegativeFloat
    lambda_pointer: NonNegativeFloat
    lambda_generation: NonNegativeFloat
    lambda_coverage: NonNegativeFloat

    amr_repeats: PositiveInt = 1


Settings = Annotated[
    SdpSettings | EdsSettings | UccaSettings | AmrSettings | MultiTaskSettings, Field(discriminator="task")
]

TASK_SETTINGS: dict[str, type[Settings]] = {
    "sdp": SdpSettings,
    "eds": EdsSettings,
    "ucca": UccaSettings,
    "amr": AmrSettings,
    "multitask": MultiTaskSettings,
}

DECODING = frozenset(
    {"semi_filter", "frequency_scaling", "frame_lexicon", "special_labels", "likely_nodes"}
    | {"regressions", "anchor_network", "repaired_dm"}
    | {"tree_decoding", "beam_width", "repetition_penalty"}
)
"""The settings that a trained network can be given without training it again."""

ONLY_FOR = {
    **dict.fromkeys(["semi_filter", "frequency_scaling", "grammar_labels"], "dm"),
    **dict.fromkeys(["frame_lexicon", "special_labels", "psd_repeats", "derived_psd"], "psd"),
}
"""The settings of the joint DM and PSD run that do nothing without one of the two."""

_SHAPING_SWITCHES = (
    {"word_feature", "lemma_feature", "pos_feature", "entity_feature", "grammar_labels", "softmax_parents"}
    | {"ct_edges", "positional_encoding", "order_lstm", "counted_non_terminals"}
    | {"anonymisation", "source_copy", "target_copy"}
    | {"informed_edges", "concept_lexicon", "known_phrases", "senses_by_arguments"}
)


def fixes_a_shape(key: str) -> bool:
    """Whether a setting decides the shape of weights or a codec, so that fine-tuning must inherit it."""
    if key in _SHAPING_SWITCHES:
        return True
    return key != "batch_size" and key.endswith(("_size", "_mlp", "_layers", "_type", "min_count"))
