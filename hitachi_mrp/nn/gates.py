"""The elementwise half of an LSTM step, on plain arrays.

The last axis of `gates` holds four blocks of H: input, forget, output, and the candidate cell.
"""

import numpy as np

from hitachi_mrp.nn import kernels
from hitachi_mrp.nn.backend import Array, chainer


def initial_bias(*shape: int) -> np.ndarray:
    """Zeros, but one for the forget gate, so that a new network starts out remembering."""
    bias = np.zeros(shape, np.float32)
    _blocks(bias)[1][...] = 1
    return bias


def open_gates(gates: Array, previous_cell: Array) -> tuple[Array, Array]:
    """Activate `gates` in place, and return the new hidden state and cell."""
    xp = chainer.backend.get_array_module(gates)
    if xp is not np:
        hidden, cell = (xp.empty(previous_cell.shape, gates.dtype) for _ in range(2))
        kernels.OPEN_GATES(previous_cell, *_blocks(gates), hidden, cell)
        return hidden, cell
    # sigmoid(x) = (tanh(x / 2) + 1) / 2, so one tanh serves all four blocks.
    sigmoids = gates[..., : 3 * previous_cell.shape[-1]]
    sigmoids *= 0.5
    np.tanh(gates, out=gates)
    sigmoids *= 0.5
    sigmoids += 0.5
    admit, keep, emit, candidate = _blocks(gates)
    cell = keep * previous_cell
    cell += admit * candidate
    hidden = np.tanh(cell)
    hidden *= emit
    return hidden, cell


def gate_gradients(
    gates: Array, previous_cell: Array, cell: Array, d_hidden: Array, d_cell: Array, d_gates: Array
) -> Array:
    """Undo `open_gates`: fill `d_gates`, and return the previous cell's gradient."""
    xp = chainer.backend.get_array_module(gates)
    if xp is not np:
        d_previous = xp.empty(cell.shape, cell.dtype)
        kernels.GATE_GRADIENTS(
            *_blocks(gates), previous_cell, cell, d_hidden, d_cell, *_blocks(d_gates), d_previous
        )
        return d_previous
    admit, keep, emit, candidate = _blocks(gates)
    d_admit, d_keep, d_emit, d_candidate = _blocks(d_gates)
    squashed = np.tanh(cell)
    d_cell = d_cell + d_hidden * emit * (1 - squashed * squashed)
    np.subtract(1, gates, out=d_gates)
    d_gates *= gates  # the sigmoid's slope; the candidate's block is overwritten below
    d_admit *= d_cell * candidate
    d_keep *= d_cell * previous_cell
    d_emit *= d_hidden * squashed
    np.multiply(d_cell * admit, 1 - candidate * candidate, out=d_candidate)
    return d_cell * keep


def _blocks(gates: Array) -> list[Array]:
    size = gates.shape[-1] // 4
    return [gates[..., start : start + size] for start in range(0, 4 * size, size)]
