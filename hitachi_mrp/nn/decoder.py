"""An attentional LSTM decoder with input feeding (equation 23, after Zhang et al., 2019).

    s_t = LSTM([x_t; o_{t-1}], s_{t-1})
    a_t = softmax(vᵀ tanh(W_q s_t + W_k m))        over the rows m of the memory
    o_t = tanh(W_o [a_t · m; s_t] + b_o)

Each step needs the attention of the one before, so the whole loop is one Chainer function.
Beam search calls the same `advance` a step at a time.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from hitachi_mrp.nn.attention import IMPOSSIBLE, softmax_in_place, tanh_in_place, tanh_slopes
from hitachi_mrp.nn.backend import Array, Variable, chainer
from hitachi_mrp.nn.layers import Linear, dropout, dropout_mask, weight
from hitachi_mrp.nn.lstm_steps import Gated, gate_gradients, initial_bias, open_gates
from hitachi_mrp.nn.packing import NO_ROW, Packing, sum_rows
from hitachi_mrp.nn.products import Multiplier, multiplier


class Weights(NamedTuple):
    lstm: list[Multiplier]  # by layer, (2H, 4H) on [the layer below, or o_{t-1}; the layer's own state]
    lstm_bias: Array
    query: Multiplier
    v: Array
    output: Multiplier
    output_bias: Array

    @classmethod
    def of(cls, *arrays: Array) -> "Weights":
        lstm, lstm_bias, query, v, output, output_bias = arrays
        layers = [multiplier(layer) for layer in lstm]
        return cls(layers, lstm_bias, multiplier(query), v[:, 0], multiplier(output), output_bias)


class State(NamedTuple):
    hidden: list[Array]  # (B, H) for each layer
    cell: list[Array]
    output: Array

    @classmethod
    def first(cls, hidden: Array) -> "State":
        """The initial state, from (B, K, H) hidden states."""
        layers = list(hidden.swapaxes(0, 1))
        zeros = chainer.backend.get_array_module(hidden).zeros_like(layers[0])
        return cls(layers, [zeros] * len(layers), zeros)

    def select(self, rows: slice | np.ndarray) -> "State":
        return State([h[rows] for h in self.hidden], [c[rows] for c in self.cell], self.output[rows])


class Attended(NamedTuple):
    attention: Array  # (B, L)
    context: Array  # (B, D)
    energies: Array  # (pairs, H), for each query with each row of its memory


class Memory(Protocol):
    """What attention reads. It knows which sequence belongs to each query."""

    def attend(self, queries: Array, v: Array) -> Attended: ...


class _BatchMemory:
    """The memory under teacher forcing: each sequence has one query, and query i reads `sequences[i]`.

    The energies are the decoder's largest arrays, so they are computed without padding.
    """

    def __init__(self, values: Array, keys: Array, packing: Packing, sequences: np.ndarray) -> None:
        self.xp = chainer.backend.get_array_module(values)
        self.pairs = Packing(packing.lengths[sequences])
        self.rows = packing.starts[sequences][self.pairs.owners] + self.pairs.positions
        self.keys = keys[self.rows]
        padded = packing.padded[sequences, : self.pairs.longest]
        self.values = values[padded]  # the padding reads some row, with a weight of zero
        self.cells = np.flatnonzero(padded != NO_ROW)  # of each pair, in a (B, L) matrix

    def attend(self, queries: Array, v: Array) -> Attended:
        """Attend for the first sequences of the batch, as many as there are queries."""
        pairs = slice(self.pairs.slices[len(queries) - 1].stop)
        energies = queries[self.pairs.owners[pairs]]
        energies += self.keys[pairs]
        scores = self.xp.full((len(queries), self.pairs.longest), IMPOSSIBLE, queries.dtype)
        scores.reshape(-1)[self.cells[pairs]] = tanh_in_place(energies) @ v
        attention = softmax_in_place(scores)
        return Attended(attention, (attention[:, None] @ self.values[: len(queries)])[:, 0], energies)


class BeamMemory:
    """The memory in beam search: a sequence's queries are neighbours, and read its rows where they lie."""

    def __init__(self, values: Array, keys: Array, packing: Packing, sequences: np.ndarray) -> None:
        self.xp, self.values, self.keys = chainer.backend.get_array_module(values), values, keys
        present, counts = np.unique(sequences, return_counts=True)
        tokens = [packing.slices[index] for index in present.tolist()]
        self.blocks = list(
            zip(Packing(counts).slices, tokens, packing.lengths[present].tolist(), strict=True)
        )
        self.longest = int(packing.lengths[present].max())

    def attend(self, queries: Array, v: Array) -> Attended:
        """It leaves out the energies, which only gradients need."""
        xp = self.xp
        scores = xp.full((len(queries), self.longest), IMPOSSIBLE, queries.dtype)
        for rows, tokens, length in self.blocks:
            scores[rows, :length] = tanh_in_place(queries[rows, None] + self.keys[tokens]) @ v
        attention = softmax_in_place(scores)
        context = [attention[rows, :length] @ self.values[tokens] for rows, tokens, length in self.blocks]
        return Attended(attention, xp.concatenate(context), None)


