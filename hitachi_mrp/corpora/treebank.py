"""One of the sources that a corpus is made from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from hitachi_mrp.corpora.companion import annotate
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.graphs.graph import Graph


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


def examples_of(graphs: Sequence[Graph]) -> list[Example]:
    """With companion data made from the graphs' texts, as it is for the test set."""
    sentences = annotate({graph.id: graph.text or "" for graph in graphs})
    pairs = zip(sentences, graphs, strict=True)
    return [Example(sentence, {graph.framework: graph}) for sentence, graph in pairs]
