"""Which sentences of a treebank a corpus takes. They are chosen before the costly conversion and tagging."""

import hashlib
from collections.abc import Iterable

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.settings import Share, Strict


class Sample(Strict):
    """Whether it has a sentence depends on that sentence alone. By default it has them all."""

    share: Share = 1  # drawn by a hash of the id
    max_words: int | None = None
    without: frozenset[str] = frozenset()  # ids

    def has(self, sentence_id: str, text: str) -> bool:
        if sentence_id in self.without or (self.max_words and len(text.split()) > self.max_words):
            return False
        # Salted, as the validation sets are drawn by a hash of the same ids.
        return (
            int.from_bytes(hashlib.sha256(f"slice {sentence_id}".encode()).digest()[:4]) < self.share * 2**32
        )

    def of(self, graphs: Iterable[Graph]) -> list[Graph]:
        return [graph for graph in graphs if self.has(graph.id, graph.text or "")]


class Slice(Strict):
    train: Sample = Sample()
    development: Sample = Sample()
    test: Sample = Sample()


EVERY, WHOLE = Sample(), Slice()
