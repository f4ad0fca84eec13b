"""One of the sources that a corpus is made from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from hitachi_mrp.corpora.converter import Converter
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text.sentence import Example, Sentence
from hitachi_mrp.text.tagger import tag, tokenise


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
    """Without ids."""
    return tag([tokenise("", text) for text in texts])


def sentences_of(graphs: Sequence[Graph], converter: Converter) -> list[Sentence]:
    """With companion data made from the graphs' texts, as it is for the test set."""
    sentences = converter.map(tagged, [graph.text or "" for graph in graphs], Sentence)
    return [replace(sentence, id=graph.id) for sentence, graph in zip(sentences, graphs, strict=True)]


def examples_of(graphs: Sequence[Graph], converter: Converter) -> list[Example]:
    pairs = zip(sentences_of(graphs, converter), graphs, strict=True)
    return [Example(sentence, {graph.framework: graph}) for sentence, graph in pairs]
