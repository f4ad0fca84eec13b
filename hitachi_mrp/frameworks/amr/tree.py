"""A graph as a tree in pre-order, and back (section 7.1).

A reentrant node is replicated for each further incoming edge. A property is a leaf under its node.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hitachi_mrp.frameworks.codec import UnusableGraphError
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Value, normal_role

# Any other constant is put in quotes, so a label alone tells a constant from a concept.
_BARE_CONSTANT = re.compile(r"[-+]|-?[0-9]+(\.[0-9]+)?")


class TreeNode(NamedTuple):
    label: str
    parent: int = -1
    role: str = ""  # of the edge from the parent
    antecedent: int | None = None  # for a replica, its first occurrence


class _Branch(NamedTuple):
    role: str
    label: str
    node: int | None  # None for a constant


def is_constant(label: str) -> bool:
    return _is_quoted(label) or _BARE_CONSTANT.fullmatch(label) is not None


def to_tree(graph: Graph) -> list[TreeNode]:
    """Children are in the order of their roles (op2 before op10), and then of their labels."""
    branches = _branches(graph)
    top = next(node for node in graph.nodes if node.id == graph.tops[0])
    tree: list[TreeNode] = []
    first: dict[int | None, int] = {}
    stack = [(-1, _Branch("", top.label or "", top.id))]
    while stack:
        parent, (role, label, node) = stack.pop()
        tree.append(TreeNode(label, parent, role, first.get(node)))
        if node is not None and node not in first:
            first[node] = len(tree) - 1
            stack += [(first[node], branch) for branch in sorted(branches[node], key=_order, reverse=True)]
    return tree


def from_tree(tree: Sequence[TreeNode], graph: Graph) -> None:
    """Fill an empty graph. The first node is the top, and a concept even if it looks like a constant.

    Parents may follow their children, but must not be constants. Antecedents must be first occurrences.
    """
    nodes: dict[int, Node] = {}
    for index, (label, _, _, antecedent) in enumerate(tree):
        if index == 0 or not is_constant(label):
            nodes[index] = graph.add_node(_unquoted(label)) if antecedent is None else nodes[antecedent]
    graph.tops = [nodes[0].id]
    edges: dict[tuple[int, str, int], Edge] = {}
    for index, (label, parent, role, _) in enumerate(tree[1:], start=1):
        if index not in nodes:
            if (role, _unquoted(label)) not in nodes[parent].properties:
                nodes[parent].properties.append((role, _unquoted(label)))
        elif nodes[parent] is not nodes[index]:
            edge = Edge(nodes[parent].id, nodes[index].id, role, normal_role(role))
            edges.setdefault(relation(edge), edge)
    graph.edges = list(edges.values())


def inverse_role(role: str) -> str:
    """The role that says the same from the other end."""
    return normal_role(role) or ("mod" if role == "domain" else f"{role}-of")


def relation(edge: Edge) -> tuple[int, str, int]:
    """What an edge says, whichever way it is written."""
    role = edge.label or ""
    normal = normal_role(role)
    return (edge.target, normal, edge.source) if normal else (edge.source, role, edge.target)


def is_core(role: str) -> bool:
    return re.fullmatch(r"ARG\d", role) is not None


def _branches(graph: Graph) -> dict[int, list[_Branch]]:
    if not graph.nodes:
        raise UnusableGraphError("empty graph")
    labels = {node.id: node.label or "" for node in graph.nodes}
    if not graph.tops:
        raise UnusableGraphError("no top node")
    if not all(labels.values()) or not all(edge.label for edge in graph.edges):
        raise UnusableGraphError("a node or an edge without a label")
    branches = {
        node.id: [_Branch(role, _constant(value), None) for role, value in node.properties]
        for node in graph.nodes
    }
    for source, role, target in _away_from_top(graph):
        branches[source].append(_Branch(role, labels[target], target))
    return branches


def _away_from_top(graph: Graph) -> list[tuple[int, str, int]]:
    """The distinct edges, inverting one only where a node cannot be reached otherwise."""
    distinct = {relation(edge): edge for edge in graph.edges}.values()
    edges = sorted((edge.source, edge.label or "", edge.target) for edge in distinct)
    targets = defaultdict(list)
    for source, _, target in edges:
        targets[source].append(target)
    reached: set[int] = set()
    frontier = [graph.tops[0]]
    while True:
        while frontier:
            if (node := frontier.pop()) not in reached:
                reached.add(node)
                frontier += targets[node]
        if len(reached) == len(graph.nodes):
            return edges
        inward = next((edge for edge in edges if edge[0] not in reached and edge[2] in reached), None)
        if inward is None:
            raise UnusableGraphError("disconnected graph")
        source, role, target = inward
        edges[edges.index(inward)] = target, inverse_role(role), source
        frontier = [source]


def _order(branch: _Branch) -> tuple[str, str, int]:
    padded_role = re.sub(r"[0-9]+", lambda digits: digits[0].zfill(4), branch.role)
    return padded_role, branch.label, -1 if branch.node is None else branch.node


def _constant(value: Value) -> str:
    return str(value) if _BARE_CONSTANT.fullmatch(str(value)) else f'"{value}"'


def _is_quoted(label: str) -> bool:
    return len(label) > 1 and label[0] == label[-1] == '"'


def _unquoted(label: str) -> str:
    return label[1:-1] if _is_quoted(label) else label
