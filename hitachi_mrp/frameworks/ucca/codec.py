"""UCCA graphs to targets (section 6.1), scores to graphs (6.3), and the two-step voting ensemble (A.3).

The paper adopts each arc on its own, so the primary edges need not form a tree. Well-formed decoding takes
the likeliest tree instead, and gives the paper's graph wherever that is valid.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from networkx.utils import UnionFind

from hitachi_mrp.frameworks.arcs import ROOT, Arcs, ArcScores, maximum_spanning_tree
from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError
from hitachi_mrp.frameworks.ucca.preprocess import COMPOUND, DEFAULT_CATEGORY, JOINER, interleave, serialise
from hitachi_mrp.frameworks.ucca.settings import UccaHeadSettings
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Span
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example, Sentence

LEAST_PROBABILITY = 1e-300

LabelledArc = tuple[int, int, str]
"""Two places in the sequence of equation 21, and the label between them."""


@dataclass(frozen=True)
class UccaTargets:
    """The arcs' positions index the sequence of equation 21, which has the non-terminals inserted."""

    pointers: tuple[int, ...]  # the encoder position that each non-terminal precedes; no final <ROOT>
    primary: Arcs
    remote: Arcs


@dataclass
class UccaScores:
    pointers: tuple[int, ...]
    primary: ArcScores
    remote: ArcScores


class UccaCodec(Codec[UccaTargets, UccaScores]):
    edge_labels: list[str]  # CT unless it is off, and then the categories of primary and remote edges alike

    @classmethod
    def fit(
        cls, examples: Sequence[Example], lexicons: Lexicons, settings: CommonSettings | None = None
    ) -> Self:
        ct_edges = settings.ct_edges if isinstance(settings, UccaHeadSettings) else True
        labels: set[str] = set()
        for example in examples:
            with suppress(UnusableGraphError):  # `encode` gives the reason
                graph = serialise(example.sentence, example.graphs["ucca"], ct_edges)
                labels.update(filter(None, [*graph.primary.values(), *graph.remote.values()]))
        categories = sorted(labels - {COMPOUND})
        return cls(edge_labels=[COMPOUND, *categories] if ct_edges else categories)

    def encode(self, example: Example) -> UccaTargets:
        graph = serialise(example.sentence, example.graphs["ucca"], ct_edges=COMPOUND in self.edge_labels)
        size = 1 + len(example.sentence.tokens) + len(graph.pointers)
        primary = Arcs.from_names(size, graph.primary, self.edge_labels)
        return UccaTargets(graph.pointers, primary, Arcs.from_names(size, graph.remote, self.edge_labels))

    def decode(self, sentence: Sentence, scores: UccaScores) -> Graph:
        sequence = interleave(len(sentence.tokens), scores.pointers)
        primary, remote = scores.primary.threshold(), scores.remote.threshold()
        tokens = {place for place, position in enumerate(sequence) if position}
        return _build_graph(
            sentence,
            sequence,
            primary.tops,
            self._labelled(primary, scores.primary, mergeable=tokens),
            self._labelled(remote, scores.remote, mergeable=set()),
        )

    def decode_well_formed(self, sentence: Sentence, scores: UccaScores) -> Graph:
        """The primary edges are the likeliest tree. Remote edges keep the threshold, but close no cycle."""
        sequence = interleave(len(sentence.tokens), scores.pointers)
        tokens = {place for place, position in enumerate(sequence) if position}
        weights = self.tree_weights(np.nan_to_num(scores.primary.edges.astype(np.float64)).clip(0, 1))
        # A second top then costs more than any choice of the other arcs could gain.
        weights[ROOT] -= len(weights) * np.ptp(weights) + 1
        parents = _above(tokens, maximum_spanning_tree(weights))
        pairs = tuple(sorted((parent, child) for child, parent in parents.items()))
        tree = Arcs(len(sequence), pairs, tuple(int(scores.primary.labels[pair].argmax()) for pair in pairs))
        named = {arc[:2]: arc[2] for arc in self._labelled(tree, scores.primary, mergeable=tokens)}
        primary = [(*pair, named.get(pair, DEFAULT_CATEGORY)) for pair in pairs if pair[0] != ROOT]
        remote = [
            arc
            for arc in self._labelled(scores.remote.threshold(), scores.remote, mergeable=set())
            if arc[0] in parents and arc[1] in parents
        ]
        return _build_graph(
            sentence, sequence, tree.tops, primary, _acyclic(primary, remote, scores.remote.edges)
        )

    def tree_weights(self, probabilities: np.ndarray) -> np.ndarray:
        """The arcs are independent, so the likeliest tree has the greatest sum of log-odds."""
        return np.log(probabilities.clip(LEAST_PROBABILITY)) - np.log(
            (1 - probabilities).clip(LEAST_PROBABILITY)
        )

    def combine(self, members: Sequence[UccaScores]) -> UccaScores:
        """Average the members that gave the most popular pointers. A tie goes to the earliest member's."""
        pointers, _ = Counter(member.pointers for member in members).most_common(1)[0]
        voters = [member for member in members if member.pointers == pointers]
        primary = ArcScores.average([voter.primary for voter in voters])
        return UccaScores(pointers, primary, ArcScores.average([voter.remote for voter in voters]))

    def round_trip(self, example: Example) -> Graph:
        try:
            targets = self.encode(example)
        except UnusableGraphError:
            return Graph(example.sentence.id, "ucca", example.sentence.text)
        return self.decode(example.sentence, self.certain(targets))

    def certain(self, targets: UccaTargets) -> UccaScores:
        """The scores of a perfect network."""
        count = len(self.edge_labels)
        primary, remote = ArcScores.certain(targets.primary, count), ArcScores.certain(targets.remote, count)
        return UccaScores(targets.pointers, primary, remote)

    def _labelled(self, arcs: Arcs, scores: ArcScores, mergeable: set[int]) -> list[LabelledArc]:
        """CT has a meaning only between `mergeable` places. Elsewhere the next likeliest label is taken."""
        labelled = []
        for source, target, label in arcs.edges(self.edge_labels):
            if label == COMPOUND and not {source, target} <= mergeable:
                others = scores.labels[source, target][1:]
                label = self.edge_labels[1 + others.argmax()] if others.size else None
            if label is not None:
                labelled.append((source, target, label))
        return labelled


