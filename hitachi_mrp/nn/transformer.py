"""The BERT network (Devlin et al., 2019) that section 3.1 takes features from.

Sequences are packed end to end in one matrix, so no work is spent on padding and no mask is needed.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, Field, PositiveInt, model_validator

from hitachi_mrp.nn.backend import Array, chainer
from hitachi_mrp.nn.frozen import Affine, LayerNorm, ReadWeight, gelu_in_place


class BertConfig(BaseModel):
    """The keys of `config.json` that affect the features."""

    model_type: Literal["bert"] = "bert"
    hidden_act: Literal["gelu"] = "gelu"
    position_embedding_type: Literal["absolute"] = "absolute"
    is_decoder: Literal[False] = False
    vocab_size: PositiveInt
    type_vocab_size: PositiveInt
    max_position_embeddings: int = Field(ge=4)
    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    num_attention_heads: PositiveInt
    num_hidden_layers: PositiveInt
    layer_norm_eps: float = 1e-12

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.hidden_size % self.num_attention_heads:
            raise ValueError("hidden_size is not a multiple of num_attention_heads")
        return self


def _affine(read: ReadWeight, name: str, inputs: int, outputs: int) -> Affine:
    return Affine(read(f"{name}.weight", (outputs, inputs)).T, read(f"{name}.bias", (outputs,)))


def _layer_norm(read: ReadWeight, name: str, config: BertConfig) -> LayerNorm:
    gain, bias = (read(f"{name}.LayerNorm.{part}", (config.hidden_size,)) for part in ("weight", "bias"))
    return LayerNorm(gain, bias, config.layer_norm_eps)


class SelfAttention(chainer.Chain):
    def __init__(self, read: ReadWeight, name: str, config: BertConfig) -> None:
        super().__init__()
        width, self.heads = config.hidden_size, config.num_attention_heads
        # One product gives queries, keys and values, and the queries come out already scaled.
        scales = {"query": (width // self.heads) ** -0.5, "key": 1.0, "value": 1.0}
        weights = [scale * read(f"{name}.{part}.weight", (width, width)) for part, scale in scales.items()]
        biases = [scale * read(f"{name}.{part}.bias", (width,)) for part, scale in scales.items()]
        with self.init_scope():
            self.query_key_value = Affine(np.concatenate(weights).T, np.concatenate(biases))

    def forward(self, x: Array, lengths: Sequence[int]) -> Array:
        xp = self.xp
        projected = self.query_key_value(x)
        attended = xp.empty_like(x)
        end = 0
        for length, neighbours in groupby(lengths):  # neighbours of one length make a dense batch
            count = len(list(neighbours))
            start, end = end, end + count * length
            batch = projected[start:end].reshape(count, length, 3, self.heads, -1)
            query, key, value = batch.transpose(2, 0, 3, 1, 4)
            weights = query @ key.swapaxes(2, 3)
            weights -= weights.max(axis=3, keepdims=True)
            xp.exp(weights, out=weights)
            weights /= weights.sum(axis=3, keepdims=True)
            attended[start:end].reshape(count, length, self.heads, -1)[...] = (weights @ value).swapaxes(1, 2)
        return attended


class TransformerLayer(chainer.Chain):
    def __init__(self, read: ReadWeight, name: str, config: BertConfig) -> None:
        super().__init__()
        width, inner = config.hidden_size, config.intermediate_size
        with self.init_scope():
            self.attention = SelfAttention(read, f"{name}.attention.self", config)
            self.merge_heads = _affine(read, f"{name}.attention.output.dense", width, width)
            self.attention_norm = _layer_norm(read, f"{name}.attention.output", config)
            self.widen = _affine(read, f"{name}.intermediate.dense", width, inner)
            self.narrow = _affine(read, f"{name}.output.dense", inner, width)
            self.output_norm = _layer_norm(read, f"{name}.output", config)

    def forward(self, x: Array, lengths: Sequence[int]) -> Array:
        x += self.merge_heads(self.attention(x, lengths))
        x = self.attention_norm(x)
        x += self.narrow(gelu_in_place(self.widen(x)))
        return self.output_norm(x)


class BertNetwork(chainer.Chain):
    def __init__(self, read: ReadWeight, config: BertConfig) -> None:
        super().__init__()

        def table(name: str, rows: int) -> np.ndarray:
            return read(f"embeddings.{name}_embeddings.weight", (rows, config.hidden_size))

        first_segment = table("token_type", config.type_vocab_size)[0]
        names = [f"encoder.layer.{index}" for index in range(config.num_hidden_layers)]
        with self.init_scope():
            self.pieces = chainer.Parameter(table("word", config.vocab_size))
            self.positions = chainer.Parameter(
                table("position", config.max_position_embeddings) + first_segment
            )
            self.norm = _layer_norm(read, "embeddings", config)
            self.layers = chainer.ChainList(*(TransformerLayer(read, name, config) for name in names))

    def forward(self, sequences: Sequence[Sequence[int]]) -> list[Array]:
        """The last layer for each sequence of word piece ids. It is fastest on sequences sorted by length."""
        lengths = [len(sequence) for sequence in sequences]
        pieces = self.xp.asarray([piece for sequence in sequences for piece in sequence])
        positions = self.xp.asarray([position for length in lengths for position in range(length)])
        x = self.norm(self.pieces.array[pieces] + self.positions.array[positions])
        for layer in self.layers:
            x = layer(x, lengths)
        return self.xp.split(x, np.cumsum(lengths)[:-1].tolist())
