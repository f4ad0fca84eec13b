"""The jobs that Table 3 and the ablations share: the corpus, the pretrained features and the trainings."""

from pathlib import Path

from hitachi_mrp.corpora.store import CONTENTS
from hitachi_mrp.frameworks.registry import REGISTRY, frameworks_of
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.execution import scale_of
from hitachi_mrp.reproduction.experiment import Experiment
from hitachi_mrp.reproduction.jobs import Job, JobGraph
from hitachi_mrp.reproduction.steps import BuildCorpus, ComputeFeatures, Train
from hitachi_mrp.settings import FeatureSources, Settings
from hitachi_mrp.training.search import derive_seed
from hitachi_mrp.training.stopping import JOINT

_EPOCH_COST = {"sdp": 1.0, "eds": 0.6, "ucca": 1.5, "amr": 1.0, "multitask": 3.5}
BRIEF = 0.1  # the cost of a job that trains nothing, as a share of a DM and PSD run


class Trainings(JobGraph):
    """A training is first described, as a `Train`, and becomes a job with `train`."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(scale_of(experiment.size, experiment.corpus))
        self.recipe = experiment.recipe
        corpus = BuildCorpus(
            corpus=experiment.corpus, digests=experiment.digests, supplied=experiment.supplied
        )
        # The costs of other jobs follow the schedule, since a corpus with few epochs has many sentences.
        self.epochs = self.recipe.untuned("sdp", "dm").epochs
        self.add(Job("corpus", corpus, [], [layout.CORPUS / CONTENTS], [layout.CORPUS], cost=self.epochs))

    def trial(self, task: str, number: int = 1) -> Train:
        """Of the search without BERT. A task that has no search repeats its one run with other seeds."""
        if task in self.recipe.trials:
            return self.described(f"sfl.{task}.{number}", self.recipe.trial(task, number), bert=False)
        return self.described(_repeated(f"sfl.{task}", number), self.recipe.untuned(task), bert=False)

    def multitask(self, number: int = 1) -> Train:
        return self.described(_repeated("bert-mtl", number), self.recipe.untuned("multitask"))

    def fine_tuning(self, framework: str, number: int = 1) -> Train:
        """It adds the multi-task run of that number, from which it starts."""
        task = REGISTRY[framework].task
        # A.1: a task of one framework starts from its own best epoch, and the others from the joint one.
        has_own_epoch = framework in frameworks_of("multitask") and frameworks_of(task) == [framework]
        start = layout.training(self.train(self.multitask(number))) / (framework if has_own_epoch else JOINT)
        step = self.described(_repeated(f"bert-mtl-ft.{task}", number), self.recipe.fine_tuning(task))
        return step.model_copy(update={"start_from": start})

    def described(
        self, name: str, settings: Settings, bert: bool = True, seed_of: str | None = None
    ) -> Train:
        seed = derive_seed(self.recipe.seed, seed_of or name)
        return Train(name=name, settings=settings, seed=seed, features=self.sources(bert))

    def sources(self, bert: bool) -> FeatureSources:
        return self.recipe.features if bert else self.recipe.features.model_copy(update={"bert": None})

    def train(self, step: Train) -> str:
        """Returns the name of the training."""
        sources = step.features.by_name.items()
        needs = ["corpus", *(self._features(feature, source) for feature, source in sources if source)]
        needs += [f"train.{step.start_from.parent.name}"] if step.start_from else []
        cost = _EPOCH_COST[step.settings.task] * step.settings.epochs
        self.add(Job(f"train.{step.name}", step, needs, folders=[layout.training(step.name)], cost=cost))
        return step.name

    def _features(self, name: str, source: str) -> str:
        path = Path(source)
        files = [path, *sorted(path.glob("*"))] if path.is_absolute() else []
        stamps = [
            (file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()
        ]
        sources = FeatureSources(**{name: source}, precision=self.recipe.features.precision)
        step = ComputeFeatures(name=name, sources=sources, files=stamps)
        cost = self.epochs * (3 if step.uses_gpu else BRIEF)
        return self.add(Job(f"features.{name}", step, ["corpus"], [layout.features(name)], cost=cost))


def _repeated(name: str, number: int) -> str:
    return name if number == 1 else f"{name}.{number}"
