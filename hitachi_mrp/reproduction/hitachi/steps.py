"""The steps that Table 3 and the ablations share: the corpus, its pretrained features, a training."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field, ValidationError

from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.corpora.catalogue import CORPORA, Supplied
from hitachi_mrp.corpora.converter import MAX_WORKERS
from hitachi_mrp.corpora.store import EXTRA, CorpusStore
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import read_json, write_json
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.registry import foundations_of, frameworks_of
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Allocation, Step, TrainingStep, differences_of
from hitachi_mrp.reproduction.workflow.provenance import FIRST_METHOD
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training.loop import Report
from hitachi_mrp.training.trainer import METHOD, Training


class BuildCorpus(Step):
    kind: Literal["corpus"] = "corpus"
    corpus: str
    digests: dict[str, str]
    supplied: Supplied = Supplied()
    most_cores: ClassVar = MAX_WORKERS
    is_preparation: ClassVar = True

    def run(self, report: Report, given: Allocation) -> None:
        CorpusStore(places.CORPUS).save(CORPORA[self.corpus].build(self.supplied, given.cores))

    def differences(self, job: str, recorded: Mapping[str, Any]) -> Iterator[str]:
        if sorted(self.digests.values()) != sorted(recorded["data"].values()):
            yield "the corpus is built from other files"


class ComputeFeatures(Step):
    """Fills the feature cache once, before the jobs that share it."""

    kind: Literal["features"] = "features"
    name: str
    sources: FeatureSources
    files: list[tuple[str, int, int]]  # the name, size and time of each local weight file
    # It may skip the sentences of other frameworks, as a job computes what it finds missing. None means all.
    frameworks: list[str] | None = Field(default=None, exclude=True)
    is_preparation: ClassVar = True

    @property
    def is_contextual(self) -> bool:
        return bool(self.sources.elmo or self.sources.bert)

    def uses_gpu(self) -> bool:
        return self.is_contextual

    def run(self, report: Report, given: Allocation) -> None:
        store, pretrained = CorpusStore(places.CORPUS), Pretrained(self.sources, select_device(given.gpu))
        if self.frameworks is not None and _can_be_partial(pretrained, given):
            parts = (part for part in store.contents.sentences if part != EXTRA)
            sentences = [each.sentence for part in parts for each in store.examples(part, *self.frameworks)]
        else:
            sentences = store.sentences()
        pretrained.cache(sentences, store.digest)
        write_json(places.features(self.name), pretrained.fingerprints)

    def provenance(self, folder: Path) -> dict[str, Any]:
        return {"fingerprint": read_json(folder / places.features(self.name))[self.name]}


class Train(TrainingStep):
    kind: Literal["train"] = "train"
    name: str
    settings: Settings
    seed: int
    features: FeatureSources
    start_from: Path | None = None
    frameworks: tuple[str, ...] = ()  # by default all of the task's
    corpus: Path = places.CORPUS
    method: str = METHOD
    # These two only label it: the row of Table 3 that it is run for, if any, and its number in that row.
    variant: str | None = Field(default=None, exclude=True)
    trial: int = Field(default=1, exclude=True)

    @property
    def folder(self) -> Path:
        return layout.training(self.name)

    def run(self, report: Report, given: Allocation) -> None:
        frameworks = frameworks_of(self.settings.task)
        store = CorpusStore(self.corpus)
        # Every network maps its entity labels from the AMR graphs (section 7.1).
        corpus = store.for_training(
            *frameworks, "amr", also=foundations_of(*frameworks), extra=self.settings.extra_data
        )
        pretrained = Pretrained(self.features, select_device(given.gpu))
        examples = corpus.train + corpus.stopping
        if _can_be_partial(pretrained, given):
            examples = [example for example in examples if not example.graphs.keys().isdisjoint(frameworks)]
        pretrained.cache([example.sentence for example in examples], store.digest)
        state = layout.training_state(self.name)
        Training(self.settings, self.seed, self.start_from, self.frameworks).run(
            corpus, pretrained, self.folder, report, gpu=given.gpu, state=state
        )

    def arguments(self) -> dict[str, Any]:
        fields = super().arguments()
        fields["settings"]["task"] = self.settings.task  # a default, but the settings are read back by it
        return fields

    def frameworks_run(self) -> Collection[str]:
        return frameworks_of(self.settings.task)

    def record_fields(self) -> dict[str, Any]:
        return {"method": self.method}

    def differences(self, job: str, recorded: Mapping[str, Any]) -> Iterator[str]:
        """Weight files count by their names, since their folders differ between machines."""
        record = recorded["jobs"][job]
        settings = record.get("settings", {})
        with suppress(ValidationError):  # fills in the switches that are newer than the record
            settings = type(self.settings).model_validate(settings).model_dump(mode="json")
        ours, theirs = (
            {name: source and Path(source).name for name, source in features.items()}
            for features in (
                self.features.model_dump(),
                {"precision": "float32"} | record.get("features", {}),
            )
        )
        method = record.get("method", FIRST_METHOD)
        return differences_of(
            job,
            {
                "the method": self.method,
                "the derived seed": self.seed,
                **ours,
                **self.settings.model_dump(mode="json"),
            },
            {"the method": method, "the derived seed": record.get("seed"), **theirs, **settings},
        )


def _can_be_partial(pretrained: Pretrained, given: Allocation) -> bool:
    """Whether sentences may be left out of the cache, which must not change the features of the others.

    On a GPU it may change their rounding, as no training there repeats to the last bit anyway.
    """
    return given.gpu is not None or all(each.is_batch_invariant for each in pretrained.extractors.values())
