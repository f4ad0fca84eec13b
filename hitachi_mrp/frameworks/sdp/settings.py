"""The hyperparameters of DM and PSD, and the weights of their joint loss (section 4.3, equation 14)."""

from typing import Annotated, Literal

from pydantic import NonNegativeFloat

from hitachi_mrp.settings import (
    BiaffineSettings,
    DecodingSwitch,
    OnlyFor,
    Rate,
    Share,
    Size,
    Term,
    biaffine_weights,
)


class SdpHeadSettings(BiaffineSettings):
    """The settings that multi-task training shares."""

    frame_mlp: Size
    frame_dropout: Rate

    # The steps of section 4.4.
    semi_filter: Annotated[DecodingSwitch, OnlyFor("dm")] = True  # a lemma has only its known frames
    frequency_scaling: Annotated[DecodingSwitch, OnlyFor("dm")] = True  # frequent frames are favoured
    frame_lexicon: Annotated[DecodingSwitch, OnlyFor("psd")] = True  # without it there are no frames
    special_labels: Annotated[DecodingSwitch, OnlyFor("psd")] = True  # such as #PersPron, for the lemma


class SdpSettings(SdpHeadSettings):
    task: Literal["sdp"] = "sdp"
    lambda_label: Share
    lambda_frame: NonNegativeFloat

    pairwise_losses = ("edge",)  # the unit that a λ-label of about 0.02 balances

    def loss_weights(self) -> dict[Term, float]:
        """Equation 14."""
        frame = self.lambda_label * self.lambda_frame
        return biaffine_weights(["dm", "psd"], self.lambda_label) | {("dm", "frame"): frame}
