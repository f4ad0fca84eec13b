"""ELMo and BERT are frozen (section 3.1), so their features are computed once and kept on disk."""

import math
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Protocol

import h5py
import numpy as np

from hitachi_mrp.encoder.storage import digest_of, made_once, require_room
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import cache_folder

LAYOUT = "one matrix of all tokens; distinct sentences by length, then by text"
SENTENCES_AT_ONCE = 256

Tokens = tuple[str, ...]


class Extractor(Protocol):
    """A frozen network that gives each token of a sentence some features."""

    @property
    def fingerprint(self) -> str:
        """Changes with anything that changes the features."""

    @property
    def shape(self) -> tuple[int, ...]:
        """Of one token's features."""

    def embed(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """A float32 array (tokens, *shape) for each sentence, whatever shares its batch."""


class FeatureStore:
    """`store[tokens]` reads one sentence's features from disk."""

    def __init__(self, path: Path, sentences: Sequence[Tokens]) -> None:
        self.path = path
        self._starts = dict(zip(sentences, accumulate(map(len, sentences), initial=0), strict=False))
        try:
            # The file never changes, and HDF5's own locks fail on some network file systems.
            self._features = h5py.File(path, "r", locking=False)["features"]
        except (OSError, KeyError):
            raise UserError(f"the feature cache {path} is damaged. Delete it and run again.") from None

    def __contains__(self, tokens: Sequence[str]) -> bool:
        return tuple(tokens) in self._starts

    def __getitem__(self, tokens: Sequence[str]) -> np.ndarray:
        start = self._starts[tuple(tokens)]
        return self._features[start : start + len(tokens)]


def cached_features(extractor: Extractor, sentences: Sequence[Sequence[str]]) -> FeatureStore:
    """Computed unless the same extractor has been run on the same set of sentences."""
    distinct = sorted({tuple(sentence) for sentence in sentences}, key=lambda tokens: (len(tokens), tokens))
    path = cache_folder() / "features" / f"{digest_of([LAYOUT, extractor.fingerprint, *distinct])}.h5"
    return FeatureStore(made_once(path, lambda draft: _write(draft, extractor, distinct)), distinct)


def _write(path: Path, extractor: Extractor, sentences: Sequence[Tokens]) -> None:
    shape = (sum(map(len, sentences)), *extractor.shape)
    require_room(path, math.prod(shape) * np.float32().itemsize)
    with h5py.File(path, "w", locking=False) as file:
        features = file.create_dataset("features", shape, np.float32)
        row = 0
        for first in range(0, len(sentences), SENTENCES_AT_ONCE):
            block = np.concatenate(extractor.embed(sentences[first : first + SENTENCES_AT_ONCE]))
            features[row : row + len(block)] = block
            row += len(block)
