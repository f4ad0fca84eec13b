"""The choice of a node mapping, as arrays: which pairs are on offer, what they earn and which clash."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.dominance import dominance
from hitachi_mrp.scoring.tuples import Fact

ORDERED = ("dm", "psd")


@dataclass(frozen=True)
class Problem:
    """A *pair* is a gold node with a system node. A *link* is two pairs that together match an edge."""

    gold: np.ndarray
    system: np.ndarray
    reward: np.ndarray
    links: np.ndarray
    link_reward: np.ndarray
    gold_above: np.ndarray
    system_above: np.ndarray

    def clash(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        a, b, x, y = self.gold[one], self.gold[other], self.system[one], self.system[other]
        broken = (self.gold_above[a, b] > self.system_above[x, y]) | (
            self.gold_above[b, a] > self.system_above[y, x]
        )
        return (one != other) & ((a == b) | (x == y) | broken)

    def value(self, chosen: np.ndarray) -> int:
        return int(self.reward[chosen].sum() + self.link_reward[chosen[self.links].all(axis=0)].sum())


def build_problem(gold: Graph, system: Graph, gold_facts: list[Fact], system_facts: list[Fact]) -> Problem:
    above = [_above(gold), _above(system)]
    offered = defaultdict(list)
    for fact in system_facts:
        offered[fact.kind, fact.content, fact.source == fact.target].append(fact)
    width = len(system.nodes)
    rows = [
        (fact.source * width + other.source, fact.target * width + other.target)
        for fact in gold_facts
        for other in offered[fact.kind, fact.content, fact.source == fact.target]
    ]
    ends = np.array(rows, dtype=int).reshape(-1, 2).T
    if gold.framework == "ucca":
        allowed = (above[0].any(axis=1)[:, None] == above[1].any(axis=1)).ravel()
        ends = ends[:, allowed[ends].all(axis=0)]
    cells, ends = np.unique(ends, return_inverse=True)
    ends, weight = np.unique(ends.reshape(2, -1), axis=1, return_counts=True)
    local = ends[0] == ends[1]
    reward = np.bincount(ends[0, local], weight[local], len(cells))
    return Problem(*np.divmod(cells, width), reward, ends[:, ~local], weight[~local], *above)


def _above(graph: Graph) -> np.ndarray:
    size = len(graph.nodes)
    if graph.framework == "ucca":
        return dominance(graph)
    return np.triu(np.full((size, size), graph.framework in ORDERED), 1)
