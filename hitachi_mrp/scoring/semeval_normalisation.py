"""What SemEval-2019 did to two UCCA graphs before comparing them, so that mere conventions cost nothing.

Each graph becomes a `Passage`, whose units can be rewired and whose tokens are nodes of their own. The rules
then move the punctuation, flatten the units, and raise the function words that both graphs have.
"""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from hitachi_mrp.graphs.graph import Graph, Span

TERMINAL = "Terminal"  # the label of the link from a unit to a token

Yield = int
"""A set of stretches of the text, with a bit for each."""

SIGNS_OF_A_SCENE = frozenset("PSA")
OUTSIDE_SCENES = frozenset("HULG")


def normalised_passages(gold: Graph, system: Graph) -> tuple["Passage", "Passage"]:
    places = _places({anchor for node in gold.nodes + system.nodes for anchor in node.anchors}, gold.text)
    wanted, offered = Passage(gold, places), Passage(system, places)
    wanted.complete_from(offered)
    offered.complete_from(wanted)
    for passage in (wanted, offered):
        # Where a mark hangs decides which units have an only child.
        _place_marks(passage)
        _flatten_from_the_top(passage)
        _place_marks(passage)
    _raise_shared_functions(wanted, offered)
    return wanted, offered


def _places(anchors: set[Span], text: str | None) -> dict[Span, Yield]:
    """The text is cut at the ends of all anchors, and blanks are left out, so tokens need not be shared."""
    cuts = sorted({end for anchor in anchors for end in anchor})
    kept = (not text or bool(text[start:end].strip()) for start, end in pairwise(cuts))
    before = dict(zip(cuts, accumulate(kept, initial=0), strict=False))
    return {(start, end): max(0, (1 << before[end]) - (1 << before[start])) for start, end in anchors}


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


def _place_marks(passage: Passage) -> None:
    """Hang each punctuation mark under the lowest unit that is above the words on either side of it."""
    root = next(iter(passage.roots()), None)
    for holder in passage.mark_holders:
        _remove(holder)
    passage.mark_holders = []
    before: list[Token] = []
    run: list[Token] = []
    for token in [*passage.tokens, None]:
        if token and token.is_mark:
            run.append(token)
            continue
        after = [token] if token else []
        if run and (parent := _lowest_above(before + after) or root):
            for mark in run:
                passage.mark_holders.append(passage.add_unit(parent, "U"))
                passage.mark_holders[-1].adopt(mark, [TERMINAL])
        before, run = after, []


def _lowest_above(words: list[Token]) -> Unit | None:
    if len(words) == 2:
        above_second = set(words[1].lineage())
        return next((unit for unit in words[0].lineage() if unit in above_second), None)
    # A mark at either end of the text stays out of the word's own unit.
    return next(
        (unit for word in words for unit in word.lineage() if unit.down and not _has_token(unit)), None
    )


def _has_token(unit: Unit) -> bool:
    return any(isinstance(link.child, Token) for link in unit.down)


def _flatten_from_the_top(passage: Passage) -> None:
    """Each unit gets one turn, depth first. A link that closes a cycle is cut."""
    done: set[Unit] = {*passage.tokens, *passage.mark_holders}
    for root in passage.roots():
        path = [root]
        while path:
            unit = path[-1]
            if unit not in done:
                done.add(unit)
                _flatten(passage, unit)
            link = next((each for each in unit.down if each.child not in done or each.child in path), None)
            if link is None:
                path.pop()
            elif link.child in done:
                link.cut()
                _prune(unit)
            else:
                path.append(link.child)


def _flatten(passage: Passage, start: Unit) -> None:
    """When a rule removes the unit, the later rules apply to its parent."""
    _wrap_scene(passage, start)
    unit = _flatten_centre(start)
    if unit and unit.up:
        _open_functions(unit)
        unit = _bypass(unit, "F")
    if unit:
        _bypass(unit, "A")


def _wrap_scene(passage: Passage, unit: Unit) -> None:
    """The parts of a scene that stand at the top, or beside other scenes, get an H of their own."""
    if unit.up and not unit.children("H"):
        return
    parts = [link for link in unit.down if not link.labels & OUTSIDE_SCENES]
    if any(link.labels & SIGNS_OF_A_SCENE for link in parts):
        scene = passage.add_unit(unit, "H")
        for link in parts:
            if _join(scene, link.child, link):
                link.cut()


def _flatten_centre(unit: Unit) -> Unit | None:
    """A sole centre that has a sole centre hands its children to its parent."""
    centres, parent = unit.children("C"), unit.parent
    if len(centres) == 1 and parent and unit.is_a("C") and len(parent.children("C")) == 1:
        for link in [each for each in unit.up if each.remote]:
            _join(link.parent, centres[0], link)
        for link in list(unit.down):
            _join(parent, link.child, link)
        return _remove(unit)
    if centres and len(unit.down) == 1 and unit.down[0].remote:
        for link in unit.up:
            link.remote = True
    return _bypass(unit, "C")


def _open_functions(unit: Unit) -> None:
    """A function unit with units inside gives way to them, and its centres become functions."""
    for function in unit.children("F"):
        if not all(isinstance(link.child, Token) for link in function.down):
            for link in list(function.down):
                labels = frozenset("F" if label == "C" else label for label in link.labels)
                _join(unit, link.child, replace(link, labels=labels))
            _remove(function)


def _bypass(unit: Unit, label: str) -> Unit | None:
    """An only child with the label takes the unit's place."""
    if len(unit.down) != 1 or label not in unit.down[0].labels:
        return unit
    for link in list(unit.up):
        _join(link.parent, unit.down[0].child, link)
    return _remove(unit)


def _raise_shared_functions(*passages: Passage) -> None:
    """A function word that both graphs know as one goes to the top, so that its place does not count."""
    functions = []
    for passage in passages:
        yields = passage.yields()
        functions.append({yields[unit]: unit for unit in passage.units if unit.is_a("F")})
    shared = functions[0].keys() & functions[1].keys()
    for passage, units in zip(passages, functions, strict=True):
        for root in passage.roots()[:1]:
            for place in shared:
                for link in list(units[place].up):
                    link.cut()
                root.adopt(units[place], "F")


def _join(parent: Unit, child: Unit, like: Link) -> bool:
    """Add a link like the given one, unless it would close a cycle."""
    if child in parent.lineage():
        return False
    parent.adopt(child, like.labels, like.remote)
    return True


def _remove(unit: Unit) -> Unit | None:
    """Remove the unit, and return the parent that it had."""
    parent = unit.parent
    _isolate(unit)
    _prune(parent)
    return parent


def _prune(unit: Unit | None) -> None:
    """Units that are left without children go too."""
    while unit and not unit.down and (parent := unit.parent):
        _isolate(unit)
        unit = parent


def _isolate(unit: Unit) -> None:
    for link in {*unit.down, *unit.up}:
        link.cut()
