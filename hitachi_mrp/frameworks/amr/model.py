"""Section 7.3: the biaffine network over the pointer-generator's states, and the terms of equation 24."""

from collections.abc import Mapping, Sequence

import numpy as np

from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.frameworks.amr.beam import beam_search
from hitachi_mrp.frameworks.amr.codec import AmrCodec, AmrScores, AmrTargets
from hitachi_mrp.frameworks.amr.generator import Decoded, NodeSequence, PointerGenerator, coverage_loss
from hitachi_mrp.frameworks.amr.settings import AmrHeadSettings, AmrSettings
from hitachi_mrp.frameworks.arcs import Arcs
from hitachi_mrp.frameworks.biaffine import EdgeClassifier, LabelClassifier, ParentClassifier
from hitachi_mrp.frameworks.head import Framework, Head, on_host
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.backend import Array, F, Variable
from hitachi_mrp.nn.layers import dropout
from hitachi_mrp.nn.packing import Packing, take_rows


class AmrHead(Head):
    takes_int8 = False

    def __init__(self, settings: AmrHeadSettings, codec: AmrCodec, encoder: Encoder) -> None:
        super().__init__()
        self.settings, self.codec = settings, codec
        with self.init_scope():
            self.generator = PointerGenerator(settings, sorted(codec.uncopyable_counts), encoder)
            size = 2 * self.generator.size + encoder.size if settings.informed_edges else self.generator.size
            self.edges = (
                ParentClassifier(settings, size, parents_come_first=True)
                if settings.softmax_parents
                else EdgeClassifier(settings, size)
            )
            self.labels = LabelClassifier(settings, size, len(codec.edge_labels))

    @staticmethod
    def embedded_labels(codec: AmrCodec) -> Mapping[str, int]:
        return codec.node_counts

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
        sequences = beam_search(
            self.generator, encoded, copy_labels, self.settings.beam_width, self.settings.repetition_penalty
        )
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

    def _nodes(
        self, encoded: Encoded, sequences: Sequence[NodeSequence], decoded: Decoded
    ) -> tuple[Variable, Packing]:
        """h^amr of each node: the state that produced it."""
        packing = Packing(decoded.steps.lengths - 1)
        rows = decoded.steps.starts[packing.owners] + packing.positions
        states = take_rows(decoded.states, rows)
        if self.settings.informed_edges:  # only the next state knows which node was chosen
            tokens = self._source_tokens(encoded, sequences, decoded.attention.array[rows], packing)
            states = F.concat([states, take_rows(decoded.states, rows + 1), tokens])
        return dropout(states, self.settings.biaffine_dropout), packing

    def _source_tokens(
        self, encoded: Encoded, sequences: Sequence[NodeSequence], attention: Array, nodes: Packing
    ) -> Variable:
        """For each node, the encoder's state at the most attended token, of those that offer it if any do."""
        offered = np.zeros(attention.shape)
        for rows, sequence in zip(nodes.slices, sequences, strict=True):
            for row, label in enumerate(sequence.labels, rows.start):
                offered[row, 1 : len(sequence.copy_labels) + 1] = [c == label for c in sequence.copy_labels]
        positions = (on_host(attention) + 2 * offered).argmax(axis=1)
        return take_rows(encoded.states, encoded.packing.starts[nodes.owners] + positions)


def _arcs(targets: AmrTargets) -> Arcs:
    pairs = tuple((parent, child) for child, parent in enumerate(targets.parents) if parent >= 0)
    return Arcs(len(targets.labels), pairs, targets.edge_labels[1:])


AMR = Framework("amr", "AMR", AmrSettings, AmrCodec, AmrHead, multitask=True)
