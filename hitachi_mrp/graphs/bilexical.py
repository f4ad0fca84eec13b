"""UCCA as dependencies between tokens, and back, by the scheme of SemEval-2019 task 1.

The scheme loses much, and the task's results bear that loss. A token keeps only the category of the highest
unit that it heads. So no State comes back, units that share a head merge, and all scenes end at the top.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import networkx as nx

from hitachi_mrp.graphs.graph import Edge, Graph, Node, Span

SCENE, LINKER, PUNCTUATION = "H", "L", "U"
TERMINAL = "Terminal"
PRIORITY = ("C", "N", "H", "P", "S", "A", "D", "T", "Q", "E", "R", "F", "L", "LR", "LA", "G", TERMINAL, "U")
_RANKS = {label: rank for rank, label in enumerate(PRIORITY)}


class Dependency(NamedTuple):
    head: int | None  # the index of a token; None for the root
    label: str


class Remote(NamedTuple):
    head: int
    dependent: int
    label: str


def to_dependencies(graph: Graph, spans: Sequence[Span]) -> list[Dependency]:
    """The primary edges, as one tree over the tokens at `spans`."""
    heads = Heads(graph, spans)
    found = {token: Dependency(head, label) for token, head, label in heads.attachments()}
    root = next((token for token, each in found.items() if each.head is None), 0)
    found.setdefault(root, Dependency(None, SCENE))
    dependencies = [
        found.get(token) or Dependency(root, _stray_label((graph.text or "")[start:end]))
        for token, (start, end) in enumerate(spans)
    ]
    # A linker moves to the next scene that depends on its head.
    next_scene: dict[int | None, int] = {}
    for token, (head, label) in reversed(list(enumerate(dependencies))):
        if label == SCENE:
            next_scene[head] = token
        elif label == LINKER and head in next_scene:
            dependencies[token] = Dependency(next_scene[head], LINKER)
    return dependencies


def to_remotes(graph: Graph, spans: Sequence[Span]) -> list[Remote]:
    """The remote edges that tokens can stand for: those to the highest unit that a token heads."""
    heads = Heads(graph, spans)
    return [
        Remote(heads.token[edge.source], heads.token[edge.target], edge.label)
        for edge in graph.edges
        if edge.is_remote and edge.label and edge.source in heads.token and heads.is_highest(edge.target)
    ]


def from_dependencies(
    id: str,
    text: str,
    spans: Sequence[Span],
    dependencies: Sequence[Dependency],
    remotes: Iterable[Remote] = (),
) -> Graph:
    """A well-formed graph, whether or not the dependencies are a tree."""
    parents, labels = _forest(dependencies)
    remotes = list(remotes)
    below: dict[int | None, set[str]] = defaultdict(set)
    for parent, label in zip(parents, labels, strict=True):
        below[parent].add(label)
    has_inner_head = {token for token, kinds in below.items() if kinds - {TERMINAL, PUNCTUATION}}
    for head, label in [*((each.head, each.label) for each in remotes), *dependencies]:
        if label in (SCENE, "A", "D"):
            below[head].add(label)

    graph = Graph(id, "ucca", text)
    tokens = [token for token, label in enumerate(labels) if label != TERMINAL]
    leaves: dict[int | None, Node] = {token: Node(place) for place, token in enumerate(tokens)}
    units = {token: leaf.id for token, leaf in leaves.items()}
    inner = [None, *(token for token in tokens if token in has_inner_head)] if tokens else []
    units |= {token: place for place, token in enumerate(inner, start=len(tokens))}
    graph.nodes = [*leaves.values(), *(Node(units[token]) for token in inner)]
    graph.tops = [units[None]] if tokens else []
    for token, (span, parent, label) in enumerate(zip(spans, parents, labels, strict=True)):
        leaves[parent if label == TERMINAL else token].anchors.append(span)
        if label != TERMINAL:
            graph.edges.append(Edge(units[parent], units[token], label))
        if token in has_inner_head:
            graph.edges.append(Edge(units[token], leaves[token].id, _inner_label(below[token])))
    if remotes:
        _add_remotes(graph, units, remotes)
    return graph


def _stray_label(form: str) -> str:
    """The category of a token that no unit covers."""
    return "F" if any(map(str.isalnum, form)) else PUNCTUATION


def _inner_label(dependents: set[str]) -> str:
    return SCENE if SCENE in dependents else "P" if dependents & {"A", "D"} else "C"


def _forest(dependencies: Sequence[Dependency]) -> tuple[list[int | None], list[str]]:
    """Each token's parent and label, with no cycle, and with nothing under a Terminal or a U."""
    labels = [label or SCENE for _, label in dependencies]
    heads = [head if head is not None and 0 <= head < len(labels) else None for head, _ in dependencies]
    parents: list[int | None] = []
    for head, label in zip(heads, labels, strict=True):
        if label == LINKER and head is not None and labels[head] == SCENE:
            head = heads[head]
        parents.append(None if label == SCENE else head)
    done: set[int | None] = {None}
    for start in range(len(parents)):
        path: dict[int, None] = {}
        above: int | None = start
        while above is not None and above not in done and above not in path:
            path[above] = None
            above = parents[above]
        if above in path:  # a cycle, which is cut at its last link
            parents[next(reversed(path))] = None
        for token in reversed(path):
            if (parent := parents[token]) is not None and labels[parent] in (TERMINAL, PUNCTUATION):
                parents[token] = parents[parent]
            if parents[token] is None and labels[token] == TERMINAL:
                labels[token] = SCENE
        done.update(path)
    return parents, labels


