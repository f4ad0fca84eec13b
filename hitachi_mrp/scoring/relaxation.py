"""The linear relaxation of the mapping problem, in which each pair and link has a share from 0 to 1."""

from dataclasses import dataclass

import numpy as np

from hitachi_mrp.scoring.problem import Problem

TOLERANCE = 1e-4
MIN_VIOLATION = 0.05  # a cut that is broken by less barely lowers the bound
MAX_CUTS = 50  # in one round
MAX_COMPARED = 1000  # pairs whose clashes are tabulated at once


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
