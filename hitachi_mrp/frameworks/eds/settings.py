"""The hyperparameters of EDS's anchor network (section 5), which the paper does not state."""

from typing import Literal

from hitachi_mrp.settings import CommonSettings, DecodingSwitch, Rate, Size, Term


class EdsHeadSettings(CommonSettings):
    anchor_label_size: Size
    anchor_lstm_size: Size
    anchor_dropout: Rate

    regressions: DecodingSwitch = True  # without them, each rule's guess stands
    anchor_network: DecodingSwitch = True  # without it, an abstract node spans the tokens below it


class EdsSettings(EdsHeadSettings):
    task: Literal["eds"] = "eds"

    def loss_weights(self) -> dict[Term, float]:
        return {("eds", "anchor"): 1}
