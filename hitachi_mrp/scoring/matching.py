"""Finds the node mapping that matches the most tuples, by branch and cut.

SciPy's `milp` solves the same integer program, but only a clock can bound its first node, and a score
must not depend on the machine's speed. This search counts its work instead.
"""

import numpy as np

from hitachi_mrp.scoring.heuristics import assignment_bound, climb, greedy_mapping
from hitachi_mrp.scoring.problem import Problem
from hitachi_mrp.scoring.relaxation import TOLERANCE, Relaxation

WORK_LIMIT = 100_000  # for one pair of graphs, in the units of `Relaxation`


def best_mapping(problem: Problem) -> tuple[dict[int, int], bool]:
    """The partner of each mapped gold node, and whether no other mapping matches more."""
    if not problem.size:
        return {}, problem.complete
    bound, preference = assignment_bound(problem)
    best = climb(problem, greedy_mapping(problem, preference))
    exact = bound < problem.value(best) + 1
    if not exact:
        best, exact = _search(problem, best, bound)
    partners = dict(zip(problem.gold[best].tolist(), problem.system[best].tolist(), strict=True))
    return partners, bool(exact) and problem.complete


def _search(problem: Problem, best: np.ndarray, bound: float) -> tuple[np.ndarray, bool]:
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
        best = max(best, climb(problem, greedy_mapping(problem, solution.shares)), key=problem.value)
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
