"""The training objectives (equations 14, 22, 24 and 25), each as a weight for every loss term."""

from collections.abc import Iterable, Mapping
from typing import Any

from hitachi_mrp.settings import (
    AmrSettings,
    EdsSettings,
    MultiTaskSettings,
    SdpSettings,
    Settings,
    UccaSettings,
)
from hitachi_mrp.text.sentence import Sentence

Term = tuple[str, str]
"""A framework, and the name of one of its head's losses."""


def term_weights(settings: Settings) -> dict[Term, float]:
    match settings:
        case SdpSettings(lambda_label=label):  # equation 14
            return _biaffine(["dm", "psd"], 1, label) | {("dm", "frame"): label * settings.lambda_frame}
        case EdsSettings():
            return {("eds", "anchor"): 1}
        case UccaSettings():  # equation 22
            return {
                ("ucca", "edge"): settings.lambda_edge,
                ("ucca", "label"): settings.lambda_label,
                ("ucca", "remote"): settings.lambda_remote,
                ("ucca", "decoder"): settings.lambda_pointer,
            }
        case AmrSettings():  # equation 24; the tables give the decoder's share, and the rest is λ-biaf
            biaffine = 1 - settings.lambda_coverage - settings.lambda_generation
            return _biaffine(["amr"], biaffine, settings.lambda_label) | _amr_decoder(settings)
        case MultiTaskSettings(lambda_biaffine=biaffine, lambda_label=label):  # equation 25
            return {
                **_biaffine(["dm", "psd", "ucca", "amr"], biaffine, label),
                ("dm", "frame"): biaffine * label * settings.lambda_frame,
                ("ucca", "remote"): settings.lambda_remote,
                ("ucca", "decoder"): settings.lambda_pointer,
                **_amr_decoder(settings),
            }


def objective(settings: Settings, sums: Mapping[Term, Any], batch: Iterable[Sentence]) -> Any:
    """The loss of a batch, or of a part of it, given each term summed over its predictions.

    Every term is divided by the tokens of the whole batch, whichever graphs they have. So a framework
    weighs by its share of the data, and one that is absent adds zero (section 8). Equation 14 divides both
    its edge terms by the pairs of tokens instead, the unit that its λ-label of about 0.02 balances.
    """
    lengths = [len(sentence.tokens) + 1 for sentence in batch]  # with <ROOT>
    tokens, weights = sum(lengths), term_weights(settings)
    edge_unit = sum(length**2 for length in lengths) if isinstance(settings, SdpSettings) else tokens
    return sum(
        total * (weights[term] / (edge_unit if term[1] == "edge" else tokens)) for term, total in sums.items()
    )


def _biaffine(frameworks: list[str], share: float, label: float) -> dict[Term, float]:
    parts = {"label": label, "edge": 1 - label}
    return {(name, part): share * weight for name in frameworks for part, weight in parts.items()}


def _amr_decoder(settings: AmrSettings | MultiTaskSettings) -> dict[Term, float]:
    coverage = settings.lambda_coverage if settings.coverage else 0  # no other term gets its share
    return {("amr", "decoder"): settings.lambda_generation, ("amr", "coverage"): coverage}
