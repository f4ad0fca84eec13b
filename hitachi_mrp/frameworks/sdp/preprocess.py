"""Lays a DM or PSD graph over the tokens (section 4.1). Token i is at position i + 1, after <ROOT>."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from hitachi_mrp.frameworks.arcs import ROOT
from hitachi_mrp.frameworks.codec import UnusableGraphError
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.text.sentence import Example, Sentence, Token


@dataclass(frozen=True)
class AlignedGraph:
    sentence: Sentence
    nodes: dict[int, Node]  # by position
    arcs: dict[tuple[int, int], str | None]  # labels by pair of positions; a top has none

    def token(self, position: int) -> Token:
        return self.sentence.tokens[position - 1]


def align(sentence: Sentence, graph: Graph) -> AlignedGraph:
    """Give each node a token of its own, or raise `UnusableGraphError`."""
    positions = {node.id: _token_index(sentence, node) + 1 for node in graph.nodes}
    nodes = {positions[node.id]: node for node in graph.nodes}
    if len(nodes) < len(graph.nodes):
        raise UnusableGraphError("two nodes share a token")
    arcs: dict[tuple[int, int], str | None] = {(ROOT, positions[top]): None for top in graph.tops}
    for edge in graph.edges:
        if edge.source != edge.target:
            arcs.setdefault((positions[edge.source], positions[edge.target]), edge.label)
    return AlignedGraph(sentence, nodes, arcs)


def align_usable(examples: Iterable[Example], framework: str) -> Iterator[AlignedGraph]:
    """The graphs that `align` accepts. Whoever encodes the rest is told why they are not."""
    for example in examples:
        with suppress(UnusableGraphError):
            yield align(example.sentence, example.graphs[framework])


def _token_index(sentence: Sentence, node: Node) -> int:
    """The token under the node. Where the tagger split the word, the longest piece stands for it."""
    indices = sentence.tokens_under(node.anchors)
    if not indices:
        raise UnusableGraphError("a node covers no token")
    return max(indices, key=lambda index: sentence.tokens[index].end - sentence.tokens[index].start)
