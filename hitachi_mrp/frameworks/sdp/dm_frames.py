"""DM frames as classes (section 4.2, equations 10 to 13), and their reconstruction (section 4.4).

A frame such as `v:e-i-p` has the type `v`, and then its arguments. The network predicts the type and the
second to fifth arguments. The first is not predicted: it comes with whichever known frame is chosen.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from hitachi_mrp.frameworks.arcs import IGNORED

ARGUMENT_SLOTS = 4
NO_ARGUMENT = "<NONE>"


def split_frame(frame: str) -> tuple[str, list[str]]:
    """The type, and the second to fifth arguments."""
    frame_type, _, arguments = frame.partition(":")
    return frame_type, [*arguments.split("-")[1:], *[NO_ARGUMENT] * ARGUMENT_SLOTS][:ARGUMENT_SLOTS]


class FrameLexicon(BaseModel):
    """The frames that each lemma may have. Case counts, so that a name is not held to a noun's frames."""

    model_config = ConfigDict(extra="forbid")

    types: list[str]
    arguments: list[str]
    counts: dict[str, dict[str, int]]  # from the training graphs, by lemma and frame
    semi_lemmas: dict[str, list[str]]  # by frame, for the frames that the classes can express

    @classmethod
    def collect(cls, occurrences: Iterable[tuple[str, str]], semi: Mapping[str, Sequence[str]]) -> Self:
        """Build from the lemma and frame of each training node, and the SEM-I."""
        counts: dict[str, dict[str, int]] = defaultdict(dict)
        types, arguments = set(), {NO_ARGUMENT}
        for (lemma, frame), count in sorted(Counter(occurrences).items()):
            counts[lemma][frame] = count
            frame_type, slots = split_frame(frame)
            types.add(frame_type)
            arguments.update(slots)
        semi_lemmas = {
            frame: sorted(lemmas)
            for frame, lemmas in sorted(_lemmas_by_frame(semi).items())
            if split_frame(frame)[0] in types and arguments.issuperset(split_frame(frame)[1])
        }
        return cls(types=sorted(types), arguments=sorted(arguments), counts=counts, semi_lemmas=semi_lemmas)

    def classes(self, frame: str) -> tuple[int, list[int]]:
        """The classes of the type and of the four arguments, with `IGNORED` for any unseen in training."""
        frame_type, slots = split_frame(frame)
        return _index(self.types, frame_type), [_index(self.arguments, slot) for slot in slots]

    def choose(
        self, lemma: str, types: np.ndarray, arguments: np.ndarray, filtered: bool = True, scaled: bool = True
    ) -> str | None:
        """The lemma's frame with the highest joint probability, scaled by frequency.

        `types` is one token's distribution over types, and `arguments` its four over arguments. A lemma
        that neither source knows may have any frame of the training graphs. The frequency is the frame's
        count with this lemma, plus its share of the whole corpus, which ranks the frames not seen with it.
        Unless `filtered`, every lemma may have any frame of the training graphs.
        """
        seen = self.counts.get(lemma, {})
        own = [*seen, *self._semi_frames.get(lemma, [])]
        candidates = own if own and filtered else self._corpus_counts

        def likelihood(frame: str) -> float:
            frame_type, slots = self._classes[frame]
            joint = float(types[frame_type])
            for slot, argument in enumerate(slots):
                joint *= float(arguments[slot, argument])
            return joint * (seen.get(frame, 0) + self._shares[frame]) if scaled else joint

        return max(candidates, key=likelihood, default=None)

    @cached_property
    def _corpus_counts(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for frames in self.counts.values():
            total.update(frames)
        return total

    @cached_property
    def _classes(self) -> dict[str, tuple[int, list[int]]]:
        return {frame: self.classes(frame) for frame in [*self._corpus_counts, *self.semi_lemmas]}

    @cached_property
    def _shares(self) -> dict[str, float]:
        """One is added to each count, or a frame that only the SEM-I has could never be chosen."""
        total = self._corpus_counts.total()
        return {frame: (self._corpus_counts[frame] + 1) / total for frame in self._classes}

    @cached_property
    def _semi_frames(self) -> dict[str, list[str]]:
        frames: dict[str, list[str]] = {}
        for frame, lemmas in self.semi_lemmas.items():
            for lemma in lemmas:
                frames.setdefault(lemma, []).append(frame)
        return frames


def _lemmas_by_frame(semi: Mapping[str, Sequence[str]]) -> dict[str, set[str]]:
    lemmas = defaultdict(set)
    for predicate, frames in semi.items():
        if predicate.startswith("_"):  # the others are abstract, and belong to no word
            for frame in frames:
                lemmas[frame].add(predicate.split("_")[1])
    return lemmas


def _index(classes: list[str], name: str) -> int:
    return classes.index(name) if name in classes else IGNORED
