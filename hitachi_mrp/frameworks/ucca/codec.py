"""UCCA graphs to targets (section 6.1), scores to graphs (6.3), and the two-step voting ensemble (A.3)."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from hitachi_mrp.frameworks.arcs import Arcs, ArcScores
from hitachi_mrp.frameworks.codec import Codec, Lexicons, UnusableGraphError
from hitachi_mrp.frameworks.ucca.postprocess import LabelledArc, build_graph
from hitachi_mrp.frameworks.ucca.preprocess import COMPOUND, interleave, serialise
from hitachi_mrp.frameworks.ucca.settings import UccaHeadSettings
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example, Sentence


@dataclass(frozen=True)
class UccaTargets:
    """The arcs' positions index the sequence of equation 21, which has the non-terminals inserted."""

    pointers: tuple[int, ...]  # the encoder position that each non-terminal precedes; no final <ROOT>
    primary: Arcs
    remote: Arcs


@dataclass
class UccaScores:
    pointers: tuple[int, ...]
    primary: ArcScores
    remote: ArcScores


class UccaCodec(Codec[UccaTargets]):
    edge_labels: list[str]  # CT unless it is off, and then the categories of primary and remote edges alike

    @classmethod
    def fit_for(cls, settings: CommonSettings, examples: Sequence[Example], lexicons: Lexicons) -> Self:
        assert isinstance(settings, UccaHeadSettings)
        return cls.fit(examples, lexicons, settings.ct_edges)

    @classmethod
    def fit(cls, examples: Sequence[Example], lexicons: Lexicons, ct_edges: bool = True) -> Self:
        labels: set[str] = set()
        for example in examples:
            with suppress(UnusableGraphError):  # `encode` gives the reason
                graph = serialise(example.sentence, example.graphs["ucca"], ct_edges)
                labels.update(filter(None, [*graph.primary.values(), *graph.remote.values()]))
        categories = sorted(labels - {COMPOUND})
        return cls(edge_labels=[COMPOUND, *categories] if ct_edges else categories)

    def encode(self, example: Example) -> UccaTargets:
        graph = serialise(example.sentence, example.graphs["ucca"], ct_edges=COMPOUND in self.edge_labels)
        size = 1 + len(example.sentence.tokens) + len(graph.pointers)
        primary = Arcs.from_names(size, graph.primary, self.edge_labels)
        return UccaTargets(graph.pointers, primary, Arcs.from_names(size, graph.remote, self.edge_labels))

    def decode(self, sentence: Sentence, scores: UccaScores) -> Graph:
        sequence = interleave(len(sentence.tokens), scores.pointers)
        primary, remote = scores.primary.threshold(), scores.remote.threshold()
        tokens = {place for place, position in enumerate(sequence) if position}
        return build_graph(
            sentence,
            sequence,
            primary.tops,
            self.labelled(primary, scores.primary, mergeable=tokens),
            self.labelled(remote, scores.remote, mergeable=set()),
        )

    def combine(self, members: Sequence[UccaScores]) -> UccaScores:
        """Average the members that gave the most popular pointers. A tie goes to the earliest member's."""
        pointers, _ = Counter(member.pointers for member in members).most_common(1)[0]
        voters = [member for member in members if member.pointers == pointers]
        primary = ArcScores.average([voter.primary for voter in voters])
        return UccaScores(pointers, primary, ArcScores.average([voter.remote for voter in voters]))

    def round_trip(self, example: Example) -> Graph:
        try:
            targets = self.encode(example)
        except UnusableGraphError:
            return Graph(example.sentence.id, "ucca", example.sentence.text)
        return self.decode(example.sentence, self.certain(targets))

    def certain(self, targets: UccaTargets) -> UccaScores:
        """What a perfect network would give."""
        count = len(self.edge_labels)
        primary, remote = ArcScores.certain(targets.primary, count), ArcScores.certain(targets.remote, count)
        return UccaScores(targets.pointers, primary, remote)

    def labelled(self, arcs: Arcs, scores: ArcScores, mergeable: set[int]) -> list[LabelledArc]:
        """CT has a meaning only between `mergeable` places. Elsewhere the next likeliest label is taken."""
        labelled = []
        for source, target, label in arcs.edges(self.edge_labels):
            if label == COMPOUND and not {source, target} <= mergeable:
                others = scores.labels[source, target][1:]
                label = self.edge_labels[1 + others.argmax()] if others.size else None
            if label is not None:
                labelled.append((source, target, label))
        return labelled
