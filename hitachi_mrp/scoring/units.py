"""A UCCA graph in a form that can be rewired, with its tokens as nodes of their own."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from hitachi_mrp.graphs.graph import Graph, Span

TERMINAL = "Terminal"  # the label of the link from a unit to a token

Yield = int
"""A set of stretches of the text, with a bit for each."""


@dataclass(eq=False, slots=True)
class Link:
    parent: "Unit"
    child: "Unit"
    labels: frozenset[str]
    remote: bool = False

    def cut(self) -> None:
        self.parent.down.remove(self)
        self.child.up.remove(self)


@dataclass(eq=False, slots=True)
class Unit:
    rank: int  # links are kept in this order, as the result of normalising can depend on it
    down: list[Link] = field(default_factory=list)
    up: list[Link] = field(default_factory=list)

    def adopt(self, child: "Unit", labels: Iterable[str], remote: bool = False) -> None:
        link = Link(self, child, frozenset(labels), remote)
        insort(self.down, link, key=lambda each: each.child.rank)
        insort(child.up, link, key=lambda each: each.parent.rank)

    def children(self, label: str) -> list["Unit"]:
        return [link.child for link in self.down if label in link.labels]

    @property
    def parent(self) -> "Unit | None":
        return next((link.parent for link in self.up if not link.remote), None)

    def is_a(self, label: str) -> bool:
        """Whether the link from its parent has the label."""
        return next((label in link.labels for link in self.up if not link.remote), False)

    def lineage(self) -> Iterator["Unit"]:
        """Itself and all above it, through remote links too, the nearest first."""
        found, seen = [self], {self}
        for unit in found:
            yield unit
            for link in unit.up:
                if link.parent not in seen:
                    seen.add(link.parent)
                    found.append(link.parent)


@dataclass(eq=False, slots=True)
class Token(Unit):
    place: Yield = 0
    is_mark: bool = False  # punctuation


class Passage:
    """Punctuation marks start out loose, since normalising decides where they go."""

    def __init__(self, graph: Graph, places: dict[Span, Yield]) -> None:
        nodes = sorted(graph.nodes, key=lambda node: node.id not in graph.tops)
        units = {node.id: Unit(rank) for rank, node in enumerate(nodes)}
        labels: dict[tuple[int, int, bool], list[str]] = defaultdict(list)
        for edge in graph.edges:  # parallel edges are one link with several categories
            labels[edge.source, edge.target, edge.is_remote].append(edge.label or "")
        for (source, target, remote), categories in labels.items():
            units[source].adopt(units[target], categories, remote)
        self.units = list(units.values())
        self.tokens: list[Token] = []
        self.mark_holders: list[Unit] = []
        for node in nodes:
            unit = units[node.id]
            is_mark = bool(node.anchors) and not unit.down and any("U" in link.labels for link in unit.up)
            tokens = [Token(-1, place=places[anchor], is_mark=is_mark) for anchor in node.anchors]
            self.tokens += tokens
            if is_mark:
                self.mark_holders.append(unit)
            else:
                for token in tokens:
                    unit.adopt(token, [TERMINAL])

    def add_unit(self, parent: Unit, label: str) -> Unit:
        self.units.append(Unit(self.units[-1].rank + 1))
        parent.adopt(self.units[-1], [label])
        return self.units[-1]

    def complete_from(self, other: "Passage") -> None:
        """Take in, loose, the tokens that only the other has anchored."""
        covered = 0
        for token in self.tokens:
            covered |= token.place
        missing = [token for token in other.tokens if token.place & ~covered == token.place != 0]
        self.tokens += [Token(-1, place=token.place, is_mark=token.is_mark) for token in missing]
        self.tokens.sort(key=lambda token: token.place)

    def roots(self) -> list[Unit]:
        return [unit for unit in self.units if unit.down and not unit.up]

    def yields(self) -> dict[Unit, Yield]:
        """The words under each unit, through primary links."""
        yields: dict[Unit, Yield] = defaultdict(int)
        for token in self.tokens:
            waiting: list[Unit] = [] if token.is_mark else [token]
            while waiting:
                unit = waiting.pop()
                if token.place & ~yields[unit]:
                    yields[unit] |= token.place
                    waiting += [link.parent for link in unit.up if not link.remote]
        return yields


def read_passages(gold: Graph, system: Graph) -> tuple[Passage, Passage]:
    places = _places({anchor for node in gold.nodes + system.nodes for anchor in node.anchors}, gold.text)
    wanted, offered = Passage(gold, places), Passage(system, places)
    wanted.complete_from(offered)
    offered.complete_from(wanted)
    return wanted, offered


def _places(anchors: set[Span], text: str | None) -> dict[Span, Yield]:
    """The text is cut at the ends of all anchors, and blanks are left out, so tokens need not be shared."""
    cuts = sorted({end for anchor in anchors for end in anchor})
    kept = (not text or bool(text[start:end].strip()) for start, end in pairwise(cuts))
    before = dict(zip(cuts, accumulate(kept, initial=0), strict=False))
    return {(start, end): max(0, (1 << before[end]) - (1 << before[start])) for start, end in anchors}
