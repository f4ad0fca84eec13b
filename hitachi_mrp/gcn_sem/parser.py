"""A trained GCN-Sem, which parses tagged sentences.

The paper does not say what it does about tags that form no tree. Here the likeliest tree is decoded.
"""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from hitachi_mrp.frameworks.arcs import maximum_spanning_tree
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
        """The graphs by framework, as `TextParser` asks for them. Only UCCA can be wanted."""
        return [{"ucca": graph} for graph in self.parse(batch)]


def graphs_of(sentences: Sequence[Sentence], trees: Sequence[list[Dependency]]) -> list[Graph]:
    return [
        from_dependencies(sentence.id, sentence.text, [token.span for token in sentence.tokens], tree)
        for sentence, tree in zip(sentences, trees, strict=True)
    ]


def best_dependencies(
    heads: np.ndarray, labels: np.ndarray, names: Sequence[str], projective: bool
) -> list[Dependency]:
    """Decode one sentence's log probabilities. Several tokens can hang from the root, as scenes do."""
    weights = np.pad(heads.T, ((0, 0), (1, 0)))
    parents = (best_projective_tree if projective else maximum_spanning_tree)(weights)
    return [
        Dependency(parent - 1 if parent else None, names[label])
        for parent, label in zip(parents[1:], labels.argmax(axis=1), strict=True)
    ]


def best_projective_tree(weights: np.ndarray) -> list[int]:
    """Eisner's algorithm: like `maximum_spanning_tree`, among the trees in which no arcs cross.

    `whole[h, e]` is the best subtree of h that reaches to e on one side, and `arc[h, d]` the best span
    between h and its dependent d. All spans of a width are filled in at once.
    """
    size = len(weights)
    whole, arc = np.zeros((2, size, size))
    whole_split, arc_split = np.zeros((2, size, size), np.intp)
    for width in range(1, size):
        left = np.arange(size - width)
        right, inner = left + width, left[:, None] + np.arange(width)
        halves = whole[left[:, None], inner] + whole[right[:, None], inner + 1]
        best, split = halves.max(axis=1), left + halves.argmax(axis=1)
        for head, end, children in ((left, right, inner + 1), (right, left, inner)):
            arc[head, end], arc_split[head, end] = best + weights[head, end], split
            ways = arc[head[:, None], children] + whole[children, end[:, None]]
            whole[head, end], whole_split[head, end] = ways.max(axis=1), children[left, ways.argmax(axis=1)]
    parents, subtrees = [-1] * size, [(0, size - 1)]
    while subtrees:
        parent, reach = subtrees.pop()
        if parent != reach:
            child = int(whole_split[parent, reach])
            parents[child], cut = parent, int(arc_split[parent, child])
            subtrees += [(child, reach), (min(parent, child), cut), (max(parent, child), cut + 1)]
    return parents
