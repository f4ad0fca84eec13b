"""Section 8: multi-task learning (equation 25), and how any run adds up the losses of its frameworks.

The weights for a task that is trained alone (equations 14, 22 and 24) are in its framework's `settings`.
"""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from hitachi_mrp.config.tasks import MultiTaskSettings
from hitachi_mrp.nn.backend import Variable
from hitachi_mrp.registry import frameworks_of
from hitachi_mrp.settings import CommonSettings, Term, biaffine_weights
from hitachi_mrp.text.sentence import Sentence

Loss = TypeVar("Loss", Variable, float)


def multitask_weights(settings: MultiTaskSettings) -> dict[Term, float]:
    """The weight of each loss in equation 25, where the sums are over the frameworks:

        λ_biaf (λ_label (Σ label + λ_frame frame_dm) + (1 - λ_label) Σ edge)
            + λ_cov coverage_amr + λ_dec,ucca decoder_ucca + λ_dec,amr decoder_amr + λ_remote remote_ucca

    λ_dec,ucca is `lambda_pointer`, and λ_dec,amr is `lambda_generation`. EDS has no term, as it only takes
    over the trained encoder.
    """
    biaffine, label = settings.lambda_biaffine, settings.lambda_label
    return {
        **biaffine_weights(frameworks_of("multitask"), label, biaffine),
        ("dm", "frame"): biaffine * label * settings.lambda_frame,
        ("ucca", "remote"): settings.lambda_remote,
        ("ucca", "decoder"): settings.lambda_pointer,
        **settings.decoder_weights(settings.lambda_generation, settings.lambda_coverage),
    }


def term_weights(settings: CommonSettings) -> dict[Term, float]:
    return multitask_weights(settings) if isinstance(settings, MultiTaskSettings) else settings.loss_weights()


def objective(settings: CommonSettings, sums: Mapping[Term, Loss], batch: Iterable[Sentence]) -> Loss:
    """The loss of a batch, or of a part of it, given each term summed over its predictions.

    A term is divided by the tokens of the whole batch, whichever graphs they have. So a framework weighs by
    its share of the data, and one that is absent adds zero (section 8). The exception is the edge loss of
    equation 14, which is divided by the pairs of tokens (docs/deviations.md).
    """
    lengths = [len(sentence.tokens) + 1 for sentence in batch]  # with <ROOT>
    tokens, pairs, weights = sum(lengths), sum(length**2 for length in lengths), term_weights(settings)
    return sum(
        total * (weights[term] / (pairs if term[1] in settings.pairwise_losses else tokens))
        for term, total in sums.items()
    )
