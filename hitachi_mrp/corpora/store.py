"""A corpus on disk, divided so that each job reads only the parts and frameworks that it needs.

contents.json             the size of each part, and the report of the build
lexicons.json
train/sentences.jsonl     likewise for the other parts
train/dm.json             graphs by the line of their sentence
"""

import gc
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.digests import file_digest
from hitachi_mrp.files import read_json, read_text, replacing, write_json
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.text.sentence import Example, Sentence, frameworks_of

CONTENTS = "contents.json"
EXTRA = "extra"
_SENTENCE = TypeAdapter(Sentence)
_GRAPHS = TypeAdapter(dict[int, Graph])


class Contents(BaseModel):
    """What a stored corpus holds."""

    sentences: dict[str, int]  # by part
    graphs: dict[str, dict[str, int]]  # by part, then framework
    own_tests: list[str]
    evaluation_set: list[str] = []  # those of `own_tests` that rebuild the task's
    report: dict[str, Any]


def own_test(name: str) -> str:
    """The part that holds a source's own test split."""
    return f"test-{name}"


class CorpusStore:
    """The folder of one corpus."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, corpus: Corpus) -> None:
        parts = corpus.parts | {"unscored": corpus.unscored} | ({EXTRA: corpus.extra} if corpus.extra else {})
        parts |= {own_test(name): examples for name, examples in corpus.own_tests.items()}
        found = frameworks_of(chain.from_iterable(parts.values()))
        names = list(dict.fromkeys([*FRAMEWORKS, *found]))  # the tables ask for the five, even if absent
        with replacing(self.folder) as draft:
            contents = Contents(
                sentences={part: len(examples) for part, examples in parts.items()},
                graphs={part: _write_part(draft / part, each, names) for part, each in parts.items()},
                own_tests=list(corpus.own_tests),
                evaluation_set=corpus.evaluation_set,
                report=corpus.report,
            )
            write_json(draft / "lexicons.json", {"semi": corpus.semi, "valency": corpus.valency})
            write_json(draft / CONTENTS, contents.model_dump())

    @cached_property
    def contents(self) -> Contents:
        return Contents.model_validate_json(read_text(self.folder / CONTENTS))

    @cached_property
    def digest(self) -> str:
        """A digest of the sentences of all parts."""
        digests = (file_digest(self.folder / part / "sentences.jsonl") for part in self.contents.sentences)
        return hashlib.sha256("".join(digests).encode()).hexdigest()

    def sentences(self) -> list[Sentence]:
        """The sentences of all parts but the extra data, which few runs read."""
        with uncollected():
            parts = (part for part in self.contents.sentences if part != EXTRA)
            return [_SENTENCE.validate_json(line) for part in parts for line in self._lines(part)]

    def examples(self, part: str, *frameworks: str, also: Sequence[str] = ()) -> list[Example]:
        """The sentences that are in any of `frameworks`, with their graphs in those and in `also`."""
        with uncollected():
            graphs = {name: self._graphs(part, name) for name in (*frameworks, *also)}
            return [
                Example(
                    _SENTENCE.validate_json(line),
                    {name: known[number] for name, known in graphs.items() if number in known},
                )
                for number, line in enumerate(self._lines(part))
                if any(number in graphs[name] for name in frameworks)
            ]

    def for_training(self, *frameworks: str, also: Sequence[str] = (), extra: bool = False) -> Corpus:
        """The training and early-stopping sentences and the lexicons. The other parts are empty.

        With `extra`, the training data includes the corpus's extra data, if it has any.
        """
        train, stopping = (self.examples(part, *frameworks, also=also) for part in ("train", "stopping"))
        if extra and EXTRA in self.contents.sentences:
            train += self.examples(EXTRA, *frameworks, also=also)
        return Corpus(train, stopping, tuning=[], test=[], **read_json(self.folder / "lexicons.json"))

    def _graphs(self, part: str, framework: str) -> dict[int, Graph]:
        if framework not in self.contents.graphs[part]:
            return {}
        return _GRAPHS.validate_json((self.folder / part / f"{framework}.json").read_bytes())

    def _lines(self, part: str) -> list[bytes]:
        return (self.folder / part / "sentences.jsonl").read_bytes().splitlines()


def _write_part(folder: Path, examples: Sequence[Example], frameworks: Sequence[str]) -> dict[str, int]:
    """Write a part, and return its number of graphs in each framework."""
    folder.mkdir(parents=True)
    lines = (_SENTENCE.dump_json(example.sentence, exclude_none=True) + b"\n" for example in examples)
    (folder / "sentences.jsonl").write_bytes(b"".join(lines))
    counts = {}
    for name in frameworks:
        graphs = {number: each.graphs[name] for number, each in enumerate(examples) if name in each.graphs}
        (folder / f"{name}.json").write_bytes(_GRAPHS.dump_json(graphs, exclude_defaults=True))
        counts[name] = len(graphs)
    return counts


@contextmanager
def uncollected() -> Iterator[None]:
    """A corpus is millions of objects without cycles, which the collector would search again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
