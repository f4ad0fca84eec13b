"""Appendix A: training data, validation set (i) for early stopping, and (ii) for tuning and ensembles."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import FRAMEWORKS


@dataclass(frozen=True)
class HeldOut:
    """How many validation sentences to draw from those that are in exactly these frameworks."""

    frameworks: tuple[str, ...]
    stopping: int
    tuning: int


# A sentence in more than one of these groups is always trained on.
APPENDIX_A = (
    HeldOut(("dm", "psd", "eds"), 500, 1500),
    HeldOut(("ucca",), 300, 700),
    HeldOut(("amr",), 500, 1500),
)

# Every sentence of the public sample is in several groups, so Appendix A would hold out none.
SAMPLE = (HeldOut(FRAMEWORKS, 8, 8),)


def split(
    examples: Sequence[Example], groups: Sequence[HeldOut]
) -> tuple[list[Example], list[Example], list[Example]]:
    """The three parts. The draw depends only on the ids, and not on their order or on any seed."""
    stopping, tuning = [], []
    for group in groups:
        eligible = [example for example in examples if set(example.graphs) == set(group.frameworks)]
        wanted = group.stopping + group.tuning
        if len(eligible) < wanted:
            names = ", ".join(group.frameworks)
            raise UserError(
                f"validation needs {wanted} sentences in just {names}, and there are {len(eligible)}"
            )
        eligible.sort(key=lambda example: hashlib.sha256(example.sentence.id.encode()).digest())
        stopping += eligible[: group.stopping]
        tuning += eligible[group.stopping : wanted]
    held_out = {example.sentence.id for example in stopping + tuning}
    return [example for example in examples if example.sentence.id not in held_out], stopping, tuning
