"""Stacked LSTMs over packed batches (equations 3 to 5, and 18).

A layer is one Chainer function. Its input product covers all time steps at once, as does each
weight gradient, so only the recurrent product is left inside the loop.
"""

import operator
from dataclasses import dataclass
from functools import reduce
from types import ModuleType

import numpy as np

from hitachi_mrp.nn.backend import Array, Variable, chainer
from hitachi_mrp.nn.layers import dropout, weight
from hitachi_mrp.nn.lstm_steps import GpuSteps, Steps, initial_bias
from hitachi_mrp.nn.packing import Packing, take_rows
from hitachi_mrp.nn.products import multiplier


@dataclass
class LstmState:
    """For each layer, a (B, R·H) matrix with the directions side by side."""

    hidden: list[Variable]
    cell: list[Variable]

    def select(self, sequences: np.ndarray) -> "LstmState":
        return LstmState(
            *([take_rows(layer, sequences) for layer in part] for part in (self.hidden, self.cell))
        )


class Lstm(chainer.ChainList):
    """K layers, with dropout on the input to each."""

    def __init__(self, layers: int, in_size: int, size: int, dropout: float, directions: int = 1) -> None:
        self.directions, self.out_size = directions, directions * size
        self.dropout = dropout
        in_sizes = [in_size] + [self.out_size] * (layers - 1)
        super().__init__(*(_Layer(directions, width, size) for width in in_sizes))

    def forward(
        self, x: Variable, packing: Packing, start: LstmState | None = None
    ) -> tuple[Variable, LstmState]:
        """The top layer's (N, R·H) states, and the state in which each sequence ends."""
        zeros = self.xp.zeros((len(packing), self.out_size), x.dtype)
        layout, end = _Layout(packing, self.directions, self.xp), LstmState([], [])
        for depth, layer in enumerate(self):
            hidden, cell = (start.hidden[depth], start.cell[depth]) if start else (zeros, zeros)
            x, hidden, cell = _Recurrence(layout)(
                dropout(x, self.dropout), hidden, cell, layer.W_input, layer.W_hidden, layer.b
            )
            end.hidden.append(hidden)
            end.cell.append(cell)
        return x, end


class _Layer(chainer.Link):
    def __init__(self, directions: int, in_size: int, size: int) -> None:
        super().__init__()
        with self.init_scope():
            self.W_input = weight(directions, in_size, 4 * size)
            self.W_hidden = weight(directions, size, 4 * size)
            self.b = chainer.Parameter(initial_bias(directions, 1, 4 * size))


class _Layout:
    """Moves arrays between a packed batch and the order of a layer's steps. Its indices are on the device."""

    def __init__(self, packing: Packing, directions: int, xp: ModuleType) -> None:
        self.steps, self.directions = packing.steps, directions
        order = np.stack([packing.time_major_order(bool(r)) for r in range(directions)])
        places = np.empty_like(order)  # of each row in each direction's order
        np.put_along_axis(places, order, np.arange(packing.size), axis=1)
        each_direction = np.arange(directions)[:, None]
        self._order, self._places = xp.asarray(order), xp.asarray(places)
        self._own_order = xp.asarray(order * directions + each_direction)
        by_length = packing.by_length * directions + each_direction
        self._by_length, self._by_sequence = xp.asarray(by_length), xp.asarray(by_length.argsort(axis=None))

    def time_major(self, x: Array) -> Array:
        """(N, D) to (R, N, D), with all of a row for each direction."""
        return x.take(self._order, axis=0)

    def time_major_parts(self, x: Array) -> Array:
        """(N, R·H) to (R, N, H), with each direction's own part of a row."""
        return x.reshape(len(x) * self.directions, -1).take(self._own_order, axis=0)

    def by_row(self, time_major: Array) -> list[Array]:
        """Each direction's values, back from its time-major order."""
        return [values.take(rows, axis=0) for values, rows in zip(time_major, self._places, strict=True)]

    def by_length(self, state: Array) -> Array:
        """(B, R·H) to a new (R, B, H), longest sequence first."""
        return state.reshape(len(state) * self.directions, -1).take(self._by_length, axis=0)

    def by_sequence(self, state: Array) -> Array:
        _, batch, size = state.shape
        return state.reshape(-1, size).take(self._by_sequence, axis=0).reshape(batch, -1)


class _Recurrence(chainer.Function):
    """One layer. A second direction, if the weights have one, reads backward."""

    def __init__(self, layout: _Layout) -> None:
        self.layout = layout
        self.is_recorded = chainer.config.enable_backprop

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array, ...]:
        x, first_hidden, first_cell, w_input, w_hidden, bias = inputs
        xp, layout = chainer.backend.get_array_module(x), self.layout
        self.w_input, self.w_hidden = multiplier(w_input), multiplier(w_hidden)
        self.time_major = layout.time_major(x)
        from_input = self.w_input.forward(self.time_major)
        from_input += bias
        self.steps = (Steps if xp is np else GpuSteps)(layout.steps, self.w_hidden, self.is_recorded)
        states, *last = self.steps.forward(from_input, *map(layout.by_length, (first_hidden, first_cell)))
        return xp.concatenate(layout.by_row(states), axis=1), *map(layout.by_sequence, last)

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array, ...]) -> tuple[Array, ...]:
        x, first_hidden, *_ = inputs
        xp, layout = chainer.backend.get_array_module(x), self.layout
        d_outputs, *d_last = (
            xp.zeros((len(rows), first_hidden.shape[1]), x.dtype) if gradient is None else gradient
            for gradient, rows in zip(gradients, (x, first_hidden, first_hidden), strict=True)
        )
        d_sums, *d_first = self.steps.backward(
            layout.time_major_parts(d_outputs), *map(layout.by_length, d_last)
        )
        return (
            reduce(operator.iadd, layout.by_row(self.w_input.backward(d_sums))),
            *map(layout.by_sequence, d_first),
            self.w_input.gradient(self.time_major, d_sums),
            self.w_hidden.gradient(self.steps.previous_hidden(), d_sums),
            # BLAS sums columns faster than NumPy does.
            xp.ones((layout.directions, 1, len(x)), x.dtype) @ d_sums,
        )
