"""PSD frames from a valency lexicon (section 4.4). The network does not predict them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel, ConfigDict

from hitachi_mrp.corpora.corpus import Valency
from hitachi_mrp.frameworks.sdp.preprocess import AlignedGraph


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

        If none has them all, the word's most frequent frame. Of equals, the one that requires more.
        """
        present = {_functor(label) for label in edge_labels}
        frames = self.frames.get(word_key(lemma, tag), [])
        candidates = [frame for frame in frames if present.issuperset(frame.required)] or frames
        best = max(candidates, key=lambda frame: (frame.frequency, len(frame.required)), default=None)
        return best.id if best else None


def word_key(lemma: str, tag: str) -> str:
    """A lemma with its part of speech, less inflection: VBD and VBZ are both VB."""
    return f"{lemma.lower()}/{tag[:2]}"


def _functor(label: str) -> str:
    return label.partition("-")[0]
