"""Finds the grammar's words in an EDS: which tokens each has, and which predicates it brought in."""

import re
from collections import defaultdict
from dataclasses import dataclass

from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.text.sentence import Sentence, Token

# The grammar attaches these to the word beside them. Signs such as % and & are words.
_PUNCTUATION = re.compile(r"""[-.,;:!?'"`()\[\]{}*_]+""")


@dataclass(frozen=True)
class Word:
    """One entry of the grammar's lexicon, such as "ad hoc" or "won't", or one token with several entries."""

    indices: tuple[int, ...]
    tokens: tuple[Token, ...]
    nodes: tuple[Node, ...]

    def find(self, *predicates: str) -> Node | None:
        """The node with the first of these predicates that the word has."""
        return next((node for each in predicates for node in self.nodes if node.label == each), None)

    @property
    def is_negated_auxiliary(self) -> bool:
        """As "won't" and "cannot" are, and the "do not" of a command. Each token takes its own part."""
        forms = [token.form.lower() for token in self.tokens[1:]]
        return bool(forms) and forms[0] in ("n't", "nt", "not") and self.find("neg") is not None

    def index_of(self, node: Node) -> int | None:
        """The token that stands for one of the word's predicates."""
        if not self.is_negated_auxiliary:
            return self.indices[-1]
        if node.label == "pron":  # whoever is commanded, who has a token only in "don't you"
            return self.indices[2] if len(self.indices) > 2 else None
        return self.indices[node.label == "neg"]


def find_words(eds: Graph, sentence: Sentence) -> list[Word]:
    """A node whose tokens include all of another's, and more, comes from a construction and is in no word."""
    is_punctuation = [bool(_PUNCTUATION.fullmatch(token.form)) for token in sentence.tokens]
    by_span: dict[tuple[tuple[int, int], ...], list[Node]] = defaultdict(list)
    for node in eds.nodes:
        by_span[tuple(node.anchors)].append(node)
    by_tokens: dict[tuple[int, ...], list[Node]] = defaultdict(list)
    for anchors, nodes in sorted(by_span.items()):
        under = sentence.tokens_under(anchors)
        if indices := [index for index in under if not is_punctuation[index]] or under[:1]:
            by_tokens[tuple(indices)] += nodes
    words = []
    taken: set[int] = set()
    for key in sorted(by_tokens, key=len):
        if taken.isdisjoint(key):
            taken.update(key)
            words.append(Word(key, tuple(sentence.tokens[index] for index in key), tuple(by_tokens[key])))
    return sorted(words, key=lambda word: word.indices)
