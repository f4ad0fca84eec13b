"""DM and PSD graphs to targets, and scores to graphs (sections 4.1, 4.2 and 4.4; ensembles by A.3)."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from hitachi_mrp.corpora.sdp_nodes import dm_node, psd_node
from hitachi_mrp.frameworks.arcs import IGNORED, ROOT, Arcs, ArcScores, certain_classes, mean
from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError, from_settings, word_indices
from hitachi_mrp.frameworks.sdp.frames import ARGUMENT_SLOTS, FrameLexicon, ValencyLexicon
from hitachi_mrp.frameworks.sdp.preprocess import AlignedGraph, align, align_usable
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example, Sentence, Token


@dataclass
class SdpTargets:
    """Frames are for DM only. They are `IGNORED` at <ROOT>, off the nodes, and for unseen classes."""

    arcs: Arcs
    frame_types: np.ndarray | None = None  # (position,)
    frame_arguments: np.ndarray | None = None  # (position, slot)


@dataclass
class SdpScores:
    arcs: ArcScores
    frame_types: np.ndarray | None = None  # probabilities, (position, type)
    frame_arguments: np.ndarray | None = None  # probabilities, (position, slot, argument)


class SdpCodec(Codec[SdpTargets, SdpScores]):
    """What DM and PSD share: all but their nodes' labels and frames."""

    framework: ClassVar[str]
    edge_labels: list[str]

    def encode(self, example: Example) -> SdpTargets:
        graph = align(example.sentence, example.graphs[self.framework])
        arcs = Arcs.from_names(len(example.sentence.tokens) + 1, graph.arcs, self.edge_labels)
        return self._targets(graph, arcs)

    def decode(self, sentence: Sentence, scores: SdpScores) -> Graph:
        """The tokens that are tops or have an edge become nodes, each with its token's index as its id."""
        arcs = scores.arcs.threshold()
        tops = [position - 1 for position in arcs.tops]
        edges = [
            Edge(source - 1, target - 1, label) for source, target, label in arcs.edges(self.edge_labels)
        ]
        kept = sorted({*tops, *(edge.source for edge in edges), *(edge.target for edge in edges)})
        nodes = [self._node(index, sentence.tokens[index], edges, scores) for index in kept]
        return Graph(sentence.id, self.framework, sentence.text, tops, nodes, edges)

    def decode_well_formed(self, sentence: Sentence, scores: SdpScores) -> Graph:
        """If no arc passes the threshold, the likeliest word becomes the top."""
        graph = self.decode(sentence, scores)
        if not graph.nodes and (words := word_indices(sentence)):
            tops = np.nan_to_num(scores.arcs.edges[ROOT, 1:])
            edges = np.zeros_like(scores.arcs.edges)
            edges[ROOT, 1 + max(words, key=lambda index: tops[index])] = 1
            graph = self.decode(sentence, replace(scores, arcs=ArcScores(edges, scores.arcs.labels)))
        # A model that was trained on graphs without edges knows no label.
        return replace(graph, edges=[edge for edge in graph.edges if edge.label])

    def combine(self, members: Sequence[SdpScores]) -> SdpScores:
        """Appendix A.3: the mean of each prediction. The paper names only arcs; frames go the same way."""
        types = [member.frame_types for member in members if member.frame_types is not None]
        arguments = [member.frame_arguments for member in members if member.frame_arguments is not None]
        arcs = ArcScores.average([member.arcs for member in members])
        return SdpScores(arcs, mean(types) if types else None, mean(arguments) if arguments else None)

    def round_trip(self, example: Example) -> Graph:
        try:
            targets = self.encode(example)
        except UnusableGraphError:
            return Graph(example.sentence.id, self.framework, example.sentence.text)
        return self.decode(example.sentence, self.certain(targets))

    def certain(self, targets: SdpTargets) -> SdpScores:
        """The scores of a perfect network."""
        return SdpScores(ArcScores.certain(targets.arcs, len(self.edge_labels)))

    def _targets(self, graph: AlignedGraph, arcs: Arcs) -> SdpTargets:
        return SdpTargets(arcs)

    @abstractmethod
    def _node(self, index: int, token: Token, edges: Sequence[Edge], scores: SdpScores) -> Node: ...


class DmCodec(SdpCodec):
    framework = "dm"
    lexicon: FrameLexicon
    semi_filter: bool = from_settings(True)
    frequency_scaling: bool = from_settings(True)

    @classmethod
    def fit(
        cls, examples: Sequence[Example], lexicons: Lexicons, settings: CommonSettings | None = None
    ) -> Self:
        graphs = list(align_usable(examples, cls.framework))
        occurrences = [
            (graph.token(position).lemma, frame)
            for graph in graphs
            for position, node in graph.nodes.items()
            if (frame := node.get("frame"))
        ]
        return cls(edge_labels=_edge_labels(graphs), lexicon=FrameLexicon.collect(occurrences, lexicons.semi))

    @property
    def frame_types(self) -> list[str]:
        return self.lexicon.types

    @property
    def frame_arguments(self) -> list[str]:
        """The classes of the second to fifth arguments, one of which means that there is none."""
        return self.lexicon.arguments

    def certain(self, targets: SdpTargets) -> SdpScores:
        assert targets.frame_types is not None and targets.frame_arguments is not None
        return SdpScores(
            super().certain(targets).arcs,
            certain_classes(targets.frame_types, len(self.frame_types)),
            certain_classes(targets.frame_arguments, len(self.frame_arguments)),
        )

    def _targets(self, graph: AlignedGraph, arcs: Arcs) -> SdpTargets:
        types = np.full(arcs.size, IGNORED, np.int32)
        arguments = np.full((arcs.size, ARGUMENT_SLOTS), IGNORED, np.int32)
        for position, node in graph.nodes.items():
            if frame := node.get("frame"):
                types[position], arguments[position] = self.lexicon.classes(frame)
        return SdpTargets(arcs, types, arguments)

    def _node(self, index: int, token: Token, edges: Sequence[Edge], scores: SdpScores) -> Node:
        assert scores.frame_types is not None and scores.frame_arguments is not None
        predicted = scores.frame_types[index + 1], scores.frame_arguments[index + 1]
        frame = self.lexicon.choose(token.lemma, *predicted, self.semi_filter, self.frequency_scaling)
        return dm_node(index, token, frame)


class PsdCodec(SdpCodec):
    framework = "psd"
    lexicon: ValencyLexicon
    frame_lexicon: bool = from_settings(True)
    special_labels: bool = from_settings(True)

    @classmethod
    def fit(
        cls, examples: Sequence[Example], lexicons: Lexicons, settings: CommonSettings | None = None
    ) -> Self:
        graphs = list(align_usable(examples, cls.framework))
        return cls(
            edge_labels=_edge_labels(graphs),
            lexicon=ValencyLexicon.collect(graphs).with_known(lexicons.valency),
        )

    def _node(self, index: int, token: Token, edges: Sequence[Edge], scores: SdpScores) -> Node:
        outgoing = (edge.label for edge in edges if edge.source == index and edge.label)
        frame = self.lexicon.choose(token.lemma, token.xpos, outgoing) if self.frame_lexicon else None
        return psd_node(index, token, frame, self.special_labels)


def _edge_labels(graphs: Sequence[AlignedGraph]) -> list[str]:
    return sorted({label for graph in graphs for label in graph.arcs.values() if label is not None})
