"""ELMo and BERT are frozen (section 3.1), so a sentence's features are computed once and kept on disk.

They are kept in shards that never change, so a killed job loses only one. No result on a CPU may depend on
what was run before. So corpora share their shards only where a sentence's features are the same in any batch.
"""

import hashlib
import json
import math
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Protocol

import h5py
import numpy as np

from hitachi_mrp.code_digests import code_of_module
from hitachi_mrp.digests import digest_of
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import cache_folder, made_once, require_room

LAYOUT = "shards, each one matrix of tokens with its sentences' digests and first rows"
SENTENCES_AT_ONCE = 256
SENTENCES_IN_A_SHARD = 1024

Tokens = tuple[str, ...]


class Extractor(Protocol):
    """A frozen network that gives each token of a sentence some features."""

    @property
    def fingerprint(self) -> str:
        """The digest of the weights and the method. A model that was trained on them holds it."""

    @property
    def cache_key(self) -> str:
        """A key that changes with anything that changes the features, their precision included."""

    @property
    def is_batch_invariant(self) -> bool:
        """Whether a sentence's features are the same to the last bit, whatever shares its batch."""

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one token's features."""

    def embed(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """A float32 array (tokens, *shape) for each sentence, whatever shares its batch, but for rounding."""


class FeatureStore:
    """`store[tokens]` reads one sentence's features from disk."""

    def __init__(self, extractor: Extractor, corpus: str) -> None:
        self._extractor = extractor
        code = code_of_module(type(extractor).__module__)
        owner = None if extractor.is_batch_invariant else corpus
        self.folder = cache_folder() / "features" / digest_of([LAYOUT, extractor.cache_key, code, owner])
        self._places: dict[Tokens, tuple[h5py.Dataset, int]] = {}

    def __contains__(self, tokens: Sequence[str]) -> bool:
        return tuple(tokens) in self._places

    def __getitem__(self, tokens: Sequence[str]) -> np.ndarray:
        features, start = self._places[tuple(tokens)]
        return features[start : start + len(tokens)]

    def add(self, sentences: Sequence[Sequence[str]]) -> None:
        """Find these sentences in the shards, and compute those that none has."""
        wanted = {_key(tokens): tokens for tokens in map(tuple, sentences)}
        for path in sorted(self.folder.glob("*.h5")):
            if wanted:
                self._take(path, wanted)
        missing = sorted(wanted.values(), key=lambda tokens: (len(tokens), tokens))
        if missing:
            self._require_room(missing)
        for first in range(0, len(missing), SENTENCES_IN_A_SHARD):
            shard = missing[first : first + SENTENCES_IN_A_SHARD]
            self._take(made_once(self.folder / f"{digest_of(shard)}.h5", partial(self._write, shard)), wanted)

    def _take(self, path: Path, wanted: dict[bytes, Tokens]) -> None:
        try:
            # The file never changes, and HDF5's own locks fail on some network file systems.
            file = h5py.File(path, "r", locking=False)
            features, keys, starts = file["features"], file["keys"][:].tolist(), file["starts"][:].tolist()
        except (OSError, KeyError):
            raise UserError(f"the feature cache {path} is damaged. Delete it and run again.") from None
        for key, start in zip(keys, starts, strict=True):
            if key in wanted:
                self._places[wanted.pop(key)] = features, start

    def _require_room(self, sentences: Sequence[Tokens]) -> None:
        values = sum(map(len, sentences)) * math.prod(self._extractor.shape)
        require_room(self.folder, values * np.float32().itemsize)

    def _write(self, sentences: Sequence[Tokens], path: Path) -> None:
        *starts, rows = accumulate(map(len, sentences), initial=0)
        with h5py.File(path, "w", locking=False) as file:
            file["keys"], file["starts"] = np.array([_key(tokens) for tokens in sentences]), starts
            features = file.create_dataset("features", (rows, *self._extractor.shape), np.float32)
            for first in range(0, len(sentences), SENTENCES_AT_ONCE):
                block = np.concatenate(self._extractor.embed(sentences[first : first + SENTENCES_AT_ONCE]))
                features[starts[first] : starts[first] + len(block)] = block


def _key(tokens: Tokens) -> bytes:
    return hashlib.sha256(json.dumps(tokens).encode()).hexdigest().encode()
