"""The switch `standardised_bert`."""

import numpy as np

from hitachi_mrp.nn.backend import Array, Variable, chainer
from hitachi_mrp.nn.layers import Linear

SAMPLE = 512  # sentences, on which the features' means and spreads are measured
_LEAST_SPREAD = 0.01


class StandardisedProjection(chainer.Chain):
    """A linear layer over BERT's features, each with mean 0 and variance 1, in place of section 3.1's MLP.

    A few of the features have means of many times the others' spread, which makes them slow to learn from.
    """

    def __init__(self, in_size: int, size: int) -> None:
        super().__init__()
        self.add_persistent("mean", np.zeros(in_size, np.float32))
        self.add_persistent("spread", np.ones(in_size, np.float32))
        with self.init_scope():
            self.linear = Linear(in_size, size)

    def measure(self, features: np.ndarray) -> None:
        self.mean[:], self.spread[:] = features.mean(axis=0), features.std(axis=0).clip(_LEAST_SPREAD)

    def forward(self, features: Array) -> Variable:
        return self.linear((features - self.mean) / self.spread)
