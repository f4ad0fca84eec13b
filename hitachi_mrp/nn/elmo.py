"""ELMo's network (Peters et al., 2018), whose layers equation 2 mixes.

A character CNN gives layer 0, and a forward and a backward stack of LSTMs give the others. Weights are read
by their names in the original files. These LSTMs project and clip, and so are not those of `lstm`.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from hitachi_mrp.nn.backend import Array, F, Variable, chainer
from hitachi_mrp.nn.layers import dropout
from hitachi_mrp.nn.packing import take_rows
from hitachi_mrp.nn.weight_files import ReadWeight

SENTENCE_START, SENTENCE_END = "<S>", "</S>"

# A character is a UTF-8 byte or one of five marks.
_SENTENCE_MARKS = {SENTENCE_START: [256], SENTENCE_END: [257]}
_WORD_START, _WORD_END, _PADDING = 258, 259, 260
ALPHABET = 261
_WORDS_AT_ONCE = 128  # a word's convolutions take 180 kB in the original model


State = tuple[Array, Array]
"""An LSTM's outputs and memory cells, one row a sentence."""


class _Embedding(BaseModel):
    dim: PositiveInt


class _CharacterOptions(BaseModel):
    """The section `char_cnn` of ELMo's options file."""

    activation: Literal["relu", "tanh"]
    embedding: _Embedding
    filters: list[tuple[PositiveInt, PositiveInt]] = Field(min_length=1)  # width, number
    max_characters_per_token: int = Field(ge=3)
    n_highway: NonNegativeInt


class _LstmOptions(BaseModel):
    """The section `lstm` of ELMo's options file."""

    use_skip_connections: Literal[True]
    n_layers: PositiveInt
    dim: PositiveInt
    projection_dim: PositiveInt
    cell_clip: float | None
    proj_clip: float | None


class ElmoOptions(BaseModel):
    char_cnn: _CharacterOptions
    lstm: _LstmOptions
    trained_on: str | None = None  # set in a model that this package trained, and in no original one


