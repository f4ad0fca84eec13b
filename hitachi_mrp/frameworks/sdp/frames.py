"""The frames of DM and PSD: DM's as classes (section 4.2), and the reconstruction of both (section 4.4).

A DM frame such as `v:e-i-p` has the type `v`, and then its arguments. The network predicts the type and the
second to fifth arguments (equations 10 to 13). The first argument comes with whichever known frame is chosen.
PSD's frames are not predicted, but looked up in a valency lexicon.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from hitachi_mrp.corpora.corpus import Valency
from hitachi_mrp.frameworks.arcs import IGNORED
from hitachi_mrp.frameworks.sdp.preprocess import AlignedGraph

ARGUMENT_SLOTS = 4
NO_ARGUMENT = "<NONE>"


def split_frame(frame: str) -> tuple[str, list[str]]:
    """The type, and the second to fifth arguments."""
    frame_type, _, arguments = frame.partition(":")
    return frame_type, [*arguments.split("-")[1:], *[NO_ARGUMENT] * ARGUMENT_SLOTS][:ARGUMENT_SLOTS]


class FrameLexicon(BaseModel):
    """DM's frames for each lemma. Case counts, so that a name is not held to a noun's frames."""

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


class ValencyFrame(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str
    frequency: int
    required: list[str]  # functors, such as ACT


class ValencyLexicon(BaseModel):
    """What the paper takes from CzEngVallex: each word's frames, with frequency and required arguments."""

    model_config = ConfigDict(extra="forbid")

    frames: dict[str, list[ValencyFrame]]  # by `word_key`

    @classmethod
    def collect(cls, graphs: Iterable[AlignedGraph]) -> Self:
        """Stand in for CzEngVallex: a frame requires the arguments that it has every time in training."""
        uses: dict[tuple[str, str], list[set[str]]] = defaultdict(list)
        for graph in graphs:
            for position, node in graph.nodes.items():
                if frame := node.get("frame"):
                    token = graph.token(position)
                    labels = [label for (source, _), label in graph.arcs.items() if source == position]
                    arguments = {_functor(label) for label in labels if label and label.endswith("-arg")}
                    uses[word_key(token.lemma, node.get("pos") or token.xpos), frame].append(arguments)
        frames = defaultdict(list)
        for (key, frame), seen in sorted(uses.items()):
            required = sorted(set.intersection(*seen))
            frames[key].append(ValencyFrame(id=frame, frequency=len(seen), required=required))
        return cls(frames=frames)

    def with_known(self, valency: Valency) -> Self:
        """Add CzEngVallex's frames, and take its word for what a frame requires. The frequencies stay."""
        required = {name: functors for frames in valency.values() for name, functors in frames.items()}
        merged = {
            key: [
                frame.model_copy(update={"required": required.get(frame.id, frame.required)})
                for frame in frames
            ]
            for key, frames in self.frames.items()
        }
        for verb, known in valency.items():
            frames = merged.setdefault(word_key(verb, "VB"), [])
            seen = {frame.id for frame in frames}
            frames += [
                ValencyFrame(id=name, frequency=0, required=known[name]) for name in known if name not in seen
            ]
        return type(self)(frames=merged)

    def choose(self, lemma: str, tag: str, edge_labels: Iterable[str]) -> str | None:
        """The most frequent frame whose required arguments are all among the node's outgoing edges.

        If no frame has them all, all compete. A tie goes to the frame that requires more.
        """
        present = {_functor(label) for label in edge_labels}
        frames = self.frames.get(word_key(lemma, tag), [])
        candidates = [frame for frame in frames if present.issuperset(frame.required)] or frames
        best = max(candidates, key=lambda frame: (frame.frequency, len(frame.required)), default=None)
        return best.id if best else None


def word_key(lemma: str, tag: str) -> str:
    """A lemma with its part of speech, without inflection: VBD and VBZ are both VB."""
    return f"{lemma.lower()}/{tag[:2]}"


def _functor(label: str) -> str:
    return label.partition("-")[0]


def _lemmas_by_frame(semi: Mapping[str, Sequence[str]]) -> dict[str, set[str]]:
    lemmas = defaultdict(set)
    for predicate, frames in semi.items():
        if predicate.startswith("_"):  # the others are abstract, and belong to no word
            for frame in frames:
                lemmas[frame].add(predicate.split("_")[1])
    return lemmas


def _index(classes: list[str], name: str) -> int:
    return classes.index(name) if name in classes else IGNORED
