"""Frozen word vectors (section 3.1): GloVe, or a spaCy model's vectors standing in for it.

They are read once into gensim's `KeyedVectors`. Its own files are pickles and load every key, so it is kept
as plain arrays instead, which each job memory-maps.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hitachi_mrp.code_digests import code_of_module
from hitachi_mrp.digests import digest_of, fingerprint_of
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.files import cache_folder, made_once, read_text, require_room
from hitachi_mrp.memory import raise_lack_of_memory

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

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
    """Vectors from a GloVe or word2vec text file, a spaCy model's folder, or a folder of `files()`."""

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
        """Each word's row, or -1 if it has no vector."""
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
        folder.mkdir()
        read = _read_spacy if self._path.is_dir() else _read_glove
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


def _read_glove(path: Path, matrix_file: Path) -> "KeyedVectors":
    """Read a word and its numbers from each line, and leave the matrix in a `.npy` file.

    Gensim's own reader rejects the words with spaces in GloVe 840B.
    """
    from gensim.models import KeyedVectors  # it takes a second to import

    count = sum(1 for _ in _lines(path))
    _, first = next(_lines(path), (0, ""))
    header = re.fullmatch(r"(\d+) (\d+)", first)  # word2vec's: the numbers of words and of dimensions
    dimension = int(header[2]) if header else first.count(" ")
    if header and (count := count - 1) != int(header[1]):
        raise UserError(f"{path} has {count} word vectors, but its first line promises {header[1]}")
    if not count or not dimension:
        raise UserError(f"{path} has no word vectors")

    require_room(matrix_file, count * dimension * np.float32().itemsize)
    keyed = KeyedVectors(dimension)
    keyed.index_to_key = [None] * count
    keyed.vectors = np.lib.format.open_memmap(matrix_file, "w+", np.float32, (count, dimension))
    for number, line in islice(_lines(path), 1 if header else 0, None):
        word, *values = line.rsplit(" ", dimension)
        if (vector := _vector(values, dimension)) is None:
            raise UserError(f"{path}, line {number}: expected a word and {dimension} finite numbers")
        if word not in keyed:
            keyed.add_vector(word, vector)
    keyed.vectors.flush()
    return keyed


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with path.open(encoding="utf-8-sig", newline="\n") as file:
            for number, line in enumerate(file, 1):
                if line := line.rstrip(" \r\n"):
                    yield number, line
    except UnicodeDecodeError:
        raise UserError(
            f"{path} is not UTF-8 text. Word vectors must be unpacked and in text form."
        ) from None


def _vector(values: list[str], dimension: int) -> np.ndarray | None:
    try:
        vector = np.array(values, np.float32)
    except ValueError:
        return None
    return vector if len(vector) == dimension and np.isfinite(vector).all() else None


def _read_spacy(folder: Path, matrix_file: Path) -> "KeyedVectors":
    """Read a spaCy model's vectors likewise. Many words may share a row."""
    from gensim.models import KeyedVectors
    from spacy.vocab import Vocab  # slow to import

    try:
        vocabulary = Vocab().from_disk(folder / "vocab")
    except (ValueError, EOFError) as error:
        raise UserError(f"cannot read the spaCy model {folder}: {error}") from None
    rows = vocabulary.vectors.key2row
    if not rows:
        raise UserError(f"the spaCy model {folder} has no word vectors")
    keyed = KeyedVectors(vocabulary.vectors_length)
    keyed.vectors = np.asarray(vocabulary.vectors.data, np.float32)
    keyed.key_to_index = {vocabulary.strings[key]: row for key, row in rows.items()}
    np.save(matrix_file, keyed.vectors)
    return keyed
