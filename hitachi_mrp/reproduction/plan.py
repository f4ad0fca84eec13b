"""Section 9.1 and Table 3: which trainings each variant needs, as a list of jobs."""

from collections.abc import Iterable
from pathlib import Path

from hitachi_mrp.corpora.store import CONTENTS
from hitachi_mrp.frameworks.registry import REGISTRY, foundations_of, frameworks_of
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.cells import FillCell
from hitachi_mrp.reproduction.experiment import IMPROVED, ROWS, Experiment, uses_bert
from hitachi_mrp.reproduction.jobs import Job, JobGraph
from hitachi_mrp.reproduction.steps import BuildCorpus, ComputeFeatures, ComputeReferences, Train
from hitachi_mrp.settings import FeatureSources, Settings
from hitachi_mrp.training.search import derive_seed
from hitachi_mrp.training.stopping import JOINT

_EPOCH_COST = {"sdp": 1.0, "eds": 0.6, "ucca": 1.5, "amr": 1.0, "multitask": 3.5}
# Where a cell has the networks of this other variant's, it does not parse and score with them again.
_FOLLOWS = {"sfl-ensemble": "sfl", IMPROVED: "bert-sfl"}


def cell_name(variant: str, framework: str) -> str:
    return f"parse.{variant}.{framework}"


def cells_among(jobs: Iterable[Job]) -> dict[str, list[str]]:
    """Their frameworks, by variant, in the table's order."""
    names = {job.name for job in jobs}
    cells = {variant: [name for name in FRAMEWORKS if cell_name(variant, name) in names] for variant in ROWS}
    return {variant: frameworks for variant, frameworks in cells.items() if frameworks}


class Plan(JobGraph):
    """Every job of Table 3."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment.size)
        self.recipe = experiment.recipe
        corpus = BuildCorpus(
            corpus=experiment.corpus, digests=experiment.digests, supplied=experiment.supplied
        )
        self.add(Job("corpus", corpus, [], [layout.CORPUS / CONTENTS]))
        self.add(Job("references", ComputeReferences(), ["corpus"], [layout.BASELINE, layout.CEILINGS]))
        for variant in experiment.variants:
            if variant not in experiment.not_run:
                for framework in REGISTRY:
                    self._cell(variant, framework)

    def _cell(self, variant: str, name: str) -> None:
        framework, candidates = REGISTRY[name], self._trainings(variant, name)
        decoding = self.recipe.improved_decoding(name) if variant == IMPROVED else {}
        followed = _FOLLOWS.get(variant)
        if followed and (framework.builds_on or decoding or candidates != self._trainings(followed, name)):
            followed = None
        step = FillCell(
            variant=variant,
            framework=name,
            candidates=candidates,
            features=self._sources(uses_bert(variant)),
            ensemble=variant == "sfl-ensemble" and framework.ensembles,
            decoding=decoding,
            follows=followed,
        )
        needs = [f"train.{candidate}" for candidate in candidates]
        needs += [cell_name(variant, base) for base in foundations_of(name)]
        needs += [cell_name(followed, name)] if followed else []
        outputs = layout.cell_files(variant, name), [layout.model(variant) / name]
        self.add(Job(cell_name(variant, name), step, needs, *outputs))

    def _trainings(self, variant: str, name: str) -> list[str]:
        """The runs from which a cell's model is chosen."""
        recipe, task = self.recipe, REGISTRY[name].task
        if variant in ("sfl", "sfl-ensemble"):
            if task not in recipe.trials:
                return [self._train(f"sfl.{task}", recipe.untuned(task), bert=False)]
            trials = range(1, recipe.trials[task] + 1)
            return [self._train(f"sfl.{task}.{n}", recipe.trial(task, n), bert=False) for n in trials]
        if variant == "bert-sfl":
            # Table 4 chose apart for DM and PSD, so each gets a joint run with its own settings.
            return [self._train(f"bert-sfl.{name}", recipe.untuned(task, name))]
        if variant == IMPROVED:
            return [self._improved(name)]
        multitask = self._train("bert-mtl", recipe.untuned("multitask"))
        trained_jointly = name in frameworks_of("multitask")
        if variant == "bert-mtl" and trained_jointly:
            return [multitask]
        # A.1: a task of one framework starts from its own best epoch, and the others from the joint one.
        # EDS is not in the multi-task model, so one transfer serves both variants.
        epoch = name if trained_jointly and frameworks_of(task) == [name] else JOINT
        return [self._train(f"bert-mtl-ft.{task}", recipe.fine_tuning(task), start_from=(multitask, epoch))]

    def _improved(self, name: str) -> str:
        """A new run only if no other has its settings. It keeps the seed of the run that it changes."""
        task, settings = REGISTRY[name].task, self.recipe.improved_training(name)
        if settings == self.recipe.untuned(task, name):
            return f"bert-sfl.{name}"
        first = next(each for each in frameworks_of(task) if self.recipe.improved_training(each) == settings)
        if first != name:
            return self._improved(first)
        return self._train(f"{IMPROVED}.{name}", settings, seed_of=f"bert-sfl.{name}")

    def _train(
        self,
        name: str,
        settings: Settings,
        bert: bool = True,
        start_from: tuple[str, str] | None = None,
        seed_of: str | None = None,
    ) -> str:
        step = Train(
            name=name,
            settings=settings,
            seed=derive_seed(self.recipe.seed, seed_of or name),
            features=self._sources(bert),
            start_from=layout.training(start_from[0]) / start_from[1] if start_from else None,
        )
        sources = step.features.model_dump(exclude_none=True)
        needs = ["corpus", *(self._features(feature, source) for feature, source in sources.items())]
        needs += [f"train.{start_from[0]}"] if start_from else []
        cost = _EPOCH_COST[settings.task] * settings.epochs
        self.add(Job(f"train.{name}", step, needs, folders=[layout.training(name)], cost=cost))
        return name

    def _features(self, name: str, source: str) -> str:
        path = Path(source)
        files = [path, *sorted(path.glob("*"))] if path.is_absolute() else []
        stamps = [
            (file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()
        ]
        step = ComputeFeatures(name=name, sources=FeatureSources(**{name: source}), files=stamps)
        return self.add(Job(f"features.{name}", step, ["corpus"], [layout.features(name)]))

    def _sources(self, bert: bool) -> FeatureSources:
        return self.recipe.features if bert else self.recipe.features.model_copy(update={"bert": None})
