"""A corpus, ready to train on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.files import read_text, write_text


@dataclass
class Corpus:
    train: list[Example]
    stopping: list[Example]  # validation set (i)
    tuning: list[Example]  # validation set (ii)
    test: list[Example]
    semi: dict[str, list[str]] = field(default_factory=dict)
    own_tests: dict[str, list[Example]] = field(default_factory=dict)  # each source's own test split
    report: dict[str, Any] = field(default_factory=dict)  # facts of the build, as JSON

    @property
    def parts(self) -> dict[str, list[Example]]:
        return {"train": self.train, "stopping": self.stopping, "tuning": self.tuning, "test": self.test}

    def save(self, path: Path) -> None:
        write_text(path, _FORMAT.dump_json(self).decode())

    @staticmethod
    def load(path: Path) -> "Corpus":
        return _FORMAT.validate_json(read_text(path))


_FORMAT = TypeAdapter(Corpus)
