"""The choice of a node mapping, as arrays: which pairs are on offer, what they earn and which clash."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.tuples import Fact
from hitachi_mrp.scoring.visiting import plan_visit

ORDERED_FRAMEWORKS = ("dm", "psd")
MAX_CANDIDATES = 200_000  # ways to match a gold tuple with a system tuple

Ends = tuple[int, int]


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


def build_problem(gold: Graph, system: Graph, gold_facts: list[Fact], system_facts: list[Fact]) -> Problem:
    gold_ends, system_ends, complete = _candidates(gold_facts, system_facts)
    width = len(system.nodes)
    cells = gold_ends * width + system_ends
    if gold.framework == "ucca":
        visit = plan_visit(gold, system)
        cells = cells[:, visit.may_pair[gold_ends, system_ends].all(axis=0)]
        gold_above, system_above = visit.gold_above, visit.system_above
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
