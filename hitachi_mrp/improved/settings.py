"""The switches that depart from the paper. All are off by default, and docs/settings.md explains each."""

from typing import Annotated, Literal, Self

from pydantic import NonNegativeFloat, PositiveInt, model_validator

from hitachi_mrp.frameworks.amr.settings import AmrHeadSettings, AmrSettings
from hitachi_mrp.frameworks.eds.settings import EdsHeadSettings, EdsSettings
from hitachi_mrp.frameworks.sdp.settings import SdpHeadSettings, SdpSettings
from hitachi_mrp.frameworks.ucca.settings import UccaHeadSettings, UccaSettings
from hitachi_mrp.settings import DecodingSwitch, Kind, OnlyFor, ShapingSwitch, Term


class SdpSwitches(SdpHeadSettings):
    psd_repeats: Annotated[PositiveInt, OnlyFor("psd")] = 1  # how often an epoch has each PSD sentence
    grammar_labels: Annotated[ShapingSwitch, OnlyFor("dm")] = False  # labels are the grammar's words
    likely_nodes: DecodingSwitch = False  # a token that probably has some arc gets its likeliest
    single_top: Annotated[DecodingSwitch, OnlyFor("dm")] = False  # only the likeliest top can be one


class EdsSwitches(EdsHeadSettings):
    repaired_dm: DecodingSwitch = False  # rules mend the predicted DM graph first


class UccaSwitches(UccaHeadSettings):
    counted_non_terminals: ShapingSwitch = False  # a classifier at each token replaces the pointer network
    softmax_parents: ShapingSwitch = False  # a node's candidate parents compete
    tree_decoding: DecodingSwitch = False  # the primary edges are the likeliest tree


class AmrSwitches(AmrHeadSettings):
    informed_edges: ShapingSwitch = False  # edges also read the state after a node, and its token's
    softmax_parents: ShapingSwitch = False
    concept_lexicon: ShapingSwitch = False  # a token offers the concept that it stands for
    known_phrases: ShapingSwitch = False  # a phrase that was an entity in training is one again
    senses_by_arguments: ShapingSwitch = False  # a node with numbered arguments takes a frame's sense
    repetition_penalty: Annotated[NonNegativeFloat, Kind.DECODING] = 0  # beam search avoids loops
    copy_bonus: Annotated[NonNegativeFloat, Kind.DECODING] = 0  # beam search leaves fewer words out
    repaired_amr: DecodingSwitch = False  # an entity is one node, and no node has a numbered role twice


# Multi-task training shares the switches above. The classes below are for each task's own runs.


class ImprovedSdpSettings(SdpSettings, SdpSwitches):
    derived_psd: Annotated[bool, OnlyFor("psd")] = False  # sentences with only DM also train PSD

    @model_validator(mode="after")
    def _repeats_only_scarce_psd(self) -> Self:
        if self.derived_psd and self.psd_repeats > 1:
            raise ValueError(
                f"derived_psd gives every DM sentence a PSD graph, so psd_repeats: {self.psd_repeats} would "
                "repeat the whole epoch. Set psd_repeats: 1 beside it."
            )
        return self


class ImprovedEdsSettings(EdsSettings, EdsSwitches):
    pass


class ImprovedUccaSettings(UccaSettings, UccaSwitches):
    pass


class ImprovedAmrSettings(AmrSettings, AmrSwitches):
    pass


class SharedSettings(SdpSwitches, EdsSwitches, UccaSwitches, AmrSwitches):
    """One encoder under all five heads, which are trained together and never fine-tuned apart."""

    task: Literal["shared"] = "shared"
    weights: dict[str, dict[str, NonNegativeFloat]]  # of each loss, by framework
    ucca_repeats: PositiveInt  # how often an epoch has each UCCA sentence
    gold_amr_repeats: PositiveInt  # likewise each AMR graph that is not a parser's output
    min_concept_count: PositiveInt  # AMR's decoder generates no rarer label, which keeps its vocabulary small

    def loss_weights(self) -> dict[Term, float]:
        return {(name, term): value for name, terms in self.weights.items() for term, value in terms.items()}
