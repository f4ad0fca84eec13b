"""Appendix A.3: networks that predict one framework together, and the greedy choice of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from hitachi_mrp.corpora.sentence import Sentence
from hitachi_mrp.frameworks.registry import REGISTRY
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.network import Network

Member = TypeVar("Member")


@dataclass(frozen=True)
class Ensemble:
    """Often of one network. The framework's codec says how predictions combine."""

    framework: str
    members: Sequence[Network]
    well_formed: bool = False
    """Off, it decodes as the paper does, for the tables and early stopping. On, every graph is valid."""

    def parse(
        self, sentences: Sequence[Sentence], parsed: Mapping[str, Sequence[Graph]] | None = None
    ) -> list[Graph]:
        """`parsed` has the sentences' graphs in the framework that this one builds on."""
        graphs = []
        for indices in within_budget(range(len(sentences)), sentences.__getitem__):
            part = slice(indices[0], indices[-1] + 1)
            earlier = {name: known[part] for name, known in (parsed or {}).items()}
            scores = [member.predict(self.framework, sentences[part], earlier) for member in self.members]
            graphs += [
                self._decode(sentence, each) for sentence, *each in zip(sentences[part], *scores, strict=True)
            ]
        return graphs

    def _decode(self, sentence: Sentence, scores: Sequence[Any]) -> Graph:
        head = self.members[0].heads[self.framework]
        if self.well_formed and (decode := REGISTRY[self.framework].well_formed):
            return decode(head.codec, sentence, head.combined(scores))
        return head.decode(sentence, scores)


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
