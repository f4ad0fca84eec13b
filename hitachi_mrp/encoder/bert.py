"""BERT features (section 3.1): a token is the average of its word pieces in the last layer.

The network (Devlin et al., 2019), or RoBERTa, runs in CTranslate2. A checkpoint is converted once, without
PyTorch, and the result is kept in the cache.
"""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import version
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from hitachi_mrp.code_digests import code_of_class
from hitachi_mrp.digests import digest_of, fingerprint_of
from hitachi_mrp.encoder.bert_files import SPELLINGS, BertConfig, find_bert, read_tokenizer
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import cache_folder, made_once, read_model
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.device import Device, cpu_threads
from hitachi_mrp.nn.weight_files import ReadWeight, checked_weight

# Part of the fingerprint, which stored models hold: change it only if they could not read the new features.
METHOD = "BERT 1: last layer; mean of a token's pieces; windows that overlap by half"
PIECES_AT_ONCE = {"cpu": 256, "cuda": 1024}  # on a CPU, more would not stay in its cache
_PADDING_STEP = 16

# On Intel's processors CTranslate2 would take MKL, whose int8 products are slower than oneDNN's.
os.environ.setdefault("CT2_USE_MKL", "0")

Arithmetic = Literal["float32", "int8"]


class Bert:
    """A frozen BERT, from a folder or by its name on the hub, on a Chainer device."""

    def __init__(
        self, name_or_folder: str, device: str | int = "@numpy", arithmetic: Arithmetic = "float32"
    ) -> None:
        self._files = find_bert(name_or_folder)
        self._config = read_model(self._files.config, BertConfig)
        self._spelling = SPELLINGS[self._config.model_type]
        self._device, self._arithmetic = chainer.get_device(device), arithmetic
        self.shape: tuple[int, ...] = (self._config.hidden_size,)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(METHOD, self._files)

    @cached_property
    def cache_key(self) -> str:
        """Each kind of processor and GPU has its own errors in int8, so the key holds a trial's result."""
        if self._arithmetic == "float32":
            return self._conversion_key
        pieces = [piece % self._config.vocab_size for piece in range(min(self._config.longest_input, 24))]
        return digest_of([self._conversion_key, self.network([pieces])[0].tolist()])

    @property
    def is_batch_invariant(self) -> bool:
        """It loads no network, whose threads would not survive the fork of `parse --jobs`."""
        return self._arithmetic == "int8" and self._device.xp is np and _has_int8_on_cpu()

    @cached_property
    def network(self) -> "Transformer":
        folder = cache_folder() / "bert" / self._conversion_key
        return Transformer(self._files.weights, self._config, self._arithmetic, folder, self._device)

    @property
    def _conversion_key(self) -> str:
        return digest_of(
            [self.fingerprint, self._arithmetic, code_of_class(Transformer), version("ctranslate2")]
        )

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return read_tokenizer(self._files.tokenizer, self._config)

    def embed(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """An array (tokens, dimension) for each sentence."""
        pieces = {token: self._pieces(token) for token in dict.fromkeys(chain.from_iterable(sentences))}
        encoded = self._encode(
            [[piece for token in tokens for piece in pieces[token]] for tokens in sentences]
        )
        return [
            _means(vectors, [len(pieces[token]) for token in tokens])
            for tokens, vectors in zip(sentences, encoded, strict=True)
        ]

    def _pieces(self, token: str) -> list[int]:
        """A token has at least one piece, even if the tokenizer deletes it, as it does a lone accent."""
        pieces = self._tokenizer.encode(self._spelling.prefix + token, add_special_tokens=False).ids
        return pieces or [self._mark(self._spelling.unknown)]

    def _mark(self, name: str) -> int:
        piece = self._tokenizer.token_to_id(name)
        assert piece is not None  # `read_tokenizer` has checked
        return piece

    def _encode(self, sentences: list[list[int]]) -> list[np.ndarray]:
        """A vector for each word piece, in sentences of any length."""
        start, end = self._mark(self._spelling.start), self._mark(self._spelling.end)
        covers = [windows(len(pieces), self._config.longest_input - 2) for pieces in sentences]
        inputs = [
            [start, *pieces[window.context], end]
            for pieces, cover in zip(sentences, covers, strict=True)
            for window in cover
        ]
        outputs = iter(self.network(inputs))
        return [np.concatenate([next(outputs)[1:-1][window.output] for window in cover]) for cover in covers]


class Window(NamedTuple):
    context: slice  # the span of the sentence's word pieces that the network reads
    output: slice  # the span within the context whose vectors are used


def windows(length: int, capacity: int) -> list[Window]:
    """Cover a sentence with windows that overlap by half. Each piece is output where it is most central."""
    last = max(length - capacity, 0)
    starts = [*range(0, last, capacity // 2), last]
    cuts = [0, *((start + capacity + following) // 2 for start, following in pairwise(starts)), length]
    return [
        Window(slice(start, start + capacity), slice(first - start, end - start))
        for start, (first, end) in zip(starts, pairwise(cuts), strict=True)
    ]


def _means(vectors: np.ndarray, counts: list[int]) -> np.ndarray:
    """The mean of each run of `counts` rows."""
    sizes = np.array(counts, np.intp)
    return np.add.reduceat(vectors, np.cumsum(sizes) - sizes) / sizes[:, None].astype(np.float32)


class Transformer:
    """The network in CTranslate2. `folder` is where the converted weights are, or are to be put."""

    def __init__(
        self, weights: Path, config: BertConfig, arithmetic: Arithmetic, folder: Path, device: Device
    ) -> None:
        import ctranslate2

        made_once(folder, lambda draft: _convert(weights, config, arithmetic, draft))
        self._longest, self._host = config.longest_input, ctranslate2.Device.cpu
        self._view = ctranslate2.StorageView.from_array
        place: dict[str, Any] = {"device": "cpu", "intra_threads": cpu_threads()}
        if _has_cuda_12(device):
            place = {"device": "cuda", "device_index": device.device.id}
        try:
            # It takes the arithmetic of the weights, or float32 on a device that lacks int8.
            self.encoder = ctranslate2.Encoder(str(folder), **place)
        except RuntimeError as error:
            raise UserError(f"cannot load {folder}: {error}. If it is damaged, delete it.") from None

    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[np.ndarray]:
        """The last layer for each sequence of word piece ids.

        Only attention sees the padding, and its amount follows from a sequence's own length. So in int8,
        whose sums are exact, a sequence gets the same bits whatever shares its batch.
        """
        by_width: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        for sequence in sorted(set(map(tuple, sequences))):
            by_width[min(-(-len(sequence) // _PADDING_STEP) * _PADDING_STEP, self._longest)].append(sequence)
        outputs: dict[tuple[int, ...], np.ndarray] = {}
        for width, alike in by_width.items():
            count = max(1, PIECES_AT_ONCE[self.encoder.device] // width)
            for batch in (alike[first : first + count] for first in range(0, len(alike), count)):
                outputs.update(zip(batch, self._encode(batch, width), strict=True))
        return [outputs[tuple(sequence)] for sequence in sequences]

    def _encode(self, batch: Sequence[Sequence[int]], width: int) -> list[np.ndarray]:
        lengths = np.array([len(sequence) for sequence in batch], np.int32)
        ids = np.zeros((len(batch), width), np.int32)
        ids[np.arange(width) < lengths[:, None]] = np.concatenate(batch)
        states = self.encoder.forward_batch(self._view(ids), self._view(lengths)).last_hidden_state
        padded = np.array(states.to_device(self._host))
        return [rows[:length] for rows, length in zip(padded, lengths, strict=True)]


def _has_int8_on_cpu() -> bool:
    import ctranslate2

    return "int8" in ctranslate2.get_supported_compute_types("cpu")


def _has_cuda_12(device: Device) -> bool:
    """CTranslate2 uses the cuBLAS that CuPy has loaded, and is built for that version alone."""
    return device.xp is not np and chainer.backends.cuda.cupy.cuda.runtime.runtimeGetVersion() // 1000 == 12


def _convert(weights: Path, config: BertConfig, arithmetic: Arithmetic, folder: Path) -> None:
    def read(name: str, shape: tuple[int, ...]) -> np.ndarray:
        return checked_weight(weights, name, file.get_tensor(keys[name]) if name in keys else None, shape)

    try:
        with safe_open(weights, "np") as file:
            keys = {_plain_name(key): key for key in file.keys()}  # noqa: SIM118
            model = _specification(read, config)
    except (OSError, SafetensorError, TypeError) as error:  # TypeError: NumPy has no bfloat16
        raise UserError(f"cannot read {weights}: {error}") from None
    model.validate()
    model.optimize(quantization=arithmetic)
    folder.mkdir()
    model.save(str(folder))


def _specification(read: ReadWeight, config: BertConfig) -> Any:
    from ctranslate2 import specs

    width, inner = config.hidden_size, config.intermediate_size

    def table(name: str, rows: int) -> np.ndarray:
        return read(f"embeddings.{name}_embeddings.weight", (rows, width))

    def fill_norm(norm: Any, name: str) -> None:
        norm.gamma, norm.beta = (read(f"{name}.LayerNorm.{part}", (width,)) for part in ("weight", "bias"))

    def fill_linear(linear: Any, names: Sequence[str], inputs: int, outputs: int) -> None:
        linear.weight = np.concatenate([read(f"{name}.weight", (outputs, inputs)) for name in names])
        linear.bias = np.concatenate([read(f"{name}.bias", (outputs,)) for name in names])

    encoder = specs.TransformerEncoderSpec(
        config.num_hidden_layers,
        config.num_attention_heads,
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = table("word", config.vocab_size)
    positions = table("position", config.max_position_embeddings)[config.first_position :]
    encoder.position_encodings.encodings = positions + table("token_type", config.type_vocab_size)[0]
    fill_norm(encoder.layernorm_embedding, "embeddings")
    for index, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{index}", layer.self_attention
        projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        fill_linear(attention.linear[0], projections, width, width)
        fill_linear(attention.linear[1], [f"{name}.attention.output.dense"], width, width)
        fill_norm(attention.layer_norm, f"{name}.attention.output")
        fill_linear(layer.ffn.linear_0, [f"{name}.intermediate.dense"], width, inner)
        fill_linear(layer.ffn.linear_1, [f"{name}.output.dense"], inner, width)
        fill_norm(layer.ffn.layer_norm, f"{name}.output")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.register_vocabulary(list(map(str, range(config.vocab_size))))  # it is only ever given ids
    model.config.unk_token, model.config.layer_norm_epsilon = "0", config.layer_norm_eps
    return model


def _plain_name(key: str) -> str:
    """Checkpoints differ in their prefix and in what they call a layer norm's parameters."""
    key = key.removeprefix("bert.").removeprefix("roberta.")
    return key.replace(".gamma", ".weight").replace(".beta", ".bias")
