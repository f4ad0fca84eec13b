"""The mapping between two graphs that differ only in the order of their nodes.

It is found by colour refinement (Weisfeiler and Leman 1968): a node's colour is a hash of its own tuples and
of its neighbours' colours. Where several nodes keep one colour, two are paired and the refinement goes on.
This takes a fraction of a second on graphs that are far too large for branch and cut.
"""

from collections import Counter
from collections.abc import Hashable

import numpy as np

from hitachi_mrp.scoring.tuples import Fact, matched_facts

MAX_ROUNDS = 20_000  # of refinement, for one pair of graphs


def isomorphism(gold: list[Fact], system: list[Fact]) -> dict[int, int] | None:
    """A mapping that matches every tuple. A choice is never undone, so a rare one can be missed."""
    if not gold or Counter(fact[2:] for fact in gold) != Counter(fact[2:] for fact in system):
        return None
    ours, theirs = (sorted({end for fact in side for end in fact[:2]}) for side in (gold, system))
    if len(ours) != len(theirs):
        return None
    size = len(ours)
    refinement = _Refinement((gold, ours), (system, theirs))
    colours = refinement.refine(np.zeros(2 * size, dtype=np.uint64))
    while colours is not None:
        shades, members = np.unique(colours[:size], return_counts=True)
        if len(shades) == size:
            partners = zip(colours[:size].argsort(), colours[size:].argsort(), strict=True)
            mapping = {ours[one]: theirs[other] for one, other in partners}
            return mapping if len(matched_facts(gold, system, mapping)) == len(gold) else None
        colours = refinement.pair_two(colours, shades[members.argmax()])
    return None


class _Refinement:
    """Both graphs as one, with the gold nodes first and each tuple as an arc in both directions."""

    def __init__(self, *sides: tuple[list[Fact], list[int]]) -> None:
        self.size, self.rounds = len(sides[0][1]), 0
        numbers: dict[Hashable, int] = {}
        arcs = []
        for side, (facts, nodes) in enumerate(sides):
            place = {node: at for at, node in enumerate(nodes, side * self.size)}
            for source, target, kind, content in facts:
                number = 2 * numbers.setdefault((kind, content, source == target), len(numbers))
                arcs += [(place[source], place[target], number), (place[target], place[source], number + 1)]
        self.near, self.far, contents = np.array(arcs).T
        self.contents = _mix(contents.astype(np.uint64))

    def refine(self, colours: np.ndarray) -> np.ndarray | None:
        """The stable colours, or None once the two graphs have different ones or the rounds are used up."""
        classes = 0
        while self.rounds < MAX_ROUNDS:
            self.rounds += 1
            refined = _mix(colours)
            np.add.at(refined, self.near, _mix(colours[self.far] ^ self.contents))
            colours = refined
            ours, theirs = np.sort(colours.reshape(2, -1))
            if (ours != theirs).any():
                return None
            before, classes = classes, 1 + int(np.count_nonzero(np.diff(ours)))
            if classes == before:
                return colours
        return None

    def pair_two(self, colours: np.ndarray, shade: np.uint64) -> np.ndarray | None:
        """Give a colour of their own to a gold node of the shade and the first system node that fits it."""
        alike = np.flatnonzero(colours == shade)
        for partner in alike[alike >= self.size]:
            tried = colours.copy()
            tried[[alike[0], partner]] = ~shade
            if (refined := self.refine(tried)) is not None:
                return refined
        return None


def _mix(values: np.ndarray) -> np.ndarray:
    """SplitMix64's hash. Python's own varies from run to run."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values = (values ^ values >> np.uint64(shift)) * np.uint64(factor)
    return values ^ values >> np.uint64(31)
