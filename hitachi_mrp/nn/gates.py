"""The elementwise half of an LSTM step, on plain arrays.

The last axis of a step's `sums` holds four blocks of H: the input, forget and output gates, and the candidate
cell. NumPy is much faster on contiguous arrays, so the blocks are read apart once, and written back once.
"""

from typing import NamedTuple

import numpy as np

from hitachi_mrp.nn import kernels
from hitachi_mrp.nn.backend import Array, chainer


class Gated(NamedTuple):
    """The result of a step, with what its gradient needs."""

    hidden: Array
    cell: Array
    previous_cell: Array
    squashed: Array  # tanh(cell)
    gates: Array  # (4, ..., H), after their activations


def initial_bias(*shape: int) -> np.ndarray:
    """Zeros, but one for the forget gate, so that a new network starts out remembering."""
    bias = np.zeros(shape, np.float32)
    _blocks(bias)[1] = 1
    return bias


def open_gates(sums: Array, previous_cell: Array) -> Gated:
    xp = chainer.backend.get_array_module(sums)
    gates = xp.empty((4, *previous_cell.shape), sums.dtype)
    if xp is not np:
        hidden, cell, squashed = xp.empty((3, *previous_cell.shape), sums.dtype)
        kernels.OPEN_GATES(previous_cell, *_blocks(sums), *gates, hidden, cell, squashed)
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
        kernels.GATE_GRADIENTS(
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
