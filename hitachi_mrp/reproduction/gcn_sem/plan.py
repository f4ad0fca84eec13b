"""Section 4: for each corpus an ELMo and a tagger, and for the first the two systems to compare with."""

from hitachi_mrp.config.search import derive_seed
from hitachi_mrp.corpora.semeval import SOURCES
from hitachi_mrp.corpora.store import CONTENTS
from hitachi_mrp.reproduction.gcn_sem import places
from hitachi_mrp.reproduction.gcn_sem.places import ELMO, HITACHI, NO_GCN, ROUND_TRIP
from hitachi_mrp.reproduction.gcn_sem.steps import (
    BuildSemeval,
    ConvertBack,
    ParseSets,
    TrainElmo,
    TrainTagger,
    hitachi_features,
)
from hitachi_mrp.reproduction.gcn_sem.study import Study
from hitachi_mrp.reproduction.hitachi.steps import Train
from hitachi_mrp.reproduction.workflow.execution import scale_of
from hitachi_mrp.reproduction.workflow.jobs import Job, JobGraph


class GcnSemPlan(JobGraph):
    def __init__(self, study: Study) -> None:
        super().__init__(scale_of(study.size, study.corpus))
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
