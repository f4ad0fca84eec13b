"""The token that heads each unit of a UCCA graph, as SemEval-2019 task 1 chose it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hitachi_mrp.graphs.graph import Edge, Graph, Span

TERMINAL = "Terminal"
PRIORITY = ("C", "N", "H", "P", "S", "A", "D", "T", "Q", "E", "R", "F", "L", "LR", "LA", "G", TERMINAL, "U")
_RANKS = {label: rank for rank, label in enumerate(PRIORITY)}


class _Child(NamedTuple):
    label: str
    token: int  # its head
    unit: int | None = None  # None for one of the parent's own tokens


class Heads:
    """A unit's head is that of its first child in `PRIORITY`; among equals, the leftmost."""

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
        """Of those that its head token heads, the top aside."""
        return unit in self._highest

    def _attached(self) -> Iterator[tuple[_Child, int | None]]:
        for unit, head in self.token.items():
            first, *others = self._children[unit]
            if unit == self._top:
                yield first, None
            yield from ((child, head) for child in others)


def _own_tokens(graph: Graph, spans: Sequence[Span]) -> dict[int, list[_Child]]:
    """By unit. A token that several anchors overlap goes to the first."""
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
