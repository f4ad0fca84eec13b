"""The order in which mtool, the official scorer, maps UCCA's gold nodes, and its rules for their partners."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.tuples import characters, dominance

Features = list[tuple[int, Hashable]]  # each with its node's position


@dataclass(frozen=True)
class NodeOrder:
    """Nodes are named by position. One column past the last system node stands for having no partner."""

    first_choices: dict[int, int]  # each gold node's partner in a greedy pairing, in the order of their turns
    appeal: np.ndarray  # [gold node, column] how soon the partner is tried, if it is not the first choice
    may_pair: np.ndarray  # [gold node, system node] the leaf rule
    gold_above: np.ndarray  # [gold node, gold node] the dominance that their partners must keep
    system_above: np.ndarray  # [system node, system node]


def mtool_node_order(gold: Graph, system: Graph) -> NodeOrder:
    """The order and the rules for two normalised graphs.

    Pairs that agree on being a top go first, then those whose yields share the most characters, then those
    with the most like-labelled edges.
    """
    gold_above, system_above = dominance(gold), dominance(system)
    agreement = _agreement(gold, system)
    shared = _with_unpaired(_shared_characters(gold, system, gold_above, system_above))
    alike = _with_unpaired(_coincidences(gold, system, _edge_features))
    first_choices = _pair_greedily(
        np.lexsort([-table.ravel() for table in (alike, shared, agreement)]), system
    )
    turn = np.argsort(list(first_choices))
    # The official scorer tests a node only against those that it mapped before, and the first not at all.
    may_pair = np.equal.outer(gold_above.any(axis=1), system_above.any(axis=1)) | (turn == 0)[:, None]
    gold_above &= turn[:, None] > turn
    return NodeOrder(
        first_choices, 1000 * agreement + 10 * shared + alike, may_pair, gold_above, system_above
    )


def _pair_greedily(cells: np.ndarray, system: Graph) -> dict[int, int]:
    unpaired = len(system.nodes)
    partners: dict[int, int] = {}
    taken = set()
    for cell in cells.tolist():
        node, partner = divmod(cell, unpaired + 1)
        if node not in partners and (partner == unpaired or partner not in taken):
            partners[node] = partner
            taken.add(partner)
    return partners


def _with_unpaired(table: np.ndarray) -> np.ndarray:
    return np.column_stack([table, np.zeros(len(table))])


def _agreement(gold: Graph, system: Graph) -> np.ndarray:
    """What two nodes say alike, less what only one says. UCCA has no labels or properties, but a file may."""
    gold_tops, gold_labels, gold_properties = _node_counts(gold)
    system_tops, system_labels, system_properties = _node_counts(system)
    ours = gold_labels + gold_properties
    theirs = np.outer(gold_labels, system_labels) + system_properties  # a label counts only against another
    alike = _coincidences(gold, system, _node_features)
    paired = np.where(gold_tops[:, None] == system_tops, 1, -1) + alike - (ours[:, None] + theirs - 2 * alike)
    return np.column_stack([paired, -gold_tops - ours])


def _node_counts(graph: Graph) -> np.ndarray:
    """Three rows: each node's number of tops, labels and properties."""
    rows = [
        (node.id in graph.tops, node.label is not None, len(set(node.properties))) for node in graph.nodes
    ]
    return np.array(rows, dtype=int).reshape(-1, 3).T


def _shared_characters(
    gold: Graph, system: Graph, gold_above: np.ndarray, system_above: np.ndarray
) -> np.ndarray:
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
        own + above @ own > 0
        for above, own in zip((gold_above, system_above), np.split(owned, [len(gold.nodes)]), strict=True)
    )
    return ours * np.array(list(sizes.values()), dtype=float) @ theirs.T


def _node_features(graph: Graph) -> Features:
    return [
        (at, feature)
        for at, node in enumerate(graph.nodes)
        for feature in {node.label, *node.properties} - {None}
    ]


def _edge_features(graph: Graph) -> Features:
    """The label and direction of each distinct edge, at both its ends."""
    position = {node.id: at for at, node in enumerate(graph.nodes)}
    return [
        (position[end], (label, direction))
        for source, target, label in {(edge.source, edge.target, edge.label) for edge in graph.edges}
        for end, direction in ((source, "out"), (target, "in"))
    ]


def _coincidences(gold: Graph, system: Graph, features: Callable[[Graph], Features]) -> np.ndarray:
    """`[gold node, system node]` the ways to match a feature of the one with a feature of the other."""
    ours, theirs = _by_feature(features(gold)), _by_feature(features(system))
    table = np.zeros((len(gold.nodes), len(system.nodes)))
    for feature in ours.keys() & theirs.keys():
        rows, columns = ours[feature], theirs[feature]
        table[np.ix_(list(rows), list(columns))] += np.outer(list(rows.values()), list(columns.values()))
    return table


def _by_feature(features: Features) -> dict[Hashable, Counter[int]]:
    nodes: dict[Hashable, Counter[int]] = defaultdict(Counter)
    for node, feature in features:
        nodes[feature][node] += 1
    return nodes
