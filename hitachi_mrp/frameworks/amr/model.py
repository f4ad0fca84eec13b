"""Section 7.3: the biaffine network over the pointer-generator's states, and the terms of equation 24."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.frameworks.amr.beam import Choices, beam_search
from hitachi_mrp.frameworks.amr.codec import AmrCodec, AmrScores, AmrTargets
from hitachi_mrp.frameworks.amr.generator import Decoded, NodeSequence, PointerGenerator, coverage_loss
from hitachi_mrp.frameworks.amr.settings import AmrHeadSettings, AmrSettings
from hitachi_mrp.frameworks.arcs import Arcs
from hitachi_mrp.frameworks.biaffine import EdgeClassifier, LabelClassifier
from hitachi_mrp.frameworks.head import Framework, Head
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.backend import Variable
from hitachi_mrp.nn.layers import dropout
from hitachi_mrp.nn.packing import Packing, take_rows


class AmrHead(Head[AmrTargets, AmrScores]):
    """Generates the nodes, and then predicts the edges between them."""

    codec: AmrCodec
    takes_int8 = False

    def __init__(
        self,
        settings: AmrHeadSettings,
        codec: AmrCodec,
        encoder: Encoder,
        edges: Callable[[AmrHeadSettings, int], EdgeClassifier] = EdgeClassifier,
        choices: Callable[[dict[str, int], Sequence[Sequence[str | None]]], Choices] = Choices,
    ) -> None:
        super().__init__()
        self.settings, self.codec, self.choices = settings, codec, choices
        with self.init_scope():
            self.generator = PointerGenerator(settings, sorted(codec.uncopyable_counts), encoder)
            size = self.node_size(encoder)
            self.edges = edges(settings, size)
            self.labels = LabelClassifier(settings, size, len(codec.edge_labels))

    def losses(self, encoded: Encoded, targets: Sequence[AmrTargets]) -> dict[str, Variable]:
        sequences = [NodeSequence(t.copy_labels, t.labels, t.antecedents) for t in targets]
        decoded = self.generator(encoded, sequences)
        states, packing = self._nodes(encoded, sequences, decoded)
        arcs = [_arcs(target) for target in targets]
        return {
            "edge": self.edges.loss(states, packing, arcs),
            "label": self.labels.loss(states, packing, arcs),
            "decoder": self.generator.node_loss(decoded, sequences),
            "coverage": coverage_loss(decoded.attention, decoded.steps),
        }

    def predict(self, encoded: Encoded, parsed: Mapping[str, Sequence[Graph]]) -> list[AmrScores]:
        copy_labels = [self.codec.copy_labels(sentence) for sentence in encoded.sentences]
        choices = self.choices(self.generator.label_ids, copy_labels)
        sequences = beam_search(self.generator, encoded, choices, self.settings.beam_width)
        scores = [AmrScores((), (), np.zeros((0, 0)), np.zeros((0, 0, 1)))] * len(sequences)
        if found := [index for index, sequence in enumerate(sequences) if sequence.labels]:
            chosen = encoded.select(found), [sequences[index] for index in found]
            nodes = self._nodes(*chosen, self.generator(*chosen))
            parents = self.edges.probabilities(*nodes)
            arcs = zip(found, parents, self.labels.probabilities(*nodes, parents, is_tree=True), strict=True)
            for index, edges, labels in arcs:
                scores[index] = AmrScores(
                    sequences[index].labels, sequences[index].antecedents, edges, labels
                )
        return scores

    def node_size(self, encoder: Encoder) -> int:
        return self.generator.size

    def node_states(
        self, encoded: Encoded, sequences: Sequence[NodeSequence], decoded: Decoded, nodes: Packing
    ) -> Variable:
        """h^amr of each node: the decoder's state that produced it."""
        return take_rows(decoded.states, decoded.steps.starts[nodes.owners] + nodes.positions)

    def _nodes(
        self, encoded: Encoded, sequences: Sequence[NodeSequence], decoded: Decoded
    ) -> tuple[Variable, Packing]:
        packing = Packing(decoded.steps.lengths - 1)
        states = self.node_states(encoded, sequences, decoded, packing)
        return dropout(states, self.settings.biaffine_dropout), packing


def _arcs(targets: AmrTargets) -> Arcs:
    pairs = tuple((parent, child) for child, parent in enumerate(targets.parents) if parent >= 0)
    return Arcs(len(targets.labels), pairs, targets.edge_labels[1:])


AMR = Framework("amr", "AMR", AmrSettings, AmrCodec, AmrHead, multitask=True)
