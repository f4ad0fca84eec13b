"""The network of BERT (Devlin et al., 2019) and RoBERTa: in CTranslate2 on a CPU, and in Chainer on a GPU.

CTranslate2's wheels serve only one version of CUDA. Neither way needs PyTorch.
"""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open

from hitachi_mrp.encoder.bert_files import BertConfig
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import made_once
from hitachi_mrp.nn.attention import IMPOSSIBLE, softmax_in_place
from hitachi_mrp.nn.backend import Array, F, chainer
from hitachi_mrp.nn.device import Device, cpu_threads
from hitachi_mrp.nn.weight_files import ReadWeight, checked_weight

_PADDING_STEP = 16

# On Intel's processors CTranslate2 would take MKL, whose int8 products are slower than oneDNN's.
os.environ.setdefault("CT2_USE_MKL", "0")


class Affine(NamedTuple):
    """A linear layer's matrix (outputs, inputs), or a layer norm's scales, with the bias."""

    weight: Array
    bias: Array


class Layer(NamedTuple):
    query_key_value: Affine
    attended: Affine
    attention_norm: Affine
    inner: Affine
    outer: Affine
    output_norm: Affine


class Weights(NamedTuple):
    words: Array
    positions: Array
    first_segment: Array
    embedding_norm: Affine
    layers: list[Layer]