@dataclass
class Step:
    """The result of a step, with what its gradient needs."""

    state: State
    attended: Attended
    lstm_inputs: list[Array]
    layers: list[Gated]
    summary: Array


def advance(weights: Weights, projected: Array, state: State, memory: Memory, masks: Array = None) -> Step:
    """One step. `projected` is x_t's share of the first layer's gates; `masks` (B, K, H) is dropout."""
    xp = chainer.backend.get_array_module(projected)
    below, lstm_inputs, layers = state.output, [], []
    for k, lstm in enumerate(weights.lstm):
        below = below if masks is None else below * masks[:, k]
        lstm_inputs.append(xp.concatenate([below, state.hidden[k]], axis=1))
        sums = lstm.forward(lstm_inputs[k])
        sums += weights.lstm_bias[k]
        if k == 0:
            sums += projected
        layers.append(open_gates(sums, state.cell[k]))
        below = layers[k].hidden
    attended = memory.attend(weights.query.forward(below), weights.v)
    summary = xp.concatenate([attended.context, below], axis=1)
    output = xp.tanh(weights.output.forward(summary) + weights.output_bias)
    state = State([layer.hidden for layer in layers], [layer.cell for layer in layers], output)
    return Step(state, attended, lstm_inputs, layers, summary)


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
        self, x: Variable, packing: Packing, hidden: Variable, memory: Variable, remembered: Packing
    ) -> tuple[Variable, Variable]:
        """Teacher forcing, from (B, K, H) states: the (N, H) outputs and the (N, L) attention."""
        masks = None
        if chainer.config.train and self.dropout:
            masks = dropout_mask(x.array, (len(x), self.layers, self.size), self.dropout)
        function = TeacherForcing(packing, remembered, masks)
        projected = self.input(dropout(x, self.dropout))
        return function(projected, hidden, memory, self.key(memory), *self._parameters)

    def weights(self) -> Weights:
        """The parameters, in the form that `advance` takes."""
        return Weights.of(*(parameter.array for parameter in self._parameters))

    @property
    def _parameters(self) -> list[Variable]:
        return [getattr(self, name) for name in Weights._fields]


