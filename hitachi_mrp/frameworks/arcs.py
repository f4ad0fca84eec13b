"""What a biaffine classifier learns and predicts (section 4.1, equations 6 and 8), and its ensemble (A.3).

Position 0 is <ROOT>, and a top j is the arc (0, j).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

ROOT = 0
IGNORED = -1
"""The class of a target that gives no loss."""
THRESHOLD = 0.5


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
    """Like an array (from, to, label). A network computes only the parts that decoding reads."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, arcs: tuple[Any, Any], /) -> np.ndarray:
        """For a source and a target, or for an array of each."""


@dataclass(frozen=True)
class _MeanLabels:
    members: Sequence[LabelProbabilities]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.members[0].shape

    def __getitem__(self, arcs: tuple[Any, Any], /) -> np.ndarray:
        return mean([member[arcs] for member in self.members])


@dataclass
class ArcScores:
    edges: np.ndarray  # probabilities, (from, to)
    labels: LabelProbabilities

    @classmethod
    def certain(cls, arcs: Arcs, label_count: int) -> Self:
        """What a perfect network would give."""
        edges = np.zeros((arcs.size, arcs.size), np.float32)
        labels = np.full(edges.shape, IGNORED)
        for pair, label in zip(arcs.pairs, arcs.labels, strict=True):
            edges[pair], labels[pair] = 1, label
        return cls(edges, certain_classes(labels, label_count))

    @classmethod
    def average(cls, members: Sequence[Self]) -> Self:
        """Appendix A.3: the mean of the members' edge probabilities, and of their label probabilities."""
        return cls(mean([member.edges for member in members]), _MeanLabels([each.labels for each in members]))

    def with_likely_nodes(self) -> "ArcScores":
        """The switch `likely_nodes`: the likeliest top is certain, as is the likeliest arc of a likely node.

        A token whose parent is in doubt is otherwise lost, with all its tuples.
        """
        edges = self.edges.copy()
        edges[:, ROOT] = 0
        np.fill_diagonal(edges, 0)
        touching = np.concatenate([edges, edges.T], axis=1)
        for position in np.flatnonzero(touching.sum(axis=1) > THRESHOLD):
            is_incoming, other = divmod(int(touching[position].argmax()), len(edges))
            edges[(other, position) if is_incoming else (position, other)] = 1
        if len(edges) > 1:
            edges[ROOT, 1 + self.edges[ROOT, 1:].argmax()] = 1
        return ArcScores(edges, self.labels)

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
