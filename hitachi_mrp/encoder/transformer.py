"""The BERT network (Devlin et al., 2019) that section 3.1 takes features from, or RoBERTa, in CTranslate2.

A checkpoint is converted once, without PyTorch, and the result is kept in the cache.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, PositiveInt, field_validator, model_validator
from safetensors import SafetensorError, safe_open

from hitachi_mrp.encoder.weight_files import checked_weight
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import made_once
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.device import Device, cpu_threads
from hitachi_mrp.nn.frozen import ReadWeight

PIECES_AT_ONCE = 1024
_PADDING_STEP = 16

Arithmetic = Literal["float32", "int8"]


class Spelling(NamedTuple):
    """A kind of model's special pieces, and what its tokenizer expects before a word."""

    start: str
    end: str
    unknown: str
    prefix: str


SPELLINGS = {
    "bert": Spelling("[CLS]", "[SEP]", "[UNK]", ""),
    "roberta": Spelling("<s>", "</s>", "<unk>", " "),
}


class BertConfig(BaseModel):
    """The keys of `config.json` that affect the features."""

    model_type: str = "bert"
    hidden_act: Literal["gelu"] = "gelu"
    position_embedding_type: Literal["absolute"] = "absolute"
    is_decoder: Literal[False] = False
    vocab_size: PositiveInt
    type_vocab_size: PositiveInt
    max_position_embeddings: PositiveInt
    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    num_attention_heads: PositiveInt
    num_hidden_layers: PositiveInt
    layer_norm_eps: float = 1e-12
    pad_token_id: int | None = 1

    @property
    def first_position(self) -> int:
        """RoBERTa numbers its positions from just after the padding's id."""
        return (self.pad_token_id or 0) + 1 if self.model_type == "roberta" else 0

    @property
    def longest_input(self) -> int:
        return self.max_position_embeddings - self.first_position

    @field_validator("model_type")
    @classmethod
    def _is_supported(cls, model_type: str) -> str:
        if model_type not in SPELLINGS:
            raise ValueError(f"{model_type} is not supported, only {' and '.join(SPELLINGS)}")
        return model_type

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.hidden_size % self.num_attention_heads:
            raise ValueError("hidden_size is not a multiple of num_attention_heads")
        if self.longest_input < 4:
            raise ValueError("max_position_embeddings leaves no room for a sentence")
        return self


class Transformer:
    """`folder` is where the converted weights are, or are to be put."""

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
            count = max(1, PIECES_AT_ONCE // width)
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


def has_int8_on_cpu() -> bool:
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