class Transformer:
    """Gives the last layer for each sequence of word piece ids. A subclass computes a padded batch."""

    pieces_at_once: int

    def __init__(self, config: BertConfig) -> None:
        self.config = config

    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[np.ndarray]:
        """Only attention sees the padding, and its amount follows from a sequence's own length.

        So in int8, whose sums are exact, a sequence gets the same bits whatever shares its batch.
        """
        by_width: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        for sequence in sorted(set(map(tuple, sequences))):
            width = -(-len(sequence) // _PADDING_STEP) * _PADDING_STEP
            by_width[min(width, self.config.longest_input)].append(sequence)
        outputs: dict[tuple[int, ...], np.ndarray] = {}
        for width, alike in by_width.items():
            count = max(1, self.pieces_at_once // width)
            for batch in (alike[first : first + count] for first in range(0, len(alike), count)):
                lengths = np.array([len(sequence) for sequence in batch], np.int32)
                ids = np.zeros((len(batch), width), np.int32)
                ids[np.arange(width) < lengths[:, None]] = np.concatenate(batch)
                for sequence, rows in zip(batch, self.encode(ids, lengths), strict=True):
                    outputs[sequence] = rows[: len(sequence)]
        return [outputs[tuple(sequence)] for sequence in sequences]

    def encode(self, ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """From (B, L) ids to (B, L, D) vectors."""
        raise NotImplementedError


class CpuTransformer(Transformer):
    """The network in float32 or int8. `folder` is where the converted weights are, or are to be put."""

    pieces_at_once = 256  # more would not stay in the processor's cache

    def __init__(self, weights: Path, config: BertConfig, arithmetic: str, folder: Path) -> None:
        import ctranslate2

        super().__init__(config)
        made_once(folder, lambda draft: _convert(read_weights(weights, config), config, arithmetic, draft))
        self._view = ctranslate2.StorageView.from_array
        try:
            # It takes the arithmetic of the weights, or float32 on a processor that lacks int8.
            self._encoder = ctranslate2.Encoder(str(folder), device="cpu", intra_threads=cpu_threads())
        except RuntimeError as error:
            raise UserError(f"cannot load {folder}: {error}. If it is damaged, delete it.") from None

    def encode(self, ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return np.array(self._encoder.forward_batch(self._view(ids), self._view(lengths)).last_hidden_state)


class ChainerTransformer(Transformer):
    """The network in float32, or with its word embeddings and the products of its layers in float16."""

    pieces_at_once = 1 << 14

    def __init__(self, weights: Path, config: BertConfig, arithmetic: str, device: Device) -> None:
        def sent(array: np.ndarray) -> Array:
            return device.send(array).astype(arithmetic if array.ndim == 2 else np.float32, copy=False)

        super().__init__(config)
        words, positions, segment, norm, layers = read_weights(weights, config)
        self.device, self._words, self._positions = device, sent(words), device.send(positions + segment)
        self._embedding_norm = Affine(*map(sent, norm))
        self._layers = [Layer(*(Affine(*map(sent, part)) for part in layer)) for layer in layers]

    def encode(self, ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        batch, width = ids.shape
        padding = self.device.send(np.float32(IMPOSSIBLE) * (np.arange(width) >= lengths[:, None]))
        with chainer.using_device(self.device), chainer.no_backprop_mode():
            embedded = self._words[ids] + self._positions[:width]
            x = self._normalised(embedded.reshape(batch * width, -1), self._embedding_norm)
            for layer in self._layers:
                attended = self._attend(_linear(x, layer.query_key_value), padding)
                x = self._normalised(x + _linear(attended, layer.attended), layer.attention_norm)
                inner = _linear(x, layer.inner)
                inner *= F.ndtr(inner).array  # GELU
                x = self._normalised(x + _linear(inner, layer.outer), layer.output_norm)
        return chainer.backends.cuda.to_cpu(x).reshape(batch, width, -1)

    def _attend(self, projected: Array, padding: Array) -> Array:
        by_head = projected.reshape(*padding.shape, 3, self.config.num_attention_heads, -1)
        queries, keys, values = by_head.transpose(2, 0, 3, 1, 4)
        scores = queries @ keys.swapaxes(2, 3) * queries.shape[3] ** -0.5 + padding[:, None, None]
        attention = softmax_in_place(scores.reshape(-1, padding.shape[1])).reshape(scores.shape)
        return (attention @ values).swapaxes(1, 2).reshape(len(projected), -1)

    def _normalised(self, x: Array, norm: Affine) -> Array:
        return F.layer_normalization(x, *norm, eps=self.config.layer_norm_eps).array


def _linear(x: Array, layer: Affine) -> Array:
    return x.astype(layer.weight.dtype, copy=False) @ layer.weight.T + layer.bias


def has_int8_on_cpu() -> bool:
    import ctranslate2

    return "int8" in ctranslate2.get_supported_compute_types("cpu")


def read_weights(path: Path, config: BertConfig) -> Weights:
    def read(name: str, shape: tuple[int, ...]) -> np.ndarray:
        return checked_weight(path, name, file.get_tensor(keys[name]) if name in keys else None, shape)

    try:
        with safe_open(path, "np") as file:
            keys = {_plain_name(key): key for key in file.keys()}  # noqa: SIM118
            return _named_weights(read, config)
    except (OSError, SafetensorError, TypeError) as error:  # TypeError: NumPy has no bfloat16
        raise UserError(f"cannot read {path}: {error}") from None


def _plain_name(key: str) -> str:
    """Checkpoints differ in their prefix and in what they call a layer norm's parameters."""
    key = key.removeprefix("bert.").removeprefix("roberta.")
    return key.replace(".gamma", ".weight").replace(".beta", ".bias")


def _named_weights(read: ReadWeight, config: BertConfig) -> Weights:
    width, inner = config.hidden_size, config.intermediate_size

    def table(name: str, rows: int) -> np.ndarray:
        return read(f"embeddings.{name}_embeddings.weight", (rows, width))

    def affine(name: str, *shape: int) -> Affine:
        return Affine(read(f"{name}.weight", shape), read(f"{name}.bias", shape[:1]))

    def layer(name: str) -> Layer:
        parts = (affine(f"{name}.attention.self.{part}", width, width) for part in ("query", "key", "value"))
        return Layer(
            Affine(*map(np.concatenate, zip(*parts, strict=True))),
            affine(f"{name}.attention.output.dense", width, width),
            affine(f"{name}.attention.output.LayerNorm", width),
            affine(f"{name}.intermediate.dense", inner, width),
            affine(f"{name}.output.dense", width, inner),
            affine(f"{name}.output.LayerNorm", width),
        )

    return Weights(
        table("word", config.vocab_size),
        table("position", config.max_position_embeddings)[config.first_position :],
        table("token_type", config.type_vocab_size)[0],
        affine("embeddings.LayerNorm", width),
        [layer(f"encoder.layer.{index}") for index in range(config.num_hidden_layers)],
    )


def _convert(weights: Weights, config: BertConfig, arithmetic: str, folder: Path) -> None:
    """Write the weights in CTranslate2's format."""
    from ctranslate2 import specs

    encoder: Any = specs.TransformerEncoderSpec(
        config.num_hidden_layers,
        config.num_attention_heads,
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights.words
    encoder.position_encodings.encodings = weights.positions + weights.first_segment
    encoder.layernorm_embedding.gamma, encoder.layernorm_embedding.beta = weights.embedding_norm
    for spec, layer in zip(encoder.layer, weights.layers, strict=True):
        attention, ffn = spec.self_attention, spec.ffn
        attention.linear[0].weight, attention.linear[0].bias = layer.query_key_value
        attention.linear[1].weight, attention.linear[1].bias = layer.attended
        attention.layer_norm.gamma, attention.layer_norm.beta = layer.attention_norm
        ffn.linear_0.weight, ffn.linear_0.bias = layer.inner
        ffn.linear_1.weight, ffn.linear_1.bias = layer.outer
        ffn.layer_norm.gamma, ffn.layer_norm.beta = layer.output_norm
    model = specs.TransformerEncoderModelSpec(encoder)
    model.register_vocabulary(list(map(str, range(config.vocab_size))))  # it is only ever given ids
    model.config.unk_token, model.config.layer_norm_epsilon = "0", config.layer_norm_eps
    model.validate()
    model.optimize(quantization=arithmetic)
    folder.mkdir()
    model.save(str(folder))
