"""The job that parses and scores one arm of an ablation: its baseline, or the changed system."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from hitachi_mrp.corpora.open.sources import is_derived_psd
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import write_text
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.nn.device import Device, select_device
from hitachi_mrp.registry import foundations_of
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, ScoredOn
from hitachi_mrp.reproduction.hitachi.selection import Outcome
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Allocation, Step
from hitachi_mrp.scoring.mrp import MrpScore
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.tuples import KINDS
from hitachi_mrp.settings import FeatureSources, Strict
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.checkpoint import load_frozen, read_description
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.loop import Report
from hitachi_mrp.training.network import Network

_PARTS = {"test": "test", "validation": "tuning"}


class Member(Strict):
    training: str
    decoding: dict[str, Any] = {}  # settings in which it differs from the trained network

    def load(self, framework: str, pretrained: Pretrained, device: Device) -> Network:
        checkpoint = layout.training(self.training) / framework
        trained = read_description(checkpoint).settings
        settings = trained.model_validate(dict(trained) | self.decoding)
        return load_frozen(checkpoint, pretrained, device, settings)


System = dict[str, list[Member]]
"""By framework: the one that is scored, and the one that it builds on."""


class ArmCounts(Strict):
    scored_on: ScoredOn
    seeds: list[dict[str, list[Counts]]]  # by type of tuple, and then by sentence
    inexact: int  # graphs on which the scorer met its limit


class ScoreArm(Step):
    kind: Literal["arm"] = "arm"
    name: str
    framework: str
    systems: list[System]  # one for each seed
    features: FeatureSources
    scored_on: ScoredOn = "test"
    gold_foundation: bool = False  # start from the gold graph, wherever a sentence has one

    def run(self, report: Report, given: Allocation) -> None:
        store, device = CorpusStore(places.CORPUS), select_device(given.gpu)
        # The licensed release may come without gold evaluation graphs.
        scored_on = self.scored_on if store.contents.graphs["test"][self.framework] else "validation"
        examples = store.examples(_PARTS[scored_on], self.framework, also=foundations_of(self.framework))
        if self.framework == "psd":  # derived graphs have no frames, and are too far from gold to be a test
            examples = [example for example in examples if not is_derived_psd(example.graphs["psd"])]
        pretrained = Pretrained(self.features, device)
        pretrained.cache([example.sentence for example in examples], store.digest)
        outcomes: list[Outcome] = []
        for seed, system in enumerate(self.systems, 1):
            graphs = self._parse(system, examples, pretrained, device)
            outcomes.append(Outcome.of(self.framework, examples, graphs))
            write_mrp(places.arm_predictions(self.name, seed), graphs)
            report(seed / len(self.systems))
        counts = ArmCounts(
            scored_on=scored_on,
            seeds=[_by_type(outcome.score) for outcome in outcomes],
            inexact=sum(len(outcome.score.inexact) for outcome in outcomes),
        )
        write_text(places.arm_counts(self.name), counts.model_dump_json())

    def uses_gpu(self) -> bool:
        return True

    def frameworks_run(self) -> list[str]:
        return [self.framework]

    def provenance(self, folder: Path) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"kind", "name", "features"})

    def _parse(
        self, system: System, examples: Sequence[Example], pretrained: Pretrained, device: Device
    ) -> list[Graph]:
        sentences = [example.sentence for example in examples]

        def parse(name: str, earlier: dict[str, list[Graph]]) -> list[Graph]:
            networks = [member.load(name, pretrained, device) for member in system[name]]
            return Ensemble(name, networks).parse(sentences, earlier)

        foundations = {name: parse(name, {}) for name in foundations_of(self.framework)}
        if self.gold_foundation:
            foundations = {
                name: [each.graphs.get(name, graph) for each, graph in zip(examples, graphs, strict=True)]
                for name, graphs in foundations.items()
            }
        return parse(self.framework, foundations)


def _by_type(score: MrpScore) -> dict[str, list[Counts]]:
    graphs = score.graphs.values()
    return {ALL: [graph.all for graph in graphs]} | {
        kind: [graph.counts[kind] for graph in graphs] for kind in KINDS
    }
