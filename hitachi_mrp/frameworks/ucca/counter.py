"""The switch `counted_non_terminals`: each token says how many non-terminals start at it.

It takes the place of section 6.2's pointer network, whose one slip can shift all that follows. A non-terminal
is then told its first token and its depth there, where equation 21 gives them all one vector.
"""

from collections.abc import Sequence

import numpy as np

from hitachi_mrp.encoder.model import Encoded
from hitachi_mrp.frameworks.arcs import IGNORED
from hitachi_mrp.frameworks.head import cross_entropy, on_host
from hitachi_mrp.frameworks.ucca.settings import UccaHeadSettings
from hitachi_mrp.nn.backend import F, Variable, chainer
from hitachi_mrp.nn.layers import Embedding, Linear, Mlp
from hitachi_mrp.nn.packing import take_rows

MOST_AT_A_TOKEN = 7


class NonTerminalCounter(chainer.Chain):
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
        """A vector for each non-terminal of the batch. Each sentence's pointers are sorted."""
        rows = encoded.packing.rows(pointers)
        inner_ones = np.searchsorted(rows, rows, side="right") - 1 - np.arange(len(rows))
        tokens = take_rows(self.first_token(encoded.states), rows)
        return F.tanh(tokens + self.depth(inner_ones.clip(max=MOST_AT_A_TOKEN - 1)))
