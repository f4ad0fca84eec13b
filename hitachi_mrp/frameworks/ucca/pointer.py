"""Section 6.2: the pointer network that says where non-terminal nodes go (equations 16 to 20)."""

from collections.abc import Sequence

import numpy as np

from hitachi_mrp.encoder.model import Encoded
from hitachi_mrp.frameworks.arcs import ROOT
from hitachi_mrp.frameworks.head import cross_entropy, on_host
from hitachi_mrp.frameworks.ucca.settings import UccaHeadSettings
from hitachi_mrp.nn.attention import IMPOSSIBLE, AdditiveAttention
from hitachi_mrp.nn.backend import Variable, chainer
from hitachi_mrp.nn.lstm import Lstm
from hitachi_mrp.nn.packing import NO_ROW, Packing, take_rows

MOST_POINTERS_PER_TOKEN = 2  # ends a decoder that never points at <ROOT>


class PointerNetwork(chainer.Chain):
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
