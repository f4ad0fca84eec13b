"""The hyperparameters of AMR, and the weights of its loss (section 7.3, equation 24)."""

from typing import Annotated, Literal, Self

from pydantic import PositiveInt, model_validator

from hitachi_mrp.settings import (
    BiaffineSettings,
    Kind,
    Rate,
    ShapingSwitch,
    Share,
    Size,
    Term,
    biaffine_weights,
)


class AmrHeadSettings(BiaffineSettings):
    """The settings that multi-task training shares."""

    decoder_type: Annotated[Literal["deep small", "shallow wide"], Kind.SHAPING]
    deep_small_size: Size
    shallow_wide_size: Size
    decoder_dropout: Rate
    beam_width: Annotated[PositiveInt, Kind.DECODING]

    anonymisation: ShapingSwitch = True
    source_copy: ShapingSwitch = True  # a node can be a copy of a token
    target_copy: ShapingSwitch = True  # a node can be a copy of an earlier one, which makes a reentrancy
    coverage: bool = True  # the coverage loss; without it, no other term gets its share

    embeds_node_labels = True

    def decoder_weights(self, generation: float, coverage: float) -> dict[Term, float]:
        return {("amr", "decoder"): generation, ("amr", "coverage"): coverage if self.coverage else 0}


class AmrSettings(AmrHeadSettings):
    task: Literal["amr"] = "amr"
    lambda_label: Share
    lambda_coverage: Share
    lambda_generation: Share

    def loss_weights(self) -> dict[Term, float]:
        """Equation 24. The tables give the decoder's share, and the rest is λ-biaf."""
        biaffine = 1 - self.lambda_coverage - self.lambda_generation
        decoder = self.decoder_weights(self.lambda_generation, self.lambda_coverage)
        return biaffine_weights(["amr"], self.lambda_label, biaffine) | decoder

    @model_validator(mode="after")
    def _leaves_a_share_for_edges(self) -> Self:
        if self.lambda_coverage + self.lambda_generation > 1:
            raise ValueError("lambda_coverage and lambda_generation add up to more than 1")
        return self
