"""Section 9.1 and Table 3: which trainings each variant needs, as a list of jobs."""

from collections.abc import Iterable

from hitachi_mrp.frameworks.registry import REGISTRY, foundations_of, frameworks_of
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.cells import FillCell
from hitachi_mrp.reproduction.experiment import IMPROVED, ROWS, Experiment, uses_bert
from hitachi_mrp.reproduction.jobs import Job
from hitachi_mrp.reproduction.steps import ComputeReferences, Train
from hitachi_mrp.reproduction.trainings import BRIEF, Trainings

# Where a cell has the networks of this other variant's, it does not parse and score with them again.
_FOLLOWS = {"sfl-ensemble": "sfl", IMPROVED: "bert-sfl"}


def cell_name(variant: str, framework: str) -> str:
    return f"parse.{variant}.{framework}"


def cells_among(jobs: Iterable[Job]) -> dict[str, list[str]]:
    """Their frameworks, by variant, in the table's order."""
    names = {job.name for job in jobs}
    cells = {variant: [name for name in FRAMEWORKS if cell_name(variant, name) in names] for variant in ROWS}
    return {variant: frameworks for variant, frameworks in cells.items() if frameworks}


class Plan(Trainings):
    """Every job of Table 3."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.add(
            Job(
                "references",
                ComputeReferences(),
                ["corpus"],
                [layout.BASELINE, layout.CEILINGS],
                cost=BRIEF * self.epochs,
            )
        )
        for variant in experiment.variants:
            if variant not in experiment.not_run:
                for framework in REGISTRY:
                    self._cell(variant, framework)
        self.left_out = [
            self._cell_job(
                FillCell(variant=row, framework=name, candidates=[], features=self.sources(False)), []
            )
            for row in ROWS
            for name in reversed(REGISTRY)
            if cell_name(row, name) not in self.jobs
        ]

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
            features=self.sources(uses_bert(variant)),
            ensemble=variant == "sfl-ensemble" and framework.ensembles,
            decoding=decoding,
            follows=followed,
        )
        needs = [f"train.{candidate}" for candidate in candidates]
        needs += [cell_name(variant, base) for base in foundations_of(name)]
        needs += [cell_name(followed, name)] if followed else []
        self.add(self._cell_job(step, needs))

    def _cell_job(self, step: FillCell, needs: list[str]) -> Job:
        cell = step.variant, step.framework
        outputs = layout.cell_files(*cell), [layout.model(step.variant) / step.framework]
        own_tests = [str(layout.cell_own_test(*cell, "*"))]
        return Job(cell_name(*cell), step, needs, *outputs, BRIEF * self.epochs, own_tests)

    def _trainings(self, variant: str, name: str) -> list[str]:
        """The runs from which a cell's model is chosen."""
        recipe, task = self.recipe, REGISTRY[name].task
        if variant in ("sfl", "sfl-ensemble"):
            return [self.train(self.trial(task, n)) for n in range(1, recipe.trials.get(task, 1) + 1)]
        if variant == "bert-sfl":
            return [self.train(self._untuned(name))]
        if variant == IMPROVED:
            return [self._improved(name)]
        if variant == "bert-mtl" and name in frameworks_of("multitask"):
            return [self.train(self.multitask())]
        # EDS is not in the multi-task model, so one transfer serves both variants.
        return [self.train(self.fine_tuning(name))]

    def _untuned(self, name: str) -> Train:
        """Table 4 chose apart for DM and PSD, so each gets a joint run, unless their settings are equal."""
        task = REGISTRY[name].task
        settings = self.recipe.untuned(task, name)
        first = next(each for each in frameworks_of(task) if self.recipe.untuned(task, each) == settings)
        return self.described(f"bert-sfl.{first}", settings)

    def _improved(self, name: str) -> str:
        """A new run only if no other has its settings. It keeps the seed of the run that it changes."""
        task, settings = REGISTRY[name].task, self.recipe.improved_training(name)
        if settings == self.recipe.untuned(task, name):
            return self._untuned(name).name
        first = next(each for each in frameworks_of(task) if self.recipe.improved_training(each) == settings)
        if first != name:
            return self._improved(first)
        return self.train(self.described(f"{IMPROVED}.{name}", settings, seed_of=f"bert-sfl.{name}"))
