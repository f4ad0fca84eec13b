"""Section 7.2: the extended pointer-generator network (equation 23, after Zhang et al., 2019).

A switch shares each step's probability between generating a label, copying a token and copying an
earlier node. A new node's probability sums the first two; a replica's is the third.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.frameworks.amr.settings import AmrHeadSettings
from hitachi_mrp.nn.attention import IMPOSSIBLE, AdditiveAttention, softmax_in_place
from hitachi_mrp.nn.backend import Array, F, Variable, chainer
from hitachi_mrp.nn.decoder import AttentionalDecoder
from hitachi_mrp.nn.layers import Linear
from hitachi_mrp.nn.packing import NO_ROW, Packing, take_rows
from hitachi_mrp.text.sentence import Sentence, Token

GENERATE, COPY_TOKEN, COPY_NODE = range(3)
END = 0  # in the decoder's vocabulary; labels follow it


@dataclass(frozen=True)
class NodeSequence:
    """Nodes in pre-order, and the label that copying each token of their sentence gives."""

    copy_labels: Sequence[str | None]
    labels: tuple[str, ...] = ()
    antecedents: tuple[int | None, ...] = ()

    def origins(self) -> list[int]:
        """For each node, its first occurrence."""
        return [index if first is None else first for index, first in enumerate(self.antecedents)]

    def source_token(self, label: str, sentence: Sentence) -> Token | None:
        return sentence.tokens[self.copy_labels.index(label)] if label in self.copy_labels else None


@dataclass
class Decoded:
    """The decoder's pass over given nodes: a step for each, and one more for the end."""

    steps: Packing
    states: Variable
    attention: Variable


class PointerGenerator(chainer.Chain):
    def __init__(self, settings: AmrHeadSettings, vocabulary: Sequence[str], encoder: Encoder) -> None:
        super().__init__()
        shapes = {
            "deep small": (3, settings.deep_small_size),
            "shallow wide": (2, settings.shallow_wide_size),
        }
        layers, self.size = shapes[settings.decoder_type]
        self.label_ids = {label: index for index, label in enumerate(vocabulary, start=END + 1)}
        self.allowed = np.array([True, settings.source_copy, settings.target_copy])  # by strategy
        node_size = encoder.features.node_size
        with self.init_scope():
            self.bridge = Linear(2 * encoder.size, node_size + layers * self.size)
            self.decoder = AttentionalDecoder(
                layers, node_size, encoder.size, self.size, settings.decoder_dropout
            )
            self.switch = Linear(self.size, 3)
            self.vocabulary = Linear(self.size, len(vocabulary) + 1)
            self.node_attention = AdditiveAttention(self.size, self.size, self.size)

    def start(self, encoded: Encoded) -> tuple[Variable, Variable]:
        """The first input and hidden state (MLP_amr of equation 23)."""
        bridged = F.tanh(self.bridge(F.concat([encoded.final.hidden[-1], encoded.final.cell[-1]])))
        first_input, hidden = F.split_axis(bridged, [encoded.features.node_size], axis=1)
        return first_input, hidden.reshape(len(bridged), -1, self.size)

    def forward(self, encoded: Encoded, sequences: Sequence[NodeSequence]) -> Decoded:
        first_input, hidden = self.start(encoded)
        labels = [label for sequence in sequences for label in sequence.labels]
        tokens = [
            sequence.source_token(label, sentence)
            for sequence, sentence in zip(sequences, encoded.sentences, strict=True)
            for label in sequence.labels
        ]
        inputs = F.concat([first_input, encoded.features.embed_nodes(labels, tokens)], axis=0)
        steps = Packing(len(sequence.labels) + 1 for sequence in sequences)
        rows = np.empty(steps.size, np.intp)
        rows[steps.positions == 0] = np.arange(len(sequences))
        rows[steps.positions > 0] = np.arange(len(sequences), steps.size)
        decoded = self.decoder(take_rows(inputs, rows), steps, hidden, encoded.states, encoded.packing)
        return Decoded(steps, *decoded)

    def shares(self, states: Variable | Array) -> Variable:
        """The switch: each strategy's share of a step's probability."""
        scores = self.switch(states)
        if not self.allowed.all():
            scores += self.xp.asarray(~self.allowed * IMPOSSIBLE, scores.dtype)
        return F.softmax(scores)

    def probabilities(self, decoded: Decoded, sequences: Sequence[NodeSequence]) -> Variable:
        """p_i of each given node, and of the end. It is zero for a label that nothing can produce."""
        return self._probabilities(decoded, _Gold(decoded, sequences, self.label_ids))

    def node_loss(self, decoded: Decoded, sequences: Sequence[NodeSequence]) -> Variable:
        gold = _Gold(decoded, sequences, self.label_ids)
        # Only held-out graphs have labels that cannot be produced. They add log 1.
        floor = self.xp.asarray(gold.is_unreachable + 1e-20, decoded.states.dtype)
        return -F.sum(F.log(self._probabilities(decoded, gold) + floor))

    def _probabilities(self, decoded: Decoded, gold: "_Gold") -> Variable:
        """The vocabulary and the earlier nodes are scored only at the steps whose node they can give."""
        steps, states = decoded.steps, decoded.states
        asking = Packing(np.bincount(steps.owners[gold.replicas], minlength=len(steps)))
        return _Mixture(gold)(
            self.shares(states),
            self.vocabulary(take_rows(states, gold.generated)),
            decoded.attention,
            self.node_attention(take_rows(states, gold.replicas), asking, states, steps),
        )


