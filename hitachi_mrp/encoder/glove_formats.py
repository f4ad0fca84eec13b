"""Reads the word vectors of section 3.1 into gensim. Each reader leaves the matrix in a `.npy` file."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import require_room


def read_glove(path: Path, matrix_file: Path) -> KeyedVectors:
    """A word and its numbers on each line. Gensim's own reader rejects GloVe 840B's words with spaces."""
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


def read_spacy(folder: Path, matrix_file: Path) -> KeyedVectors:
    """The vectors of a spaCy model, in which many words may share a row."""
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
