"""The kinds of work that a job can do. A step's fields are all that its result depends on, besides its
code and the results that it reads (see `identity`)."""

import json
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.corpora.catalogue import CORPORA, Supplied
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import write_json
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.registry import REGISTRY, foundations_of, frameworks_of
from hitachi_mrp.reproduction.gcn_sem.steps import (
    BuildSemeval,
    ConvertBack,
    ParseSets,
    TrainElmo,
    TrainTagger,
)
from hitachi_mrp.reproduction.hitachi import references
from hitachi_mrp.reproduction.hitachi.ablations.scoring import ScoreArm
from hitachi_mrp.reproduction.hitachi.cells import FillCell
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.settings import FeatureSources, Strict
from hitachi_mrp.training.loop import Report
from hitachi_mrp.training.trainer import METHOD, Training


class BuildCorpus(Strict):
    kind: Literal["corpus"] = "corpus"
    corpus: str
    digests: dict[str, str]
    supplied: Supplied = Supplied()
    uses_gpu: ClassVar = False

    def run(self, report: Report, gpu: int | None, processes: int = 1) -> None:
        CorpusStore(layout.CORPUS).save(CORPORA[self.corpus].build(self.supplied, processes))


class ComputeFeatures(Strict):
    """Fills the feature cache once, before the jobs that share it."""

    kind: Literal["features"] = "features"
    name: str
    sources: FeatureSources
    files: list[tuple[str, int, int]]  # the name, size and time of each local weight file

    @property
    def uses_gpu(self) -> bool:
        return bool(self.sources.elmo or self.sources.bert)

    def run(self, report: Report, gpu: int | None) -> None:
        store, pretrained = CorpusStore(layout.CORPUS), Pretrained(self.sources, select_device(gpu))
        pretrained.cache(store.sentences(), store.digest)
        write_json(layout.features(self.name), pretrained.fingerprints)


class ComputeReferences(Strict):
    kind: Literal["references"] = "references"
    uses_gpu: ClassVar = False

    def run(self, report: Report, gpu: int | None) -> None:
        store = CorpusStore(layout.CORPUS)
        write_mrp(layout.BASELINE, references.baseline(store))
        write_json(
            layout.CEILINGS, {name: references.stored_ceiling(name, store).as_json() for name in REGISTRY}
        )


class Train(Strict):
    kind: Literal["train"] = "train"
    name: str
    settings: Settings
    seed: int
    features: FeatureSources
    start_from: Path | None = None
    frameworks: tuple[str, ...] = ()  # by default all of the task's
    corpus: Path = layout.CORPUS
    method: str = METHOD
    uses_gpu: ClassVar = True

    @property
    def folder(self) -> Path:
        return layout.training(self.name)

    def run(self, report: Report, gpu: int | None) -> None:
        frameworks = frameworks_of(self.settings.task)
        store = CorpusStore(self.corpus)
        # Every network maps its entity labels from the AMR graphs (section 7.1).
        corpus = store.for_training(
            *frameworks, "amr", also=foundations_of(*frameworks), extra=self.settings.extra_data
        )
        pretrained = Pretrained(self.features, select_device(gpu))
        pretrained.cache([example.sentence for example in corpus.train + corpus.stopping], store.digest)
        state = layout.training_state(self.name)
        Training(self.settings, self.seed, self.start_from, self.frameworks).run(
            corpus, pretrained, self.folder, report, gpu=gpu, state=state
        )


AnyTraining = Train | TrainElmo | TrainTagger
_OfHitachi = BuildCorpus | ComputeFeatures | ComputeReferences | FillCell | ScoreArm
_OfGcnSem = BuildSemeval | ConvertBack | ParseSets
Step = Annotated[AnyTraining | _OfHitachi | _OfGcnSem, Field(discriminator="kind")]


def describe(step: Step) -> str:
    """As JSON without its defaults, so that a later release's new switch, while off, changes no setting."""
    fields = step.model_dump(mode="json", exclude_defaults=True)
    fields["kind"] = step.kind
    if isinstance(step, Train):
        fields["settings"]["task"] = step.settings.task
    return json.dumps(fields, sort_keys=True)