class ElmoNetwork(chainer.Chain):
    def __init__(self, read: ReadWeight, options: ElmoOptions) -> None:
        super().__init__()
        self.depth = options.lstm.n_layers
        with self.init_scope():
            self.words = _CharacterCnn(read, options.char_cnn, options.lstm.projection_dim)
            self.lstms = chainer.ChainList(
                *(
                    _ProjectedLstm(read, options.lstm, layer, backward)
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
        """Each layer's forward and then backward states, with a row for each token and sentence mark.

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


class _CharacterCnn(chainer.Chain):
    def __init__(self, read: ReadWeight, options: _CharacterOptions, outputs: int) -> None:
        super().__init__()
        self.options = options
        depth = options.embedding.dim
        size = sum(number for _, number in options.filters)
        with self.init_scope():
            self.characters = chainer.Parameter(read("char_embed", (ALPHABET, depth)))
            self.convolutions = chainer.ChainList()
            self.highways = chainer.ChainList(
                *(_Highway(read, f"CNN_high_{index}", size) for index in range(options.n_highway))
            )
            self.project = _Affine(
                read("CNN_proj/W_proj", (size, outputs)), read("CNN_proj/b_proj", (outputs,))
            )
        for index, (width, number) in enumerate(options.filters):
            kernel = read(f"CNN/W_cnn_{index}", (1, width, depth, number))
            self.convolutions.append(
                _Affine(kernel.reshape(-1, number), read(f"CNN/b_cnn_{index}", (number,)))
            )

    def forward(self, words: Sequence[str]) -> Variable:
        """Encode each word, without its context, as one row."""
        length = self.options.max_characters_per_token
        characters, sizes = spell(words, length), np.full(len(words), length)
        if chainer.config.enable_backprop:  # only to train, as it would round cached features differently
            sizes = (characters != _PADDING).sum(axis=1)
        order = np.argsort(sizes, kind="stable")
        groups = np.split(order, range(_WORDS_AT_ONCE, len(words), _WORDS_AT_ONCE))
        pooled = [self._pool(characters[group], sizes[group].max()) for group in groups]
        x = take_rows(F.concat(pooled, axis=0), np.argsort(order))
        x = F.relu(x) if self.options.activation == "relu" else F.tanh(x)
        for highway in self.highways:
            x = highway(x)
        return self.project(x)

    def _pool(self, characters: np.ndarray, longest: int) -> Variable:
        """Each filter's strongest response anywhere in the word. After `longest` there is only padding."""
        words, length = characters.shape
        pooled = []
        for convolution, (width, number) in zip(self.convolutions, self.options.filters, strict=True):
            # The windows of nothing but padding are all alike, so the first stands for the rest.
            windows = np.arange(min(longest, length - width) + 1)[:, None] + np.arange(width)
            embedded = take_rows(self.characters, characters[:, windows]).reshape(words * len(windows), -1)
            responses = F.matmul(embedded, convolution.weight).reshape(words, -1, number)
            pooled.append(_MaxPool()(responses) + convolution.bias)
        return F.concat(pooled)


class _MaxPool(chainer.Function):
    """The maximum along axis 1. Equal windows share its gradient, where Chainer's would give each all."""

    def forward(self, inputs: tuple[Array]) -> tuple[Array]:
        self.maximum = inputs[0].max(axis=1)
        return (self.maximum,)

    def backward(self, inputs: tuple[Array], gradients: tuple[Array]) -> tuple[Array]:
        shares = (inputs[0] == self.maximum[:, None]).astype(gradients[0].dtype)
        shares *= (gradients[0] / shares.sum(axis=1))[:, None]
        return (shares,)


def spell(words: Sequence[str], length: int) -> np.ndarray:
    """Each word's characters between its two marks, cut or padded to `length`."""
    characters = np.full((len(words), length), _PADDING)
    for row, word in zip(characters, words, strict=True):
        inside = _SENTENCE_MARKS.get(word) or word.encode(errors="ignore")[: length - 2]
        row[: len(inside) + 2] = [_WORD_START, *inside, _WORD_END]
    return characters


class _Highway(chainer.Chain):
    def __init__(self, read: ReadWeight, name: str, size: int) -> None:
        super().__init__()
        with self.init_scope():
            # The file's "carry" is the share of the transformed input, not of the carried one.
            self.gate, self.transform = (
                _Affine(read(f"{name}/W_{part}", (size, size)), read(f"{name}/b_{part}", (size,)))
                for part in ("carry", "transform")
            )

    def forward(self, x: Variable) -> Variable:
        return x + F.sigmoid(self.gate(x)) * (F.relu(self.transform(x)) - x)


class _ProjectedLstm(chainer.Chain):
    """One direction of one layer: a wide, clipped memory under a narrow, clipped output."""

    def __init__(self, read: ReadWeight, options: _LstmOptions, layer: int, backward: bool) -> None:
        super().__init__()
        self.options, self.is_backward = options, backward
        name = f"RNN_{int(backward)}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        width, cells = options.projection_dim, options.dim
        weight = read(f"{name}/W_0", (2 * width, 4 * cells))
        with self.init_scope():
            self.from_input = _Affine(weight[:width], read(f"{name}/B", (4 * cells,)))
            self.from_output = chainer.Parameter(weight[width:])
            self.projection = chainer.Parameter(read(f"{name}/W_P_0", (cells, width)))

    def initial_state(self, sentences: int) -> State:
        width, cells = self.options.projection_dim, self.options.dim
        return self.xp.zeros((sentences, width), np.float32), self.xp.zeros((sentences, cells), np.float32)

    def forward(self, x: Variable, lengths: np.ndarray, state: State) -> Variable:
        """Read sentences that are packed end to end in `x`, and advance `state` in place."""
        clips = self.options.cell_clip, self.options.proj_clip
        recurrence = ProjectedRecurrence(lengths, self.is_backward, state, *clips)
        return recurrence(self.from_input(x), self.from_output, self.projection)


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
    """The time loop. It takes the input's share of the gates, the recurrent weights and the projection."""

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
            input_gate, candidate, forget_gate, output_gate = sums.reshape(len(sums), 4, -1).swapaxes(0, 1)
            # TensorFlow, which trained the original weights, adds 1 to the forget gate's stored bias.
            gates = _sigmoid(input_gate), xp.tanh(candidate), _sigmoid(forget_gate + 1), _sigmoid(output_gate)
            input_gate, candidate, forget_gate, output_gate = gates
            memories[running] = memory = _clip(
                forget_gate * previous_memory + input_gate * candidate, self.cell_clip
            )
            squashed = xp.tanh(memory)
            y[rows] = outputs[running] = output = _clip((output_gate * squashed) @ projection, self.clip)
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
        previous, gated = (
            xp.empty_like(d_projected),
            xp.empty((len(d_sums), len(projection)), d_sums.dtype),
        )
        for rows, running, gates, previous_output, previous_memory, memory, squashed, output in reversed(
            self.steps
        ):
            input_gate, candidate, forget_gate, output_gate = gates
            d_output = _unless_clipped(gradients[0][rows] + d_outputs[running], output, self.clip)
            d_squashed = (d_output @ projection.T) * output_gate
            d_memory = d_memories[running] + d_squashed * (1 - squashed * squashed)
            d_memory = _unless_clipped(d_memory, memory, self.cell_clip)
            d_candidate, d_previous = d_memory * input_gate, d_memory * forget_gate
            d_gates = [
                d_candidate * candidate * (1 - input_gate),
                d_candidate * (1 - candidate * candidate),
                d_previous * previous_memory * (1 - forget_gate),
                d_squashed * squashed * (1 - output_gate),
            ]
            d_sums[rows] = d_step = xp.concatenate(d_gates, axis=1)
            d_outputs[running], d_memories[running] = d_step @ w_output.T, d_previous
            d_projected[rows], previous[rows], gated[rows] = d_output, previous_output, output_gate * squashed
        return d_sums, previous.T @ d_sums, gated.T @ d_projected


def _clip(x: Array, limit: float | None) -> Array:
    return x.clip(-limit, limit) if limit else x


def _unless_clipped(gradient: Array, clipped: Array, limit: float | None) -> Array:
    return gradient * (abs(clipped) < limit) if limit else gradient


class _Affine(chainer.Link):
    """x W + b, with W of shape (inputs, outputs)."""

    def __init__(self, weight: np.ndarray, bias: np.ndarray) -> None:
        super().__init__()
        with self.init_scope():
            self.weight = chainer.Parameter(weight)
            self.bias = chainer.Parameter(bias)

    def forward(self, x: Variable) -> Variable:
        return F.matmul(x, self.weight) + self.bias


def _sigmoid(x: Array) -> Array:
    """By way of tanh, which cannot overflow."""
    y = chainer.backend.get_array_module(x).tanh(0.5 * x)
    y += 1
    y *= 0.5
    return y
