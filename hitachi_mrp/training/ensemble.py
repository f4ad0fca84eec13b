"""Appendix A.3: networks that predict one framework together, and the greedy choice of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text.sentence import Sentence
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.network import Network

Member = TypeVar("Member")


@dataclass(frozen=True)
class Ensemble:
    """One or more networks for a framework. Its codec says how their predictions combine."""

    framework: str
    members: Sequence[Network]
    well_formed: bool = False
    """Whether graphs are repaired to be valid. The tables and early stopping decode as the paper does."""

    def parse(
        self, sentences: Sequence[Sentence], parsed: Mapping[str, Sequence[Graph]] | None = None
    ) -> list[Graph]:
        """Parse the sentences. `parsed` has their graphs in the framework that this one builds on."""
        graphs = []
        for indices in within_budget(range(len(sentences)), sentences.__getitem__):
            part = slice(indices[0], indices[-1] + 1)
            earlier = {name: known[part] for name, known in (parsed or {}).items()}
            scores = [member.predict(self.framework, sentences[part], earlier) for member in self.members]
            graphs += self.decode(sentences[part], scores)
        return graphs

    def decode(self, sentences: Sequence[Sentence], scores: Sequence[Sequence[object]]) -> list[Graph]:
        """The sentences' graphs, given each member's scores for each sentence."""
        codec = self.members[0].heads[self.framework].codec
        decode = codec.decode_well_formed if self.well_formed else codec.decode
        return [
            decode(sentence, each[0] if len(each) == 1 else codec.combine(each))
            for sentence, *each in zip(sentences, *scores, strict=True)
        ]


def greedy_ensemble(
    alone: Mapping[Member, float], score: Callable[[list[Member]], float]
) -> tuple[list[Member], float]:
    """Add members in descending order of their score `alone`, until the ensemble stops improving."""
    first, *others = sorted(alone, key=lambda member: -alone[member])
    members, best = [first], alone[first]
    for candidate in others:
        together = score([*members, candidate])
        if together <= best:
            break
        members, best = [*members, candidate], together
    return members, best
