"""The settings that change what an epoch trains on: `derived_psd`, and the repeats of scarce graphs."""

from collections.abc import Collection, Sequence

from hitachi_mrp.corpora.open.sources import SILVER
from hitachi_mrp.corpora.redwoods.psd import derive_psd
from hitachi_mrp.improved.settings import ImprovedSdpSettings
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example, Sentence


def training_examples(settings: CommonSettings, examples: Sequence[Example]) -> list[Example]:
    """With `derived_psd`, each sentence that has DM but no PSD gets a PSD graph by rule."""
    if not (isinstance(settings, ImprovedSdpSettings) and settings.derived_psd):
        return list(examples)
    return [_with_psd(example) for example in examples]


def repeats(settings: CommonSettings, sentence: Sentence, frameworks: Collection[str]) -> int:
    """How often an epoch has a sentence with graphs in these frameworks. Section 8 has each once."""
    is_gold_amr = "amr" in frameworks and not sentence.id.startswith(f"{SILVER}/")
    return max(getattr(settings, f"{kind}_repeats", 1) for kind in [*frameworks, *["gold_amr"] * is_gold_amr])


def _with_psd(example: Example) -> Example:
    if "psd" in example.graphs or "dm" not in example.graphs:
        return example
    return Example(
        example.sentence, example.graphs | {"psd": derive_psd(example.graphs["dm"], example.sentence)}
    )
