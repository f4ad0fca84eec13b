"""Finds the node mapping that matches the most tuples, as an integer program."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array, vstack

from hitachi_mrp.scoring.problem import Problem

MAX_LINKS = 5000
MAX_ROUNDS = 12


def best_mapping(problem: Problem) -> tuple[dict[int, int], bool]:
    """The mapping, and whether it is proven to be the best."""
    size, links = len(problem.reward), len(problem.link_reward)
    if not size:
        return {}, True
    best, exact = _round(problem, problem.reward), False
    rows, upper = _constraints(problem)
    objective = -np.concatenate([problem.reward, problem.link_reward])
    integral = False
    for _ in range(MAX_ROUNDS if links <= MAX_LINKS else 0):
        result = milp(
            objective,
            constraints=LinearConstraint(rows, ub=upper),
            bounds=Bounds(0, 1),
            integrality=(np.arange(size + links) < size) & integral,
            options={"node_limit": 20},
        )
        if result.x is None:
            break
        shares = result.x[:size]
        best = max(best, _round(problem, shares), key=problem.value)
        if result.status:
            break
        if exact := problem.value(best) > -result.fun - 1 + 1e-4:
            break
        if cuts := _cuts(problem, shares):
            rows = vstack([rows, coo_array(np.pad(np.array(cuts, dtype=float), ((0, 0), (0, links))))])
            upper = np.append(upper, np.ones(len(cuts)))
        else:
            integral = True
    return dict(zip(problem.gold[best].tolist(), problem.system[best].tolist(), strict=True)), bool(exact)


def _round(problem: Problem, shares: np.ndarray) -> np.ndarray:
    pairs = np.arange(len(shares))
    chosen = np.zeros(len(shares), dtype=bool)
    left = pairs[np.argsort(-shares, kind="stable")]
    while len(left):
        chosen[left[0]] = True
        left = left[1:][~problem.clash(left[:1], left[1:])]
    return chosen


def _cuts(problem: Problem, shares: np.ndarray) -> list[np.ndarray]:
    order = np.argsort(-shares, kind="stable")
    support = order[shares[order] > 1e-6]
    cuts = {}
    for seed in support:
        clique = [seed]
        left = order[problem.clash(seed[None], order)]
        left = left[
            (problem.gold[left] != problem.gold[seed]) & (problem.system[left] != problem.system[seed])
        ]
        if not len(left) or shares[left[0]] < 1e-6:
            continue
        clique.append(left[0])
        left = order[problem.clash(seed[None], order) & problem.clash(left[:1], order)]
        while len(left):
            clique.append(left[0])
            left = left[problem.clash(left[:1], left)]
        if shares[clique].sum() > 1 + 1e-4:
            cuts[tuple(sorted(clique))] = np.isin(np.arange(len(shares)), clique)
    return list(cuts.values())


def _constraints(problem: Problem) -> tuple[coo_array, np.ndarray]:
    size, links = len(problem.reward), len(problem.link_reward)
    blocks, upper = [], []
    for nodes in (problem.gold, problem.system):
        blocks.append(coo_array((np.ones(size), (nodes, np.arange(size))), (nodes.max() + 1, size + links)))
        upper.append(np.ones(nodes.max() + 1))
        near, far = problem.links.ravel(), problem.links[::-1].ravel()
        keys, row = np.unique(
            (near * 2 + np.repeat([0, 1], links)) * (nodes.max() + 1) + nodes[far], return_inverse=True
        )
        data = np.concatenate([np.ones(2 * links), -np.ones(len(keys))])
        columns = np.concatenate([size + np.tile(np.arange(links), 2), keys // (nodes.max() + 1) // 2])
        blocks.append(
            coo_array((data, (np.append(row, np.arange(len(keys))), columns)), (len(keys), size + links))
        )
        upper.append(np.zeros(len(keys)))
    return vstack(blocks), np.concatenate(upper)
