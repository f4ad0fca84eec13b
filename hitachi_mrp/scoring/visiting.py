"""The order in which the official scorer maps UCCA's gold nodes, and its rules for their partners."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.dominance import dominance
from hitachi_mrp.scoring.normalise import characters


@dataclass(frozen=True)
class Visit:
    """Nodes are named by position. One column past the last system node stands for having no partner."""

    first_choices: dict[int, int]  # each gold node's partner in a greedy pairing, in the order of their turns
    appeal: np.ndarray  # [gold node, column] how soon the partner is tried, if it is not the first choice
    may_pair: np.ndarray  # [gold node, system node] the leaf rule
    gold_above: np.ndarray  # [gold node, gold node] the dominance that their partners must keep
    system_above: np.ndarray  # [system node, system node]


def plan_visit(gold: Graph, system: Graph) -> Visit:
    """The visit of two normalised graphs.

    Pairs that agree on being a top go first, then those whose yields share the most characters, then those
    with the most like-labelled edges.
    """
    gold_above, system_above = dominance(gold), dominance(system)
    agreement = _agreement(gold, system)
    shared = _with_unpaired(_shared_characters(gold, system, gold_above, system_above))
    alike = _with_unpaired(_like_edges(gold, system))
    first_choices = _pair_greedily(
        np.lexsort([-table.ravel() for table in (alike, shared, agreement)]), system
    )
    turn = np.argsort(list(first_choices))
    # The official scorer tests a node only against those that it mapped before, and the first not at all.
    may_pair = (gold_above.any(axis=1)[:, None] == system_above.any(axis=1)) | (turn == 0)[:, None]
    gold_above &= turn[:, None] > turn
    return Visit(first_choices, 1000 * agreement + 10 * shared + alike, may_pair, gold_above, system_above)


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
    """What two nodes say alike, less what only one says. Labels and properties are rare in UCCA, but count."""
    gold_tops, system_tops = (
        np.array([node.id in graph.tops for node in graph.nodes], dtype=int) for graph in (gold, system)
    )
    (gold_labels, gold_sizes), (system_labels, system_sizes) = (
        np.array([(node.label is not None, len(set(node.properties))) for node in graph.nodes], dtype=int)
        .reshape(-1, 2)
        .T
        for graph in (gold, system)
    )
    alike = _coincidences(
        *(
            [
                (at, said)
                for at, node in enumerate(graph.nodes)
                for said in {node.label, *node.properties} - {None}
            ]
            for graph in (gold, system)
        ),
        (len(gold.nodes), len(system.nodes)),
    )
    ours = gold_labels + gold_sizes
    theirs = np.outer(gold_labels, system_labels) + system_sizes  # a label counts only against another
    paired = np.where(gold_tops[:, None] == system_tops, 1, -1) + 3 * alike - ours[:, None] - theirs
    return np.column_stack([paired, -gold_tops - ours])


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


def _like_edges(gold: Graph, system: Graph) -> np.ndarray:
    return _coincidences(_ends(gold), _ends(system), (len(gold.nodes), len(system.nodes)))


def _ends(graph: Graph) -> list[tuple[int, Hashable]]:
    """Both ends of each distinct edge: the node's position, with the label and direction."""
    position = {node.id: at for at, node in enumerate(graph.nodes)}
    return [
        (position[end], (label, direction))
        for *ends, label in {(edge.source, edge.target, edge.label) for edge in graph.edges}
        for direction, end in enumerate(ends)
    ]


def _coincidences(
    gold: Iterable[tuple[int, Hashable]], system: Iterable[tuple[int, Hashable]], shape: tuple[int, int]
) -> np.ndarray:
    """Given the features of nodes, the ways to match one of a gold node's with one of a system node's."""
    ours, theirs = _by_feature(gold), _by_feature(system)
    table = np.zeros(shape)
    for feature in ours.keys() & theirs.keys():
        rows, columns = ours[feature], theirs[feature]
        table[np.ix_(list(rows), list(columns))] += np.outer(list(rows.values()), list(columns.values()))
    return table


def _by_feature(features: Iterable[tuple[int, Hashable]]) -> dict[Hashable, Counter[int]]:
    nodes: dict[Hashable, Counter[int]] = defaultdict(Counter)
    for node, feature in features:
        nodes[feature][node] += 1
    return nodes
