"""AMR's preprocessing (section 7.1) and postprocessing (section 7.3), step by step."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np

from hitachi_mrp.frameworks.amr.entities import Mention, restore_entities
from hitachi_mrp.frameworks.amr.preprocess import (
    Preprocessed,
    Preprocessing,
    restore_senses,
    token_labels,
    usual_senses,
)
from hitachi_mrp.frameworks.amr.recogniser import Recogniser
from hitachi_mrp.frameworks.amr.tree import TreeNode, from_tree, is_constant
from hitachi_mrp.frameworks.arcs import LabelProbabilities, maximum_spanning_tree
from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example, Sentence

EMPTY_CONCEPT = "amr-empty"  # AMR's own concept for a sentence that says nothing
DEFAULT_ROLE = "mod"  # for a corpus without a single edge

_LEAST_PROBABILITY = 1e-30


@dataclass(frozen=True)
class AmrTargets:
    copy_labels: tuple[str | None, ...]  # by token, with the gold-aligned entities
    labels: tuple[str, ...]  # by node, in pre-order, as are the rest
    antecedents: tuple[int | None, ...]  # for a replica, its first occurrence
    parents: tuple[int, ...]  # -1 for the root
    edge_labels: tuple[int, ...]  # of the edge from the parent; -1 for the root and for an unseen label


@dataclass
class AmrScores:
    labels: tuple[str, ...]
    antecedents: tuple[int | None, ...]
    edges: np.ndarray  # probabilities, [parent, child]
    edge_labels: LabelProbabilities  # [parent, child, label]


class AmrCodec(Codec[AmrTargets, AmrScores]):
    edge_labels: list[str]
    node_counts: dict[str, int] = {}  # replicas aside
    uncopyable_counts: dict[str, int] = {}  # the nodes among them that no token of their sentence offers
    senses: dict[str, str]
    recogniser: Recogniser
    preprocessing: Preprocessing = Preprocessing()

    @classmethod
    def fit(
        cls, examples: Sequence[Example], lexicons: Lexicons, settings: CommonSettings | None = None
    ) -> Self:
        switches = settings.model_dump(include=set(Preprocessing.model_fields)) if settings else {}
        preprocessing, usable = Preprocessing(**switches), []
        for example in examples:
            with suppress(UnusableGraphError):  # `encode` reports it
                usable.append(preprocessing.apply(example))
        roles = sorted({node.role for item in usable for node in item.tree[1:]}) or [DEFAULT_ROLE]
        tables = cls.word_tables(usable, lexicons, settings)
        codec = cls.model_validate({"edge_labels": roles, "preprocessing": preprocessing, **tables})
        nodes: Counter[str] = Counter()
        uncopyable: Counter[str] = Counter()
        for item in usable:
            offered = codec._offered(item.sentence, item.mentions)
            labels = [node.label for node in item.tree if node.antecedent is None]
            nodes.update(labels)
            uncopyable.update(label for label in labels if label not in offered)
        codec.node_counts, codec.uncopyable_counts = dict(nodes), dict(uncopyable)
        return codec

    @classmethod
    def word_tables(
        cls, usable: Sequence[Preprocessed], lexicons: Lexicons, settings: CommonSettings | None
    ) -> dict[str, object]:
        """The fields that say what words stand for, by name."""
        return {
            "senses": usual_senses(node for item in usable for node in item.anonymised.nodes),
            "recogniser": Recogniser.fit([(item.sentence, item.mentions) for item in usable]),
        }

    def concept_of(self, lemma: str, tag: str) -> str:
        """The label that a copy of a plain word yields."""
        return lemma

    def usual_sense(self, lemma: str, has_arguments: bool) -> str | None:
        return self.senses.get(lemma)

    def embedded_labels(self) -> Mapping[str, int]:
        return self.node_counts

    def copy_labels(self, sentence: Sentence) -> tuple[str | None, ...]:
        """For each token, the label that a source-side copy of it yields at prediction, if any."""
        return self._offered(sentence, self.recogniser.mentions(sentence))

    def encode(self, example: Example) -> AmrTargets:
        sentence, mentions, _, tree = self.preprocessing.apply(example)
        indices = {role: index for index, role in enumerate(self.edge_labels)}
        return AmrTargets(
            copy_labels=self._offered(sentence, mentions),
            labels=tuple(node.label for node in tree),
            antecedents=tuple(node.antecedent for node in tree),
            parents=tuple(node.parent for node in tree),
            edge_labels=(-1, *(indices.get(node.role, -1) for node in tree[1:])),
        )

    def decode(self, sentence: Sentence, scores: AmrScores) -> Graph:
        return self._postprocess(sentence, scores, self.recogniser.mentions(sentence))

    def round_trip(self, example: Example) -> Graph:
        scores = self.certain(self.encode(example))
        return self._postprocess(example.sentence, scores, self.preprocessing.apply(example).mentions)

    def certain(self, targets: AmrTargets) -> AmrScores:
        """The scores of a perfect network."""
        size = len(targets.labels)
        edges = np.zeros((size, size), np.float32)
        edge_labels = np.zeros((size, size, len(self.edge_labels)), np.float32)
        for child in range(1, size):
            edges[targets.parents[child], child] = 1
            if targets.edge_labels[child] >= 0:
                edge_labels[targets.parents[child], child, targets.edge_labels[child]] = 1
        return AmrScores(targets.labels, targets.antecedents, edges, edge_labels)

    def _offered(self, sentence: Sentence, mentions: Sequence[Mention]) -> tuple[str | None, ...]:
        if not self.preprocessing.source_copy:
            return (None,) * len(sentence.tokens)
        return token_labels(sentence, mentions, self.concept_of)

    def _postprocess(self, sentence: Sentence, scores: AmrScores, mentions: Sequence[Mention]) -> Graph:
        graph = Graph(sentence.id, "amr", sentence.text)
        from_tree(self.best_tree(scores) if scores.labels else [TreeNode(EMPTY_CONCEPT)], graph)
        restore_senses(graph, self.usual_sense)
        restore_entities(graph, mentions, self.recogniser.names)
        return graph

    def best_tree(self, scores: AmrScores) -> list[TreeNode]:
        origins: list[int] = []  # each node's first occurrence, also for a copy of a copy
        for index, antecedent in enumerate(scores.antecedents):
            origins.append(
                origins[antecedent] if antecedent is not None and 0 <= antecedent < index else index
            )
        labels = [scores.labels[origin] for origin in origins]
        constants = np.array([index > 0 and is_constant(label) for index, label in enumerate(labels)])
        weights = np.log(np.nan_to_num(scores.edges.astype(np.float64)).clip(_LEAST_PROBABILITY, 1))
        weights[np.equal.outer(origins, origins)] = np.log(_LEAST_PROBABILITY)  # a loop, once merged
        weights[constants] = -np.inf  # a constant is a leaf
        parents = maximum_spanning_tree(weights)
        roles = self.role_probabilities(scores, labels, parents).argmax(axis=1)
        tree = [TreeNode(labels[0])]
        for child, role in enumerate(roles, start=1):
            antecedent = None if origins[child] == child else origins[child]
            tree.append(TreeNode(labels[child], parents[child], self.edge_labels[role], antecedent))
        return tree

    def role_probabilities(
        self, scores: AmrScores, labels: Sequence[str], parents: Sequence[int]
    ) -> np.ndarray:
        """A row for the edge into each node but the first. A property cannot be inverted, so that has -1."""
        is_inverse = np.array([role.endswith("-of") for role in self.edge_labels])
        rows = [
            np.where(is_inverse & is_constant(labels[child]), -1, scores.edge_labels[parents[child], child])
            for child in range(1, len(labels))
        ]
        return np.reshape(rows, (-1, len(is_inverse)))
