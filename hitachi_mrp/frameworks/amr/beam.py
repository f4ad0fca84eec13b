"""Section 7.3: beam search for the nodes, over all hypotheses of all sentences at once."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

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
from hitachi_mrp.nn.backend import Array, F, chainer
from hitachi_mrp.nn.decoder import Memory, State, Step

FREE_REPLICAS = 1  # beyond one for each token that offers the node


@dataclass(frozen=True)
class Hypothesis:
    sentence: int
    nodes: NodeSequence
    log_probability: float = 0.0


class Choices:
    """What can come next in one sentence, as columns: the end, each label, then each earlier node."""

    def __init__(
        self, label_ids: dict[str, int], copy_labels: Sequence[str | None], repetition_penalty: float = 0
    ) -> None:
        offered = {
            position: label for position, label in enumerate(copy_labels, start=1) if label is not None
        }
        self.labels = ["", *(label_ids | dict.fromkeys(offered.values()))]
        columns = {label: column for column, label in enumerate(self.labels)}
        self.label_columns, self.offers, self.penalty = columns, Counter(offered.values()), repetition_penalty
        self.positions = list(offered)
        self.columns = [columns[label] for label in offered.values()]
        self.most_nodes = 2 * len(copy_labels) + 10 if copy_labels else 0  # ends a decoder that never would

    def probabilities(
        self, nodes: NodeSequence, generated: np.ndarray, tokens: np.ndarray, earlier: np.ndarray
    ) -> np.ndarray:
        """Pool the three strategies, where several give the same node."""
        pooled = np.zeros(len(self.labels) + len(earlier))
        pooled[: len(generated)] = generated
        np.add.at(pooled, self.columns, tokens[self.positions])
        np.add.at(pooled[len(self.labels) :], nodes.origins(), earlier)
        if self.penalty:
            self._discourage_repeats(nodes, pooled)
        if len(nodes.labels) >= self.most_nodes:
            pooled[END + 1 :] = 0
        elif not nodes.labels:
            pooled[END] = 0  # a graph has a top
        return pooled

    def _discourage_repeats(self, nodes: NodeSequence, pooled: np.ndarray) -> None:
        """A decoder that was trained on little data falls into loops, in which each step is likely."""
        origins = Counter(nodes.origins())
        for label, count in Counter(nodes.labels[origin] for origin in origins).items():
            excess = count + 1 - max(self.offers[label], 1)
            pooled[self.label_columns[label]] *= math.exp(-self.penalty * max(excess, 0))
        for origin, count in origins.items():
            excess = count - self.offers[nodes.labels[origin]] - FREE_REPLICAS
            pooled[len(self.labels) + origin] *= math.exp(-self.penalty * max(excess, 0))

    def extend(self, nodes: NodeSequence, column: int) -> NodeSequence:
        antecedent = column - len(self.labels) if column >= len(self.labels) else None
        label = self.labels[column] if antecedent is None else nodes.labels[antecedent]
        return NodeSequence(nodes.copy_labels, (*nodes.labels, label), (*nodes.antecedents, antecedent))


def beam_search(
    generator: PointerGenerator,
    encoded: Encoded,
    copy_labels: Sequence[Sequence[str | None]],
    width: int,
    repetition_penalty: float = 0,
) -> list[NodeSequence]:
    """For each sentence, the finished hypothesis with the best log-probability a step."""
    xp = generator.xp
    inputs, hidden, remembered = generator.start(encoded)
    state, memory = State.first(hidden.array), Memory(*map(chainer.as_array, remembered))
    choices = [Choices(generator.label_ids, labels, repetition_penalty) for labels in copy_labels]
    alive = [Hypothesis(index, NodeSequence(labels)) for index, labels in enumerate(copy_labels)]
    finished: list[list[Hypothesis]] = [[] for _ in alive]
    node_keys = xp.zeros((len(alive), 0, generator.size), inputs.dtype)
    while alive:
        step = generator.decoder.step(
            inputs.array, state, memory.select(np.array([h.sentence for h in alive]))
        )
        strategies = _strategies(generator, step, node_keys)
        survivors, parents = [], []
        for sentence, group in groupby(enumerate(alive), key=lambda pair: pair[1].sentence):
            rows = [row for row, _ in group]
            pooled = [
                choices[sentence].probabilities(alive[r].nodes, *(s[r] for s in strategies)) for r in rows
            ]
            with np.errstate(divide="ignore"):
                totals = np.log(pooled) + [[alive[row].log_probability] for row in rows]
            # A finished hypothesis keeps its place in the beam.
            for rank, column in _best(totals, width - len(finished[sentence])):
                nodes, total = alive[rows[rank]].nodes, float(totals[rank, column])
                if column == END:
                    finished[sentence].append(Hypothesis(sentence, nodes, total))
                else:
                    survivors.append(Hypothesis(sentence, choices[sentence].extend(nodes, column), total))
                    parents.append(rows[rank])
        if alive := survivors:
            new_keys = generator.node_attention.key(step.state.output).array[:, None]
            node_keys = xp.concatenate([node_keys, new_keys], axis=1)[np.array(parents)]
            state = step.state.select(np.array(parents))
            tokens = [h.nodes.source_token(h.nodes.labels[-1], encoded.sentences[h.sentence]) for h in alive]
            inputs = encoded.features.embed_nodes([h.nodes.labels[-1] for h in alive], tokens)
    return [
        max(found, key=lambda h: h.log_probability / (len(h.nodes.labels) + 1)).nodes
        if found
        else NodeSequence(labels)
        for found, labels in zip(finished, copy_labels, strict=True)
    ]


def _strategies(generator: PointerGenerator, step: Step, node_keys: Array) -> list[np.ndarray]:
    """The probabilities of generating each label, copying each token and copying each earlier node."""
    output = step.state.output
    switch = on_host(generator.shares(output))
    earlier = generator.node_attention.step(output, node_keys)
    return [
        switch[:, [GENERATE]] * on_host(F.softmax(generator.vocabulary(output))),
        switch[:, [COPY_TOKEN]] * on_host(step.attention),
        switch[:, [COPY_NODE]] * on_host(F.softmax(earlier) if earlier.size else earlier),
    ]


def _best(totals: np.ndarray, count: int) -> list[tuple[int, int]]:
    """The rows and columns of the `count` highest finite totals, best first."""
    flat = -totals.ravel()
    top = np.argpartition(flat, min(count, len(flat) - 1))[:count]
    ranked = sorted((flat[index], int(index)) for index in top if np.isfinite(flat[index]))
    return [divmod(index, totals.shape[1]) for _, index in ranked]
