"""The settings of the improved parser, and the jobs that train it, save it and score it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import NonNegativeInt, ValidationError

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, preset
from hitachi_mrp.config.tasks import is_decoding
from hitachi_mrp.corpora import OPEN
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.corpus import training_terms
from hitachi_mrp.corpora.store import CONTENTS, CorpusStore, own_test
from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS, Pretrained
from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import read_resource, read_yaml, write_json
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.improved.settings import SharedSettings
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.parsing.model_folder import ENCODER, save_shared_model
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.evaluation_set import EvaluationScore
from hitachi_mrp.reproduction.hitachi.scoring import score_as_published
from hitachi_mrp.reproduction.hitachi.steps import BuildCorpus
from hitachi_mrp.reproduction.improved.ranked import MPIEXEC, RankedTrain
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Allocation, Job, JobGraph, Step, differences_of
from hitachi_mrp.scoring.metrics import own_counts, own_metric
from hitachi_mrp.settings import FeatureSources, Precision, Strict
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.loop import Report
from hitachi_mrp.training.stopping import JOINT

NAME = "improved"
MODEL = layout.model(NAME)
TUNING, TEST = "tuning", "test"


class _Changes(Strict):
    """The contents of `--settings`."""

    seed: NonNegativeInt = 1
    glove: str | None = TAGGER_VECTORS
    bert: str | None = ENCODER
    precision: Precision = "mixed"
    network: dict[str, Any] = {}


@dataclass(frozen=True)
class Study:
    corpus: str
    seed: int
    features: FeatureSources
    settings: SharedSettings
    ranks: int
    size = "improved"  # it has one size

    @classmethod
    def prepare(cls, corpus: str, settings: Path | None, download: bool, ranks: int = 1) -> Self:
        if ranks > 1 and not MPIEXEC.exists():
            raise UserError(f"{ranks} ranks need MPI. Run: pip install mpi4py mpich")
        defaults = _values_of("small", "improved") | read_resource("improved_parser.yaml")
        try:
            changes = _Changes.model_validate((read_yaml(settings) if settings else None) or {})
            network = SharedSettings.model_validate(defaults | changes.network)
            if network.loss_weights().keys() != SharedSettings(**defaults).loss_weights().keys():
                raise UserError(f"{settings}: `weights` needs exactly these terms: {defaults['weights']}")
            if network.annealing and changes.network.keys() & {"patience", "min_updates"}:
                raise UserError(f"{settings}: early stopping needs `annealing: false` beside it")
            files = Overlay(glove=changes.glove, bert=changes.bert)
        except ValidationError as error:
            raise UserError(f"{settings}: {first_problem(error)}") from None
        files = files.located(settings.parent.resolve() if settings else Path.cwd())
        features = FeatureSources(glove=files.glove, bert=files.bert, precision=changes.precision)
        if download:
            CORPORA[corpus].obtain()
            Pretrained(features)
        return cls(corpus, changes.seed, features, network, ranks)

    @cached_property
    def digests(self) -> dict[str, str]:
        return CORPORA[self.corpus].digests()

    @property
    def decoding(self) -> dict[str, Any]:
        return {key: value for key, value in self.settings if is_decoding(key)}

    @property
    def training_settings(self) -> SharedSettings:
        """With the paper's decoding, so that trying another trains nothing again. Validation is by loss."""
        paper = {key: value for key, value in _values_of("small").items() if is_decoding(key)}
        return SharedSettings.model_validate(self.settings.model_dump(exclude={*self.decoding}) | paper)


def _values_of(*presets: str) -> dict[str, Any]:
    """What the presets give each framework's own training, as settings of the shared network."""
    recipe, values = Recipe.resolve(list(map(preset, presets))), dict[str, Any]()
    for name, framework in REGISTRY.items():
        settings = recipe.untuned(framework.task, name)
        values |= settings.model_dump(
            include=SharedSettings.model_fields.keys() - {"task"}, exclude_defaults=True
        )
    return values


class SaveModel(Step):
    kind: Literal["cell"] = "cell"
    features: FeatureSources
    decoding: dict[str, Any]

    def run(self, report: Report, given: Allocation) -> None:
        data = training_terms(CorpusStore(places.CORPUS).contents.report)
        save_shared_model(
            MODEL, layout.training(NAME) / JOINT, Pretrained(self.features), data, self.decoding
        )

    def provenance(self, folder: Path) -> dict[str, Any]:
        return {"decoding": self.decoding}

    def differences(self, job: str, recorded: Mapping[str, Any]) -> Iterator[str]:
        return differences_of(job, self.decoding, recorded["jobs"][job].get("decoding", {}))


class ScorePart(Step):
    """Parses a part of the corpus with the saved files, as `parse` would, and scores it."""

    kind: Literal["cell"] = "cell"
    part: str

    def run(self, report: Report, given: Allocation) -> None:
        examples = CorpusStore(places.CORPUS).examples(self.part, *FRAMEWORKS)
        names = [name for name in FRAMEWORKS if any(name in example.graphs for example in examples)]
        parser = Parser.load(MODEL, names, device=select_device(given.gpu), well_formed=True)
        gold = [graph for example in examples for graph in example.graphs.values()]
        system = [
            graph
            for batch in within_budget(examples, lambda example: example.sentence)
            for graphs in parser.parse_each([e.sentence for e in batch], [e.graphs.keys() for e in batch])
            for graph in graphs.values()
        ]
        write_mrp(layout.predictions(self.part), system)
        scores = {name: dict(self._scores(name, gold, system)) for name in names}
        write_json(scores_of(self.part), scores)

    def uses_gpu(self) -> bool:
        return True

    def _scores(
        self, name: str, gold: Sequence[Graph], system: Sequence[Graph]
    ) -> Iterator[tuple[str, Mapping[str, Any]]]:
        counts = {own_metric(name): list(own_counts(name, gold, system).values())}
        if self.part == TEST:
            score = score_as_published(
                *([each for each in side if each.framework == name] for side in (gold, system))
            )
            counts["mrp"] = [each.all for each in score[name].graphs.values()]
        for metric, each in counts.items():
            yield metric, EvaluationScore.of({self.part: each}).model_dump()


def scores_of(part: str) -> Path:
    return layout.WORK / "scores" / f"{part}.json"


class Plan(JobGraph):
    def __init__(self, study: Study) -> None:
        super().__init__("paper" if study.corpus == OPEN else "small")
        corpus = BuildCorpus(corpus=study.corpus, digests=study.digests)
        self.add(Job("corpus", corpus, [], [places.CORPUS / CONTENTS], [places.CORPUS], cost=3))
        self.training = RankedTrain(
            name=NAME,
            settings=study.training_settings,
            seed=study.seed,
            features=study.features,
            ranks=study.ranks,
        )
        self.add(Job("train.shared", self.training, ["corpus"], folders=[self.training.folder], cost=100))
        save = SaveModel(features=study.features, decoding=study.decoding)
        self.add(Job("model", save, ["corpus", "train.shared"], [], [MODEL], cost=0.1))
        self.parts = [TUNING, TEST, *map(own_test, CORPORA[study.corpus].own_tests)]
        for part in self.parts:
            files = [layout.predictions(part), scores_of(part)]
            self.add(Job(f"score.{part}", ScorePart(part=part), ["corpus", "model"], files, cost=0.3))