def _build_graph(
    sentence: Sentence,
    sequence: Sequence[int | None],
    tops: Iterable[int],
    primary: Sequence[LabelledArc],
    remote: Sequence[LabelledArc],
) -> Graph:
    """Merge the tokens that CT joins, and discard the non-terminals that are not tops and have no edge."""
    unit_of = _units(len(sequence), primary)
    top_units = sorted({unit_of[top] for top in tops})
    edges = [*_edges(primary, unit_of, remote=False), *_edges(remote, unit_of, remote=True)]

    spans: dict[int, list[Span]] = {}  # one for each token, as in the gold graphs
    for place, position in enumerate(sequence):
        if position:  # neither <ROOT> nor a non-terminal
            spans.setdefault(unit_of[place], []).append(sentence.tokens[position - 1].span)
    kept = sorted({*spans, *top_units, *(edge.source for edge in edges), *(edge.target for edge in edges)})

    ids = {unit: number for number, unit in enumerate(kept)}
    for edge in edges:
        edge.source, edge.target = ids[edge.source], ids[edge.target]
    nodes = [Node(ids[unit], anchors=spans.get(unit, [])) for unit in kept]
    return Graph(sentence.id, "ucca", sentence.text, [ids[top] for top in top_units], nodes, edges)


def _units(size: int, primary: Iterable[LabelledArc]) -> dict[int, int]:
    """For each place, the leftmost one that CT edges connect it to."""
    compounds = UnionFind(range(size))
    for source, target, label in primary:
        if label == COMPOUND:
            compounds.union(source, target)
    return {place: min(places) for places in compounds.to_sets() for place in places}


def _edges(arcs: Iterable[LabelledArc], unit_of: Mapping[int, int], remote: bool) -> list[Edge]:
    labels: dict[tuple[int, int], str] = {}
    for source, target, label in arcs:
        if unit_of[source] != unit_of[target]:
            labels.setdefault((unit_of[source], unit_of[target]), label)
    return [
        Edge(source, target, category, attributes=[("remote", True)] if remote else [])
        for (source, target), label in labels.items()
        for category in label.split(JOINER)
    ]


def _above(tokens: set[int], parents: Sequence[int]) -> dict[int, int]:
    """The parents of the tokens and their ancestors. Other non-terminals cover nothing, and are dropped."""
    kept: dict[int, int] = {}
    for place in sorted(tokens):
        while place != ROOT and place not in kept:
            kept[place] = parents[place]
            place = parents[place]
    return kept


def _acyclic(
    primary: Sequence[LabelledArc], remote: Sequence[LabelledArc], probabilities: np.ndarray
) -> list[LabelledArc]:
    """The remote arcs that close no cycle once CT has merged tokens. The likelier ones choose first."""
    unit_of = _units(len(probabilities), primary)
    reaches = np.eye(len(probabilities), dtype=bool)

    def add(arc: LabelledArc) -> bool:
        source, target = unit_of[arc[0]], unit_of[arc[1]]
        if reaches[target, source]:
            return False
        if not reaches[source, target]:
            reaches[reaches[:, source]] |= reaches[target]
        return True

    for arc in primary:
        add(arc)
    return sorted(filter(add, sorted(remote, key=lambda arc: -probabilities[arc[:2]])))
