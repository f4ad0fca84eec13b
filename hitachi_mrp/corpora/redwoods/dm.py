"""Derives a DM graph from an EDS, by the rules of `dm.cfg` (Ivanova et al., 2012; Oepen et al., 2015).

A lexical predicate becomes its token, a relational one becomes an edge between two of its arguments, and a
transparent one is merged with an argument. Any other is dropped with its edges.
"""

from collections.abc import Iterator, Mapping

from hitachi_mrp.corpora.redwoods.dm_config import DmConfig, Relation, Treatment
from hitachi_mrp.corpora.redwoods.dm_frames import Frames
from hitachi_mrp.corpora.redwoods.dm_nodes import word_nodes
from hitachi_mrp.corpora.redwoods.dm_words import Word, find_words
from hitachi_mrp.graphs.graph import Edge, Graph
from hitachi_mrp.text.sentence import Sentence

ITSELF = "ARG0"
MULTIWORD = "mwe"


def derive_dm(
    eds: Graph,
    sentence: Sentence,
    config: DmConfig,
    semi: Mapping[str, list[str]],
    variables: Mapping[int, Mapping[str, str]] | None = None,
) -> Graph:
    """The DM graph, in which a node's id is its token's index.

    `variables` gives the MRS variable type of each role of each EDS node. It shows the arguments that are
    not expressed, and so makes the frames surer.
    """
    words = find_words(eds, sentence)
    reduction = _Reduction(eds, words, config)
    labels: dict[tuple[int, int], str] = {}
    for source, target, label in reduction.dependencies():
        if source is not None and target is not None and source != target:
            labels.setdefault((source, target), label)
    tops = [top for top in map(reduction.token, eds.tops[:1]) if top is not None]
    kept = {*tops, *(index for pair in labels for index in pair)}
    for word in words:
        if not word.is_negated_auxiliary and word.indices[-1] in kept:
            labels.update({(word.indices[-1], index): MULTIWORD for index in word.indices[:-1]})
            kept.update(word.indices)
    frames = Frames(eds, semi, variables or {})
    nodes = [
        node
        for word in words
        if not kept.isdisjoint(word.indices)
        for node in word_nodes(word, frames)
        if node.id in kept
    ]
    edges = [Edge(source, target, label) for (source, target), label in sorted(labels.items())]
    return Graph(sentence.id, "dm", sentence.text, tops, nodes, edges)


class _Reduction:
    """The EDS's nodes as tokens, and its edges as dependencies between them."""

    def __init__(self, eds: Graph, words: list[Word], config: DmConfig) -> None:
        self.config = config
        self.treatments: dict[int, Treatment] = {n.id: config.treatment(n.label or "") for n in eds.nodes}
        self.own_tokens = {node.id: word.index_of(node) for word in words for node in word.nodes}
        self.arguments: dict[int, dict[str, int]] = {node.id: {ITSELF: node.id} for node in eds.nodes}
        for edge in eds.edges:
            self.arguments[edge.source].setdefault(edge.label or "", edge.target)
        for node, arguments in self.arguments.items():
            for kept, dropped in self.treatments[node].redundant:
                if kept in arguments:
                    arguments.pop(dropped, None)

    def dependencies(self) -> Iterator[tuple[int | None, int | None, str]]:
        """Source token, target token and label. An end that has no token is None."""
        for node, arguments in self.arguments.items():
            relations = self._relations(node)
            for relation in relations:
                yield (
                    self.token(arguments[relation.head]),
                    self.token(arguments[relation.dependent]),
                    relation.label,
                )
            if not relations and self.treatments[node].is_lexical:
                for role, argument in arguments.items():
                    if role != ITSELF:
                        yield self.own_tokens.get(node), self.token(argument), self.config.role_label(role)

    def token(self, node: int) -> int | None:
        """The token that edges to this node end at."""
        passed = set()
        while node not in passed:
            passed.add(node)
            treatment, arguments = self.treatments[node], self.arguments[node]
            roles = [*treatment.stands_for, *(relation.head for relation in self._relations(node))]
            role = next((role for role in roles if role in arguments), None)
            if role == ITSELF or (role is None and treatment.is_lexical):
                return self.own_tokens.get(node)
            if role is None:
                return None
            node = arguments[role]
        return None

    def _relations(self, node: int) -> list[Relation]:
        """The node's relations that have both ends. A conjunction may pair a handle with an index."""
        arguments, relations = self.arguments[node], self.treatments[node].relations
        complete = [each for each in relations if each.head in arguments and each.dependent in arguments]
        mixed = [
            Relation(one.head, other.dependent, one.label)
            for one in relations
            for other in relations
            if one.head in arguments and other.dependent in arguments
        ]
        return complete or mixed[:1]
