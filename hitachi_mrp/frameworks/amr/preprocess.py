"""Section 7.1: a gold graph as the tree that the decoder learns, and the labels that the tokens offer it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from hitachi_mrp.frameworks.amr.concepts import ConceptLexicon
from hitachi_mrp.frameworks.amr.copying import token_labels
from hitachi_mrp.frameworks.amr.entities import Mention, anonymise
from hitachi_mrp.frameworks.amr.senses import strip_senses
from hitachi_mrp.frameworks.amr.tree import TreeNode, to_tree
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.settings import Strict
from hitachi_mrp.text.sentence import Example, Sentence


class Preprocessed(NamedTuple):
    sentence: Sentence
    mentions: list[Mention]
    anonymised: Graph
    tree: list[TreeNode]


class Preprocessing(Strict):
    """The switches of these names, as the network was trained with them."""

    anonymisation: bool = True
    source_copy: bool = True
    target_copy: bool = True

    def anonymised(self, example: Example) -> tuple[Graph, list[Mention]]:
        gold, words = example.graphs["amr"], [token.form for token in example.sentence.tokens]
        # As the lemmas are; capitals are left to the anonymised labels.
        graph = replace(gold, nodes=[replace(node, label=(node.label or "").lower()) for node in gold.nodes])
        return anonymise(graph, words) if self.anonymisation else (graph, [])

    def apply(self, example: Example) -> Preprocessed:
        graph, mentions = self.anonymised(example)
        tree = to_tree(strip_senses(graph))
        if not self.target_copy:  # a replica is then a node of its own
            tree = [node._replace(antecedent=None) for node in tree]
        return Preprocessed(example.sentence, mentions, graph, tree)

    def copy_labels(
        self, sentence: Sentence, mentions: Iterable[Mention], concepts: ConceptLexicon | None
    ) -> tuple[str | None, ...]:
        """For each token, the label that a source-side copy of it yields, if any."""
        if not self.source_copy:
            return (None,) * len(sentence.tokens)
        return token_labels(sentence, mentions, concepts)
