"""Arcs, their scores (section 4.1, equations 6 and 8), and the decoding of scores by threshold or as a tree.

Position 0 is <ROOT>, and a top j is the arc (0, j).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

ROOT = 0
IGNORED = -1
"""The class of a target that gives no loss."""
THRESHOLD = 0.5

ArcIndex = tuple[int | np.ndarray, int | np.ndarray]
"""A source and a target, or an array of each."""


@dataclass(frozen=True)
class Arcs:
    """The arcs among `size` positions. `labels` index a codec's `edge_labels`, or are `IGNORED`."""

    size: int
    pairs: tuple[tuple[int, int], ...]
    labels: tuple[int, ...]

    @classmethod
    def from_names(cls, size: int, names: Mapping[tuple[int, int], str | None], known: Sequence[str]) -> Self:
        """Number the label of each pair. Tops, and labels that are not `known`, have none to learn."""
        numbers: dict[str | None, int] = {name: number for number, name in enumerate(known)}
        pairs = tuple(sorted(names))
        return cls(size, pairs, tuple(numbers.get(names[pair], IGNORED) for pair in pairs))

    @property
    def tops(self) -> list[int]:
        return [target for source, target in self.pairs if source == ROOT]

    def edges(self, known: Sequence[str]) -> list[tuple[int, int, str | None]]:
        """The source, target and label of each arc that is not a top."""
        return [
            (source, target, None if label == IGNORED else known[label])
            for (source, target), label in zip(self.pairs, self.labels, strict=True)
            if source != ROOT
        ]


class LabelProbabilities(Protocol):
    """An array-like of shape (from, to, label). A network computes only the parts that decoding reads."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, arcs: ArcIndex, /) -> np.ndarray: ...


@dataclass(frozen=True)
class _MeanLabels:
    members: Sequence[LabelProbabilities]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.members[0].shape

    def __getitem__(self, arcs: ArcIndex, /) -> np.ndarray:
        return mean([member[arcs] for member in self.members])


@dataclass
class ArcScores:
    edges: np.ndarray  # probabilities, (from, to)
    labels: LabelProbabilities

    @classmethod
    def certain(cls, arcs: Arcs, label_count: int) -> Self:
        """The scores of a perfect network."""
        edges = np.zeros((arcs.size, arcs.size), np.float32)
        labels = np.full(edges.shape, IGNORED)
        for pair, label in zip(arcs.pairs, arcs.labels, strict=True):
            edges[pair], labels[pair] = 1, label
        return cls(edges, certain_classes(labels, label_count))

    @classmethod
    def average(cls, members: Sequence[Self]) -> Self:
        """Appendix A.3: the mean of the members' edge probabilities, and of their label probabilities."""
        return cls(mean([member.edges for member in members]), _MeanLabels([each.labels for each in members]))

    def threshold(self) -> Arcs:
        """The arcs whose probability exceeds 0.5, each with its likeliest label."""
        adopted = self.edges > THRESHOLD
        adopted[:, ROOT] = False
        np.fill_diagonal(adopted, False)
        sources, targets = np.nonzero(adopted)
        labels = np.full(len(sources), IGNORED)
        if self.labels.shape[-1]:
            labels = np.where(sources == ROOT, IGNORED, self.labels[sources, targets].argmax(axis=-1))
        pairs = tuple(zip(sources.tolist(), targets.tolist(), strict=True))
        return Arcs(len(self.edges), pairs, tuple(labels.tolist()))


def certain_classes(classes: np.ndarray, count: int) -> np.ndarray:
    """A distribution over `count` classes for each of `classes`: one-hot, or uniform where `IGNORED`."""
    wanted = classes[..., None]
    return np.where(wanted == IGNORED, 1 / max(count, 1), wanted == np.arange(count)).astype(np.float32)


def mean(arrays: Sequence[np.ndarray]) -> np.ndarray:
    return sum(arrays[1:], arrays[0]) / len(arrays)


def maximum_spanning_tree(weights: np.ndarray) -> list[int]:
    """Each node's parent in the heaviest tree rooted at node 0, whose own parent is -1.

    `weights[parent, child]` is -inf for a forbidden edge. Those from the root must be finite.
    This is the Chu-Liu-Edmonds algorithm. Networkx's would take longer than the network that it follows.
    """
    # Each cycle becomes one new node, after the others. There are fewer cycles than nodes.
    size = len(weights)
    table = np.full((2 * size, 2 * size), -np.inf)
    table[:size, :size] = weights
    np.fill_diagonal(table, -np.inf)
    parents = np.full(len(table), -1)
    parents[1:size] = table[:size, 1:size].argmax(axis=0)
    settled, contractions = {0}, []  # a settled node is under the root, or within a contracted cycle
    start, new = 1, size
    while start < new:
        if (cycle := _cycle_above(start, parents, settled)) is None:
            start += 1
            continue
        # Entering the cycle at a node gives up that node's edge in the cycle.
        entering = table[:new, cycle] - table[parents[cycle], cycle]
        leaving = table[cycle, :new]
        contractions.append((cycle[entering.argmax(axis=1)], cycle[leaving.argmax(axis=0)]))
        table[:new, new], table[new, :new] = entering.max(axis=1), leaving.max(axis=0)
        table[cycle] = -np.inf
        members = set(cycle.tolist())
        settled |= members
        orphans = [n for n, parent in enumerate(parents.tolist()) if parent in members and n not in settled]
        orphans.append(new)
        new += 1
        parents[orphans] = table[:new, orphans].argmax(axis=0)
    for entries, exits in reversed(contractions):
        new -= 1
        children = np.flatnonzero(parents[:new] == new)
        parents[children] = exits[children]
        parents[entries[parents[new]]] = parents[new]
    return parents[:size].tolist()


def _cycle_above(node: int, parents: np.ndarray, settled: set[int]) -> np.ndarray | None:
    """The cycle that the node's ancestors run into. If they reach the root instead, they are settled."""
    path: dict[int, int] = {}
    while node not in settled:
        if node in path:
            return np.array(list(path)[path[node] :])
        path[node] = len(path)
        node = int(parents[node])
    settled.update(path)
    return None
