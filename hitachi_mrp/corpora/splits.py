"""Appendix A: the training data, the early-stopping set and the tuning set.

The paper calls the last two validation sets (i) and (ii). The tuning set also chooses the ensembles.
"""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.text.sentence import Example, frameworks_of


@dataclass(frozen=True)
class HeldOut:
    """How many validation sentences to draw from those that are in exactly these frameworks."""

    frameworks: tuple[str, ...]
    stopping: int
    tuning: int


# A sentence in more than one of these groups is always trained on.
APPENDIX_A = {
    "sdp": HeldOut(("dm", "psd", "eds"), 500, 1500),
    "ucca": HeldOut(("ucca",), 300, 700),
    "amr": HeldOut(("amr",), 500, 1500),
}

# Every sentence of the public sample is in several groups, so Appendix A would hold out none.
SAMPLE = (HeldOut(FRAMEWORKS, 8, 8),)


def appendix_a(sizes: Mapping[str, tuple[int, int]]) -> list[HeldOut]:
    """The paper's groups. `sizes` gives some of them other sizes of the early-stopping and tuning sets."""
    return [
        HeldOut(group.frameworks, *sizes[name]) if name in sizes else group
        for name, group in APPENDIX_A.items()
    ]


def split(
    examples: Sequence[Example], groups: Sequence[HeldOut]
) -> tuple[list[Example], list[Example], list[Example]]:
    """The training, early-stopping and tuning sets. The draw depends on the ids, and on no order or seed."""
    stopping, tuning = [], []
    for group in groups:
        eligible = [example for example in examples if set(example.graphs) == set(group.frameworks)]
        wanted = group.stopping + group.tuning
        if len(eligible) < wanted:
            names = ", ".join(group.frameworks)
            raise UserError(
                f"validation needs {wanted} sentences in just {names}, and there are {len(eligible)}"
            )
        eligible = _drawn(eligible)
        stopping += eligible[: group.stopping]
        tuning += eligible[group.stopping : wanted]
    held_out = {example.sentence.id for example in stopping + tuning}
    return [example for example in examples if example.sentence.id not in held_out], stopping, tuning


def divide(development: Sequence[Example], share: float) -> tuple[list[Example], list[Example]]:
    """The early-stopping set, which is a `share` of a development split, and the tuning set."""
    drawn, count = _drawn(development), round(share * len(development))
    return drawn[:count], drawn[count:]


def hold_out(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Training and early-stopping data from any corpus: a tenth of each framework, and at most 500.

    Copies of one text stay together.
    """
    held: set[str] = set()
    drawn = sorted(examples, key=lambda example: hashlib.sha256(example.sentence.text.encode()).digest())
    for name in frameworks_of(examples):
        texts = list(dict.fromkeys(example.sentence.text for example in drawn if name in example.graphs))
        if len(texts) == 1:
            raise UserError(f"one {name} sentence cannot serve for both training and validation")
        held.update(texts[: min(math.ceil(len(texts) / 10), 500)])
    return (
        [example for example in examples if example.sentence.text not in held],
        [example for example in examples if example.sentence.text in held],
    )


def _drawn(examples: Sequence[Example]) -> list[Example]:
    return sorted(examples, key=lambda example: hashlib.sha256(example.sentence.id.encode()).digest())
