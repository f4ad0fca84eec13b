"""The UCCA node mapping that mtool finds, also where its step limit cuts it off.

Its search is a depth-first branch and bound (McGregor 1982), in which each partner tried is a step. The
result depends on the count of steps, but most need not be taken: the partners that fail the bound are counted
in one go, and a subtree that held no better mapping is only counted when it recurs.

Each gold node has one level of the search, its *turn*. A partial mapping is bounded by the gold tuples that
it may still match. An edge is lost when its first end gets a partner with no such edge, or else when its
second end gets the wrong one.

A *column* is a system node's position, or past those, a way to stay unpaired. Sets of columns are bit masks.
The first such way is always open, and is tried last. The others are *blanks*: a node whose first choice is to
stay unpaired adds one, and from then on mtool deals it out like a system node.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, reduce
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from hitachi_mrp.graphs.graph import Edge, Graph
from hitachi_mrp.scoring.mtool_node_order import NodeOrder, mtool_node_order
from hitachi_mrp.scoring.tuples import Ends, Fact, facts

STEP_LIMIT = 500_000
CELLS_KEPT = 10_000_000  # in each cache, whose entries can be a whole row of columns
MAX_PENDING = 64  # with more demands than this, subtrees seldom recur and their keys would fill the memory

Subtree = Iterator["Subtree"]  # yields each subtree below it, to be walked before it goes on

# What the partners chosen so far ask of later ones, or empty if nothing. For edges it is the number that each
# column would lose, and for dominance a bit for each column that would break it. Bytes are hashed only once.
Demand = bytes
COUNT_TYPE = np.int32
EMPTY_SLOT = -1  # the last in the list of demands, where no turn writes
Reader = Callable[[list[Demand]], tuple[Demand, ...]]


def as_read(graph: Graph) -> Graph:
    """The official scorer reads only the first of the edges with one source, target and label.

    The others become copies of it, which add no tuple and leave the edges in their places.
    """
    first: dict[Hashable, Edge] = {}
    edges = [first.setdefault((edge.source, edge.target, edge.label), edge) for edge in graph.edges]
    return replace(graph, edges=edges)


def official_mapping(gold: Graph, system: Graph) -> tuple[dict[int, int], bool]:
    """The partner of each mapped node of a normalised gold graph, and whether the search finished."""
    if not gold.nodes:
        return {}, True
    search = _Search(gold, system)
    search.run()
    mapping = {node: column for node, column in search.kept.items() if column < len(system.nodes)}
    return mapping, search.steps <= STEP_LIMIT


class _Search:
    def __init__(self, gold: Graph, system: Graph) -> None:
        node_order = mtool_node_order(gold, system)
        self.turns, self.bound = _plan_turns(gold, system, node_order)
        self.unpaired = len(system.nodes)
        self.width = len(self.turns[0].rank)
        remember = lru_cache(CELLS_KEPT // self.width)
        self.options, self.in_order = remember(Turn.options), remember(Turn.in_order)
        self.new_demands, self.up_to = remember(Turn.demands), remember(Turn.up_to)
        self.steps = 0  # a turn adds its own only when it ends
        self.best = 0  # the bound that a mapping must beat
        self.kept, self.kept_matches = node_order.first_choices, 0
        # By turn, along the path that is being walked.
        self.chosen = [0] * len(self.turns)
        self.tried = [0] * len(self.turns)
        self.demands: list[Demand] = [b""] * (self.turns[-1].slots.stop + 1)
        self.subtree_steps: list[dict[Hashable, int]] = [{} for _ in self.turns]

    def run(self) -> None:
        all_columns = (1 << self.width) - 1
        path = [self._subtree(0, all_columns, self.bound)]  # not recursion, which a deep graph would overflow
        while path and self.steps <= STEP_LIMIT:
            if below := next(path[-1], None):
                path.append(below)
            else:
                path.pop()

    def _subtree(self, at: int, free: int, bound: int) -> Subtree:
        turn, demands, unpaired = self.turns[at], self.demands, self.unpaired
        allowed, hopeful, losses = self.options(turn, turn.due(demands), bound - self.best)
        inherited = turn.inherited(demands)
        self.tried[at] = tried = free & allowed
        for column in self.in_order(turn, free & hopeful):
            left = bound - losses[column]
            best = self.best
            if left <= best:
                continue
            self.chosen[at] = column
            if at + 1 == len(self.turns):
                self._complete(left)
                continue
            demands[turn.slots] = self.new_demands(turn, column, inherited)
            rest = free if column == unpaired else free ^ (1 << column)
            following, known = self.turns[at + 1], self.subtree_steps[at + 1]
            if following.pending is None:
                yield self._subtree(at + 1, rest, left)
                continue
            # All that the subtree depends on. Blanks are alike, so only their number matters.
            key = (
                rest & following.usable,
                (rest >> unpaired).bit_count(),
                left - best,
                following.pending(demands),
            )
            if steps := known.get(key):
                self.steps += steps
                continue
            before = self.steps
            yield self._subtree(at + 1, rest, left)
            if self.best == best:
                known[key] = self.steps - before
        self.steps += tried.bit_count()

    def _complete(self, bound: int) -> None:
        """Take a mapping that beats the best, if the official search gets as far."""
        path = list(zip(self.turns, self.chosen, self.tried, strict=True))
        step = self.steps + sum(
            (tried & self.up_to(turn, column)).bit_count() for turn, column, tried in path
        )
        if step > STEP_LIMIT + 1:  # it checks the limit before a step, and so takes one more
            self.steps = step
            return
        self.best = bound
        matches = bound + sum(turn.overcount[column] for turn, column, _ in path)
        if matches > self.kept_matches:
            self.kept, self.kept_matches = {turn.node: column for turn, column, _ in path}, matches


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


def _plan_turns(gold: Graph, system: Graph, node_order: NodeOrder) -> tuple[list[Turn], int]:
    """The turns, and the bound before the first: the gold tuples that some system tuple is like."""
    unpaired = len(system.nodes)
    width = unpaired + 1 + list(node_order.first_choices.values()).count(unpaired)
    turns = [
        Turn(node, order, width)
        for node, order in zip(node_order.first_choices, _orders(node_order), strict=True)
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
    _claim_dominance(turns, node_order)
    _assign_slots(turns)
    usable = 0
    for turn in reversed(turns):
        turn.usable = usable = usable | _mask(node_order.may_pair[turn.node])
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


def _orders(node_order: NodeOrder) -> list[np.ndarray]:
    """The first choice leads and the rest go by appeal. In a tie, blanks precede the nodes, as listed."""
    unpaired = len(node_order.system_above)
    blanks: list[int] = []
    orders = []
    for node, first in node_order.first_choices.items():
        if first == unpaired:
            first += len(blanks) + 1
            blanks.append(first)
        columns = np.append(np.array(blanks, dtype=int), np.flatnonzero(node_order.may_pair[node]))
        by_appeal = np.lexsort([-node_order.appeal[node, np.minimum(columns, unpaired)], columns != first])
        orders.append(np.append(columns[by_appeal], unpaired))
    return orders


def _claim_dominance(turns: list[Turn], node_order: NodeOrder) -> None:
    unpaired = len(node_order.system_above)

    @cache
    def demand(column: int) -> Demand:
        if column >= unpaired:
            return b""
        return np.packbits(~node_order.system_above[:, column], bitorder="little").tobytes()

    nodes = [turn.node for turn in turns]
    for turn in turns:
        if ancestors := np.flatnonzero(node_order.gold_above[nodes, turn.node]).tolist():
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
