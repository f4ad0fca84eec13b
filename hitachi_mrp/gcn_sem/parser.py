"""A trained GCN-Sem, which parses tagged sentences."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Self

from hitachi_mrp.gcn_sem.decoding import best_dependencies
from hitachi_mrp.gcn_sem.model_folder import load_tagger
from hitachi_mrp.gcn_sem.network import Tagger
from hitachi_mrp.graphs.bilexical import Dependency, from_dependencies
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.text.sentence import Sentence
from hitachi_mrp.training.batches import within_budget


class GcnSemParser:
    def __init__(self, tagger: Tagger, language: str) -> None:
        self.tagger, self.language = tagger, language

    @classmethod
    def load(cls, folder: Path, gpu: int | None = None) -> Self:
        return cls(*load_tagger(folder, select_device(gpu)))

    def dependencies(self, sentences: Sequence[Sentence]) -> list[list[Dependency]]:
        """A tree for each sentence."""
        names, projective = self.tagger.tagsets.labels, self.tagger.settings.projective
        trees: list[list[Dependency]] = [[] for _ in sentences]
        filled = [index for index, sentence in enumerate(sentences) if sentence.tokens]
        by_length = sorted(filled, key=lambda index: len(sentences[index].tokens))
        for batch in within_budget(by_length, lambda index: sentences[index]):
            for index, scores in zip(batch, self.tagger.predict([sentences[i] for i in batch]), strict=True):
                trees[index] = best_dependencies(*scores, names, projective)
        return trees

    def parse(self, sentences: Sequence[Sentence]) -> list[Graph]:
        """A valid UCCA graph for each sentence. It has no remote edges."""
        return graphs_of(sentences, self.dependencies(sentences))

    def parse_each(
        self, batch: Sequence[Sentence], wanted: Sequence[Collection[str]]
    ) -> list[dict[str, Graph]]:
        """As `TextParser` asks for them. Only UCCA can be wanted."""
        return [{"ucca": graph} for graph in self.parse(batch)]


def graphs_of(sentences: Sequence[Sentence], trees: Sequence[list[Dependency]]) -> list[Graph]:
    return [
        from_dependencies(sentence.id, sentence.text, [token.span for token in sentence.tokens], tree)
        for sentence, tree in zip(sentences, trees, strict=True)
    ]
