"""Stacked LSTMs over packed batches (equations 3 to 5, and 18).

A layer is one Chainer function. Its input product covers all time steps at once, as does each
weight gradient, so only the recurrent product is left inside the loop.
"""

import operator
from dataclasses import dataclass
from functools import reduce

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
        self.out_size = directions * size
        self.dropout = dropout
        in_sizes = [in_size] + [self.out_size] * (layers - 1)
        super().__init__(*(_Layer(directions, width, size) for width in in_sizes))

    def forward(
        self, x: Variable, packing: Packing, start: LstmState | None = None
    ) -> tuple[Variable, LstmState]:
        """The top layer's (N, R·H) states, and the state in which each sequence ends."""
        zeros = self.xp.zeros((len(packing), self.out_size), x.dtype)
        end = LstmState([], [])
        for depth, layer in enumerate(self):
            hidden, cell = (start.hidden[depth], start.cell[depth]) if start else (zeros, zeros)
            x, hidden, cell = Recurrence(packing)(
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


class Recurrence(chainer.Function):
    """One layer. A second direction, if the weights have one, reads backward."""

    def __init__(self, packing: Packing) -> None:
        self.packing = packing
        self.is_recorded = chainer.config.enable_backprop

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array, ...]:
        x, first_hidden, first_cell, w_input, w_hidden, bias = inputs
        xp = chainer.backend.get_array_module(x)
        self.order = np.stack([self.packing.time_major_order(bool(r)) for r in range(len(w_hidden))])
        self.w_input, self.w_hidden = multiplier(w_input), multiplier(w_hidden)
        self.places = np.empty_like(self.order)  # of each row in each direction's order
        np.put_along_axis(self.places, self.order, np.arange(len(x)), axis=1)
        self.time_major = x[self.order]
        from_input = self.w_input.forward(self.time_major)
        from_input += bias
        self.steps = (Steps if xp is np else GpuSteps)(self.packing.steps, self.w_hidden, self.is_recorded)
        states, last_hidden, last_cell = self.steps.forward(
            from_input, self._by_length(first_hidden), self._by_length(first_cell)
        )
        outputs = xp.concatenate(self._by_row(states), axis=1)
        return outputs, self._by_sequence(last_hidden), self._by_sequence(last_cell)

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array, ...]) -> tuple[Array, ...]:
        x, first_hidden, _, _, w_hidden, _ = inputs
        xp = chainer.backend.get_array_module(x)
        directions, size, _ = w_hidden.shape
        d_outputs = xp.zeros((len(x), directions * size), x.dtype) if gradients[0] is None else gradients[0]
        d_states = d_outputs.reshape(len(x), directions, size)[self.order, np.arange(directions)[:, None]]
        d_hidden, d_cell = (
            self._by_length(xp.zeros_like(first_hidden) if g is None else g) for g in gradients[1:]
        )
        d_sums, d_hidden, d_cell = self.steps.backward(d_states, d_hidden, d_cell)
        return (
            reduce(operator.iadd, self._by_row(self.w_input.backward(d_sums))),
            self._by_sequence(d_hidden),
            self._by_sequence(d_cell),
            self.w_input.gradient(self.time_major, d_sums),
            self.w_hidden.gradient(self.steps.previous_hidden(), d_sums),
            xp.ones((1, len(x)), x.dtype) @ d_sums,  # BLAS sums columns faster than NumPy does
        )

    def _by_length(self, state: Array) -> Array:
        """(B, R·H) to a new (R, B, H), longest sequence first."""
        return state[self.packing.by_length].reshape(len(state), len(self.order), -1).swapaxes(0, 1).copy()

    def _by_sequence(self, state: Array) -> Array:
        return state.swapaxes(0, 1).reshape(len(self.packing), -1)[np.argsort(self.packing.by_length)]

    def _by_row(self, time_major: Array) -> list[Array]:
        """Each direction's values, back from its time-major order."""
        return [values[places] for values, places in zip(time_major, self.places, strict=True)]
