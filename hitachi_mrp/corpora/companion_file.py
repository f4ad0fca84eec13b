"""The task's companion data (section 3.1), as `udpipe.mrp` or CoNLL-U, looked up by sentence id."""

import json
import sqlite3
from collections.abc import Iterator
from itertools import chain, dropwhile
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from hitachi_mrp.corpora.analyses import Analysis, conllu_id, read_conllu, read_udpipe
from hitachi_mrp.corpora.lines import Line, LineError, blocks, read_lines
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.streams import input_name


class _Heading(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str


class CompanionFile:
    """Its sentences can come in any order, so they wait in a temporary database and not in memory."""

    def __init__(self, path: Path) -> None:
        self._name = input_name(path)
        lines = dropwhile(lambda line: line.is_blank, read_lines(path))
        first = next(lines, None)
        if first is None:
            raise UserError(f"{self._name} has no companion data")
        self._is_mrp = first.text.lstrip().startswith("{")
        self._unreadable = ""  # about the first entry without an id, which may be one that is wanted
        self._store = sqlite3.connect("")
        self._store.execute("CREATE TABLE entries (id TEXT, lines TEXT)")
        self._store.executemany("INSERT INTO entries VALUES (?, ?)", self._entries(chain([first], lines)))
        self._store.execute("CREATE INDEX by_id ON entries (id)")

    def close(self) -> None:
        self._store.close()

    def ids(self) -> list[str]:
        return [sentence_id for (sentence_id,) in self._store.execute("SELECT id FROM entries")]

    def analysis(self, sentence_id: str) -> tuple[Analysis, str]:
        """A sentence's analysis, and where it stands."""
        rows = self._store.execute("SELECT lines FROM entries WHERE id = ? ORDER BY rowid", [sentence_id])
        found = [[Line(*line) for line in json.loads(row)] for (row,) in rows]
        if not found:
            raise UserError(f"{self._name} has no sentence {sentence_id}{self._unreadable}")
        first, *others = [self._read(block) for block in found]
        for other, block in zip(others, found[1:], strict=True):
            if other != first:
                lines = f"lines {found[0][0].number} and {block[0].number}"
                raise UserError(f"{self._name}, {lines}: two analyses of sentence {sentence_id}")
        return first, f"{self._name}, line {found[0][0].number}"

    def _read(self, block: list[Line]) -> Analysis:
        try:
            return read_udpipe(block[0]) if self._is_mrp else read_conllu(block)
        except UserError as error:
            number = error.number if isinstance(error, LineError) else block[0].number
            raise UserError(f"{self._name}, line {number}: {error}") from None

    def _entries(self, lines: Iterator[Line]) -> Iterator[tuple[str, str]]:
        for block in ([line] for line in lines if not line.is_blank) if self._is_mrp else blocks(lines):
            if (sentence_id := self._id(block)) is not None:
                yield sentence_id, json.dumps(block)
            elif not self._unreadable:
                cause = block[0].problem or "no id can be read"
                self._unreadable = f" (line {block[0].number}: {cause})"

    def _id(self, block: list[Line]) -> str | None:
        try:
            return _Heading.model_validate_json(block[0].text).id if self._is_mrp else conllu_id(block)
        except ValidationError:
            return None
