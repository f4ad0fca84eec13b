"""A treebank is one of the sources of a corpus. This module tags treebanks and keeps their parts apart.

No test sentence may be in the training or validation data, whichever framework it is in.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from hitachi_mrp.corpora.converter import Converter
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text.sentence import Example, Sentence
from hitachi_mrp.text.tagger import tag, tokenise

IN_MAIN_TEST, IN_OWN_TEST, IN_VALIDATION = "in LPPS", "in a corpus's test split", "in the validation data"


@dataclass
class Treebank:
    name: str
    train: list[Example]
    stopping: list[Example] = field(default_factory=list)
    tuning: list[Example] = field(default_factory=list)
    test: list[Example] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # entries that gave no graph, by reason
    removed: Counter[str] = field(default_factory=Counter)  # sentences that a later part has too
    extra: list[Example] = field(default_factory=list)  # as in `Corpus`

    @property
    def parts(self) -> dict[str, list[Example]]:
        parts = {"train": self.train, "stopping": self.stopping, "tuning": self.tuning, "test": self.test}
        return parts | ({"extra": self.extra} if self.extra else {})


def tagged(texts: Sequence[str]) -> list[Sentence]:
    """The texts as tagged sentences, without ids."""
    return tag([tokenise("", text) for text in texts])


def sentences_of(graphs: Sequence[Graph], converter: Converter) -> list[Sentence]:
    """The graphs' sentences, with companion data made from their texts, as it is for the test set."""
    sentences = converter.map(tagged, [graph.text or "" for graph in graphs], Sentence)
    return [replace(sentence, id=graph.id) for sentence, graph in zip(sentences, graphs, strict=True)]


def examples_of(graphs: Sequence[Graph], converter: Converter) -> list[Example]:
    pairs = zip(sentences_of(graphs, converter), graphs, strict=True)
    return [Example(sentence, {graph.framework: graph}) for sentence, graph in pairs]


def wording(text: str) -> str:
    """A text's letters and digits in lower case, since some corpora are tokenised or lower-cased."""
    return re.sub(r"\W", "", text.lower())


def remove_leaks(treebanks: Sequence[Treebank], main_test: Iterable[Example]) -> None:
    """Remove test sentences from the other parts, and validation sentences from the training data.

    Each treebank counts what it lost.
    """
    barred = {_words(example): IN_OWN_TEST for treebank in treebanks for example in treebank.test}
    barred |= {_words(example): IN_MAIN_TEST for example in main_test}

    def remove(treebank: Treebank, part: list[Example]) -> None:
        treebank.removed.update(barred[words] for words in map(_words, part) if words in barred)
        part[:] = [example for example in part if _words(example) not in barred]

    for treebank in treebanks:
        remove(treebank, treebank.stopping)
        remove(treebank, treebank.tuning)
    barred |= {_words(e): IN_VALIDATION for each in treebanks for e in each.stopping + each.tuning}
    for treebank in treebanks:
        remove(treebank, treebank.train)
        remove(treebank, treebank.extra)


def check_no_leak(corpus: Corpus) -> None:
    tested = {_words(e): e.sentence.id for part in (corpus.test, *corpus.own_tests.values()) for e in part}
    for example in corpus.train + corpus.extra + corpus.stopping + corpus.tuning:
        if (twin := tested.get(_words(example))) is not None:
            raise UserError(f"{example.sentence.id} has the words of the test sentence {twin}")


def _words(example: Example) -> str:
    return wording(example.sentence.text)
