"""Section 7.3: beam search for the nodes, over all hypotheses of all sentences at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hitachi_mrp.encoder.model import Encoded
from hitachi_mrp.frameworks.amr.generator import (
    COPY_NODE,
    COPY_TOKEN,
    END,
    GENERATE,
    NodeSequence,
    PointerGenerator,
)
from hitachi_mrp.frameworks.head import on_host
from hitachi_mrp.nn.attention import softmax_in_place
from hitachi_mrp.nn.backend import Array
from hitachi_mrp.nn.decoder import BeamMemory, State, advance


@dataclass(frozen=True)
class Hypothesis:
    """A finished hypothesis. Its log-probability includes that of the end."""

    nodes: NodeSequence
    log_probability: float


class Beam(NamedTuple):
    """The R unfinished hypotheses, by sentence and then best first. Each has the same number T of nodes."""

    sentences: np.ndarray  # (R,)
    labels: np.ndarray  # (R, T): the column of each node's label
    origins: np.ndarray  # (R, T): each node's first occurrence
    log_probabilities: np.ndarray  # (R,)


class Choices:
    """What can come next, as columns: the end, the vocabulary, the sentence's other labels, earlier nodes."""

    def __init__(self, label_ids: dict[str, int], copy_labels: Sequence[Sequence[str | None]]) -> None:
        self.copy_labels = copy_labels
        self.vocabulary = ["", *label_ids]
        self.others: list[list[str]] = []
        lengths = np.array([len(labels) for labels in copy_labels])
        # By the encoder's position. END stands for a position that offers nothing.
        self.token_columns = np.full((len(lengths), lengths.max() + 1), END)
        for row, labels in zip(self.token_columns, copy_labels, strict=True):
            others = dict.fromkeys(label for label in labels if label is not None and label not in label_ids)
            columns = {label: column for column, label in enumerate(others, len(self.vocabulary))}
            self.others.append(list(others))
            row[1 : len(labels) + 1] = [
                END if label is None else label_ids.get(label) or columns[label] for label in labels
            ]
        self.first_node = len(self.vocabulary) + max(map(len, self.others))
        self.offers = np.zeros((len(lengths), self.first_node), np.int32)  # the tokens for each label
        np.add.at(self.offers, (np.arange(len(lengths))[:, None], self.token_columns), 1)
        self.most_nodes = np.where(lengths, 2 * lengths + 10, 0)  # ends a decoder that never would

    def label(self, sentence: int, column: int) -> str:
        other = column - len(self.vocabulary)
        return self.vocabulary[column] if other < 0 else self.others[sentence][other]

    def probabilities(
        self, beam: Beam, generated: np.ndarray, tokens: np.ndarray, earlier: np.ndarray
    ) -> np.ndarray:
        """Pool the three strategies, where several give the same node."""
        count, length = beam.labels.shape
        pooled = np.zeros((count, self.first_node + length), generated.dtype)
        pooled[:, : generated.shape[1]] = generated
        token_columns = self.token_columns[beam.sentences, : tokens.shape[1]]
        columns = np.hstack([token_columns, self.first_node + beam.origins])
        copied = np.hstack([tokens * (token_columns != END), earlier])
        np.add.at(pooled.ravel(), flat_indices(pooled, columns).ravel(), copied.ravel())
        is_full = length >= self.most_nodes[beam.sentences]
        pooled[is_full, END + 1 :] = 0
        if not length:
            pooled[~is_full, END] = 0  # a graph has a top
        return pooled

    def extend(self, beam: Beam, rows: np.ndarray, columns: np.ndarray, totals: np.ndarray) -> Beam:
        """The hypotheses `rows`, each with the node of its column."""
        labels = np.column_stack([beam.labels[rows], columns])
        origins = np.where(columns >= self.first_node, columns - self.first_node, beam.labels.shape[1])
        labels[:, -1] = labels[np.arange(len(rows)), origins]
        return Beam(beam.sentences[rows], labels, np.column_stack([beam.origins[rows], origins]), totals)

    def nodes(self, beam: Beam, row: int) -> NodeSequence:
        sentence, origins = int(beam.sentences[row]), beam.origins[row].tolist()
        return NodeSequence(
            self.copy_labels[sentence],
            tuple(self.label(sentence, column) for column in beam.labels[row].tolist()),
            tuple(None if origin == index else origin for index, origin in enumerate(origins)),
        )


