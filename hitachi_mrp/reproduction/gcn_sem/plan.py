"""GCN-Sem's section 4 as jobs: for each corpus an ELMo and a tagger, and for the first two more systems."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, presets
from hitachi_mrp.config.search import derive_seed
from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.corpora.downloads import Ingredients
from hitachi_mrp.corpora.semeval import SOURCES, conversion
from hitachi_mrp.corpora.store import CONTENTS
from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.files import read_resource
from hitachi_mrp.gcn_sem.settings import SIZES, GcnSemSettings
from hitachi_mrp.reproduction.gcn_sem import places
from hitachi_mrp.reproduction.gcn_sem.places import ELMO, GCN_SEM, HITACHI, NO_GCN, ROUND_TRIP
from hitachi_mrp.reproduction.gcn_sem.steps import (
    BuildSemeval,
    ConvertBack,
    ParseSets,
    TrainElmo,
    TrainTagger,
    hitachi_features,
)
from hitachi_mrp.reproduction.hitachi.steps import Train
from hitachi_mrp.reproduction.workflow.jobs import Job, JobGraph

SEMEVAL, DEMO = "semeval", "demo"
QUICK_SENTENCES = 400  # of each part


@dataclass(frozen=True)
class Study:
    """The corpora and settings that were asked for, given what this machine can get."""

    corpus: str
    size: str
    settings: GcnSemSettings
    why_demo: str | None = None  # set when `demo` stands in for the default corpus

    @classmethod
    def prepare(cls, corpus: str | None, size: str, overlay: Path | None, download: bool = True) -> Self:
        """Resolve the settings and fetch the inputs. A corpus asked for by name is never replaced."""
        name = corpus or SEMEVAL
        study = cls(name, size, GcnSemSettings.resolve(preset(name, size), overlay))
        try:
            for ingredients in study._ingredients if download else ():
                ingredients.obtain()
        except UnavailableError as error:
            if corpus:
                raise
            return cls(DEMO, size, GcnSemSettings.resolve(preset(DEMO, size), overlay), str(error))
        return study

    @property
    def sources(self) -> list[str]:
        """The corpora that each train a model. The first is the one for section 5 and the comparisons."""
        return [DEMO] if self.corpus == DEMO else ["english", "german"]

    def systems(self, source: str) -> tuple[str, ...]:
        return (GCN_SEM, NO_GCN, HITACHI) if source == self.sources[0] else (GCN_SEM,)

    @property
    def has_makers_files(self) -> bool:
        """Whether there is CoNLL-U of the corpus's makers to compare ours with."""
        return self.corpus == SEMEVAL

    @property
    def limit(self) -> int | None:
        return sentence_limit(self.corpus, self.size)

    @property
    def seed(self) -> int:
        return self.settings.seed

    @property
    def hitachi(self) -> Settings:
        return hitachi_settings(preset(self.corpus, self.size))

    @cached_property
    def digests(self) -> dict[str, str]:
        """A digest for each file that the corpora are built from."""
        return {name: digest for each in self._ingredients for name, digest in each.digests().items()}

    @property
    def _ingredients(self) -> list[Ingredients]:
        makers = [conversion.INGREDIENTS] if self.has_makers_files else []
        return [*(SOURCES[name] for name in self.sources), *makers]


class GcnSemPlan(JobGraph):
    def __init__(self, study: Study) -> None:
        super().__init__("paper" if study.size == "paper" else "small")
        self.study = study
        first = study.sources[0]
        for source in study.sources:
            self._prepare(source, with_makers=source == first and study.has_makers_files)
            for system in study.systems(source):
                trained = self._train(
                    self._training(system, source), system, source, f"train.{ELMO}.{source}"
                )
                files = [places.graphs(system, name) for name in places.scored_sets(system, source)]
                step = ParseSets(system=system, source=source, with_mrp=source == first and system != NO_GCN)
                # GCN-Sem's own model folder is its training's.
                models = [places.model(system, source)] if system == HITACHI else []
                outputs = [*files, places.counts(system, source)], models
                self.add(Job(f"parse.{system}.{source}", step, [trained], *outputs))

    def _prepare(self, source: str, with_makers: bool) -> None:
        build = BuildSemeval(source=source, limit=self.study.limit, digests=SOURCES[source].digests())
        folder = places.corpus(source)
        corpus = self.add(Job(f"corpus.{source}", build, [], [folder / CONTENTS], [folder]))
        files = [places.counts(ROUND_TRIP, source), *([places.agreement()] if with_makers else [])]
        self.add(
            Job(f"convert.{source}", ConvertBack(source=source, with_makers=with_makers), [corpus], files)
        )
        seed = derive_seed(self.study.seed, ELMO, source)
        elmo = TrainElmo(system=ELMO, source=source, seed=seed, settings=self.study.settings.elmo)
        self._train(elmo, ELMO, source, corpus)

    def _training(self, system: str, source: str) -> Train | TrainTagger:
        seed = derive_seed(self.study.seed, source)
        if system == HITACHI:
            return Train(
                name=places.model(system, source).name,
                settings=self.study.hitachi,
                seed=seed,
                features=hitachi_features(source),
                corpus=places.corpus(source),
            )
        settings = self.study.settings.tagger.model_copy(update={"gcn": False} if system == NO_GCN else {})
        return TrainTagger(system=system, source=source, seed=seed, settings=settings)

    def _train(self, step: Train | TrainElmo | TrainTagger, system: str, source: str, need: str) -> str:
        name = f"train.{system}.{source}"
        return self.add(Job(name, step, [need], folders=[step.folder], cost=step.settings.epochs))


def hitachi_settings(size: str) -> Settings:
    """The settings of the Hitachi UCCA parser that GCN-Sem is compared with."""
    sizes = SIZES[1 : SIZES.index(size) + 1]
    changes = [
        Overlay.model_validate({"ucca": read_resource("gcn_sem/hitachi.yaml")[size]}) for size in sizes
    ]
    return Recipe.resolve([*presets("small", "open"), *changes] if changes else []).untuned("ucca")


def sentence_limit(corpus: str, size: str) -> int | None:
    return QUICK_SENTENCES if preset(corpus, size) == "quick" else None


def preset(corpus: str, size: str) -> str:
    return DEMO if corpus == DEMO and size != "paper" else size
