"""Appendix A.2 and A.3: the best trial of a search, and the best ensemble, on the tuning set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.nn.device import Device
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.scoring.mrp import MrpScore, score_mrp
from hitachi_mrp.settings import Strict
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.checkpoint import load_frozen
from hitachi_mrp.training.ensemble import Ensemble, greedy_ensemble
from hitachi_mrp.training.network import Network


class Selection(Strict):
    members: list[str]
    validation_f1: float | None = None
    candidates: dict[str, float] = {}  # the F1 of each alone


@dataclass(frozen=True)
class Outcome:
    graphs: list[Graph]
    score: MrpScore

    @classmethod
    def of(cls, framework: str, examples: Sequence[Example], graphs: list[Graph]) -> Self:
        scores = score_mrp([example.graphs[framework] for example in examples], graphs)
        return cls(graphs, scores.get(framework, MrpScore()))


class Selector:
    def __init__(
        self, framework: str, examples: Sequence[Example], pretrained: Pretrained, device: Device
    ) -> None:
        self.framework, self.examples, self.pretrained, self.device = framework, examples, pretrained, device
        self.sentences = [example.sentence for example in examples]

    def best_alone(self, names: Sequence[str]) -> tuple[Selection, Outcome]:
        outcomes = {
            name: self._outcome(Ensemble(self.framework, [self._network(name)]).parse(self.sentences))
            for name in names
        }
        alone = {name: outcome.score.all.f for name, outcome in outcomes.items()}
        best = max(alone, key=alone.__getitem__)
        return Selection(members=[best], validation_f1=alone[best], candidates=alone), outcomes[best]

    def best_together(self, alone: Mapping[str, float]) -> tuple[Selection, Outcome | None]:
        """Each network runs at most once. There is no outcome if the best one stays alone."""
        network = cache(self._network)
        outcomes: dict[tuple[str, ...], Outcome] = {}

        @cache
        def predictions(name: str) -> list[object]:
            batches = within_budget(self.sentences, lambda sentence: sentence)
            return [
                scores for batch in batches for scores in network(name).predict(self.framework, batch, {})
            ]

        def score(names: list[str]) -> float:
            ensemble = Ensemble(self.framework, list(map(network, names)))
            graphs = ensemble.decode(self.sentences, list(map(predictions, names)))
            outcomes[tuple(names)] = self._outcome(graphs)
            return outcomes[tuple(names)].score.all.f

        members, together = greedy_ensemble(alone, score)
        selection = Selection(members=members, validation_f1=together, candidates=dict(alone))
        return selection, outcomes.get(tuple(members))

    def _network(self, name: str) -> Network:
        return load_frozen(layout.training(name) / self.framework, self.pretrained, self.device)

    def _outcome(self, graphs: list[Graph]) -> Outcome:
        return Outcome.of(self.framework, self.examples, graphs)
