"""ELMo's context-free word encoder (Peters et al., 2018), which gives layer 0 in equation 2."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from hitachi_mrp.nn.backend import Array, F, Variable, chainer
from hitachi_mrp.nn.frozen import Affine, ReadWeight
from hitachi_mrp.nn.packing import take_rows

SENTENCE_START, SENTENCE_END = "<S>", "</S>"

# A character is a UTF-8 byte or one of five marks.
_SENTENCE_MARKS = {SENTENCE_START: [256], SENTENCE_END: [257]}
_WORD_START, _WORD_END, _PADDING = 258, 259, 260
ALPHABET = 261
_WORDS_AT_ONCE = 128  # a word's convolutions take 180 kB in the original model


class _Embedding(BaseModel):
    dim: PositiveInt


class CharacterOptions(BaseModel):
    """`char_cnn` in ELMo's options file."""

    activation: Literal["relu", "tanh"]
    embedding: _Embedding
    filters: list[tuple[PositiveInt, PositiveInt]] = Field(min_length=1)  # width, number
    max_characters_per_token: int = Field(ge=3)
    n_highway: NonNegativeInt


def spell(words: Sequence[str], length: int) -> np.ndarray:
    """Each word's characters between its two marks, cut or padded to `length`."""
    characters = np.full((len(words), length), _PADDING)
    for row, word in zip(characters, words, strict=True):
        inside = _SENTENCE_MARKS.get(word) or word.encode(errors="ignore")[: length - 2]
        row[: len(inside) + 2] = [_WORD_START, *inside, _WORD_END]
    return characters


class Highway(chainer.Chain):
    def __init__(self, read: ReadWeight, name: str, size: int) -> None:
        super().__init__()
        with self.init_scope():
            # The file's "carry" is the share of the transformed input, not of the carried one.
            self.gate, self.transform = (
                Affine(read(f"{name}/W_{part}", (size, size)), read(f"{name}/b_{part}", (size,)))
                for part in ("carry", "transform")
            )

    def forward(self, x: Variable) -> Variable:
        return x + F.sigmoid(self.gate.recorded(x)) * (F.relu(self.transform.recorded(x)) - x)


class CharacterCnn(chainer.Chain):
    def __init__(self, read: ReadWeight, options: CharacterOptions, outputs: int) -> None:
        super().__init__()
        self.options = options
        depth = options.embedding.dim
        size = sum(number for _, number in options.filters)
        with self.init_scope():
            self.characters = chainer.Parameter(read("char_embed", (ALPHABET, depth)))
            self.convolutions = chainer.ChainList()
            self.highways = chainer.ChainList(
                *(Highway(read, f"CNN_high_{index}", size) for index in range(options.n_highway))
            )
            self.project = Affine(
                read("CNN_proj/W_proj", (size, outputs)), read("CNN_proj/b_proj", (outputs,))
            )
        for index, (width, number) in enumerate(options.filters):
            kernel = read(f"CNN/W_cnn_{index}", (1, width, depth, number))
            self.convolutions.append(
                Affine(kernel.reshape(-1, number), read(f"CNN/b_cnn_{index}", (number,)))
            )

    def forward(self, words: Sequence[str]) -> Variable:
        """One row a word."""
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
        return self.project.recorded(x)

    def _pool(self, characters: np.ndarray, longest: int) -> Variable:
        """Each filter's strongest response anywhere in the word. After `longest` there is only padding."""
        words, length = characters.shape
        pooled = []
        for convolution, (width, number) in zip(self.convolutions, self.options.filters, strict=True):
            # The windows of nothing but padding are all alike, so the first stands for the rest.
            windows = np.arange(min(longest, length - width) + 1)[:, None] + np.arange(width)
            embedded = take_rows(self.characters, characters[:, windows]).reshape(words * len(windows), -1)
            responses = F.matmul(embedded, convolution.weight).reshape(words, -1, number)
            pooled.append(_Strongest()(responses) + convolution.bias)
        return F.concat(pooled)


class _Strongest(chainer.Function):
    """The maximum along axis 1. Equal windows share its gradient, where Chainer's would give each all."""

    def forward(self, inputs: tuple[Array]) -> tuple[Array]:
        self.strongest = inputs[0].max(axis=1)
        return (self.strongest,)

    def backward(self, inputs: tuple[Array], gradients: tuple[Array]) -> tuple[Array]:
        shares = (inputs[0] == self.strongest[:, None]).astype(gradients[0].dtype)
        shares *= (gradients[0] / shares.sum(axis=1))[:, None]
        return (shares,)
