"""The switch `derived_psd`: more training graphs, made by rule from those that there are."""

from collections.abc import Sequence

from hitachi_mrp.corpora.redwoods.psd import derive_psd
from hitachi_mrp.settings import SdpSettings, Settings
from hitachi_mrp.text.sentence import Example


def training_examples(settings: Settings, examples: Sequence[Example]) -> list[Example]:
    if not (isinstance(settings, SdpSettings) and settings.derived_psd):
        return list(examples)
    return [_with_psd(example) for example in examples]


def _with_psd(example: Example) -> Example:
    if "psd" in example.graphs or "dm" not in example.graphs:
        return example
    return Example(
        example.sentence, example.graphs | {"psd": derive_psd(example.graphs["dm"], example.sentence)}
    )
