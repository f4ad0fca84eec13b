"""Frozen word vectors (section 3.1): GloVe, or a spaCy model's vectors standing in for it.

They are read once into gensim's `KeyedVectors`. Its own files are pickles and load every key, so it is kept
as plain arrays instead, which each job memory-maps.
"""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hitachi_mrp.code_digests import code_of_module
from hitachi_mrp.digests import digest_of, fingerprint_of
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.files import cache_folder, made_once, read_text
from hitachi_mrp.memory import raise_lack_of_memory

# Part of the fingerprint that stored models hold: change it only when the vectors or their layout change.
METHOD = "word vectors 1: the surface, else its lower case, else <UNK> from seed 0"
SPACY_FILES = ("vectors", "key2row", "strings.json")
FINGERPRINT_FILE = "fingerprint.txt"  # marks a table that is already converted


class _Table(NamedTuple):
    hashes: np.ndarray  # of the words, sorted
    rows: np.ndarray  # for each hash; words may share a row
    vectors: np.ndarray

    def is_sound(self) -> bool:
        kinds = [(array.dtype, array.ndim) for array in self]
        return (
            kinds == [(np.uint64, 1), (np.int32, 1), (np.float32, 2)]
            and len(self.hashes) == len(self.rows) > 0
            and 0 <= self.rows.min() <= self.rows.max() < len(self.vectors)
        )


class WordVectors:
    """From a GloVe or word2vec text file, the folder of a spaCy model, or a folder of `files()`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._files = [path / "vocab" / name for name in SPACY_FILES] if path.is_dir() else [path]
        self._is_converted = (path / FINGERPRINT_FILE).is_file()
        if not self._is_converted and (missing := [file for file in self._files if not file.is_file()]):
            raise UnavailableError(f"cannot read word vectors: there is no {missing[0]}")

    @cached_property
    def fingerprint(self) -> str:
        if self._is_converted:
            return read_text(self._path / FINGERPRINT_FILE).strip()
        return fingerprint_of(METHOD, self._files)

    def files(self) -> dict[str, Path | str]:
        """What a folder needs to stand in for these vectors: by name, a file or a text."""
        arrays = {f"{name}.npy": self._folder / f"{name}.npy" for name in _Table._fields}
        return {**arrays, FINGERPRINT_FILE: self.fingerprint + "\n"}

    @property
    def dimension(self) -> int:
        return self._table.vectors.shape[1]

    @property
    def is_stand_in(self) -> bool:
        """Whether these are a spaCy model's vectors, which have far fewer spellings than GloVe."""
        return self._path.is_dir() and not self._is_converted

    @property
    def has_holes(self) -> bool:
        """Whether many of a sample of words have a vector of zeros, as after a copy that was cut short."""
        rows = self._table.rows[:: 1 + len(self._table.rows) // 256]
        return bool(np.mean(~self._table.vectors[rows].any(axis=1)) > 0.1)

    def lookup(self, words: Sequence[str], or_lower_case: bool = False) -> np.ndarray:
        """A float32 array (words, dimension). A word that has no vector is <UNK>."""
        rows = self._rows(words)
        if or_lower_case:
            missing = np.flatnonzero(rows < 0).tolist()
            rows[missing] = self._rows([words[index].lower() for index in missing])
        vectors = self._table.vectors[rows]
        vectors[rows < 0] = self._unknown
        return vectors

    def _rows(self, words: Sequence[str]) -> np.ndarray:
        """-1 for a word that has no vector."""
        table, wanted = self._table, _hashes(words)
        places = np.minimum(table.hashes.searchsorted(wanted), len(table.hashes) - 1)
        return np.where(table.hashes[places] == wanted, table.rows[places], -1)

    @cached_property
    def _unknown(self) -> np.ndarray:
        # Unlike a Generator's, RandomState's numbers are the same in every version of NumPy.
        return np.random.RandomState(0).normal(scale=self.dimension**-0.5, size=self.dimension)

    @cached_property
    def _folder(self) -> Path:
        if self._is_converted:
            return self._path
        key = digest_of([self.fingerprint, code_of_module(__name__)])
        return made_once(cache_folder() / "vectors" / key, self._convert)

    @cached_property
    def _table(self) -> _Table:
        paths = [self._folder / f"{name}.npy" for name in _Table._fields]
        try:
            table = _Table(*(np.asarray(np.lib.format.open_memmap(path, "r")) for path in paths))
            if table.is_sound():
                return table
        except (OSError, ValueError, EOFError) as error:
            raise_lack_of_memory(error)
        if self._is_converted:
            raise UserError(f"the word vectors in {self._folder} are damaged")
        raise UserError(f"the word vector cache {self._folder} is damaged. Delete it and run again.")

    def _convert(self, folder: Path) -> None:
        from hitachi_mrp.encoder import glove_formats  # gensim takes a second to import

        folder.mkdir()
        read = glove_formats.read_spacy if self._path.is_dir() else glove_formats.read_glove
        keyed = read(self._path, folder / "vectors.npy")
        hashes = _hashes(keyed.key_to_index)
        order = hashes.argsort(kind="stable")
        np.save(folder / "hashes.npy", hashes[order])
        np.save(folder / "rows.npy", np.fromiter(keyed.key_to_index.values(), np.int32)[order])


def _hashes(words: Iterable[str]) -> np.ndarray:
    """64 bits a word: among GloVe's 2.2 million, a lookup finds the wrong one about once in 10^13."""
    return np.fromiter(map(_hash, words), np.uint64)


@lru_cache(maxsize=1 << 16)
def _hash(word: str) -> int:
    return int.from_bytes(hashlib.blake2b(word.encode(errors="surrogatepass"), digest_size=8).digest())