class _Gold:
    """For each of the decoder's N steps, the ways to produce the given node, or the end."""

    def __init__(
        self, decoded: Decoded, sequences: Sequence[NodeSequence], label_ids: dict[str, int]
    ) -> None:
        steps = decoded.steps
        origins = np.array([i for each in sequences for i in (*each.origins(), len(each.labels))])
        is_replica = origins != steps.positions
        self.replicas = np.flatnonzero(is_replica)
        # By replica, over the nodes of its sentence.
        self.is_earlier = np.arange(steps.longest) < steps.positions[self.replicas, None]
        self.is_same = origins[steps.padded[steps.owners[self.replicas]]] == origins[self.replicas, None]

        ids = np.array(
            [i for each in sequences for i in (*(label_ids.get(label, NO_ROW) for label in each.labels), END)]
        )
        self.generated = np.flatnonzero((ids != NO_ROW) & ~is_replica)
        self.label_ids = ids[self.generated]

        self.tokens = np.zeros(decoded.attention.shape, bool)  # (N, L): the positions that offer it
        for start, sequence in zip(steps.starts, sequences, strict=True):
            offered = np.array(sequence.labels, object)[:, None] == np.array(sequence.copy_labels, object)
            self.tokens[start : start + len(offered), 1 : offered.shape[1] + 1] = offered
        self.tokens[is_replica] = False
        self.is_unreachable = (ids == NO_ROW) & ~self.tokens.any(axis=1) & ~is_replica


class _Mixture(chainer.Function):
    """Each step's p_i, from the switch, the labels' scores, the attention and the earlier nodes' scores."""

    def __init__(self, gold: _Gold) -> None:
        self.gold = gold

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array]:
        shares, label_scores, attention, node_scores = inputs
        xp, gold = chainer.backend.get_array_module(shares), self.gold
        self.tokens, self.is_same = xp.asarray(gold.tokens), xp.asarray(gold.is_same & gold.is_earlier)
        self.gold_labels = np.arange(len(gold.generated)), gold.label_ids
        self.labels = softmax_in_place(label_scores.copy())
        self.nodes = softmax_in_place(node_scores + xp.asarray(~gold.is_earlier * IMPOSSIBLE, shares.dtype))
        self.masses = xp.zeros_like(shares)
        self.masses[gold.generated, GENERATE] = self.labels[self.gold_labels]
        self.masses[:, COPY_TOKEN] = (attention * self.tokens).sum(axis=1)
        self.masses[gold.replicas, COPY_NODE] = (self.nodes * self.is_same).sum(axis=1)
        return ((shares * self.masses).sum(axis=1),)

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array]) -> tuple[Array, ...]:
        gold, d_masses = self.gold, gradients[0][:, None] * inputs[0]
        # The mass m of a softmax q on a set has the slope q (1 - m) within the set, and -q m outside it.
        d_generated = (d_masses * self.masses)[gold.generated, GENERATE]
        d_labels = self.labels * -d_generated[:, None]
        d_labels[self.gold_labels] += d_generated
        d_nodes = self.nodes * (self.is_same - self.masses[gold.replicas, COPY_NODE][:, None])
        d_nodes *= d_masses[gold.replicas, COPY_NODE][:, None]
        return (
            gradients[0][:, None] * self.masses,
            d_labels,
            self.tokens * d_masses[:, COPY_TOKEN, None],
            d_nodes,
        )


def coverage_loss(attention: Variable, steps: Packing) -> Variable:
    """Σ_t Σ_j min(a_tj, c_tj), where c_t sums the attention of the steps before t."""
    return _Coverage()(take_rows(attention, steps.padded))


class _Coverage(chainer.Function):
    def forward(self, inputs: tuple[Array]) -> tuple[Array]:
        (attention,) = inputs
        xp = chainer.backend.get_array_module(attention)
        covered = attention.cumsum(axis=1) - attention
        self.exceeds = attention > covered
        return (xp.asarray(xp.minimum(attention, covered).sum()),)

    def backward(self, inputs: tuple[Array], gradients: tuple[Array]) -> tuple[Array]:
        # a_t counts once if it is the lesser at t, and once for each later step at which c is.
        exceeds = self.exceeds.astype(gradients[0].dtype)
        later = exceeds.sum(axis=1, keepdims=True) - exceeds.cumsum(axis=1)
        return ((1 - exceeds + later) * gradients[0],)
