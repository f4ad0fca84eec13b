"""Sections 6.2 and 6.3: non-terminals inserted among the tokens (equation 21), and the edges between them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, repeat

import numpy as np

from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.frameworks.arcs import ArcScores
from hitachi_mrp.frameworks.biaffine import EdgeClassifier, LabelClassifier, ParentClassifier
from hitachi_mrp.frameworks.head import Framework, Head
from hitachi_mrp.frameworks.ucca.codec import UccaCodec, UccaScores, UccaTargets
from hitachi_mrp.frameworks.ucca.counter import NonTerminalCounter
from hitachi_mrp.frameworks.ucca.pointer import PointerNetwork
from hitachi_mrp.frameworks.ucca.preprocess import interleave
from hitachi_mrp.frameworks.ucca.settings import UccaHeadSettings, UccaSettings
from hitachi_mrp.frameworks.ucca.tree import decode_tree
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.backend import F, Variable
from hitachi_mrp.nn.layers import Mlp, dropout, positional_encoding
from hitachi_mrp.nn.lstm import Lstm
from hitachi_mrp.nn.packing import Packing, take_rows
from hitachi_mrp.scoring.framework_metrics import labeled_yields
from hitachi_mrp.text.sentence import Sentence


class UccaHead(Head):
    def __init__(self, settings: UccaHeadSettings, codec: UccaCodec, encoder: Encoder) -> None:
        super().__init__()
        self.settings, self.codec = settings, codec
        with self.init_scope():
            self.pointer: PointerNetwork | NonTerminalCounter
            if settings.counted_non_terminals:
                self.pointer = NonTerminalCounter(settings, encoder.size)
            else:
                self.add_persistent("r", np.random.standard_normal((1, encoder.size)).astype(np.float32))
                self.pointer = PointerNetwork(settings, encoder.size)
                self.non_terminal = Mlp(encoder.size, encoder.size)
            size = encoder.size + (settings.position_size if settings.positional_encoding else 0)
            if settings.order_lstm:
                self.order = Lstm(1, size, settings.order_lstm_size, dropout=0, directions=2)
                size = self.order.out_size
            primary = ParentClassifier if settings.softmax_parents else EdgeClassifier
            self.edges = primary(settings, size)
            self.remote_edges = EdgeClassifier(settings, size)
            self.labels = LabelClassifier(settings, size, len(codec.edge_labels))

    def losses(self, encoded: Encoded, targets: Sequence[UccaTargets]) -> dict[str, Variable]:
        pointers = [target.pointers for target in targets]
        primary, remote = [target.primary for target in targets], [target.remote for target in targets]
        states, packing = self._nodes(encoded, pointers)
        return {
            "edge": self.edges.loss(states, packing, primary),
            "label": self.labels.loss(states, packing, primary, remote),
            "remote": self.remote_edges.loss(states, packing, remote),
            "decoder": self.pointer.loss(encoded, pointers),
        }

    def predict(self, encoded: Encoded, parsed: Mapping[str, Sequence[Graph]]) -> list[UccaScores]:
        # All non-terminals look alike, so only where they go matters, and not in which order.
        pointers = [tuple(sorted(sequence)) for sequence in self.pointer.generate(encoded)]
        states, packing = self._nodes(encoded, pointers)
        primary, remote = (part.probabilities(states, packing) for part in (self.edges, self.remote_edges))
        labels = self.labels.probabilities(
            states, packing, list(map(np.maximum, primary, remote)), is_tree=True
        )
        return [
            UccaScores(sequence, ArcScores(first, shared), ArcScores(second, shared))
            for sequence, first, second, shared in zip(pointers, primary, remote, labels, strict=True)
        ]

    def decode(self, sentence: Sentence, members: Sequence[UccaScores], well_formed: bool = False) -> Graph:
        if not (well_formed or self.settings.tree_decoding):
            return super().decode(sentence, members)
        return decode_tree(self.codec, sentence, self.combined(members), self.settings.softmax_parents)

    def _nodes(self, encoded: Encoded, pointers: Sequence[Sequence[int]]) -> tuple[Variable, Packing]:
        """h^ucca of <ROOT>, the tokens and the non-terminals."""
        their_rows: Iterator[int]
        if isinstance(self.pointer, NonTerminalCounter):
            non_terminals, their_rows = self.pointer.embed(encoded, pointers), count(len(encoded.states))
        else:
            non_terminals, their_rows = self.non_terminal(self.r), repeat(len(encoded.states))
        candidates = F.concat([encoded.states, non_terminals], axis=0)
        rows = [
            [
                next(their_rows) if place is None else start + place
                for place in interleave(len(s.tokens), sequence)
            ]
            for s, start, sequence in zip(encoded.sentences, encoded.packing.starts, pointers, strict=True)
        ]
        packing = Packing(map(len, rows))
        states = take_rows(candidates, np.concatenate(rows))
        if self.settings.positional_encoding:
            positions = positional_encoding(packing.positions, self.settings.position_size)
            states = F.concat([states, self.xp.asarray(positions)])
        if self.settings.order_lstm:
            states, _ = self.order(states, packing)
        return dropout(states, self.settings.biaffine_dropout), packing


UCCA = Framework(
    "ucca", "UCCA", UccaSettings, UccaCodec, UccaHead, labeled_yields, ensembles=True, multitask=True
)
