"""AMR's network, with `informed_edges`, `softmax_parents`, `repetition_penalty`, `copy_bonus`."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.frameworks.amr.beam import Beam, Choices, flat_indices
from hitachi_mrp.frameworks.amr.codec import AmrCodec
from hitachi_mrp.frameworks.amr.generator import END, Decoded, NodeSequence
from hitachi_mrp.frameworks.amr.model import AmrHead
from hitachi_mrp.frameworks.biaffine import EdgeClassifier
from hitachi_mrp.frameworks.head import on_host
from hitachi_mrp.improved.parents import ParentClassifier
from hitachi_mrp.improved.settings import AmrSwitches
from hitachi_mrp.nn.backend import Array, F, Variable
from hitachi_mrp.nn.packing import Packing, take_rows

FREE_REPLICAS = 1  # beyond one for each token that offers the node


def amr_head(settings: AmrSwitches, codec: AmrCodec, encoder: Encoder) -> AmrHead:
    """Build the head that the switches ask for. While they are off, it is the paper's."""
    head = InformedAmrHead if settings.informed_edges else AmrHead
    parents = partial(ParentClassifier, parents_come_first=True)
    weighted = partial(WeightedChoices, penalty=settings.repetition_penalty, bonus=settings.copy_bonus)
    return head(
        settings,
        codec,
        encoder,
        parents if settings.softmax_parents else EdgeClassifier,
        weighted if settings.repetition_penalty or settings.copy_bonus else Choices,
    )


class InformedAmrHead(AmrHead):
    """Represents a node also by the decoder's next state, which knows what was chosen, and by its token."""

    def node_size(self, encoder: Encoder) -> int:
        return 2 * self.generator.size + encoder.size

    def node_states(
        self, encoded: Encoded, sequences: Sequence[NodeSequence], decoded: Decoded, nodes: Packing
    ) -> Variable:
        rows = decoded.steps.starts[nodes.owners] + nodes.positions
        states = take_rows(decoded.states, rows)
        tokens = source_tokens(encoded, sequences, decoded.attention.array[rows], nodes)
        return F.concat([states, take_rows(decoded.states, rows + 1), tokens])


def source_tokens(
    encoded: Encoded, sequences: Sequence[NodeSequence], attention: Array, nodes: Packing
) -> Variable:
    """The encoder's state at each node's most attended token. Tokens that offer the node come first."""
    offered = np.zeros(attention.shape)
    for rows, sequence in zip(nodes.slices, sequences, strict=True):
        for row, label in enumerate(sequence.labels, rows.start):
            offered[row, 1 : len(sequence.copy_labels) + 1] = [c == label for c in sequence.copy_labels]
    positions = (on_host(attention) + 2 * offered).argmax(axis=1)
    return take_rows(encoded.states, encoded.packing.starts[nodes.owners] + positions)


class WeightedChoices(Choices):
    """Corrects a decoder that was trained on little data, which falls into loops and leaves words out.

    A node's probability is multiplied by exp(-penalty) for each use beyond the tokens that offer it, and by
    exp(bonus) for the first use of a label that a token offers.
    """

    def __init__(
        self,
        label_ids: dict[str, int],
        copy_labels: Sequence[Sequence[str | None]],
        penalty: float,
        bonus: float = 0,
    ) -> None:
        super().__init__(label_ids, copy_labels)
        self.penalty, self.bonus = penalty, bonus

    def probabilities(
        self, beam: Beam, generated: np.ndarray, tokens: np.ndarray, earlier: np.ndarray
    ) -> np.ndarray:
        pooled = super().probabilities(beam, generated, tokens, earlier)
        offers = self.offers[beam.sentences[:, None], beam.labels]
        is_first = beam.origins == np.arange(beam.origins.shape[1])
        for cells, free in (
            (flat_indices(pooled, beam.labels)[is_first], np.maximum(offers[is_first], 1) - 1),
            (flat_indices(pooled, self.first_node + beam.origins).ravel(), offers.ravel() + FREE_REPLICAS),
        ):
            distinct, first, counts = np.unique(cells, return_index=True, return_counts=True)
            pooled.ravel()[distinct] *= np.exp(-self.penalty * np.maximum(counts - free[first], 0))
        is_waiting = self.offers[beam.sentences] > 0
        is_waiting[:, END] = False
        np.put_along_axis(is_waiting, beam.labels, False, axis=1)
        pooled[:, : self.first_node][is_waiting] *= np.exp(self.bonus)
        return pooled
