"""Serialises a UCCA graph (section 6.1) into the sequence of equation 21.

A unit with anchors stands at its first token, and has a CT edge to each of its other tokens. A unit without
is a non-terminal, and is inserted before the first token of its span.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import networkx as nx

from hitachi_mrp.frameworks.arcs import ROOT
from hitachi_mrp.frameworks.codec import UnusableGraphError
from hitachi_mrp.graphs.graph import Edge, Graph, Span
from hitachi_mrp.text.sentence import Sentence

COMPOUND = "CT"
DEFAULT_CATEGORY = "C"  # for an edge that the data gives no category
JOINER = "+"
"""A pair of positions has one label, so the categories of parallel edges are joined, as in A+P."""

LabelledPairs = dict[tuple[int, int], str | None]


@dataclass(frozen=True)
class SerialisedGraph:
    pointers: tuple[int, ...]
    primary: LabelledPairs  # with the tops and the CT edges
    remote: LabelledPairs


def interleave(token_count: int, pointers: Iterable[int]) -> list[int | None]:
    """Equation 21: the encoder position at each place in the sequence, or None for a non-terminal."""
    inserted = Counter(pointers)
    sequence: list[int | None] = [ROOT]
    for position in range(1, token_count + 1):
        sequence += [*[None] * inserted[position], position]
    return sequence


def serialise(sentence: Sentence, graph: Graph, ct_edges: bool = True) -> SerialisedGraph:
    """Place each unit in the sequence, or raise `UnusableGraphError`."""
    if any(edge.label and (edge.label == COMPOUND or JOINER in edge.label) for edge in graph.edges):
        raise UnusableGraphError(f"an edge label is {COMPOUND} or has a {JOINER}, which are reserved")
    terminals = _terminals(sentence, graph)
    starts = _non_terminal_starts(graph, terminals)
    pointers = tuple(starts.values())

    sequence = interleave(len(sentence.tokens), pointers)
    token_places = {position: place for place, position in enumerate(sequence) if position is not None}
    free_places = [place for place, position in enumerate(sequence) if position is None]
    places = dict(zip(starts, free_places, strict=True))
    places |= {unit: token_places[positions[0]] for unit, positions in terminals.items()}

    primary = _labelled_pairs((edge for edge in graph.edges if not edge.is_remote), places)
    primary |= {(ROOT, places[top]): None for top in graph.tops}
    for first, *others in terminals.values():
        unit = token_places[first]
        source, label = (unit, COMPOUND) if ct_edges else _beside(unit, primary)
        primary |= {(source, token_places[other]): label for other in others}
    remote = _labelled_pairs((edge for edge in graph.edges if edge.is_remote), places)
    return SerialisedGraph(pointers, primary, remote)


def _beside(unit: int, primary: LabelledPairs) -> tuple[int, str]:
    """Without CT, each token is a unit of its own, with the whole's parent and category.

    A top has no parent, so its first token takes the others.
    """
    incoming = ((source, label) for (source, target), label in primary.items() if target == unit and label)
    return next(incoming, (unit, DEFAULT_CATEGORY))


def _terminals(sentence: Sentence, graph: Graph) -> dict[int, list[int]]:
    """The encoder positions of each anchored unit, which must consist of whole tokens of its own."""
    terminals = {}
    for node in graph.nodes:
        if node.anchors:
            indices = sentence.tokens_under(node.anchors)
            covered = _characters(sentence.text, (sentence.tokens[index].span for index in indices))
            if not indices or covered != _characters(sentence.text, node.anchors):
                raise UnusableGraphError("the graph's tokenisation differs from the companion data's")
            terminals[node.id] = [index + 1 for index in indices]
    taken = [position for positions in terminals.values() for position in positions]
    if len(set(taken)) < len(taken):
        raise UnusableGraphError("two units share a token")
    return terminals


def _characters(text: str, spans: Iterable[Span]) -> set[int]:
    inside = (range(max(start, 0), min(end, len(text))) for start, end in spans)
    return {offset for offsets in inside for offset in offsets if not text[offset].isspace()}


def _non_terminal_starts(graph: Graph, terminals: Mapping[int, list[int]]) -> dict[int, int]:
    """Where each non-terminal's span starts, from left to right, and outer before inner."""
    tree = nx.DiGraph((edge.source, edge.target) for edge in graph.edges if not edge.is_remote)
    tree.add_nodes_from(node.id for node in graph.nodes)
    order = []
    for node in graph.nodes:
        if node.id not in terminals:
            below = nx.descendants(tree, node.id)
            firsts = [terminals[unit][0] for unit in below if unit in terminals]
            if not firsts:
                raise UnusableGraphError("a unit covers no token")
            order.append((min(firsts), -len(below), node.id))
    return {unit: start for start, _, unit in sorted(order)}


def _labelled_pairs(edges: Iterable[Edge], places: Mapping[int, int]) -> LabelledPairs:
    categories = defaultdict(set)
    for edge in edges:
        if edge.source != edge.target:
            categories[places[edge.source], places[edge.target]].add(edge.label)
    return {pair: JOINER.join(sorted(filter(None, found))) or None for pair, found in categories.items()}
