"""Quick mappings that are valid but may not be the best, and a quick bound on the best."""

import numpy as np

from hitachi_mrp.scoring.problem import Problem

MAX_MOVES = 200
MOVES_TRIED = 200


def assignment_bound(problem: Problem) -> tuple[float, np.ndarray]:
    """An upper bound, and a preference among the pairs, from crediting each pair with half its edges."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and most metrics search nothing

    hopes = []  # the most that a pair's links can earn, counted by gold edges and by system edges
    for nodes in (problem.gold, problem.system):
        groups, owners = problem.rival_links(nodes)
        best_link = np.zeros(len(owners))
        np.maximum.at(best_link, groups, np.tile(problem.link_reward, 2).astype(float))
        hopes.append(np.bincount(owners, best_link, problem.size))
    credit = problem.reward + np.minimum(*hopes) / 2
    table = np.zeros((len(problem.gold_above), len(problem.system_above)))
    table[problem.gold, problem.system] = credit
    assigned = np.zeros(table.shape, dtype=bool)
    assigned[linear_sum_assignment(table, maximize=True)] = True
    return table[assigned].sum(), credit + credit.max() * assigned[problem.gold, problem.system]


def greedy_mapping(problem: Problem, preference: np.ndarray) -> np.ndarray:
    """Take the preferred pairs first, passing over those that clash with one already taken."""
    mapping = np.zeros(problem.size, dtype=bool)
    left = np.argsort(-preference, kind="stable")[: np.count_nonzero(preference > 0)]
    while len(left):
        mapping[left[0]] = True
        left = left[1:][~problem.clash(left[0], left[1:])]
    return mapping


def climb(problem: Problem, mapping: np.ndarray) -> np.ndarray:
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
