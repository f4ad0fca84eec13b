"""The exact search for the node mapping that matches the most tuples, for the MRP metric and Smatch.

The choice is an integer program (`Problem`). A greedy mapping and hill climbing settle most pairs of graphs,
because they reach a quick upper bound. The rest go to branch and cut over the linear relaxation. If that
meets its limit, a mapping is grown along the edges, which serves large graphs that are much alike.

SciPy's `milp` solves the same program, but only a clock can bound its first node, and a score must not depend
on the machine's speed. This search counts its work instead.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.isomorphism import isomorphism
from hitachi_mrp.scoring.mtool_node_order import mtool_node_order
from hitachi_mrp.scoring.tuples import Ends, Fact

ORDERED_FRAMEWORKS = ("dm", "psd")  # their mappings keep the order of the nodes

# The limits on one pair of graphs. A search that meets either one is inexact.
MAX_CANDIDATES = 200_000  # ways to match a gold tuple with a system tuple
WORK_LIMIT = 100_000  # in the units of `Relaxation`

MAX_MOVES = 200  # in one climb
MOVES_TRIED = 200  # before each move
LOOKAHEAD = 8  # how many edges away a growing mapping looks
TOLERANCE = 1e-4
MIN_VIOLATION = 0.05  # a cut that is broken by less barely lowers the bound
MAX_CUTS = 50  # in one round
MAX_COMPARED = 1000  # pairs whose clashes are tabulated at once


def best_mapping(
    gold: Graph, system: Graph, gold_facts: list[Fact], system_facts: list[Fact]
) -> tuple[dict[int, int], bool]:
    """The partner of each mapped gold node, by position, and whether no other mapping matches more."""
    if gold.framework in ORDERED_FRAMEWORKS:
        if set(gold_facts) == set(system_facts):
            return {end: end for fact in gold_facts for end in fact[:2]}, True
    elif perfect := isomorphism(gold_facts, system_facts):
        return perfect, True
    problem = _build_problem(gold, system, gold_facts, system_facts)
    if not problem.size:
        return {}, problem.complete
    bound, preference = _assignment_bound(problem)
    best = _climb(problem, _greedy_mapping(problem, preference))
    exact = bound < problem.value(best) + 1
    if not exact:
        best, exact = _branch_and_cut(problem, best, bound)
    if not exact:
        best = max(best, _climb(problem, _grown_mapping(problem)), key=problem.value)
        exact = bound < problem.value(best) + 1
    partners = dict(zip(problem.gold[best].tolist(), problem.system[best].tolist(), strict=True))
    return partners, bool(exact) and problem.complete


@dataclass(frozen=True)
class Problem:
    """A *pair* is a gold node with a system node. A *link* is two pairs that together match an edge.

    A mapping is a mask over the pairs, of which no two clash. If one gold node is *above* another,
    its partner must be above the other's: earlier in DM and PSD, dominating in UCCA. A gold UCCA node is
    above only those of its descendants whose turn comes before its own.
    """

    gold: np.ndarray  # [pair] the position of its gold node
    system: np.ndarray  # [pair] the position of its system node
    reward: np.ndarray  # [pair] the tuples that it matches alone
    links: np.ndarray  # [2, link] the pair at the source, and the pair at the target
    link_reward: np.ndarray  # [link]
    gold_above: np.ndarray  # [gold node, gold node]
    system_above: np.ndarray  # [system node, system node]
    complete: bool  # whether every way to match a tuple is listed

    @property
    def size(self) -> int:
        return len(self.reward)

    def clash(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Whether the pairs exclude each other. The indices broadcast."""
        a, b, x, y = self.gold[one], self.gold[other], self.system[one], self.system[other]
        lost_below = self.gold_above[a, b] & ~self.system_above[x, y]
        lost_above = self.gold_above[b, a] & ~self.system_above[y, x]
        return (one != other) & ((a == b) | (x == y) | lost_below | lost_above)

    def value(self, mapping: np.ndarray) -> int:
        return int(self.reward[mapping].sum() + self.link_reward[mapping[self.links].all(axis=0)].sum())

    def gains(self, mapping: np.ndarray) -> np.ndarray:
        """What each pair earns, alone and through its links to `mapping`."""
        earned = self.link_reward * mapping[self.links[::-1]]
        return self.reward + np.bincount(self.links.ravel(), earned.ravel(), self.size)

    def rival_links(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Group the links that use one edge of the graph of `nodes`, and one pair at one of its ends.

        A mapping holds at most one link of a group. Returns the group of each entry of `links.ravel()`,
        and each group's pair.
        """
        width = nodes.max() + 1
        keys = (2 * self.links + [[0], [1]]) * width + nodes[self.links[::-1]]
        distinct, groups = np.unique(keys.ravel(), return_inverse=True)
        return groups, distinct // (2 * width)

    def best_links(self, worth: np.ndarray) -> np.ndarray:
        """The most that each pair's links can earn, given the worth of each entry of `links.ravel()`."""
        hopes = []  # counted by gold edges, and by system edges
        for nodes in (self.gold, self.system):
            groups, owners = self.rival_links(nodes)
            best = np.zeros(len(owners))
            np.maximum.at(best, groups, worth)
            hopes.append(np.bincount(owners, best, self.size))
        return np.minimum(*hopes)


def _build_problem(gold: Graph, system: Graph, gold_facts: list[Fact], system_facts: list[Fact]) -> Problem:
    gold_ends, system_ends, complete = _candidates(gold_facts, system_facts)
    width = len(system.nodes)
    cells = gold_ends * width + system_ends
    if gold.framework == "ucca":
        order = mtool_node_order(gold, system)
        cells = cells[:, order.may_pair[gold_ends, system_ends].all(axis=0)]
        gold_above, system_above = order.gold_above, order.system_above
    else:
        gold_above, system_above = _earlier(gold), _earlier(system)
    pairs, ends = np.unique(cells, return_inverse=True)
    keys, tuples = np.unique(ends[0] * len(pairs) + ends[1], return_counts=True)
    ends = np.stack(np.divmod(keys, len(pairs)))
    gold_of, system_of = np.divmod(pairs, width)
    alone = ends[0] == ends[1]
    reward = np.bincount(ends[0, alone], tuples[alone], len(pairs))
    problem = Problem(gold_of, system_of, reward, ends, tuples, gold_above, system_above, complete)
    usable = ~alone & ~problem.clash(*ends)
    return replace(problem, links=ends[:, usable], link_reward=tuples[usable])


def _earlier(graph: Graph) -> np.ndarray:
    size = len(graph.nodes)
    return np.triu(np.full((size, size), graph.framework in ORDERED_FRAMEWORKS), 1)


def _candidates(gold: list[Fact], system: list[Fact]) -> tuple[np.ndarray, np.ndarray, bool]:
    """The ends, `[2, candidate]`, of gold tuples and of the system tuples that say the same.

    Past the limit, the commonest tuples are only paired off in order, and the list is not complete.
    """
    offered = _by_content(system)
    groups = [(ends, offered[content]) for content, ends in _by_content(gold).items() if content in offered]
    rows: list[tuple[Ends, Ends]] = []
    complete = True
    for ours, theirs in sorted(groups, key=lambda group: len(group[0]) * len(group[1])):
        complete &= len(rows) + len(ours) * len(theirs) <= MAX_CANDIDATES
        rows += product(ours, theirs) if complete else zip(ours, theirs, strict=False)
    table = np.array(rows, dtype=np.int64).reshape(-1, 2, 2)
    return table[:, 0].T, table[:, 1].T, complete


def _by_content(facts: list[Fact]) -> dict[Hashable, list[Ends]]:
    groups: dict[Hashable, list[Ends]] = defaultdict(list)
    for source, target, kind, content in facts:
        groups[kind, content, source == target].append((source, target))
    return groups


def _assignment_bound(problem: Problem) -> tuple[float, np.ndarray]:
    """An upper bound, and a preference among the pairs, from crediting each pair with half its edges."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and most metrics search nothing

    credit = problem.reward + problem.best_links(np.tile(problem.link_reward, 2).astype(float)) / 2
    table = np.zeros((len(problem.gold_above), len(problem.system_above)))
    table[problem.gold, problem.system] = credit
    assigned = np.zeros(table.shape, dtype=bool)
    assigned[linear_sum_assignment(table, maximize=True)] = True
    return table[assigned].sum(), credit + credit.max() * assigned[problem.gold, problem.system]


def _greedy_mapping(problem: Problem, preference: np.ndarray) -> np.ndarray:
    """Take the preferred pairs first, passing over those that clash with one already taken."""
    mapping = np.zeros(problem.size, dtype=bool)
    left = np.argsort(-preference, kind="stable")[: np.count_nonzero(preference > 0)]
    while len(left):
        mapping[left[0]] = True
        left = left[1:][~problem.clash(left[0], left[1:])]
    return mapping


def _grown_mapping(problem: Problem) -> np.ndarray:
    """Start from the pair whose surroundings are most alike, and go on to the pairs linked to those taken."""
    promise = problem.reward.astype(float)
    for _ in range(LOOKAHEAD):
        beyond = promise[problem.links[::-1]] / (promise.max() + 1)
        promise = problem.reward + problem.best_links((problem.link_reward + beyond).ravel())
    mapping = np.zeros(problem.size, dtype=bool)
    left = np.arange(problem.size)
    while len(left):
        linked = (problem.gains(mapping) - problem.reward)[left]
        pair = left[(promise[left] + promise.max() * linked).argmax()]
        mapping[pair] = True
        left = left[~problem.clash(pair, left) & (left != pair)]
    return mapping


def _climb(problem: Problem, mapping: np.ndarray) -> np.ndarray:
    """Swap in one pair at a time, while that earns more than the pairs that it displaces."""
    mapping = mapping.copy()
    for _ in range(MAX_MOVES):
        gains, taken = problem.gains(mapping), np.flatnonzero(mapping)
        hope = gains.copy()  # the profit if only the pairs on the same two nodes are displaced
        for nodes in (problem.gold, problem.system):
            hope -= np.bincount(nodes[taken], gains[taken], nodes.max() + 1)[nodes]
        tried = np.flatnonzero((hope > 0) & ~mapping)
        tried = tried[np.argsort(-hope[tried], kind="stable")[:MOVES_TRIED]]
        displaced = problem.clash(tried[:, None], taken)
        profit = gains[tried] - displaced @ gains[taken]
        if not (profit > 0).any():
            break
        move = profit.argmax()
        mapping[taken[displaced[move]]] = False
        mapping[tried[move]] = True
    return mapping


def _branch_and_cut(problem: Problem, best: np.ndarray, bound: float) -> tuple[np.ndarray, bool]:
    relaxation = Relaxation(problem, WORK_LIMIT)
    pairs = np.arange(problem.size)
    branches = [(bound, np.ones(problem.size, dtype=bool))]  # a bound, and the pairs still on offer
    while branches:
        bound, offered = branches.pop()
        if bound < problem.value(best) + 1 - TOLERANCE or not offered.any():
            continue
        solution = relaxation.solve(offered)
        if solution is None:
            return best, False
        best = max(best, _climb(problem, _greedy_mapping(problem, solution.shares)), key=problem.value)
        # Counts are whole, so a better mapping earns at least one more.
        slack = solution.bound - (problem.value(best) + 1 - TOLERANCE)
        if slack < 0:
            continue
        offered = offered & (solution.penalties <= slack)
        if relaxation.cut(solution, offered):
            branches.append((solution.bound, offered))
            continue
        # Either the pivot goes, or all that clashes with it does. The latter is tried first.
        pivot = _pivot(problem, solution.shares)
        branches.append((solution.bound, offered & (pairs != pivot)))
        branches.append((solution.bound, offered & ~problem.clash(pivot, pairs)))
    return best, True


def _pivot(problem: Problem, shares: np.ndarray) -> np.ndarray:
    """The pair with the greatest share that clashes with another in use.

    There is one, or the pairs in use would be a mapping that reaches the bound.
    """
    used = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares > 0)]
    return next(pair for pair in used if problem.clash(pair, used).any())


@dataclass(frozen=True)
class Solution:
    bound: float  # no mapping of the pairs on offer earns more
    shares: np.ndarray  # [pair]
    penalties: np.ndarray  # [pair] how far the bound falls, at the least, if the pair is taken


class Relaxation:
    """The variables are the pairs, then the links. Order and dominance are added only when broken.

    Work is counted from sizes and simplex iterations, weighted so that a unit takes some 10 microseconds.
    """

    def __init__(self, problem: Problem, work_limit: int) -> None:
        self.problem = problem
        self.work_left = work_limit
        self.objective = -np.concatenate([problem.reward, problem.link_reward])
        # The constraints: a sparse matrix, and each row's upper limit.
        self.rows, self.columns, self.entries, self.limits = np.zeros((4, 0), dtype=np.int64)
        pairs, links = np.arange(problem.size), np.arange(problem.size, len(self.objective))
        for nodes in (problem.gold, problem.system):
            # A node has at most one partner.
            self._add(nodes, pairs, np.ones_like(pairs), limit=1)
            # Rival links together have no greater share than the pair that they all need.
            groups, owners = problem.rival_links(nodes)
            self._add(
                np.concatenate([groups, np.arange(len(owners))]),
                np.concatenate([links, links, owners]),
                np.repeat([1, -1], [len(groups), len(owners)]),
                limit=0,
            )

    def solve(self, offered: np.ndarray) -> Solution | None:
        """The optimum over the pairs of the mask `offered`, or None once the work limit is met."""
        from scipy.optimize import linprog  # slow to import
        from scipy.sparse import coo_array

        live = np.concatenate([offered, offered[self.problem.links].all(axis=0)])
        kept = live[self.columns]
        needed = np.zeros(len(self.limits), dtype=bool)  # a row with no positive entry cannot be broken
        needed[self.rows[kept & (self.entries > 0)]] = True
        kept &= needed[self.rows]
        cells = (needed.cumsum() - 1)[self.rows[kept]], (live.cumsum() - 1)[self.columns[kept]]
        variables = int(live.sum())
        matrix = coo_array((self.entries[kept], cells), shape=(needed.sum(), variables))
        self.work_left -= 400 + variables + len(live) // 10
        iteration = 2 + variables / 2000
        if self.work_left < iteration:
            return None
        options = {"maxiter": int(self.work_left / iteration), "presolve": False}
        result = linprog(
            self.objective[live], matrix, self.limits[needed], method="highs-ds", options=options
        )
        self.work_left -= int(iteration * result.nit)
        if not result.success:
            return None
        shares, penalties = np.zeros((2, len(live)))
        shares[live], penalties[live] = result.x, result.lower.marginals
        return Solution(-result.fun, shares[: len(offered)], penalties[: len(offered)])

    def cut(self, solution: Solution, offered: np.ndarray) -> bool:
        """Forbid sets of mutually clashing pairs whose shares exceed 1. Returns whether there were any."""
        problem, shares = self.problem, solution.shares
        order = np.lexsort((solution.penalties, -shares))
        used = order[shares[order] > TOLERANCE][:MAX_COMPARED]
        unused = order[(shares[order] <= TOLERANCE) & offered[order]]
        clashes = problem.clash(used[:, None], used)
        # Start from clashes of order or dominance: those over a node are constrained already.
        seeds = clashes & (problem.gold[used, None] != problem.gold[used])
        seeds &= problem.system[used, None] != problem.system[used]
        cuts: dict[bytes, np.ndarray] = {}
        for first in np.flatnonzero(seeds.any(axis=1)).tolist():
            core = used[_clique(clashes, [first, seeds[first].argmax()])]
            if shares[core].sum() > 1 + MIN_VIOLATION and len(cuts) < MAX_CUTS:
                cuts[np.sort(core).tobytes()] = core
        for core in cuts.values():
            # Unused pairs join the cut too, or the next solution would just move to them.
            others = unused
            for pair in core:
                others = others[problem.clash(pair, others)]
            others = others[:MAX_COMPARED]
            members = np.concatenate([core, others[_clique(problem.clash(others[:, None], others), [])]])
            self._add(np.zeros_like(members), members, np.ones_like(members), limit=1)
            self.work_left -= 30 + len(unused) // 100
        return bool(cuts)

    def _add(self, rows: np.ndarray, columns: np.ndarray, entries: np.ndarray, limit: int) -> None:
        self.rows = np.append(self.rows, rows + len(self.limits))
        self.columns = np.append(self.columns, columns)
        self.entries = np.append(self.entries, entries)
        self.limits = np.append(self.limits, np.full(rows.max(initial=-1) + 1, limit))


def _clique(clashes: np.ndarray, start: list[int]) -> list[int]:
    """Extend `start`, in index order, by whatever clashes with all the members so far."""
    members, left = list(start), clashes[start].all(axis=0)
    while left.any():
        members.append(int(left.argmax()))
        left &= clashes[members[-1]]
    return members
