"""UCCA's network with the switches `counted_non_terminals` and `softmax_parents`."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from hitachi_mrp.encoder.model import Encoded, Encoder
from hitachi_mrp.frameworks.arcs import IGNORED
from hitachi_mrp.frameworks.biaffine import EdgeClassifier
from hitachi_mrp.frameworks.head import cross_entropy, on_host
from hitachi_mrp.frameworks.ucca.codec import UccaCodec
from hitachi_mrp.frameworks.ucca.model import UccaHead
from hitachi_mrp.frameworks.ucca.settings import UccaHeadSettings
from hitachi_mrp.improved.parents import ParentClassifier
from hitachi_mrp.improved.settings import UccaSwitches
from hitachi_mrp.nn.backend import F, Variable, chainer
from hitachi_mrp.nn.layers import Embedding, Linear, Mlp
from hitachi_mrp.nn.packing import take_rows

MOST_AT_A_TOKEN = 7


def ucca_head(settings: UccaSwitches, codec: UccaCodec, encoder: Encoder) -> UccaHead:
    """Build the head that the switches ask for. While they are off, it is the paper's."""
    head = CountingUccaHead if settings.counted_non_terminals else UccaHead
    return head(settings, codec, encoder, ParentClassifier if settings.softmax_parents else EdgeClassifier)


class CountingUccaHead(UccaHead):
    """Gives each non-terminal a vector of its own, where equation 21 gives them all the same."""

    def add_non_terminal_layers(self, size: int) -> None:
        self.pointer = NonTerminalCounter(self.settings, size)

    def non_terminals(
        self, encoded: Encoded, pointers: Sequence[Sequence[int]]
    ) -> tuple[Variable, Iterator[int]]:
        return self.pointer.embed(encoded, pointers), count()


class NonTerminalCounter(chainer.Chain):
    """A classifier that says how many non-terminals start at each token.

    It replaces section 6.2's pointer network, in which one slip can shift all that follows.
    """

    def __init__(self, settings: UccaHeadSettings, size: int) -> None:
        super().__init__()
        with self.init_scope():
            self.hidden = Mlp(size, settings.edge_mlp, settings.edge_dropout)
            self.output = Linear(settings.edge_mlp, MOST_AT_A_TOKEN + 1)
            self.first_token = Linear(size, size)
            self.depth = Embedding(MOST_AT_A_TOKEN, size)

    def loss(self, encoded: Encoded, gold: Sequence[Sequence[int]]) -> Variable:
        packing = encoded.packing
        counts = np.bincount(packing.rows(gold), minlength=packing.size).clip(max=MOST_AT_A_TOKEN)
        counts[packing.starts] = IGNORED  # nothing precedes <ROOT>
        return cross_entropy(self.output(self.hidden(encoded.states)), counts)

    def generate(self, encoded: Encoded) -> list[list[int]]:
        counts = on_host(self.output(self.hidden(encoded.states))).argmax(axis=1)
        counts[encoded.packing.starts] = 0
        return [
            np.repeat(encoded.packing.positions[rows], counts[rows]).tolist()
            for rows in encoded.packing.slices
        ]

    def embed(self, encoded: Encoded, pointers: Sequence[Sequence[int]]) -> Variable:
        """A vector for each non-terminal, from its first token and its depth there. Pointers are sorted."""
        rows = encoded.packing.rows(pointers)
        inner_ones = np.searchsorted(rows, rows, side="right") - 1 - np.arange(len(rows))
        tokens = take_rows(self.first_token(encoded.states), rows)
        return F.tanh(tokens + self.depth(inner_ones.clip(max=MOST_AT_A_TOKEN - 1)))
