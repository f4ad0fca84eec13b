"""One level of the official search for each gold node: the partners that it tries, and what they cost.

The search bounds a partial mapping by the gold tuples that it may still match. An edge is lost when its first
end gets a partner with no such edge, or else when its second end gets the wrong one.

A *column* is a system node's position, or past those, a way to stay unpaired. Sets of columns are bit masks.
The first such way is always open, and is tried last. The others are *blanks*: a node whose first choice is to
stay unpaired adds one, and from then on the official search deals it out like a system node.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.problem import Ends
from hitachi_mrp.scoring.tuples import Fact, facts
from hitachi_mrp.scoring.visiting import Visit

OPTIONS_KEPT = 256  # for each turn
MAX_PENDING = 64  # with more demands than this, subtrees seldom recur and their keys would fill the memory

# What one node's partner asks of a later node's: a flag for each column that fails it, or empty for nothing.
# As bytes, it is hashed only once.
Demand = bytes
Demander = Callable[[int], Demand]  # from the earlier node's column
Reader = Callable[[list[Demand]], tuple[Demand, ...]]


class Options(NamedTuple):
    allowed: int  # the columns that keep UCCA's rules, each of which takes a step
    hopeful: int  # those of them that can still beat the best mapping
    losses: list[int]  # by column


class Turn:
    """One gold node's level. All turns share a list of demands, which each writes in its `slots`."""

    def __init__(self, node: int, order: np.ndarray, width: int) -> None:
        self.node = node
        self.order = order  # the columns that the leaf rule allows, as they are tried
        self.rank = np.full(width, width)
        self.rank[order] = np.arange(len(order))
        self.losses = np.zeros(width, dtype=int)  # whatever the other nodes' partners are
        self.overcount = np.zeros(width, dtype=int)  # a loop counts once for each like edge at its partner
        self.demanders: list[Demander] = []
        self.slots = slice(0)
        self.edge_demands = self.dominance_demands = _reader([])
        self.pending: Reader | None = None  # the demands of earlier turns on this one and later ones
        self.usable = 0  # the system nodes that this turn or a later one may take

        self.options = lru_cache(OPTIONS_KEPT)(self._options)
        self.demands = cache(self._demands)
        self.in_order = cache(self._in_order)
        self.up_to = cache(self._up_to)

    def _options(self, edges: tuple[Demand, ...], dominance: tuple[Demand, ...], slack: int) -> Options:
        losses, allowed = self.losses.copy(), self.rank < len(self.order)
        for demand, times in Counter(filter(None, edges)).items():
            losses += times * np.frombuffer(demand, dtype=bool)
        for demand in set(filter(None, dominance)):
            allowed &= ~np.frombuffer(demand, dtype=bool)
        return Options(_mask(allowed), _mask(allowed & (losses < slack)), losses.tolist())

    def _demands(self, column: int) -> list[Demand]:
        return [demander(column) for demander in self.demanders]

    def _in_order(self, columns: int) -> list[int]:
        packed = np.frombuffer(columns.to_bytes(len(self.rank) // 8 + 1, "little"), dtype=np.uint8)
        return self.order[np.unpackbits(packed, bitorder="little").view(bool)[self.order]].tolist()

    def _up_to(self, column: int) -> int:
        """The columns that are tried no later than `column`."""
        return _mask(self.rank <= self.rank[column])


def plan_turns(gold: Graph, system: Graph, visit: Visit) -> tuple[list[Turn], int]:
    """The turns, and the bound before the first: the gold tuples that some system tuple is like."""
    unpaired = len(system.nodes)
    width = unpaired + 1 + list(visit.first_choices.values()).count(unpaired)
    turns = [
        Turn(node, order, width) for node, order in zip(visit.first_choices, _orders(visit), strict=True)
    ]
    place = {turn.node: at for at, turn in enumerate(turns)}
    offered: dict[Hashable, list[Ends]] = defaultdict(list)
    for source, target, *content in _searched_facts(system):
        offered[tuple(content)].append((source, target))

    @cache
    def offer(content: Hashable, backwards: bool) -> _Offer:
        return _Offer(np.array(offered[content])[:, :: -1 if backwards else 1], width)

    bound = 0
    edge_ends: list[list[int]] = [[] for _ in turns]  # the later turn that each of a turn's demands is on
    for source, target, *content in _searched_facts(gold):
        if tuple(content) not in offered:
            continue
        bound += 1
        first, second = sorted((place[source], place[target]))
        like = offer(tuple(content), first != place[source])
        if first == second:
            turns[first].losses += like.touching == 0
            turns[first].overcount += np.maximum(like.touching - 1, 0)
        else:
            turns[first].losses += like.lacking
            turns[first].demanders.append(like.demand)
            edge_ends[first].append(second)
    _connect(turns, edge_ends, visit, width)
    return turns, bound


class _Offer:
    """The system tuples that say one thing, seen from the end whose gold counterpart is mapped first."""

    def __init__(self, ends: np.ndarray, width: int) -> None:
        self.near, self.far = ends.T
        self.lacking = np.bincount(self.near, minlength=width) == 0
        self.touching = np.bincount(np.append(self.near, self.far[self.near != self.far]), minlength=width)
        self.demand = cache(self._demand)

    def _demand(self, column: int) -> Demand:
        if self.lacking[column]:  # the edge is lost already
            return b""
        return (np.bincount(self.far[self.near == column], minlength=len(self.lacking)) == 0).tobytes()


def _searched_facts(graph: Graph) -> list[Fact]:
    """Unlike the metric, the search matches an attribute under any edge label, and rewards a lack of label."""
    found = [
        fact._replace(content=fact.content[1:]) if fact.kind == "attributes" else fact  # type: ignore[index]
        for fact in facts(graph)
    ]
    found += [Fact(at, at, "labels") for at, node in enumerate(graph.nodes) if node.label is None]
    return list(dict.fromkeys(found))


def _orders(visit: Visit) -> list[np.ndarray]:
    """The first choice leads and the rest go by appeal. In a tie, blanks come first and then nodes as listed."""
    unpaired = len(visit.system_above)
    blanks: list[int] = []
    orders = []
    for node, first in visit.first_choices.items():
        if first == unpaired:
            first += len(blanks) + 1
            blanks.append(first)
        columns = np.append(np.array(blanks, dtype=int), np.flatnonzero(visit.may_pair[node]))
        by_appeal = np.lexsort([-visit.appeal[node, np.minimum(columns, unpaired)], columns != first])
        orders.append(np.append(columns[by_appeal], unpaired))
    return orders


def _connect(turns: list[Turn], edge_ends: list[list[int]], visit: Visit, width: int) -> None:
    """Add the demands of dominance, and tell each turn where to write its demands and to read the others'."""
    unpaired = len(visit.system_above)

    @cache
    def dominate(column: int) -> Demand:
        if column >= unpaired:
            return b""
        return (~visit.system_above[:, column]).tobytes().ljust(width, b"\0")

    nodes = [turn.node for turn in turns]
    above = visit.gold_above[np.ix_(nodes, nodes)]
    edge_slots: list[list[int]] = [[] for _ in turns]
    dominance_slots = np.zeros(len(turns), dtype=int)
    expiring: list[list[int]] = [[] for _ in turns]
    pending: set[int] = set()
    free = 0
    for at, turn in enumerate(turns):
        turn.edge_demands = _reader(edge_slots[at])
        turn.dominance_demands = _reader(dominance_slots[above[at]].tolist())
        turn.pending = _reader(sorted(pending)) if len(pending) <= MAX_PENDING else None
        for slot, later in enumerate(edge_ends[at], free):
            edge_slots[later].append(slot)
            expiring[later].append(slot)
        if len(ancestors := np.flatnonzero(above[:, at])):
            dominance_slots[at] = slot = free + len(turn.demanders)
            turn.demanders.append(dominate)
            expiring[ancestors[-1]].append(slot)
        turn.slots = slice(free, free + len(turn.demanders))
        pending.update(range(free, turn.slots.stop))
        pending.difference_update(expiring[at])
        free = turn.slots.stop
    usable = 0
    for turn in reversed(turns):
        turn.usable = usable = usable | _mask(visit.may_pair[turn.node])


def _reader(slots: Sequence[int]) -> Reader:
    """`itemgetter` gives a tuple only for two slots or more, so the list's spare last one pads it."""
    return itemgetter(*slots, *[-1] * (2 - len(slots)))


def _mask(flags: np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
