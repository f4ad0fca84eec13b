"""Stacked LSTMs over packed batches (equations 3 to 5, and 18).

A layer is one Chainer function. Its input product covers all time steps at once, as does each
weight gradient, so only the recurrent product is left inside the loop.
"""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from hitachi_mrp.nn.backend import Array, Variable, chainer
from hitachi_mrp.nn.device import Kernel
from hitachi_mrp.nn.layers import dropout, weight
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
        hidden, cell = self._by_length(first_hidden), self._by_length(first_cell)
        last_hidden, last_cell = xp.empty_like(hidden), xp.empty_like(cell)
        states = xp.empty((len(w_hidden), len(x), hidden.shape[2]), x.dtype)
        self.previous_hidden: list[Array] = []
        self.steps: list[Gated] = []
        counts = [rows.stop - rows.start for rows in self.packing.steps]
        for rows, running, going_on in zip(self.packing.steps, counts, [*counts[1:], 0], strict=True):
            sums = self.w_hidden.forward(hidden)
            sums += from_input[:, rows]
            step = open_gates(sums, cell)
            if self.is_recorded:
                self.previous_hidden.append(hidden)
                self.steps.append(step)
            states[:, rows] = step.hidden
            if going_on < running:
                ended = np.s_[:, going_on:running]
                last_hidden[ended], last_cell[ended] = step.hidden[ended], step.cell[ended]
            hidden, cell = step.hidden[:, :going_on], step.cell[:, :going_on]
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
        d_sums = xp.empty((directions, len(x), 4 * size), x.dtype)
        for rows, step in zip(reversed(self.packing.steps), reversed(self.steps), strict=True):
            running = np.s_[:, : rows.stop - rows.start]
            d_state = d_states[:, rows] + d_hidden[running]
            d_cell[running] = gate_gradients(step, d_state, d_cell[running], d_sums[:, rows])
            d_hidden[running] = self.w_hidden.backward(d_sums[:, rows])
        return (
            reduce(operator.iadd, self._by_row(self.w_input.backward(d_sums))),
            self._by_sequence(d_hidden),
            self._by_sequence(d_cell),
            self.w_input.gradient(self.time_major, d_sums),
            self.w_hidden.gradient(xp.concatenate(self.previous_hidden, axis=1), d_sums),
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


# The elementwise half of a step, on plain arrays. The last axis of its `sums` holds four blocks of H: the
# input, forget and output gates, and the candidate cell. NumPy is much faster on contiguous arrays, so the
# blocks are read apart once, and written back once.


class Gated(NamedTuple):
    """The result of a step, with what its gradient needs."""

    hidden: Array
    cell: Array
    previous_cell: Array
    squashed: Array  # tanh(cell)
    gates: Array  # (4, ..., H), after their activations


def initial_bias(*shape: int) -> np.ndarray:
    """A bias of zeros, with ones for the forget gate, so that a new network remembers."""
    bias = np.zeros(shape, np.float32)
    _blocks(bias)[1] = 1
    return bias


def open_gates(sums: Array, previous_cell: Array) -> Gated:
    xp = chainer.backend.get_array_module(sums)
    gates = xp.empty((4, *previous_cell.shape), sums.dtype)
    if xp is not np:
        hidden, cell, squashed = xp.empty((3, *previous_cell.shape), sums.dtype)
        OPEN_GATES(previous_cell, *_blocks(sums), *gates, hidden, cell, squashed)
        return Gated(hidden, cell, previous_cell, squashed, gates)
    # tanh(x) = 2 sigmoid(2x) - 1, so one exponential serves all four blocks. It is cheaper than NumPy's tanh.
    np.negative(_blocks(sums), out=gates)
    input_gate, forget_gate, output_gate, candidate = gates
    candidate *= 2
    with np.errstate(over="ignore"):  # 1 / inf is the right limit
        np.exp(gates, out=gates)
    gates += 1
    np.divide(1, gates[:3], out=gates[:3])
    np.divide(2, candidate, out=candidate)
    candidate -= 1
    cell = forget_gate * previous_cell
    cell += input_gate * candidate
    squashed = np.tanh(cell)
    return Gated(output_gate * squashed, cell, previous_cell, squashed, gates)


def gate_gradients(step: Gated, d_hidden: Array, d_cell: Array, d_sums: Array) -> Array:
    """Undo `open_gates`: fill `d_sums`, and return the previous cell's gradient."""
    xp = chainer.backend.get_array_module(d_sums)
    if xp is not np:
        d_previous = xp.empty(step.cell.shape, d_sums.dtype)
        GATE_GRADIENTS(
            *step.gates, step.previous_cell, step.squashed, d_hidden, d_cell, *_blocks(d_sums), d_previous
        )
        return d_previous
    input_gate, forget_gate, output_gate, candidate = step.gates
    d_total = step.hidden * step.squashed
    np.subtract(output_gate, d_total, out=d_total)
    d_total *= d_hidden
    d_total += d_cell
    d_previous, d_candidate = d_total * forget_gate, d_total * input_gate
    # A sigmoid's slope is g (1 - g), and each of the first three products already has its g.
    d_gates = np.empty_like(step.gates)
    np.multiply(d_candidate, candidate, out=d_gates[0])
    np.multiply(d_previous, step.previous_cell, out=d_gates[1])
    np.multiply(d_hidden, step.hidden, out=d_gates[2])
    np.subtract(d_candidate, d_gates[0] * candidate, out=d_gates[3])
    d_gates[:3] *= 1 - step.gates[:3]
    _blocks(d_sums)[...] = d_gates
    return d_previous


def _blocks(sums: Array) -> Array:
    """A view of (..., 4H) as (4, ..., H)."""
    leading = sums.ndim - 1
    return sums.reshape(*sums.shape[:-1], 4, -1).transpose(leading, *range(leading), leading + 1)


# The same arithmetic on a GPU.
_GATES = "input_gate", "forget_gate", "output_gate", "candidate"

OPEN_GATES = Kernel(
    "lstm_open_gates",
    ("previous_cell", "input_sum", "forget_sum", "output_sum", "candidate_sum"),
    (*_GATES, "hidden", "cell", "squashed"),
    """
    const T one_half = 0.5;
    input_gate = tanh(input_sum * one_half) * one_half + one_half;
    forget_gate = tanh(forget_sum * one_half) * one_half + one_half;
    output_gate = tanh(output_sum * one_half) * one_half + one_half;
    candidate = tanh(candidate_sum);
    cell = forget_gate * previous_cell + input_gate * candidate;
    squashed = tanh(cell);
    hidden = output_gate * squashed;
    """,
)

GATE_GRADIENTS = Kernel(
    "lstm_gate_gradients",
    (*_GATES, "previous_cell", "squashed", "d_hidden", "d_cell"),
    ("d_input_sum", "d_forget_sum", "d_output_sum", "d_candidate_sum", "d_previous_cell"),
    """
    const T d_total = d_cell + d_hidden * output_gate * (1 - squashed * squashed);
    d_input_sum = d_total * candidate * input_gate * (1 - input_gate);
    d_forget_sum = d_total * previous_cell * forget_gate * (1 - forget_gate);
    d_output_sum = d_hidden * squashed * output_gate * (1 - output_gate);
    d_candidate_sum = d_total * input_gate * (1 - candidate * candidate);
    d_previous_cell = d_total * forget_gate;
    """,
)
