"""Section 7.2: the extended pointer-generator network (equation 23, after Zhang et al., 2019).

A switch shares each step's probability between generating a label, copying a token and copying an
earlier node. A new node's probability sums the first two; a replica's is the third.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hitachi_mrp.corpora.sentence import Sentence, Token
from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.nn.attention import IMPOSSIBLE, AdditiveAttention
from hitachi_mrp.nn.backend import Array, F, L, Variable, chainer
from hitachi_mrp.nn.decoder import AttentionalDecoder, Memory
from hitachi_mrp.nn.packing import Packing, take_rows
from hitachi_mrp.settings import AmrHeadSettings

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
            self.bridge = L.Linear(2 * encoder.size, node_size + layers * self.size)
            self.decoder = AttentionalDecoder(
                layers, node_size, encoder.size, self.size, settings.decoder_dropout
            )
            self.switch = L.Linear(self.size, 3)
            self.vocabulary = L.Linear(self.size, len(vocabulary) + 1)
            self.node_attention = AdditiveAttention(self.size, self.size, self.size)

    def start(self, encoded: Encoded) -> tuple[Variable, Variable, Memory]:
        """The first input and hidden state (MLP_amr of equation 23), and what attention reads."""
        bridged = F.tanh(self.bridge(F.concat([encoded.final.hidden[-1], encoded.final.cell[-1]])))
        first_input, hidden = F.split_axis(bridged, [encoded.features.node_size], axis=1)
        memory = self.decoder.remember(encoded.states, encoded.packing)
        return first_input, hidden.reshape(len(bridged), -1, self.size), memory

    def forward(self, encoded: Encoded, sequences: Sequence[NodeSequence]) -> Decoded:
        first_input, hidden, memory = self.start(encoded)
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
        return Decoded(steps, *self.decoder(take_rows(inputs, rows), steps, hidden, memory))

    def shares(self, states: Variable | Array) -> Variable:
        """The switch: each strategy's share of a step's probability."""
        scores = self.switch(states)
        if not self.allowed.all():
            scores += self.xp.asarray(~self.allowed * IMPOSSIBLE, scores.dtype)
        return F.softmax(scores)

    def probabilities(self, decoded: Decoded, sequences: Sequence[NodeSequence]) -> Variable:
        """p_i of each given node, and of the end. It is zero for a label that nothing can produce."""
        steps, states = decoded.steps, decoded.states
        not_earlier = np.arange(steps.longest) >= steps.positions[:, None]
        node_scores = self.node_attention(states, steps, states, steps)
        node_scores += self.xp.asarray(not_earlier * IMPOSSIBLE, states.dtype)
        strategies = F.softmax(self.vocabulary(states)), decoded.attention, F.softmax(node_scores)

        correct = [np.zeros(strategy.shape, states.dtype) for strategy in strategies]
        for rows, sequence in zip(steps.slices, sequences, strict=True):
            origins = sequence.origins()
            for index, label in enumerate(sequence.labels):
                row = rows.start + index
                if origins[index] != index:
                    correct[COPY_NODE][row, :index] = [origin == origins[index] for origin in origins[:index]]
                    continue
                if label in self.label_ids:
                    correct[GENERATE][row, self.label_ids[label]] = 1
                offered = [copy == label for copy in sequence.copy_labels]
                correct[COPY_TOKEN][row, 1 : len(offered) + 1] = offered
            correct[GENERATE][rows.stop - 1, END] = 1

        masses = [
            F.sum(p * self.xp.asarray(mask), axis=1) for p, mask in zip(strategies, correct, strict=True)
        ]
        return F.sum(self.shares(states) * F.stack(masses, axis=1), axis=1)

    def node_loss(self, decoded: Decoded, sequences: Sequence[NodeSequence]) -> Variable:
        probabilities = self.probabilities(decoded, sequences)
        # Only held-out graphs have labels that cannot be produced. They add log 1.
        unreachable = np.zeros(probabilities.shape, probabilities.dtype)
        for start, sequence in zip(decoded.steps.starts, sequences, strict=True):
            for index, label in enumerate(sequence.labels):
                offered = label in self.label_ids or label in sequence.copy_labels
                unreachable[start + index] = not offered and sequence.antecedents[index] is None
        return -F.sum(F.log(probabilities + self.xp.asarray(unreachable + 1e-20)))


def coverage_loss(attention: Variable, steps: Packing) -> Variable:
    """Σ_t Σ_j min(a_tj, c_tj), where c_t sums the attention of the steps before t."""
    by_sentence = take_rows(attention, steps.padded)
    return F.sum(F.minimum(by_sentence, F.cumsum(by_sentence, axis=1) - by_sentence))