def _add_remotes(graph: Graph, units: dict[int | None, int], remotes: Iterable[Remote]) -> None:
    """Add the remote edges, except those that would repeat an edge or close a cycle."""
    links = nx.DiGraph((edge.source, edge.target) for edge in graph.edges)
    for head, dependent, label in remotes:
        if label and head in units and dependent in units:
            source, target = units[head], units[dependent]
            if not links.has_edge(source, target) and not nx.has_path(links, target, source):
                links.add_edge(source, target)
                graph.edges.append(Edge(source, target, label, attributes=[("remote", True)]))


class _Child(NamedTuple):
    label: str
    token: int  # its head
    unit: int | None = None  # None for one of the parent's own tokens


class Heads:
    """A unit's head token is that of its first child in `PRIORITY`; among equals, the leftmost."""

    def __init__(self, graph: Graph, spans: Sequence[Span]) -> None:
        self.token: dict[int, int] = {}  # by unit, for those with tokens
        self._top = graph.tops[0] if graph.tops else None
        self._children = _own_tokens(graph, spans)
        for unit, parent, label in reversed(descent(graph)):
            if children := self._children[unit]:
                children.sort(key=lambda child: (_RANKS.get(child.label, _RANKS["G"]), child.token))
                self.token[unit] = children[0].token
                if parent is not None:
                    self._children[parent].append(_Child(label, self.token[unit], unit))
        self._highest = {child.unit for child, _ in self._attached()}

    def attachments(self) -> Iterator[tuple[int, int | None, str]]:
        """Each token under the top, the token that it depends on, and the category of its highest unit."""
        return ((child.token, head, child.label) for child, head in self._attached())

    def is_highest(self, unit: int) -> bool:
        """Whether no unit above this one, the top aside, has the same head."""
        return unit in self._highest

    def _attached(self) -> Iterator[tuple[_Child, int | None]]:
        for unit, head in self.token.items():
            first, *others = self._children[unit]
            if unit == self._top:
                yield first, None
            yield from ((child, head) for child in others)


def _own_tokens(graph: Graph, spans: Sequence[Span]) -> dict[int, list[_Child]]:
    """The tokens that each unit anchors. A token that several anchors overlap goes to the first."""
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    owners: dict[int, int] = {}
    for node in graph.nodes:
        for start, end in node.anchors:
            for token in range(bisect_right(ends, start), bisect_left(starts, end)):
                owners.setdefault(token, node.id)
    children = defaultdict(list)
    for token, unit in owners.items():
        children[unit].append(_Child(TERMINAL, token))
    return children


def descent(graph: Graph) -> list[tuple[int, int | None, str]]:
    """Each unit under the top with its parent and its first category, once and after that parent."""
    outgoing: dict[int, list[Edge]] = defaultdict(list)
    for edge in graph.edges:
        if not edge.is_remote:
            outgoing[edge.source].append(edge)
    order: list[tuple[int, int | None, str]] = [(top, None, "") for top in graph.tops[:1]]
    seen = set(graph.tops[:1])
    for unit, _, _ in order:
        for edge in outgoing[unit]:
            if edge.target not in seen:
                seen.add(edge.target)
                order.append((edge.target, unit, edge.label or ""))
    return order
