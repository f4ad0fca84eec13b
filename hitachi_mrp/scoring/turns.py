"""One level of the official search for each gold node: the partners that it tries, and what they cost.

The search bounds a partial mapping by the gold tuples that it may still match. An edge is lost when its first
end gets a partner with no such edge, or else when its second end gets the wrong one.

A *column* is a system node's position, or past those, a way to stay unpaired. Sets of columns are bit masks.
The first such way is always open, and is tried last. The others are *blanks*: a node whose first choice is to
stay unpaired adds one, and from then on the official search deals it out like a system node.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache, reduce
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.problem import Ends
from hitachi_mrp.scoring.tuples import Fact, facts
from hitachi_mrp.scoring.visiting import Visit

MAX_PENDING = 64  # with more demands than this, subtrees seldom recur and their keys would fill the memory

# What the partners chosen so far ask of later ones, or empty if nothing. For edges it is the number that each
# column would lose, and for dominance a bit for each column that would break it. Bytes are hashed only once.
Demand = bytes
COUNT_TYPE = np.int32
EMPTY_SLOT = -1  # the last in the list of demands, where no turn writes
Reader = Callable[[list[Demand]], tuple[Demand, ...]]


class Claim(NamedTuple):
    """What a demand is about. Demands with one claim are merged, so that more subtrees look alike."""

    on: tuple[int, ...]  # the later turns that must meet it
    is_dominance: bool

    def merge(self, one: Demand, other: Demand) -> Demand:
        if not (one and other):
            return one or other
        if self.is_dominance:
            return (np.frombuffer(one, np.uint8) | np.frombuffer(other, np.uint8)).tobytes()
        return (_lost_edges(one) + _lost_edges(other)).tobytes()


class Options(NamedTuple):
    allowed: int  # the columns that keep UCCA's rules, each of which takes a step
    hopeful: int  # those of them that can still beat the best mapping
    losses: Sequence[int]  # by column


class Turn:
    """One gold node's level. All turns share a list of demands, which each writes in its `slots`."""

    def __init__(self, node: int, order: np.ndarray, width: int) -> None:
        self.node = node
        self.order = order  # the columns that the leaf rule allows, as they are tried
        self.rank = np.full(width, width)
        self.rank[order] = np.arange(len(order))
        self.candidates = _mask(self.rank < len(order))
        self.losses = np.zeros(width, dtype=int)  # whatever the other nodes' partners are
        self.overcount = np.zeros(width, dtype=int)  # a loop counts once for each like edge at its partner
        self.claims: dict[Claim, list[Callable[[int], Demand]]] = defaultdict(list)  # demands by column
        self.slots = slice(0)  # one for each claim
        self.inherited = _reader([])  # what each claim adds to
        self.due = _reader([])  # the demands on this turn: that of its edges, and then those of dominance
        self.pending: Reader | None = None  # the demands on this turn and later ones
        self.usable = 0  # the system nodes that this turn or a later one may take

    def options(self, due: tuple[Demand, ...], slack: int) -> Options:
        """`slack` is how far the bound is above the best mapping so far."""
        edges, *dominance = due
        losses = self.losses + _lost_edges(edges) if edges else self.losses
        allowed = self.candidates
        for demand in dominance:
            allowed &= ~int.from_bytes(demand, "little")
        return Options(allowed, allowed & _mask(losses < slack), losses.data)

    def demands(self, column: int, inherited: tuple[Demand, ...]) -> list[Demand]:
        return [
            reduce(claim.merge, (part(column) for part in parts), demand)
            for (claim, parts), demand in zip(self.claims.items(), inherited, strict=False)
        ]

    def in_order(self, columns: int) -> list[int]:
        packed = np.frombuffer(columns.to_bytes(len(self.rank) // 8 + 1, "little"), dtype=np.uint8)
        return self.order[np.unpackbits(packed, bitorder="little").view(bool)[self.order]].tolist()

    def up_to(self, column: int) -> int:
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
            turns[first].claims[Claim((second,), is_dominance=False)].append(like.demand)
    _claim_dominance(turns, visit)
    _assign_slots(turns)
    usable = 0
    for turn in reversed(turns):
        turn.usable = usable = usable | _mask(visit.may_pair[turn.node])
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
        fails = np.bincount(self.far[self.near == column], minlength=len(self.lacking)) == 0
        return fails.astype(COUNT_TYPE).tobytes()


def _searched_facts(graph: Graph) -> list[Fact]:
    """Unlike the metric, the search matches an attribute under any edge label, and a missing label too."""
    found = [
        fact._replace(content=fact.content[1:]) if fact.kind == "attributes" else fact  # type: ignore[index]
        for fact in facts(graph)
    ]
    found += [Fact(at, at, "labels") for at, node in enumerate(graph.nodes) if node.label is None]
    return list(dict.fromkeys(found))


def _orders(visit: Visit) -> list[np.ndarray]:
    """The first choice leads and the rest go by appeal. In a tie, blanks precede the nodes, as listed."""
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


def _claim_dominance(turns: list[Turn], visit: Visit) -> None:
    unpaired = len(visit.system_above)

    @cache
    def demand(column: int) -> Demand:
        if column >= unpaired:
            return b""
        return np.packbits(~visit.system_above[:, column], bitorder="little").tobytes()

    nodes = [turn.node for turn in turns]
    for turn in turns:
        if ancestors := np.flatnonzero(visit.gold_above[nodes, turn.node]).tolist():
            turn.claims[Claim(tuple(ancestors), is_dominance=True)].append(demand)


def _assign_slots(turns: list[Turn]) -> None:
    """No two turns write in one slot, so that the search has nothing to undo when it backtracks."""
    latest: dict[Claim, int] = {}  # the slot of each pending claim
    due: list[list[Claim]] = [[Claim((at,), is_dominance=False)] for at in range(len(turns))]
    free = 0
    for at, turn in enumerate(turns):
        turn.pending = _reader(list(latest.values())) if len(latest) <= MAX_PENDING else None
        turn.due = _reader([latest.get(claim, EMPTY_SLOT) for claim in due[at]])
        turn.inherited = _reader([latest.get(claim, EMPTY_SLOT) for claim in turn.claims])
        turn.slots = slice(free, free + len(turn.claims))
        for slot, claim in enumerate(turn.claims, free):
            if claim.is_dominance and claim not in latest:
                for later in claim.on:
                    due[later].append(claim)
            latest[claim] = slot
        for claim in due[at]:
            if claim.on[-1] == at:
                latest.pop(claim, None)
        free = turn.slots.stop


def _reader(slots: Sequence[int]) -> Reader:
    """`itemgetter` gives a tuple only for two slots or more, so fewer are padded."""
    return itemgetter(*slots, *[EMPTY_SLOT] * (2 - len(slots)))


def _lost_edges(demand: Demand) -> np.ndarray:
    return np.frombuffer(demand, dtype=COUNT_TYPE)


def _mask(flags: np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
