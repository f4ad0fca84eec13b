"""Equation 2: the graph convolution over a sentence's syntactic tree."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from hitachi_mrp.nn.backend import Array, F, L, Variable, chainer
from hitachi_mrp.nn.packing import NO_ROW, Packing, sum_rows, take_rows
from hitachi_mrp.text.sentence import Sentence


def head_rows(sentences: Sequence[Sentence], packing: Packing) -> np.ndarray:
    """The row of each token's syntactic head in a packed batch. It stands for the adjacency matrices."""
    return np.array(
        [
            NO_ROW if token.head is None else start + token.head
            for sentence, start in zip(sentences, packing.starts, strict=True)
            for token in sentence.tokens
        ]
    )


class GraphConvolution(chainer.ChainList):
    """The maximum of C_s = ReLU(W_s Xᵀ A_s + b_s) over self-loops, head to dependent, and the reverse."""

    def __init__(self, initial_weight: np.ndarray, self_loops_only: bool) -> None:
        """`initial_weight` is (3, outputs, inputs)."""
        weights = initial_weight[: 1 if self_loops_only else 3]
        super().__init__(*(L.Linear(*weight.shape[::-1], initialW=weight) for weight in weights))

    def forward(self, x: Array, heads: np.ndarray) -> Variable:
        """The input is frozen, so Xᵀ A comes first and needs no gradient."""
        neighbours = [x]
        if len(self) > 1:
            # The roots' rows go to one extra row, which is cut off.
            from_dependents = sum_rows(x, heads % (len(x) + 1), len(x) + 1)[:-1]
            neighbours += [take_rows(x, heads).array, from_dependents]
        return F.relu(
            reduce(F.maximum, (linear(each) for linear, each in zip(self, neighbours, strict=True)))
        )
