"""Index arithmetic for packed batches, and the row lookup that goes with it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import scipy.sparse

from hitachi_mrp.nn.backend import Array, Variable, chainer

NO_ROW = -1


class Packing:
    """Where each of B non-empty sequences lies in a packed matrix. All indices are NumPy arrays."""

    def __init__(self, lengths: Iterable[int]) -> None:
        self.lengths = np.fromiter(lengths, dtype=np.intp)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.size = int(self.lengths.sum())
        self.longest = int(self.lengths.max())

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def slices(self) -> list[slice]:
        return _slices(self.lengths)

    @cached_property
    def owners(self) -> np.ndarray:
        """(N,): the sequence of each row."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def positions(self) -> np.ndarray:
        """(N,): the place of each row in its sequence."""
        return np.arange(self.size) - self.starts[self.owners]

    @cached_property
    def padded(self) -> np.ndarray:
        """(B, L): the rows of each sequence, then `NO_ROW`."""
        rows = np.full((len(self), self.longest), NO_ROW)
        rows[self.owners, self.positions] = np.arange(self.size)
        return rows

    def rows(self, places: Sequence[Sequence[int]]) -> np.ndarray:
        """The rows at the given places of each sequence, end to end."""
        return np.concatenate(
            [start + np.array(p, np.intp) for start, p in zip(self.starts, places, strict=True)]
        )

    # A recurrent network visits the rows step by step. With the longest sequence first, those that
    # are still running at a step are a prefix of those at the step before.

    @cached_property
    def by_length(self) -> np.ndarray:
        return np.argsort(-self.lengths, kind="stable")

    @cached_property
    def steps(self) -> list[slice]:
        """The part of `time_major_order` that each time step takes."""
        return _slices(np.bincount(self.positions))

    def time_major_order(self, reverse: bool = False) -> np.ndarray:
        """(N,): the rows, time step by time step."""
        rows = self.padded[self.by_length].T
        rows = rows[rows != NO_ROW]
        return rows + self.lengths[self.owners[rows]] - 1 - 2 * self.positions[rows] if reverse else rows


def _slices(lengths: np.ndarray) -> list[slice]:
    return [slice(start, end) for start, end in pairwise([0, *np.cumsum(lengths).tolist()])]


def take_rows(matrix: Variable, rows: np.ndarray) -> Variable:
    """`matrix[rows]`, with zeros for `NO_ROW`. Chainer's own lookups loop in Python going backward."""
    return _TakeRows(rows)(matrix)


def sum_rows(values: Array, rows: np.ndarray, size: int) -> Array:
    """A matrix of `size` rows, in which row `rows[i]` has had `values[i]` added to it."""
    xp = chainer.backend.get_array_module(values)
    if xp is np:
        ones = np.ones(len(rows), values.dtype)
        return scipy.sparse.csc_array((ones, rows, np.arange(len(rows) + 1)), (size, len(rows))) @ values
    total = xp.zeros((size, values.shape[1]), values.dtype)
    xp.add.at(total, xp.asarray(rows), values)
    return total


class _TakeRows(chainer.Function):
    def __init__(self, rows: np.ndarray) -> None:
        self.shape = rows.shape
        self.rows = rows.ravel()
        self.absent = np.flatnonzero(self.rows == NO_ROW)

    def forward(self, inputs: tuple[Array]) -> tuple[Array]:
        (matrix,) = inputs
        taken = matrix[self.rows]
        if len(self.absent):
            taken[self.absent] = 0
        return (taken.reshape(*self.shape, matrix.shape[1]),)

    def backward(self, inputs: tuple[Array], gradients: tuple[Array]) -> tuple[Array]:
        size, width = inputs[0].shape
        # NO_ROW's gradients go to one extra row, which is cut off.
        return (sum_rows(gradients[0].reshape(-1, width), self.rows % (size + 1), size + 1)[:size],)