class TeacherForcing(chainer.Function):
    def __init__(self, packing: Packing, remembered: Packing, masks: Array) -> None:
        self.packing, self.remembered, self.masks = packing, remembered, masks
        self.order = packing.time_major_order()
        self.is_recorded = chainer.config.enable_backprop

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array, Array]:
        projected, hidden, values, keys = inputs[:4]
        xp = chainer.backend.get_array_module(projected)
        projected, self.weights = projected[self.order], Weights.of(*inputs[4:])
        self.memory = _BatchMemory(values, keys, self.remembered, self.packing.by_length)
        state = State.first(hidden[self.packing.by_length])
        self.steps, outputs, attentions = [], [], []
        for rows in self.packing.steps:
            running = state.select(slice(rows.stop - rows.start))
            masks = None if self.masks is None else self.masks[rows]
            step = advance(self.weights, projected[rows], running, self.memory, masks)
            if self.is_recorded:
                self.steps.append(step)
            state = step.state
            outputs.append(state.output)
            attentions.append(step.attended.attention)
        by_row = np.argsort(self.order)
        return xp.concatenate(outputs)[by_row], xp.concatenate(attentions)[by_row]

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array, Array]) -> tuple[Array, ...]:
        weights, memory, values = self.weights, self.memory, self.memory.values
        xp = chainer.backend.get_array_module(values)
        (batch, layers, size), count, dtype = inputs[1].shape, self.packing.size, values.dtype
        d_outputs, d_attentions = (
            xp.zeros((count, width), dtype) if gradient is None else gradient[self.order]
            for gradient, width in zip(gradients, (size, values.shape[1]), strict=True)
        )
        d_hidden, d_cell = xp.zeros((2, layers, batch, size), dtype)
        d_fed, d_keys, d_v = xp.zeros((batch, size), dtype), xp.zeros_like(memory.keys), xp.zeros(size, dtype)
        d_sums, d_queries = xp.empty((layers, count, 4 * size), dtype), xp.empty((count, size), dtype)
        # By sequence and time, so that the memory's gradient is one product after the loop.
        attentions = xp.zeros((batch, len(self.steps), values.shape[1]), dtype)
        d_contexts = xp.zeros((batch, len(self.steps), values.shape[2]), dtype)

        for time in reversed(range(len(self.steps))):
            step, rows = self.steps[time], self.packing.steps[time]
            n, (attention, _, energies) = rows.stop - rows.start, step.attended
            d_outputs[rows] = (d_outputs[rows] + d_fed[:n]) * tanh_slopes(step.state.output)
            d_summary = weights.output.backward(d_outputs[rows])
            d_context = d_summary[:, :-size]
            attentions[:n, time], d_contexts[:n, time] = attention, d_context

            d_scores = attention * (d_attentions[rows] + (values[:n] @ d_context[:, :, None])[:, :, 0])
            d_scores -= attention * d_scores.sum(axis=1, keepdims=True)
            pairs = slice(len(energies))
            d_scores = d_scores.ravel()[memory.cells[pairs]]
            d_v += d_scores @ energies
            d_energies = tanh_slopes(energies)
            d_energies *= d_scores[:, None]
            d_keys[pairs] += d_energies
            d_queries[rows] = sum_rows(d_energies, memory.pairs.owners[pairs], n) * weights.v

            d_below = d_summary[:, -size:] + weights.query.backward(d_queries[rows])
            for k in reversed(range(layers)):
                d_state = d_below + d_hidden[k, :n]
                d_cell[k, :n] = gate_gradients(step.layers[k], d_state, d_cell[k, :n], d_sums[k, rows])
                d_input = weights.lstm[k].backward(d_sums[k, rows])
                d_below, d_hidden[k, :n] = d_input[:, :size], d_input[:, size:]
                d_below = d_below if self.masks is None else d_below * self.masks[rows, k]
            d_fed[:n] = d_below

        d_lstm = [
            lstm.gradient(xp.concatenate([step.lstm_inputs[k] for step in self.steps]), d_sums[k])
            for k, lstm in enumerate(weights.lstm)
        ]
        summaries = xp.concatenate([step.summary for step in self.steps])
        by_row = np.argsort(memory.rows)
        return (
            d_sums[0, np.argsort(self.order)],
            d_hidden.swapaxes(0, 1)[np.argsort(self.packing.by_length)],
            (attentions.swapaxes(1, 2) @ d_contexts).reshape(-1, values.shape[2])[memory.cells[by_row]],
            (d_keys * weights.v)[by_row],
            xp.stack(d_lstm),
            xp.ones(count, dtype) @ d_sums,
            weights.query.gradient(summaries[:, -size:], d_queries),
            d_v[:, None],
            weights.output.gradient(summaries, d_outputs),
            d_outputs.sum(axis=0),
        )
