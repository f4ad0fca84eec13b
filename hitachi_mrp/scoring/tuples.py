"""A graph as the metrics see it: its normal form, the six kinds of tuple, and UCCA's dominance.

All three follow mtool, the official scorer of the MRP 2019 task.
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hitachi_mrp.graphs.graph import Edge, Graph, Node, Span, Value, normal_role
from hitachi_mrp.scoring.score import Counts

SPACES = " \t\n\f"
PUNCTUATION = ".?!;,:“\"”‘'’()[]{}" + SPACES

KINDS = ("tops", "labels", "properties", "anchors", "edges", "attributes")

Ends = tuple[int, int]  # the positions of a tuple's two nodes


class Fact(NamedTuple):
    """One tuple. Nodes are named by their position in the graph; a fact about one node names it twice."""

    source: int
    target: int
    kind: str
    content: Hashable = None


def normalise(graph: Graph) -> Graph:
    """A copy in lower case, with trimmed anchors and no inverted edges."""
    nodes = [
        Node(node.id, _lower(node.label), _lower_pairs(node.properties), _trim(node.anchors, graph.text))
        for node in graph.nodes
    ]
    return replace(graph, nodes=nodes, edges=[_normalise_edge(edge) for edge in graph.edges])


def _trim(anchors: list[Span], text: str | None) -> list[Span]:
    if not text:
        return anchors
    trimmed = []
    for start, end in anchors:
        start, end = max(start, 0), min(end, len(text))
        if start < end:
            start = end - len(text[start:end].lstrip(PUNCTUATION))
            end = start + len(text[start:end].rstrip(PUNCTUATION))
        trimmed.append((start, end))
    return trimmed


def _normalise_edge(edge: Edge) -> Edge:
    attributes = [pair for pair in _lower_pairs(edge.attributes) if pair != ("remote", "false")]
    if normal := edge.normal or normal_role(edge.label or ""):
        return Edge(edge.target, edge.source, normal.lower(), attributes=attributes)
    return Edge(edge.source, edge.target, _lower(edge.label), attributes=attributes)


def _lower(label: str | None) -> str | None:
    return None if label is None else label.lower()


def _lower_pairs(pairs: list[tuple[str, Value]]) -> list[tuple[str, Value]]:
    return [(name.lower(), str(value).lower()) for name, value in pairs]


def characters(anchors: list[Span], text: str | None) -> frozenset[int | Span]:
    """The positions under trimmed anchors, without the spaces. With no text, the spans are used."""
    if not text:
        return frozenset(anchors)
    return frozenset(at for start, end in anchors for at in range(start, end) if text[at] not in SPACES)


def facts(graph: Graph) -> list[Fact]:
    """The distinct tuples of a normalised graph."""
    return list(dict.fromkeys(stated_facts(graph)))


def stated_facts(graph: Graph) -> list[Fact]:
    position = {node.id: at for at, node in enumerate(graph.nodes)}
    found = [Fact(position[top], position[top], "tops") for top in graph.tops]
    for at, node in enumerate(graph.nodes):
        if node.label is not None:
            found.append(Fact(at, at, "labels", node.label))
        found += [Fact(at, at, "properties", pair) for pair in node.properties]
        if node.anchors:
            found.append(Fact(at, at, "anchors", characters(node.anchors, graph.text)))
    for edge in graph.edges:
        ends = position[edge.source], position[edge.target]
        found.append(Fact(*ends, "edges", edge.label))
        found += [Fact(*ends, "attributes", (edge.label, *pair)) for pair in edge.attributes]
    return found


def matched_facts(gold: list[Fact], system: list[Fact], mapping: Mapping[int, int]) -> list[Fact]:
    """The gold tuples that the system has too, under a mapping from gold nodes to system nodes."""
    offered = set(system)
    return [
        fact
        for fact in gold
        if (mapping.get(fact.source), mapping.get(fact.target), fact.kind, fact.content) in offered
    ]


def count_matches(gold: list[Fact], system: list[Fact], mapping: Mapping[int, int]) -> dict[str, Counts]:
    """The counts of each kind of tuple."""
    groups = gold, system, matched_facts(gold, system, mapping)
    tallies = [Counter(fact.kind for fact in group) for group in groups]
    return {kind: Counts(*(tally[kind] for tally in tallies)) for kind in KINDS}


def dominance(graph: Graph) -> np.ndarray:
    """`[a, b]` is whether one or more primary edges lead from the node at position `a` to that at `b`.

    Like the official scorer, this takes one depth-first pass. So an edge that closes a cycle brings its
    target, but only those of the target's descendants that are known by then.
    """
    position = {node.id: at for at, node in enumerate(graph.nodes)}
    children: list[list[int]] = [[] for _ in graph.nodes]
    for edge in reversed(graph.edges):
        if not edge.is_remote:
            children[position[edge.source]].append(position[edge.target])
    below = np.zeros((len(position), len(position)), dtype=bool)
    entered = set()
    for root in range(len(position)):
        path = [root]
        while path:
            node = path[-1]
            entered.add(node)
            if not children[node]:
                path.pop()
            elif children[node][-1] not in entered:
                path.append(children[node][-1])
            else:
                child = children[node].pop()
                below[node] |= below[child]
                below[node, child] = True
    return below
