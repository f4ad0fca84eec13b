"""The hyperparameters of UCCA, and the weights of its loss (section 6.3, equation 22)."""

from typing import Literal

from pydantic import NonNegativeFloat

from hitachi_mrp.settings import BiaffineSettings, Rate, ShapingSwitch, Share, Size, Term


class UccaHeadSettings(BiaffineSettings):
    """The settings that multi-task training shares."""

    pointer_dropout: Rate
    pointer_attention_size: Size
    position_size: Size
    order_lstm_size: Size

    ct_edges: ShapingSwitch = True  # several tokens can be one unit
    positional_encoding: ShapingSwitch = True
    order_lstm: ShapingSwitch = True  # the extra biLSTM over tokens and non-terminals


class UccaSettings(UccaHeadSettings):
    task: Literal["ucca"] = "ucca"
    lambda_edge: NonNegativeFloat
    lambda_label: Share
    lambda_remote: NonNegativeFloat
    lambda_pointer: NonNegativeFloat

    def loss_weights(self) -> dict[Term, float]:
        """Equation 22."""
        return {
            ("ucca", "edge"): self.lambda_edge,
            ("ucca", "label"): self.lambda_label,
            ("ucca", "remote"): self.lambda_remote,
            ("ucca", "decoder"): self.lambda_pointer,
        }
