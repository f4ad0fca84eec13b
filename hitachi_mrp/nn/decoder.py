"""An attentional LSTM decoder with input feeding (equation 23, after Zhang et al., 2019).

    s_t = LSTM([x_t; o_{t-1}], s_{t-1})
    a_t = softmax(vᵀ tanh(W_q s_t + W_k m))        over the rows m of the memory
    o_t = tanh(W_o [a_t · m; s_t] + b_o)

Each step needs the attention of the one before, so the whole loop is one Chainer function.
Beam search calls the same `advance` a step at a time.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hitachi_mrp.nn.attention import IMPOSSIBLE
from hitachi_mrp.nn.backend import Array, F, Variable, chainer
from hitachi_mrp.nn.gates import Gated, gate_gradients, initial_bias, open_gates
from hitachi_mrp.nn.layers import Linear, dropout, dropout_mask, weight
from hitachi_mrp.nn.packing import NO_ROW, Packing, take_rows


class Weights(NamedTuple):
    lstm: Array  # (K, 2H, 4H), on [the layer below, or o_{t-1}; the layer's own state]
    lstm_bias: Array
    query: Array
    v: Array
    output: Array
    output_bias: Array


class Memory(NamedTuple):
    values: Array  # (B, L, D)
    keys: Array  # (B, L, H)
    padding: Array  # (B, L): zero, or IMPOSSIBLE where there is no row

    def select(self, rows: slice | np.ndarray) -> "Memory":
        return Memory(*(part[rows] for part in self))


class State(NamedTuple):
    hidden: Array  # (B, K, H)
    cell: Array  # (B, K, H)
    output: Array  # (B, H)

    @classmethod
    def first(cls, hidden: Array) -> "State":
        zeros = chainer.backend.get_array_module(hidden).zeros_like(hidden)
        return cls(hidden, zeros, zeros[:, 0])

    def select(self, rows: slice | np.ndarray) -> "State":
        return State(*(part[rows] for part in self))


@dataclass
class Step:
    """The result of a step, with what its gradient needs."""

    state: State
    attention: Array
    lstm_inputs: list[Array]
    layers: list[Gated]
    energies: Array
    summary: Array


def advance(weights: Weights, projected: Array, state: State, memory: Memory, masks: Array = None) -> Step:
    """One step. `projected` is x_t's share of the first layer's gates; `masks` (B, K, H) is dropout."""
    xp = chainer.backend.get_array_module(projected)
    hidden, cell = xp.empty_like(state.hidden), xp.empty_like(state.cell)
    below, lstm_inputs, layers = state.output, [], []
    for k in range(len(weights.lstm)):
        below = below if masks is None else below * masks[:, k]
        lstm_inputs.append(xp.concatenate([below, state.hidden[:, k]], axis=1))
        sums = lstm_inputs[k] @ weights.lstm[k]
        sums += weights.lstm_bias[k]
        if k == 0:
            sums += projected
        layers.append(open_gates(sums, state.cell[:, k]))
        hidden[:, k] = below = layers[k].hidden
        cell[:, k] = layers[k].cell
    energies = memory.keys + (below @ weights.query)[:, None]
    xp.tanh(energies, out=energies)
    scores = energies @ weights.v[:, 0] + memory.padding
    attention = xp.exp(scores - scores.max(axis=1, keepdims=True))
    attention /= attention.sum(axis=1, keepdims=True)
    summary = xp.concatenate([(attention[:, None] @ memory.values)[:, 0], below], axis=1)
    output = xp.tanh(summary @ weights.output + weights.output_bias)
    return Step(State(hidden, cell, output), attention, lstm_inputs, layers, energies, summary)


class AttentionalDecoder(chainer.Chain):
    def __init__(self, layers: int, in_size: int, memory_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.layers, self.size, self.dropout = layers, size, dropout
        with self.init_scope():
            self.input = Linear(in_size, 4 * size, nobias=True)
            self.key = Linear(memory_size, size)
            self.lstm = weight(layers, 2 * size, 4 * size)
            self.lstm_bias = chainer.Parameter(initial_bias(layers, 4 * size))
            self.query = weight(size, size)
            self.v = weight(size, 1)
            self.output = weight(memory_size + size, size)
            self.output_bias = chainer.Parameter(0, (size,))

    def forward(
        self, x: Variable, packing: Packing, hidden: Variable, memory: Memory
    ) -> tuple[Variable, Variable]:
        """Teacher forcing, from (B, K, H) states: the (N, H) outputs and the (N, L) attention."""
        masks = None
        if chainer.config.train and self.dropout:
            masks = dropout_mask(x.array, (len(x), self.layers, self.size), self.dropout)
        function = TeacherForcing(packing, memory.padding, masks)
        return function(
            self.input(dropout(x, self.dropout)), hidden, memory.values, memory.keys, *self._weights
        )

    def step(self, x: Array, state: State, memory: Memory) -> Step:
        """One step on plain arrays, without dropout or gradients."""
        weights = Weights(*(parameter.array for parameter in self._weights))
        return advance(weights, F.linear(x, self.input.W).array, state, memory)

    def remember(self, states: Variable, packing: Packing) -> Memory:
        padding = self.xp.asarray((packing.padded == NO_ROW) * IMPOSSIBLE, states.dtype)
        return Memory(take_rows(states, packing.padded), take_rows(self.key(states), packing.padded), padding)

    @property
    def _weights(self) -> list[Variable]:
        return [getattr(self, name) for name in Weights._fields]


class TeacherForcing(chainer.Function):
    def __init__(self, packing: Packing, padding: Array, masks: Array) -> None:
        self.packing, self.padding, self.masks = packing, padding, masks
        self.order = packing.visiting_order()

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array, Array]:
        projected, hidden, values, keys = inputs[:4]
        weights = Weights(*inputs[4:])
        xp = chainer.backend.get_array_module(projected)
        projected = projected[self.order]
        self.memory = Memory(values, keys, self.padding).select(self.packing.by_length)
        state = State.first(hidden[self.packing.by_length])
        self.steps = []
        for rows in self.packing.steps:
            running = slice(rows.stop - rows.start)
            masks = None if self.masks is None else self.masks[rows]
            self.steps.append(
                advance(weights, projected[rows], state.select(running), self.memory.select(running), masks)
            )
            state = self.steps[-1].state
        by_row = np.argsort(self.order)
        return (
            xp.concatenate([step.state.output for step in self.steps])[by_row],
            xp.concatenate([step.attention for step in self.steps])[by_row],
        )

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array, Array]) -> tuple[Array, ...]:
        weights = Weights(*inputs[4:])
        xp = chainer.backend.get_array_module(weights.v)
        values, keys, _ = self.memory
        (batch, layers, size), count, dtype = inputs[1].shape, self.packing.size, values.dtype
        d_outputs, d_attentions = (
            xp.zeros((count, width), dtype) if gradient is None else gradient[self.order]
            for gradient, width in zip(gradients, (size, values.shape[1]), strict=True)
        )
        d_hidden, d_cell = xp.zeros_like(inputs[1]), xp.zeros_like(inputs[1])
        d_fed, d_keys, d_v = xp.zeros((batch, size), dtype), xp.zeros_like(keys), xp.zeros_like(weights.v)
        d_gates, d_queries = xp.empty((layers, count, 4 * size), dtype), xp.empty((count, size), dtype)
        # By sequence and time, so that the memory's gradient is one product after the loop.
        attentions = xp.zeros((batch, values.shape[1], len(self.steps)), dtype)
        d_contexts = xp.zeros((batch, len(self.steps), values.shape[2]), dtype)

        for time in reversed(range(len(self.steps))):
            step, rows = self.steps[time], self.packing.steps[time]
            n = rows.stop - rows.start
            d_outputs[rows] = (d_outputs[rows] + d_fed[:n]) * (1 - step.state.output**2)
            d_summary = d_outputs[rows] @ weights.output.T
            d_context = d_summary[:, :-size]
            attentions[:n, :, time], d_contexts[:n, time] = step.attention, d_context

            d_scores = step.attention * (d_attentions[rows] + (values[:n] @ d_context[:, :, None])[:, :, 0])
            d_scores -= step.attention * d_scores.sum(axis=1, keepdims=True)
            d_v[:, 0] += d_scores.ravel() @ step.energies.reshape(-1, size)
            d_sums = (1 - step.energies**2) * d_scores[:, :, None]
            d_keys[:n] += d_sums
            d_queries[rows] = d_sums.sum(axis=1) * weights.v.T

            d_below = d_summary[:, -size:] + d_queries[rows] @ weights.query.T
            for k in reversed(range(layers)):
                d_state = d_below + d_hidden[:n, k]
                d_cell[:n, k] = gate_gradients(step.layers[k], d_state, d_cell[:n, k], d_gates[k, rows])
                d_input = d_gates[k, rows] @ weights.lstm[k].T
                d_below, d_hidden[:n, k] = d_input[:, :size], d_input[:, size:]
                d_below = d_below if self.masks is None else d_below * self.masks[rows, k]
            d_fed[:n] = d_below

        lstm_inputs = xp.stack(
            [xp.concatenate([step.lstm_inputs[k] for step in self.steps]) for k in range(layers)]
        )
        summaries = xp.concatenate([step.summary for step in self.steps])
        by_sequence = np.argsort(self.packing.by_length)
        return (
            d_gates[0, np.argsort(self.order)],
            d_hidden[by_sequence],
            (attentions @ d_contexts)[by_sequence],
            (d_keys * weights.v.T)[by_sequence],
            *Weights(
                lstm=lstm_inputs.swapaxes(1, 2) @ d_gates,
                lstm_bias=d_gates.sum(axis=1),
                query=summaries[:, -size:].T @ d_queries,
                v=d_v,
                output=summaries.T @ d_outputs,
                output_bias=d_outputs.sum(axis=0),
            ),
        )