def flat_indices(matrix: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The flat indices of some columns of each row."""
    return np.arange(0, matrix.size, matrix.shape[1])[:, None] + columns


class _Decoder:
    """Equation 23 for each hypothesis of a beam. A node is embedded once, when it is first chosen."""

    def __init__(self, generator: PointerGenerator, encoded: Encoded, choices: Choices) -> None:
        self.generator, self.encoded, self.choices = generator, encoded, choices
        self.xp = xp = generator.xp
        first_input, hidden = generator.start(encoded)
        self.weights, self.keys = generator.decoder.weights(), generator.decoder.key(encoded.states).array
        self.projected, self.state = generator.decoder.input(first_input).array, State.first(hidden.array)
        self.node_keys = xp.zeros((len(hidden), 0, generator.size), hidden.dtype)
        # A label that no token offers is embedded alike in all sentences. The others take a token's tags.
        is_offered = choices.offers > 0
        self.node_ids = np.tile(np.arange(choices.first_node), (len(is_offered), 1))
        self.node_ids[is_offered] = choices.first_node + np.arange(is_offered.sum())
        self.is_embedded = np.zeros(choices.first_node + is_offered.sum(), bool)
        self.embedded = xp.empty((len(self.is_embedded), self.projected.shape[1]), self.projected.dtype)

    def step(self, beam: Beam) -> list[np.ndarray]:
        """The probabilities of generating each label, copying each token and copying each earlier node."""
        generator, encoded = self.generator, self.encoded
        memory = BeamMemory(encoded.states.array, self.keys, encoded.packing, beam.sentences)
        step = advance(self.weights, self.projected, self.state, memory)
        self.state, output = step.state, step.state.output
        shares = generator.shares(output).array
        earlier = generator.node_attention.step(output, self.node_keys)
        return [
            on_host(softmax_in_place(generator.vocabulary(output).array, shares[:, GENERATE, None])),
            on_host(step.attended.attention * shares[:, COPY_TOKEN, None]),
            on_host(softmax_in_place(earlier, shares[:, COPY_NODE, None]) if earlier.size else earlier),
        ]

    def follow(self, parents: np.ndarray, beam: Beam) -> None:
        """Go on to `beam`, whose hypotheses extend the rows `parents` of the last step."""
        self.state = self.state.select(parents)
        new_keys = self.generator.node_attention.key(self.state.output).array
        self.node_keys = self.xp.concatenate([self.node_keys[parents], new_keys[:, None]], axis=1)
        ids = self.node_ids[beam.sentences, beam.labels[:, -1]]
        if len(rows := np.flatnonzero(~self.is_embedded[ids])):
            new, first = np.unique(ids[rows], return_index=True)
            self.embedded[new] = self._embed(beam.sentences[rows[first]], beam.labels[rows[first], -1])
            self.is_embedded[new] = True
        self.projected = self.embedded[ids]

    def _embed(self, sentences: np.ndarray, columns: np.ndarray) -> Array:
        """Each node's share of the first layer's gates."""
        labels, tokens = [], []
        for index, column in zip(sentences.tolist(), columns.tolist(), strict=True):
            labels.append(self.choices.label(index, column))
            nodes = NodeSequence(self.choices.copy_labels[index])
            tokens.append(nodes.source_token(labels[-1], self.encoded.sentences[index]))
        return self.generator.decoder.input(self.encoded.features.embed_nodes(labels, tokens)).array


def beam_search(
    generator: PointerGenerator, encoded: Encoded, choices: Choices, width: int
) -> list[NodeSequence]:
    """Return each sentence's finished hypothesis with the best log-probability per step."""
    return [
        max(found, key=lambda h: h.log_probability / (len(h.nodes.labels) + 1)).nodes
        if found
        else NodeSequence(labels)
        for found, labels in zip(
            finished_hypotheses(generator, encoded, choices, width), choices.copy_labels, strict=True
        )
    ]


def finished_hypotheses(
    generator: PointerGenerator, encoded: Encoded, choices: Choices, width: int
) -> list[list[Hypothesis]]:
    """Up to `width` hypotheses for each sentence, in the order in which they end."""
    count = len(encoded.sentences)
    decoder, no_nodes = _Decoder(generator, encoded, choices), np.zeros((count, 0), np.intp)
    beam = Beam(np.arange(count), no_nodes, no_nodes, np.zeros(count))
    finished: list[list[Hypothesis]] = [[] for _ in range(count)]
    places = np.full(count, width)
    while True:
        rows, columns, totals = _best(beam, choices.probabilities(beam, *decoder.step(beam)), places)
        ends = columns == END
        for row, total in zip(rows[ends].tolist(), totals[ends].tolist(), strict=True):
            finished[beam.sentences[row]].append(Hypothesis(choices.nodes(beam, row), total))
            places[beam.sentences[row]] -= 1  # a finished hypothesis keeps its place in the beam
        if ends.all():
            return finished
        beam = choices.extend(beam, rows[~ends], columns[~ends], totals[~ends])
        decoder.follow(rows[~ends], beam)


def _best(beam: Beam, pooled: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and log-probabilities of each sentence's best extensions, as many as its `places`.

    They are among the best of their own rows, so only those are ranked. `pooled` is overwritten.
    """
    each = np.arange(len(pooled))
    columns = np.empty((min(places[beam.sentences].max(), pooled.shape[1]), len(pooled)), np.intp)
    probabilities = np.empty(columns.shape)
    for rank in range(len(columns)):
        columns[rank] = pooled.argmax(axis=1)
        probabilities[rank] = pooled[each, columns[rank]]
        pooled[each, columns[rank]] = 0
    is_possible = probabilities > 0
    rows, columns = is_possible.nonzero()[1], columns[is_possible]
    totals = np.log(probabilities[is_possible]) + beam.log_probabilities[rows]
    order = np.lexsort((columns, rows, -totals, beam.sentences[rows]))
    sentences = beam.sentences[rows[order]]
    chosen = order[np.arange(len(order)) - np.searchsorted(sentences, sentences) < places[sentences]]
    return rows[chosen], columns[chosen], totals[chosen]
