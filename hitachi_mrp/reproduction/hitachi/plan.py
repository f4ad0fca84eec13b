"""Section 9.1 and Appendix A as jobs: the trainings that each variant of Table 3 needs, and its cells.

`Trainings` has what the ablations share with Table 3: the corpus, the pretrained features and the trainings.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from hitachi_mrp.config.search import derive_seed
from hitachi_mrp.config.tasks import Settings
from hitachi_mrp.corpora.store import CONTENTS
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.registry import REGISTRY, foundations_of, frameworks_of
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.cells import CellModel, FillCell
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.references import ComputeReferences
from hitachi_mrp.reproduction.hitachi.steps import BuildCorpus, ComputeFeatures, Train
from hitachi_mrp.reproduction.hitachi.variants import IMPROVED, ROWS, uses_bert
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Job, JobGraph
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training.stopping import JOINT

_EPOCH_COST = {"sdp": 1.0, "eds": 0.6, "ucca": 1.5, "amr": 1.0, "multitask": 3.5}
_BRIEF = 0.1  # the cost of a job that trains nothing, as a share of a DM and PSD run
# If a cell has the same networks as the other variant's cell, it copies that cell's predictions.
_FOLLOWS = {"sfl-ensemble": "sfl", IMPROVED: "bert-sfl"}


class Trainings(JobGraph):
    """A training is first described, as a `Train`, and becomes a job with `add_training`."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment.scale)
        self.recipe = experiment.recipe
        corpus = BuildCorpus(
            corpus=experiment.corpus, digests=experiment.digests, supplied=experiment.supplied
        )
        # The costs of other jobs follow the schedule, since a corpus with few epochs has many sentences.
        self.epochs = self.recipe.untuned("sdp", "dm").epochs
        self.add(Job("corpus", corpus, [], [places.CORPUS / CONTENTS], [places.CORPUS], cost=self.epochs))

    def trial(self, task: str, number: int = 1) -> Train:
        """A trial of the search without BERT. A task that has no search repeats its run with other seeds."""
        if task in self.recipe.trials:
            return self._step(f"sfl.{task}.{number}", self.recipe.trial(task, number), "sfl", number)
        return self._step(_repeated(f"sfl.{task}", number), self.recipe.untuned(task), "sfl", number)

    def multitask(self, number: int = 1) -> Train:
        return self._step(_repeated("bert-mtl", number), self.recipe.untuned("multitask"), "bert-mtl", number)

    def fine_tuning(self, framework: str, number: int = 1) -> Train:
        """It also adds the multi-task run of that number, from which it starts."""
        task = REGISTRY[framework].task
        # A.1: a task of one framework starts from its own best epoch, and the others from the joint one.
        has_own_epoch = framework in frameworks_of("multitask") and frameworks_of(task) == [framework]
        start = layout.training(self.add_training(self.multitask(number))) / (
            framework if has_own_epoch else JOINT
        )
        name = _repeated(f"bert-mtl-ft.{task}", number)
        step = self._step(name, self.recipe.fine_tuning(task), "bert-mtl-ft", number)
        return step.model_copy(update={"start_from": start})

    def _step(self, name: str, settings: Settings, variant: str, trial: int = 1) -> Train:
        seed, features = derive_seed(self.recipe.seed, name), self.sources(uses_bert(variant))
        return Train(name=name, settings=settings, seed=seed, features=features, variant=variant, trial=trial)

    def sources(self, bert: bool) -> FeatureSources:
        return self.recipe.features if bert else self.recipe.features.model_copy(update={"bert": None})

    def add_training(self, step: Train) -> str:
        """Add a training's job, and return the name of the training."""
        sources = step.features.by_name.items()
        needs = ["corpus", *(self._features(feature, source) for feature, source in sources if source)]
        if step.start_from:
            needs += [name for name, job in self.jobs.items() if step.start_from.parent in job.folders]
        cost = _EPOCH_COST[step.settings.task] * step.settings.epochs
        self.add(Job(training_job(step.name), step, needs, folders=[step.folder], cost=cost))
        return step.name

    def limit_features_to(self, targets: Iterable[str]) -> None:
        """Have each features job compute only the sentences that the targets' trainings read."""
        wanted = [self.jobs[name] for name in self.needed_for(targets)]
        for job in wanted:
            if isinstance(job.step, ComputeFeatures) and job.step.is_contextual:
                readers = (each.step for each in wanted if job.name in each.needs)
                read = {name for step in readers for name in step.frameworks_run() or FRAMEWORKS}
                if read != {*FRAMEWORKS}:
                    self.jobs[job.name] = replace(
                        job, step=job.step.model_copy(update={"frameworks": sorted(read)})
                    )

    def _features(self, name: str, source: str) -> str:
        path = Path(source)
        files = [path, *sorted(path.glob("*"))] if path.is_absolute() else []
        stamps = [
            (file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()
        ]
        sources = FeatureSources(**{name: source}, precision=self.recipe.features.precision)
        step = ComputeFeatures(name=name, sources=sources, files=stamps)
        cost = self.epochs * (3 if step.is_contextual else _BRIEF)
        return self.add(Job(f"features.{name}", step, ["corpus"], [places.features(name)], cost=cost))


class Plan(Trainings):
    """Every job of Table 3."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        files = [places.BASELINE, places.CEILINGS]
        self.add(Job("references", ComputeReferences(), ["corpus"], files, cost=_BRIEF * self.epochs))
        for variant in experiment.variants:
            if variant not in experiment.not_run:
                for framework in FRAMEWORKS:
                    self._cell(variant, framework)
        self.left_out = [
            self._cell_job(
                FillCell(variant=row, framework=name, candidates=[], features=self.sources(False)), []
            )
            for row in ROWS
            for name in reversed(FRAMEWORKS)
            if cell_name(row, name) not in self.jobs
        ]

    def _cell(self, variant: str, name: str) -> None:
        framework, candidates = REGISTRY[name], self._add_candidates(variant, name)
        decoding = self.recipe.improved_decoding(name) if variant == IMPROVED else {}
        followed = _FOLLOWS.get(variant)
        if followed and (
            framework.builds_on or decoding or candidates != self._add_candidates(followed, name)
        ):
            followed = None
        step = FillCell(
            variant=variant,
            framework=name,
            candidates=candidates,
            features=self.sources(uses_bert(variant)),
            ensemble=variant == "sfl-ensemble" and framework.ensembles,
            decoding=decoding,
            follows=followed,
        )
        needs = [training_job(candidate) for candidate in candidates]
        needs += [cell_name(variant, base) for base in foundations_of(name)]
        needs += [cell_name(followed, name)] if followed else []
        self.add(self._cell_job(step, needs))

    def _cell_job(self, step: FillCell, needs: list[str]) -> Job:
        cell = step.variant, step.framework
        return Job(
            cell_name(*cell),
            step,
            needs,
            places.cell_files(*cell),
            cost=_BRIEF * self.epochs,
            other_files=[str(places.cell_own_test(*cell, "*"))],
            shared=CellModel(*cell),
        )

    def _add_candidates(self, variant: str, name: str) -> list[str]:
        """Add the trainings from which a cell's model is chosen, and return their names."""
        recipe, task = self.recipe, REGISTRY[name].task
        if variant in ("sfl", "sfl-ensemble"):
            return [self.add_training(self.trial(task, n)) for n in range(1, recipe.trials.get(task, 1) + 1)]
        if variant == "bert-sfl":
            return [self.add_training(self._untuned(name))]
        if variant == IMPROVED:
            return [self._improved(name)]
        # EDS is not in the multi-task model, so one transfer serves both multi-task variants.
        if variant == "bert-mtl-ft" or name not in frameworks_of("multitask"):
            return [self.add_training(self.fine_tuning(name))]
        return [self.add_training(self.multitask())]

    def _untuned(self, name: str) -> Train:
        """DM and PSD each get a joint training of their own if their settings differ, as in Table 4."""
        task = REGISTRY[name].task
        settings = self.recipe.untuned(task, name)
        first = next(each for each in frameworks_of(task) if self.recipe.untuned(task, each) == settings)
        return self._step(f"bert-sfl.{first}", settings, "bert-sfl")

    def _improved(self, name: str) -> str:
        """A training with the same settings is reused. A new one has the seed of the one that it changes."""
        task, settings = REGISTRY[name].task, self.recipe.improved_training(name)
        if settings == self.recipe.untuned(task, name):
            return self._untuned(name).name
        first = next(each for each in frameworks_of(task) if self.recipe.improved_training(each) == settings)
        if first != name:
            return self._improved(first)
        step = self._step(f"bert-sfl.{name}", settings, IMPROVED)
        return self.add_training(step.model_copy(update={"name": f"{IMPROVED}.{name}"}))


def training_job(training: str) -> str:
    return f"train.{training}"


def cell_name(variant: str, framework: str) -> str:
    return f"parse.{variant}.{framework}"


def cells_among(jobs: Iterable[Job]) -> dict[str, list[str]]:
    """The frameworks that these jobs fill a cell for, by variant, in the table's order."""
    filled = {(job.step.variant, job.step.framework) for job in jobs if isinstance(job.step, FillCell)}
    cells = {variant: [name for name in FRAMEWORKS if (variant, name) in filled] for variant in ROWS}
    return {variant: frameworks for variant, frameworks in cells.items() if frameworks}


def _repeated(name: str, number: int) -> str:
    return name if number == 1 else f"{name}.{number}"
