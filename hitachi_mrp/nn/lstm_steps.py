"""The loop over an LSTM layer's time steps, and the gates of one step, on plain arrays.

A layer has R directions of size H, and reads B sequences with N rows in all. The last axis of a step's `sums`
holds four blocks of H: the input, forget and output gates, and the candidate cell. NumPy is much faster on
contiguous arrays, so the blocks are read apart once, and written back once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hitachi_mrp.nn.backend import Array, chainer
from hitachi_mrp.nn.device import IndexingKernel, Kernel
from hitachi_mrp.nn.products import Multiplier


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


class Steps:
    """The loop on a CPU, where a step computes only the sequences that are still running.

    `rows` has each step's part of the time-major arrays (R, N, ...). States are (R, B, H), longest first.
    All are contiguous.
    """

    def __init__(self, rows: Sequence[slice], w_hidden: Multiplier, is_recorded: bool) -> None:
        self.rows, self.w_hidden, self.is_recorded = rows, w_hidden, is_recorded
        counts = [each.stop - each.start for each in rows]
        self.counts = list(zip(counts, [*counts[1:], 0], strict=True))  # running, and going on

    def forward(self, from_input: Array, hidden: Array, cell: Array) -> tuple[Array, Array, Array]:
        """Every hidden state, and each sequence's last one and last cell. It may overwrite its input."""
        last_hidden, last_cell = np.empty_like(hidden), np.empty_like(cell)
        states = np.empty((*from_input.shape[:2], hidden.shape[2]), hidden.dtype)
        self._previous_hidden: list[Array] = []
        self._steps: list[Gated] = []
        for rows, (running, going_on) in zip(self.rows, self.counts, strict=True):
            sums = self.w_hidden.forward(hidden)
            sums += from_input[:, rows]
            step = open_gates(sums, cell)
            if self.is_recorded:
                self._previous_hidden.append(hidden)
                self._steps.append(step)
            states[:, rows] = step.hidden
            if going_on < running:
                ended = np.s_[:, going_on:running]
                last_hidden[ended], last_cell[ended] = step.hidden[ended], step.cell[ended]
            hidden, cell = step.hidden[:, :going_on], step.cell[:, :going_on]
        return states, last_hidden, last_cell

    def backward(self, d_states: Array, d_hidden: Array, d_cell: Array) -> tuple[Array, Array, Array]:
        """The gradients of `forward`'s arguments, from those of its results, which it may overwrite."""
        d_sums = np.empty((*d_states.shape[:2], 4 * d_states.shape[2]), d_states.dtype)
        for rows, step in zip(reversed(self.rows), reversed(self._steps), strict=True):
            running = np.s_[:, : rows.stop - rows.start]
            d_state = d_states[:, rows] + d_hidden[running]
            d_cell[running] = gate_gradients(step, d_state, d_cell[running], d_sums[:, rows])
            d_hidden[running] = self.w_hidden.backward(d_sums[:, rows])
        return d_sums, d_hidden, d_cell

    def previous_hidden(self) -> Array:
        """(R, N, H): the state that each row's step began from."""
        return np.concatenate(self._previous_hidden, axis=1)


class GpuSteps(Steps):
    """The loop on a GPU, where a launch costs more than its arithmetic.

    A step is one product over all B sequences, and one kernel that updates those that are running.
    """

    def forward(self, from_input: Array, hidden: Array, cell: Array) -> tuple[Array, Array, Array]:
        xp, (directions, batch, size) = chainer.backend.get_array_module(hidden), hidden.shape
        self._gates, count = from_input, from_input.shape[1]
        states, *self._saved = xp.empty((4, directions, count, size), hidden.dtype)
        written = hidden, cell, states, self._gates, *self._saved
        for rows, (running, _) in zip(self.rows, self.counts, strict=True):
            place = rows.start, running, batch, count, size
            STEP(directions * running * size, *place, self.w_hidden.forward(hidden), *written)
        return states, hidden, cell

    def backward(self, d_states: Array, d_hidden: Array, d_cell: Array) -> tuple[Array, Array, Array]:
        xp, (directions, batch, size) = chainer.backend.get_array_module(d_hidden), d_hidden.shape
        # Copied once here, or each step's product would copy it.
        transposed = xp.ascontiguousarray(self.w_hidden.weights.swapaxes(1, 2))
        d_sums, d_step = xp.empty_like(self._gates), xp.zeros((directions, batch, 4 * size), d_hidden.dtype)
        others = d_hidden, d_states, self._gates, *self._saved[1:], d_cell, d_step, d_sums
        d_continued = d_hidden
        for rows, (running, going_on) in zip(reversed(self.rows), reversed(self.counts), strict=True):
            place = rows.start, running, batch, d_sums.shape[1], size
            STEP_GRADIENTS(directions * running * size, *place, going_on, d_continued, *others)
            d_continued = d_step @ transposed
        return d_sums, d_continued, d_cell

    def previous_hidden(self) -> Array:
        return self._saved[0]


# Thread i has one unit of one running sequence. `own` is its place in a state, and `at` in the rows.
_PLACE = "start", "running", "batch", "count", "width"
_LOCATE = """
    const long long unit = i % width, sequence = i / width % running, direction = i / width / running;
    const long long own = (direction * batch + sequence) * width + unit;
    const long long at = (direction * count + start + sequence) * width + unit;
    const long long own_block = 4 * own - 3 * unit, block = 4 * at - 3 * unit;
"""


def _for_each_gate(statement: str) -> str:
    names = zip(_GATES, OPEN_GATES.inputs[1:], strict=True)
    return "".join(
        statement.format(gate=gate, sum=total, offset=f"{k} * width") for k, (gate, total) in enumerate(names)
    )


STEP = IndexingKernel(
    "lstm_step",
    _PLACE,
    ("from_hidden",),
    ("hiddens", "cells", "states", "gates", "previous_hiddens", "previous_cells", "squashed_cells"),
    _LOCATE
    + _for_each_gate("T {gate}, {sum} = gates[block + {offset}] + from_hidden[own_block + {offset}];")
    + "T hidden, cell, squashed, previous_cell = cells[own];"
    + OPEN_GATES.body
    + _for_each_gate("gates[block + {offset}] = {gate};")
    + """
    previous_hiddens[at] = hiddens[own], previous_cells[at] = previous_cell, squashed_cells[at] = squashed;
    states[at] = hiddens[own] = hidden, cells[own] = cell;
    """,
)

STEP_GRADIENTS = IndexingKernel(
    "lstm_step_gradients",
    (*_PLACE, "going_on"),
    ("d_continued", "d_last", "d_states", "gates", "previous_cells", "squashed_cells"),
    ("d_cells", "d_step", "d_sums"),
    _LOCATE
    + _for_each_gate("T {gate} = gates[block + {offset}], d_{sum};")
    + """
    const T d_hidden = d_states[at] + (sequence < going_on ? d_continued[own] : d_last[own]);
    const T previous_cell = previous_cells[at], squashed = squashed_cells[at], d_cell = d_cells[own];
    T d_previous_cell;
    """
    + GATE_GRADIENTS.body
    + _for_each_gate("d_sums[block + {offset}] = d_step[own_block + {offset}] = d_{sum};")
    + "d_cells[own] = d_previous_cell;",
)
