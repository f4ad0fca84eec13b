from typing import Literal

from pydantic import PositiveInt

from hitachi_mrp.settings import CommonSettings, Size, Term


class KeywordSettings(CommonSettings):
    """The encoder and the optimiser take Table 4's values for DM. All other settings need a default."""

    task: Literal["keywords"] = "keywords"  # also the name of its section in a settings file
    epochs: PositiveInt = 20
    batch_size: PositiveInt = 32
    keyword_mlp: Size = 100

    def loss_weights(self) -> dict[Term, float]:
        return {("keywords", "label"): 1}
