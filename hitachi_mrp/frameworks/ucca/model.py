"""UCCA's network: the pointer network (section 6.2, equations 16 to 20), the sequence with non-terminals
inserted (equation 21), and its edges (section 6.3).
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat

import numpy as np

from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.frameworks.arcs import ROOT, ArcScores
from hitachi_mrp.frameworks.biaffine import EdgeClassifier, LabelClassifier
from hitachi_mrp.frameworks.head import Framework, Head, cross_entropy, on_host
from hitachi_mrp.frameworks.ucca.codec import UccaCodec, UccaScores, UccaTargets
from hitachi_mrp.frameworks.ucca.preprocess import interleave
from hitachi_mrp.frameworks.ucca.settings import UccaHeadSettings, UccaSettings
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.attention import IMPOSSIBLE, AdditiveAttention
from hitachi_mrp.nn.backend import F, Variable, chainer
from hitachi_mrp.nn.layers import Mlp, dropout, positional_encoding
from hitachi_mrp.nn.lstm import Lstm
from hitachi_mrp.nn.packing import NO_ROW, Packing, take_rows
from hitachi_mrp.scoring.framework_metrics import labeled_yields

MOST_POINTERS_PER_TOKEN = 2  # ends a decoder that never points at <ROOT>


class PointerNetwork(chainer.Chain):
    """Equations 16 to 20: a decoder that points at the token before which each non-terminal goes."""

    def __init__(self, settings: UccaHeadSettings, size: int) -> None:
        super().__init__()
        with self.init_scope():
            # Equations 16 and 17 start it from the encoder's states, so it has the encoder's depth and width.
            self.lstm = Lstm(settings.encoder_layers, size, size, settings.pointer_dropout)
            self.attention = AdditiveAttention(size, size, settings.pointer_attention_size)

    def forward(self, encoded: Encoded, pointers: Sequence[Sequence[int]]) -> Variable:
        """The scores at each step, when the decoder reads <ROOT> and then the given tokens."""
        steps = Packing(len(sequence) + 1 for sequence in pointers)
        inputs = take_rows(encoded.states, encoded.packing.rows([[ROOT, *sequence] for sequence in pointers]))
        states, _ = self.lstm(inputs, steps, encoded.final)
        return self.attention(states, steps, encoded.states, encoded.packing)

    def loss(self, encoded: Encoded, gold: Sequence[Sequence[int]]) -> Variable:
        return cross_entropy(self(encoded, gold), np.concatenate([[*sequence, ROOT] for sequence in gold]))

    def generate(self, encoded: Encoded) -> list[list[int]]:
        """Point greedily, in all sentences at once, until each has pointed at <ROOT>."""
        packing = encoded.packing
        keys = take_rows(self.attention.key(encoded.states), packing.padded).array
        padding = (packing.padded == NO_ROW) * IMPOSSIBLE
        limits = MOST_POINTERS_PER_TOKEN * (packing.lengths - 1)
        pointers: list[list[int]] = [[] for _ in encoded.sentences]
        running, pointed, state = np.arange(len(packing)), np.full(len(packing), ROOT), encoded.final
        while len(running):
            inputs = take_rows(encoded.states, packing.starts[running] + pointed)
            outputs, state = self.lstm(inputs, Packing([1] * len(running)), state)
            pointed = (on_host(self.attention.step(outputs.array, keys[running])) + padding[running]).argmax(
                axis=1
            )
            going_on = np.flatnonzero((pointed != ROOT) & (len(pointers[running[0]]) < limits[running]))
            running, pointed, state = running[going_on], pointed[going_on], state.select(going_on)
            for sentence, position in zip(running, pointed.tolist(), strict=True):
                pointers[sentence].append(position)
        return pointers


class UccaHead(Head[UccaTargets, UccaScores]):
    """Inserts non-terminals among the tokens, and predicts the edges between them all (section 6.3)."""

    codec: UccaCodec

    def __init__(
        self,
        settings: UccaHeadSettings,
        codec: UccaCodec,
        encoder: Encoder,
        primary: type[EdgeClassifier] = EdgeClassifier,
    ) -> None:
        super().__init__()
        self.settings, self.codec = settings, codec
        with self.init_scope():
            self.add_non_terminal_layers(encoder.size)
            size = encoder.size + (settings.position_size if settings.positional_encoding else 0)
            if settings.order_lstm:
                self.order = Lstm(1, size, settings.order_lstm_size, dropout=0, directions=2)
                size = self.order.out_size
            self.edges = primary(settings, size)
            self.remote_edges = EdgeClassifier(settings, size)
            self.labels = LabelClassifier(settings, size, len(codec.edge_labels))

    def losses(self, encoded: Encoded, targets: Sequence[UccaTargets]) -> dict[str, Variable]:
        pointers = [target.pointers for target in targets]
        primary, remote = [target.primary for target in targets], [target.remote for target in targets]
        states, packing = self.nodes(encoded, pointers)
        return {
            "edge": self.edges.loss(states, packing, primary),
            "label": self.labels.loss(states, packing, primary, remote),
            "remote": self.remote_edges.loss(states, packing, remote),
            "decoder": self.pointer.loss(encoded, pointers),
        }

    def predict(self, encoded: Encoded, parsed: Mapping[str, Sequence[Graph]]) -> list[UccaScores]:
        # All non-terminals look alike, so only where they go matters, and not in which order.
        pointers = [tuple(sorted(sequence)) for sequence in self.pointer.generate(encoded)]
        states, packing = self.nodes(encoded, pointers)
        primary, remote = (part.probabilities(states, packing) for part in (self.edges, self.remote_edges))
        labels = self.labels.probabilities(
            states, packing, list(map(np.maximum, primary, remote)), is_tree=True
        )
        return [
            UccaScores(sequence, ArcScores(first, shared), ArcScores(second, shared))
            for sequence, first, second, shared in zip(pointers, primary, remote, labels, strict=True)
        ]

    def add_non_terminal_layers(self, size: int) -> None:
        self.add_persistent("r", np.random.standard_normal((1, size)).astype(np.float32))
        self.pointer = PointerNetwork(self.settings, size)
        self.non_terminal = Mlp(size, size)

    def non_terminals(
        self, encoded: Encoded, pointers: Sequence[Sequence[int]]
    ) -> tuple[Variable, Iterator[int]]:
        """Vectors, and the row of each non-terminal of the batch in them. All share one, made from r."""
        return self.non_terminal(self.r), repeat(0)

    def interleaved(self, encoded: Encoded, pointers: Sequence[Sequence[int]]) -> tuple[Variable, Packing]:
        """Equation 21: h^ucca_ptr, the encoder's states with h• before each token that is pointed at."""
        non_terminals, their_rows = self.non_terminals(encoded, pointers)
        candidates = F.concat([encoded.states, non_terminals], axis=0)
        rows = [
            [
                len(encoded.states) + next(their_rows) if position is None else start + position
                for position in interleave(len(s.tokens), sequence)
            ]
            for s, start, sequence in zip(encoded.sentences, encoded.packing.starts, pointers, strict=True)
        ]
        return take_rows(candidates, np.concatenate(rows)), Packing(map(len, rows))

    def nodes(self, encoded: Encoded, pointers: Sequence[Sequence[int]]) -> tuple[Variable, Packing]:
        """h^ucca, which the biaffine networks read: equation 21 with positions, through the extra biLSTM."""
        states, packing = self.interleaved(encoded, pointers)
        if self.settings.positional_encoding:
            positions = positional_encoding(packing.positions, self.settings.position_size)
            states = F.concat([states, self.xp.asarray(positions)])
        if self.settings.order_lstm:
            states, _ = self.order(states, packing)
        return dropout(states, self.settings.biaffine_dropout), packing


UCCA = Framework(
    "ucca", "UCCA", UccaSettings, UccaCodec, UccaHead, labeled_yields, ensembles=True, multitask=True
)
