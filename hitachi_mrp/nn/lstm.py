"""Stacked LSTMs over packed batches (equations 3 to 5, and 18).

A layer is one Chainer function. Its input product covers all time steps at once, as does each
weight gradient, so only the recurrent product is left inside the loop.
"""

from dataclasses import dataclass

import numpy as np

from hitachi_mrp.nn.backend import Array, Variable, chainer
from hitachi_mrp.nn.gates import gate_gradients, initial_bias, open_gates
from hitachi_mrp.nn.layers import dropout, weight
from hitachi_mrp.nn.packing import Packing, take_rows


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

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array, ...]:
        x, first_hidden, first_cell, w_input, w_hidden, bias = inputs
        xp = chainer.backend.get_array_module(x)
        directions, size, _ = w_hidden.shape
        self.order = np.stack([self.packing.visiting_order(bool(r)) for r in range(directions)])
        self.gates = x[self.order] @ w_input
        self.gates += bias
        hidden, cell = self._by_length(first_hidden), self._by_length(first_cell)
        states = xp.empty((directions, len(x), size), x.dtype)
        self.previous_hidden = xp.empty_like(states)
        self.cells = []
        for step in self.packing.steps:
            running = step.stop - step.start
            self.previous_hidden[:, step] = hidden[:, :running]
            previous_cell = cell[:, :running].copy()
            gates = self.gates[:, step]
            gates += hidden[:, :running] @ w_hidden
            new_hidden, new_cell = open_gates(gates, previous_cell)
            states[:, step] = hidden[:, :running] = new_hidden
            cell[:, :running] = new_cell
            self.cells.append((previous_cell, new_cell))
        outputs = xp.concatenate(self._by_row(states), axis=1)
        return outputs, self._by_sequence(hidden), self._by_sequence(cell)

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array, ...]) -> tuple[Array, ...]:
        x, first_hidden, _, w_input, w_hidden, _ = inputs
        xp = chainer.backend.get_array_module(x)
        directions, size, _ = w_hidden.shape
        d_outputs = xp.zeros((len(x), directions * size), x.dtype) if gradients[0] is None else gradients[0]
        d_states = xp.stack([d_outputs[rows, r * size : (r + 1) * size] for r, rows in enumerate(self.order)])
        d_hidden, d_cell = (
            self._by_length(xp.zeros_like(first_hidden) if g is None else g) for g in gradients[1:]
        )
        d_gates = xp.empty_like(self.gates)
        for step, (previous_cell, cell) in zip(
            reversed(self.packing.steps), reversed(self.cells), strict=True
        ):
            running = step.stop - step.start
            d_cell[:, :running] = gate_gradients(
                self.gates[:, step],
                previous_cell,
                cell,
                d_states[:, step] + d_hidden[:, :running],
                d_cell[:, :running],
                d_gates[:, step],
            )
            d_hidden[:, :running] = d_gates[:, step] @ w_hidden.swapaxes(1, 2)
        return (
            sum(self._by_row(d_gates @ w_input.swapaxes(1, 2))),
            self._by_sequence(d_hidden),
            self._by_sequence(d_cell),
            x[self.order].swapaxes(1, 2) @ d_gates,
            self.previous_hidden.swapaxes(1, 2) @ d_gates,
            d_gates.sum(axis=1, keepdims=True),
        )

    def _by_length(self, state: Array) -> Array:
        """(B, R·H) to a new (R, B, H), longest sequence first."""
        return state[self.packing.by_length].reshape(len(state), len(self.order), -1).swapaxes(0, 1).copy()

    def _by_sequence(self, state: Array) -> Array:
        return state.swapaxes(0, 1).reshape(len(self.packing), -1)[np.argsort(self.packing.by_length)]

    def _by_row(self, visited: Array) -> list[Array]:
        """Each direction's values, back from its visiting order."""
        return [values[np.argsort(rows)] for values, rows in zip(visited, self.order, strict=True)]
