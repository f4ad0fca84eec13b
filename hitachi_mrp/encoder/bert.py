"""BERT features (section 3.1): a token is the average of its word pieces in the last layer.

This module goes from tokens to word pieces and back. The network itself is in `transformer`.
"""

from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import version
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from hitachi_mrp.code_digests import code_of_class
from hitachi_mrp.digests import digest_of, fingerprint_of
from hitachi_mrp.encoder.bert_files import SPELLINGS, BertConfig, find_bert, read_tokenizer
from hitachi_mrp.encoder.transformer import ChainerTransformer, CpuTransformer, Transformer, has_int8_on_cpu
from hitachi_mrp.files import cache_folder, read_model
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.settings import Precision

# Part of the fingerprint, which stored models hold: change it only if they could not read the new features.
METHOD = "BERT 1: last layer; mean of a token's pieces; windows that overlap by half"


class Bert:
    """A frozen BERT, from a folder or by its name on the hub, on a Chainer device.

    In `mixed` precision its products are in int8 on a CPU, and in float16 on a GPU.
    """

    def __init__(
        self, name_or_folder: str, device: str | int = "@numpy", precision: Precision = "float32"
    ) -> None:
        self._files = find_bert(name_or_folder)
        self._config = read_model(self._files.config, BertConfig)
        self._spelling = SPELLINGS[self._config.model_type]
        self._device = chainer.get_device(device)
        lower = "int8" if self._device.xp is np else "float16"
        self._arithmetic = lower if precision == "mixed" else "float32"
        self.shape: tuple[int, ...] = (self._config.hidden_size,)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(METHOD, self._files)

    @cached_property
    def cache_key(self) -> str:
        """Each kind of processor has its own errors in int8, so the key then holds a trial's result."""
        if self._device.xp is not np:
            return digest_of([self.fingerprint, self._arithmetic, code_of_class(ChainerTransformer)])
        if self._arithmetic == "float32":
            return self._conversion_key
        pieces = [piece % self._config.vocab_size for piece in range(min(self._config.longest_input, 24))]
        return digest_of([self._conversion_key, self.network([pieces])[0].tolist()])

    @property
    def is_batch_invariant(self) -> bool:
        """It loads no network, whose threads would not survive the fork of `parse --jobs`."""
        return self._arithmetic == "int8" and has_int8_on_cpu()

    @cached_property
    def network(self) -> Transformer:
        given = self._files.weights, self._config, self._arithmetic
        if self._device.xp is not np:
            return ChainerTransformer(*given, self._device)
        return CpuTransformer(*given, cache_folder() / "bert" / self._conversion_key)

    @property
    def _conversion_key(self) -> str:
        return digest_of(
            [self.fingerprint, self._arithmetic, code_of_class(CpuTransformer), version("ctranslate2")]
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
    means, is_split = vectors[np.cumsum(sizes) - sizes], sizes > 1
    # `reduceat` is slow for each run, and most tokens are one piece.
    rows, sizes = vectors[is_split.repeat(sizes)], sizes[is_split]
    means[is_split] = np.add.reduceat(rows, np.cumsum(sizes) - sizes) / sizes[:, None].astype(np.float32)
    return means
