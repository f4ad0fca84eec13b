"""The six kinds of tuple that the MRP metric counts."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.normalise import characters

KINDS = ("tops", "labels", "properties", "anchors", "edges", "attributes")


class Fact(NamedTuple):
    """One tuple. Nodes are named by their position in the graph; a fact about one node names it twice."""

    source: int
    target: int
    kind: str
    content: Hashable = None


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


def count_matches(gold: list[Fact], system: list[Fact], mapping: Mapping[int, int]) -> dict[str, Counts]:
    """The counts of each kind, under a mapping from gold nodes to system nodes."""
    offered = set(system)
    matched = [
        fact
        for fact in gold
        if (mapping.get(fact.source), mapping.get(fact.target), fact.kind, fact.content) in offered
    ]
    tallies = [Counter(fact.kind for fact in group) for group in (gold, system, matched)]
    return {kind: Counts(*(tally[kind] for tally in tallies)) for kind in KINDS}
