"""The UCCA node mapping that the official scorer finds, also where its step limit cuts it off.

Its search is a depth-first branch and bound (McGregor 1982), in which each partner tried is a step. The
result depends on the count of steps, but most need not be taken: the partners that fail the bound are counted
in one go, and a subtree that held no better mapping is only counted when it recurs.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import lru_cache

from hitachi_mrp.graphs.graph import Edge, Graph
from hitachi_mrp.scoring.turns import Demand, Turn, plan_turns
from hitachi_mrp.scoring.visiting import plan_visit

STEP_LIMIT = 500_000
CELLS_KEPT = 10_000_000  # in each cache, whose entries can be a whole row of columns

Subtree = Iterator["Subtree"]  # yields each subtree below it, to be walked before it goes on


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
        visit = plan_visit(gold, system)
        self.turns, self.bound = plan_turns(gold, system, visit)
        self.unpaired = len(system.nodes)
        self.width = len(self.turns[0].rank)
        remember = lru_cache(CELLS_KEPT // self.width)
        self.options, self.in_order = remember(Turn.options), remember(Turn.in_order)
        self.new_demands, self.up_to = remember(Turn.demands), remember(Turn.up_to)
        self.steps = 0  # a turn adds its own only when it ends
        self.best = 0  # the bound that a mapping must beat
        self.kept, self.kept_matches = visit.first_choices, 0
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
