"""The order in which the official scorer maps UCCA's gold nodes, which decides where dominance must hold."""

from collections import Counter, defaultdict
from collections.abc import Hashable

import numpy as np

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.dominance import dominance
from hitachi_mrp.scoring.normalise import characters


def turns(gold: Graph, system: Graph) -> np.ndarray:
    """Each gold node's place in a greedy pairing of the two normalised graphs.

    Pairs that agree on being a top go first, then those whose yields share the most characters, then those
    with the most like-labelled edges. The last column stands for having no partner.
    """
    gold_tops, system_tops = (
        np.array([node.id in graph.tops for node in graph.nodes], dtype=int) for graph in (gold, system)
    )
    agreement = np.column_stack([np.where(gold_tops[:, None] == system_tops, 1, -1), -gold_tops])
    shared, alike = (
        np.pad(table, [(0, 0), (0, 1)])
        for table in (_shared_characters(gold, system), _like_edges(gold, system))
    )
    unpaired = len(system.nodes)
    places: dict[int, int] = {}
    taken = set()
    for cell in np.lexsort([-table.ravel() for table in (alike, shared, agreement)]).tolist():
        node, partner = divmod(cell, unpaired + 1)
        if node not in places and (partner == unpaired or partner not in taken):
            places[node] = len(places)
            taken.add(partner)
    return np.array([places[node] for node in range(len(gold.nodes))], dtype=int)


def _shared_characters(gold: Graph, system: Graph) -> np.ndarray:
    """Characters with the same owners are counted together, so that the tables do not grow with the text."""
    owners = defaultdict(list)
    for at, node in enumerate([*gold.nodes, *system.nodes]):
        for character in characters(node.anchors, gold.text):
            owners[character].append(at)
    sizes = Counter(map(tuple, owners.values()))
    owned = np.zeros((len(gold.nodes) + len(system.nodes), len(sizes)))
    for column, nodes in enumerate(sizes):
        owned[nodes, column] = 1
    ours, theirs = (
        own + dominance(graph) @ own > 0
        for graph, own in zip((gold, system), np.split(owned, [len(gold.nodes)]), strict=True)
    )
    return ours * np.array(list(sizes.values()), dtype=float) @ theirs.T


def _like_edges(gold: Graph, system: Graph) -> np.ndarray:
    table = np.zeros((len(gold.nodes), len(system.nodes)))
    theirs = _ends(system)
    for kind, nodes in _ends(gold).items():
        table[np.ix_(list(nodes), list(theirs[kind]))] += np.outer(
            list(nodes.values()), list(theirs[kind].values())
        )
    return table


def _ends(graph: Graph) -> dict[Hashable, Counter[int]]:
    """By label and direction, the number of edges at each node's position."""
    position = {node.id: at for at, node in enumerate(graph.nodes)}
    ends: dict[Hashable, Counter[int]] = defaultdict(Counter)
    for edge in graph.edges:
        ends[edge.label, "out"][position[edge.source]] += 1
        ends[edge.label, "in"][position[edge.target]] += 1
    return ends
