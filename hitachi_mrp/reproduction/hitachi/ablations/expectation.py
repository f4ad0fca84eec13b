"""`--check` for the ablations: each baseline and each change."""

from collections.abc import Sequence
from pathlib import Path

from hitachi_mrp.reproduction.checking import changed_inputs
from hitachi_mrp.reproduction.expectation import LEAST_TOLERANCE, Expectation, Score
from hitachi_mrp.reproduction.hitachi.ablations.plan import AblationPlan, Pair
from hitachi_mrp.reproduction.hitachi.ablations.results import ALL, FILE, Ablations
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.report.table import format_score
from hitachi_mrp.reproduction.workflow.provenance import Provenance

_BASELINE_TOLERANCE = 0.03


class AblationExpectation(Expectation[Ablations]):
    rule = (
        "A change may differ by the width of its recorded 95% interval, and at least "
        f"{format_score(LEAST_TOLERANCE)}. A baseline may differ by {format_score(_BASELINE_TOLERANCE)}."
    )

    def __init__(
        self,
        folder: Path,
        experiment: Experiment,
        plan: AblationPlan,
        chosen: Sequence[Pair],
        tolerance: float | None,
    ) -> None:
        super().__init__(folder, tolerance)
        if (recorded := Ablations.read(folder)) is None:
            raise self.refusal(f"it lacks {FILE}")
        self.require_options(recorded, corpus=experiment.corpus, size=experiment.size, seeds=plan.seeds)
        self.pairs = [pair for pair in chosen if recorded.find(pair.entry.name, pair.entry.framework)]
        if not self.pairs:
            raise self.refusal("it has none of the ablations that this command can run")
        jobs = plan.needed_for(job for pair in self.pairs for job in pair.jobs)
        if change := next(changed_inputs(map(plan.jobs.__getitem__, jobs), recorded.provenance), None):
            raise self.refusal(change)
        self.recorded, self._provenance = self.scores(recorded), recorded.provenance
        self._skipped = dict.fromkeys(
            f"{entry.name} is recorded but was not checked, as {entry.reason}."
            for entry in plan.impossible
            if recorded.find(entry.name, entry.framework)
        )

    def recorded_provenance(self) -> Provenance:
        return self._provenance

    def scores(self, rerun: Ablations) -> dict[str, Score]:
        scores = {}
        for pair in self.pairs:
            if result := rerun.find(pair.entry.name, pair.entry.framework):
                name, effect = f"{result.name} {result.framework}", result.effects[ALL]
                width = max(effect.high - effect.low, LEAST_TOLERANCE)
                scores[f"{name} baseline"] = Score(effect.baseline, _BASELINE_TOLERANCE)
                scores[f"{name} change"] = Score(effect.change, width)
        return scores

    def remarks(self) -> list[str]:
        return list(self._skipped)
