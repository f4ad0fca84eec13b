"""A UCCA graph as a tree of units that rules can rearrange, with the rules' word lists."""

import re
from bisect import bisect
from dataclasses import dataclass, field
from functools import cache

from hitachi_mrp.files import read_resource
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Span
from hitachi_mrp.text.sentence import Sentence, Token

_YEAR = re.compile(r"(1\d|20)\d\ds?|'?\d0s")


@dataclass(eq=False)
class Unit:
    category: str = ""  # of the primary edge from its parent; several are joined, as in A+S
    anchors: list[Span] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    parent: "Unit | None" = None
    children: list["Unit"] = field(default_factory=list)
    remotes: list[tuple[str, "Unit"]] = field(default_factory=list)
    successor: "Unit | None" = None  # takes the remote edges that led here, once this has left the tree

    def walk(self) -> list["Unit"]:
        """This unit and all below it, parents before children."""
        found = [self]
        for unit in found:
            found += unit.children
        return found

    def having(self, *categories: str) -> list["Unit"]:
        return [child for child in self.children if child.category in categories]

    @property
    def start(self) -> int:
        return min(start for unit in self.walk() for start, _ in unit.anchors)

    @property
    def is_scene(self) -> bool:
        categories = [*(child.category for child in self.children), *(name for name, _ in self.remotes)]
        return any("P" in name or "S" in name for name in categories)

    @property
    def head(self) -> "Unit":
        """The end of the chain of only centres."""
        centres = self.having("C")
        return centres[0].head if len(centres) == 1 and not self.is_scene else self

    @property
    def tag(self) -> str:
        return self.tokens[-1].xpos if self.tokens else ""

    @property
    def form(self) -> str:
        return "_".join(token.form for token in self.tokens).lower()

    @property
    def is_year(self) -> bool:
        return any(_YEAR.fullmatch(token.form) for token in self.tokens)

    def is_in(self, word_list: str) -> bool:
        """Whether the list has this terminal's form or lemma."""
        if not self.tokens:
            return False
        words = listed(word_list)
        return self.form in words or "_".join(token.lemma for token in self.tokens).lower() in words

    def move(self, parent: "Unit", category: str | None = None) -> None:
        if self.parent:
            self.parent.children.remove(self)
        self.parent, self.category = parent, category or self.category
        parent.children.append(self)

    def wrap(self, category: str) -> "Unit":
        """Put a new unit in this one's place, and this one under it as `category`."""
        wrapper = Unit(self.category)
        if self.parent:
            wrapper.move(self.parent)
        self.move(wrapper, category)
        return wrapper

    def dissolve(self, successor: "Unit") -> None:
        """Leave the tree, and hand the children to the parent."""
        if parent := self.parent:
            for child in list(self.children):
                child.move(parent)
            parent.children.remove(self)
            self.parent, self.successor = None, successor

    def collapse(self) -> None:
        """Give way to the centre, if there is nothing else."""
        if [child.category for child in self.children] == ["C"] and not self.remotes and not self.anchors:
            [centre] = self.children
            centre.category = self.category
            self.dissolve(centre)


def from_graph(graph: Graph, sentence: Sentence) -> Unit:
    tokens = {token.start: token for token in sentence.tokens}
    units = {
        node.id: Unit(
            "", sorted(node.anchors), [tokens[at] for at, _ in sorted(node.anchors) if at in tokens]
        )
        for node in graph.nodes
    }
    for edge in graph.edges:
        source, target, category = units[edge.source], units[edge.target], edge.label or ""
        if edge.is_remote:
            source.remotes.append((category, target))
        else:
            target.move(source, f"{target.category}+{category}" if target.parent else category)
    return units[graph.tops[0]]


def to_graph(root: Unit, original: Graph) -> Graph:
    """As in the task's graphs, the anchored units come first, in the order of the text."""
    units = sorted(root.walk(), key=lambda unit: (not unit.anchors, unit.anchors))
    ids = {unit: place for place, unit in enumerate(units)}
    edges = []
    for unit in units:
        for child in unit.children:
            edges += [Edge(ids[unit], ids[child], name) for name in child.category.split("+")]
        for name, target in dict.fromkeys((name, _heir(target)) for name, target in unit.remotes):
            edges.append(Edge(ids[unit], ids[target], name, attributes=[("remote", True)]))
    nodes = [Node(ids[unit], anchors=unit.anchors) for unit in units]
    return Graph(original.id, original.framework, original.text, [ids[root]], nodes, edges)


def _heir(unit: Unit) -> Unit:
    return _heir(unit.successor) if unit.successor else unit


def detach_punctuation(root: Unit) -> list[Unit]:
    """Take out each mark that its parent can do without."""
    marks = []
    for unit in root.walk():
        own = [mark for mark in unit.having("U") if not mark.children and not mark.remotes]
        if own and (unit.anchors or len(own) < len(unit.children)):
            for mark in own:
                unit.children.remove(mark)
                mark.parent = None
            marks += own
    return marks


def attach_punctuation(root: Unit, marks: list[Unit]) -> None:
    """A mark joins the lowest unit over both its neighbours. A final one joins the last word's parent."""
    owners = {start: unit for unit in root.walk() for start, _ in unit.anchors}
    starts = sorted(owners)
    for mark in marks:
        place = bisect(starts, mark.start)
        before, after = (_path(owners[starts[at]]) for at in (max(place - 1, 0), min(place, len(starts) - 1)))
        if place == 0:
            path = after[:-1][:2]  # the first top scene
        elif place == len(starts):
            path = before[:-1]
        else:
            path = [unit for unit in before if unit in after]
        mark.move(path[-1] if path else root)


def _path(unit: Unit) -> list[Unit]:
    return [*_path(unit.parent), unit] if unit.parent else [unit]


@cache
def listed(name: str) -> frozenset[str]:
    """A word list of `resources/ucca_guidelines.yaml`."""
    return frozenset(_lists()[name].split())


@cache
def _lists() -> dict[str, str]:
    return read_resource("ucca_guidelines.yaml")
