"""ELMo's bidirectional language model (Peters et al., 2018), whose layers equation 2 mixes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel, PositiveInt

from hitachi_mrp.nn.backend import Array, F, Variable, chainer
from hitachi_mrp.nn.character_cnn import SENTENCE_END, SENTENCE_START, CharacterCnn, CharacterOptions
from hitachi_mrp.nn.frozen import Affine, ReadWeight
from hitachi_mrp.nn.layers import dropout
from hitachi_mrp.nn.packing import take_rows
from hitachi_mrp.nn.projected_recurrence import ProjectedRecurrence, State


class LstmOptions(BaseModel):
    """`lstm` in ELMo's options file."""

    use_skip_connections: Literal[True]
    n_layers: PositiveInt
    dim: PositiveInt
    projection_dim: PositiveInt
    cell_clip: float | None
    proj_clip: float | None


class ElmoOptions(BaseModel):
    char_cnn: CharacterOptions
    lstm: LstmOptions
    trained_on: str | None = None  # set in a model that this package trained, and in no original one


class ProjectedLstm(chainer.Chain):
    """One direction of one layer: a wide, clipped memory under a narrow, clipped output."""

    def __init__(self, read: ReadWeight, options: LstmOptions, layer: int, backward: bool) -> None:
        super().__init__()
        self.options, self.is_backward = options, backward
        name = f"RNN_{int(backward)}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        width, cells = options.projection_dim, options.dim
        weight = read(f"{name}/W_0", (2 * width, 4 * cells))
        with self.init_scope():
            self.from_input = Affine(weight[:width], read(f"{name}/B", (4 * cells,)))
            self.from_output = chainer.Parameter(weight[width:])
            self.projection = chainer.Parameter(read(f"{name}/W_P_0", (cells, width)))

    def initial_state(self, sentences: int) -> State:
        width, cells = self.options.projection_dim, self.options.dim
        return self.xp.zeros((sentences, width), np.float32), self.xp.zeros((sentences, cells), np.float32)

    def forward(self, x: Variable, lengths: np.ndarray, state: State) -> Variable:
        """Read sentences that are packed end to end in `x`, and advance `state` in place."""
        clips = self.options.cell_clip, self.options.proj_clip
        recurrence = ProjectedRecurrence(lengths, self.is_backward, state, *clips)
        return recurrence(self.from_input.recorded(x), self.from_output, self.projection)


class ElmoNetwork(chainer.Chain):
    def __init__(self, read: ReadWeight, options: ElmoOptions) -> None:
        super().__init__()
        self.depth = options.lstm.n_layers
        with self.init_scope():
            self.words = CharacterCnn(read, options.char_cnn, options.lstm.projection_dim)
            self.lstms = chainer.ChainList(
                *(
                    ProjectedLstm(read, options.lstm, layer, backward)
                    for layer in range(self.depth)
                    for backward in (False, True)
                )
            )

    def initial_states(self, sentences: int) -> list[State]:
        return [lstm.initial_state(sentences) for lstm in self.lstms]

    def forward(
        self, sentences: Sequence[Sequence[str]], states: Sequence[State] | None = None
    ) -> list[Array]:
        """An array (tokens, layers, 2 * projection_dim) for each sentence.

        The LSTMs start from zero. To carry on from batch to batch instead, as AllenNLP does, pass the same
        `initial_states` to every call.
        """
        with chainer.no_backprop_mode():
            joined = F.concat(self.halves(sentences, states)).array
        ends = np.cumsum([len(sentence) + 2 for sentence in sentences])
        layers = joined.reshape(len(joined), self.depth + 1, -1)
        return [marked[1:-1] for marked in self.xp.split(layers, ends[:-1].tolist())]

    def halves(
        self, sentences: Sequence[Sequence[str]], states: Sequence[State] | None = None, drop: float = 0.0
    ) -> list[Variable]:
        """Forward and backward, layer by layer: a row for each token, and for the marks around a sentence.

        `drop` is the rate of dropout on the input to each LSTM.
        """
        states = states or self.initial_states(len(sentences))
        lengths = np.array([len(sentence) + 2 for sentence in sentences])
        tokens = [token for sentence in sentences for token in (SENTENCE_START, *sentence, SENTENCE_END)]
        rows = {word: row for row, word in enumerate(dict.fromkeys(tokens))}
        words = take_rows(self.words(list(rows)), np.array([rows[token] for token in tokens]))
        halves = [words, words]
        for index, (lstm, state) in enumerate(zip(self.lstms, states, strict=True)):
            below = halves[-2]
            output = lstm(dropout(below, drop), lengths, state)
            halves.append(output if index < 2 else output + below)  # the first layer has no skip connection
        return halves
