"""The recurrence of ELMo's LSTM as one Chainer function. Its gates and clipping are not those of `gates`."""

from typing import NamedTuple

import numpy as np

from hitachi_mrp.nn.backend import Array, chainer
from hitachi_mrp.nn.frozen import sigmoid

State = tuple[Array, Array]
"""An LSTM's outputs and memory cells, one row a sentence."""


class _Step(NamedTuple):
    rows: Array
    running: Array  # the sentences of those rows
    gates: tuple[Array, Array, Array, Array]
    previous_output: Array
    previous_memory: Array
    memory: Array
    squashed: Array
    output: Array


class ProjectedRecurrence(chainer.Function):
    """From what the input adds to each row's gates, the recurrent weights and the projection, the outputs."""

    def __init__(
        self, lengths: np.ndarray, reverse: bool, state: State, cell_clip: float | None, clip: float | None
    ) -> None:
        self.lengths, self.reverse, self.state = lengths, reverse, state
        self.cell_clip, self.clip = cell_clip, clip
        self.is_recorded = chainer.config.enable_backprop
        self.steps: list[_Step] = []

    def forward(self, inputs: tuple[Array, ...]) -> tuple[Array]:
        from_input, w_output, projection = inputs
        xp = chainer.backend.get_array_module(from_input)
        (outputs, memories), lengths, ends = self.state, self.lengths, np.cumsum(self.lengths)
        y = xp.empty((len(from_input), projection.shape[1]), from_input.dtype)
        for step in range(lengths.max()):
            running = np.flatnonzero(lengths > step)
            positions = ends - 1 - step if self.reverse else ends - lengths + step
            rows, running = xp.asarray(positions[running]), xp.asarray(running)
            previous_output, previous_memory = outputs[running], memories[running]
            sums = previous_output @ w_output
            sums += from_input[rows]
            write, candidate, keep, reveal = sums.reshape(len(sums), 4, -1).swapaxes(0, 1)
            # TensorFlow, which trained the original weights, adds 1 to the forget gate's stored bias.
            gates = sigmoid(write), xp.tanh(candidate), sigmoid(keep + 1), sigmoid(reveal)
            write, candidate, keep, reveal = gates
            memories[running] = memory = _clip(keep * previous_memory + write * candidate, self.cell_clip)
            squashed = xp.tanh(memory)
            y[rows] = outputs[running] = output = _clip((reveal * squashed) @ projection, self.clip)
            if self.is_recorded:
                self.steps.append(
                    _Step(rows, running, gates, previous_output, previous_memory, memory, squashed, output)
                )
        return (y,)

    def backward(self, inputs: tuple[Array, ...], gradients: tuple[Array]) -> tuple[Array, ...]:
        from_input, w_output, projection = inputs
        xp = chainer.backend.get_array_module(from_input)
        d_outputs, d_memories = map(xp.zeros_like, self.state)
        d_sums, d_projected = xp.empty_like(from_input), xp.empty_like(gradients[0])
        previous, revealed = (
            xp.empty_like(d_projected),
            xp.empty((len(d_sums), len(projection)), d_sums.dtype),
        )
        for rows, running, gates, previous_output, previous_memory, memory, squashed, output in reversed(
            self.steps
        ):
            write, candidate, keep, reveal = gates
            d_output = _unless_clipped(gradients[0][rows] + d_outputs[running], output, self.clip)
            d_squashed = (d_output @ projection.T) * reveal
            d_memory = d_memories[running] + d_squashed * (1 - squashed * squashed)
            d_memory = _unless_clipped(d_memory, memory, self.cell_clip)
            d_candidate, d_previous = d_memory * write, d_memory * keep
            d_gates = [
                d_candidate * candidate * (1 - write),
                d_candidate * (1 - candidate * candidate),
                d_previous * previous_memory * (1 - keep),
                d_squashed * squashed * (1 - reveal),
            ]
            d_sums[rows] = d_step = xp.concatenate(d_gates, axis=1)
            d_outputs[running], d_memories[running] = d_step @ w_output.T, d_previous
            d_projected[rows], previous[rows], revealed[rows] = d_output, previous_output, reveal * squashed
        return d_sums, previous.T @ d_sums, revealed.T @ d_projected


def _clip(x: Array, limit: float | None) -> Array:
    return x.clip(-limit, limit) if limit else x


def _unless_clipped(gradient: Array, clipped: Array, limit: float | None) -> Array:
    return gradient * (abs(clipped) < limit) if limit else gradient
