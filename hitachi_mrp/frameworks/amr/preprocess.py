"""Section 7.1: a gold graph as the tree that the decoder learns, and the labels that the tokens offer it.

Entities are anonymised (`entities`), senses are stripped, and reentrant nodes are replicated (`tree`).
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from hitachi_mrp.frameworks.amr.entities import Mention, anonymise, anonymised_concept, label_mentions
from hitachi_mrp.frameworks.amr.tree import TreeNode, is_core, relation, to_tree
from hitachi_mrp.frameworks.amr.values import read_number, readable_spans, starts_number
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.settings import Strict
from hitachi_mrp.text.sentence import Example, Sentence

FIRST_SENSE = "-01"
_SENSE = re.compile(r"(?<=[^\W\d])-[0-9]{2,3}$")


class Preprocessed(NamedTuple):
    sentence: Sentence
    mentions: list[Mention]
    anonymised: Graph
    tree: list[TreeNode]


class Preprocessing(Strict):
    """The steps of section 7.1, with the switches that the network was trained with."""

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


def strip_senses(graph: Graph) -> Graph:
    """Remove the sense indices, so that `read-01` can be copied from "read"."""
    return replace(graph, nodes=[replace(node, label=_lemma(node.label or "")) for node in graph.nodes])


def usual_senses(nodes: Iterable[Node]) -> dict[str, str]:
    """Each lemma's most frequent concept, which may have no sense index. The lower index wins a tie."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for node in nodes:
        if node.label and not anonymised_concept(node.label):
            counts[_lemma(node.label)][node.label] += 1
    return {lemma: max(sorted(concepts), key=concepts.__getitem__) for lemma, concepts in counts.items()}


def restore_senses(graph: Graph, usual_sense: Callable[[str, bool], str | None]) -> None:
    """Restore the senses in place. `usual_sense` is given a lemma, and whether it has numbered arguments.

    An unseen lemma takes the first sense if it has such arguments, as only frames do.
    """
    frames = frame_nodes(graph)
    names = {edge.target for edge in graph.edges if edge.label == "name"}
    for node in graph.nodes:
        lemma = node.label or ""
        if node.id in names:
            continue  # anonymisation hides most `name` nodes from the counts, which then favour `name-01`
        if known := usual_sense(lemma, node.id in frames):
            node.label = known
        elif node.id in frames and not anonymised_concept(lemma) and not _SENSE.search(lemma):
            node.label = lemma + FIRST_SENSE


def frame_nodes(graph: Graph) -> set[int]:
    """The nodes that have numbered arguments."""
    return {head for head, role, _ in map(relation, graph.edges) if is_core(role)}


def token_labels(
    sentence: Sentence,
    mentions: Iterable[Mention],
    concept_of: Callable[[str, str], str] = lambda lemma, tag: lemma,
) -> tuple[str | None, ...]:
    """The node label that a source-side copy of each token yields (section 7.2).

    Every token of an entity or a number yields the whole. Punctuation yields nothing.
    """
    labels = [_word_label(token.form, token.lemma) for token in sentence.tokens]
    pairs = zip(labels, sentence.tokens, strict=True)
    labels = [label and concept_of(label, token.xpos) for label, token in pairs]
    words = [token.form for token in sentence.tokens]
    for mention, label in label_mentions(mentions).items():
        for index in mention.tokens:
            labels[index], words[index] = label, ""  # no number reaches into an entity
    for start, end in readable_spans(words, read_number, starts_number):
        is_pronoun = (
            end == start + 1 and words[start].lower() == "one" and sentence.tokens[start].xpos != "CD"
        )
        if not is_pronoun:
            labels[start:end] = [read_number(words[start:end])] * (end - start)
    return tuple(labels)


@lru_cache(maxsize=2**16)
def _word_label(form: str, lemma: str) -> str | None:
    lemma = lemma.lower().strip('"')  # capitals and quotes mark the other kinds of label
    if not any(map(str.isalnum, lemma)):
        return None
    amount, _, unit = form.rpartition("-")  # "ten-day"
    return (read_number([amount]) if unit.isalpha() else None) or lemma


def _lemma(concept: str) -> str:
    return _SENSE.sub("", concept)
