"""`--check` for the ablations: the recorded baselines and changes that a run must give again."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.reproduction.ablations.plan import AblationPlan, Pair
from hitachi_mrp.reproduction.ablations.results import ALL, FILE, Ablations, Result
from hitachi_mrp.reproduction.checking import Check, changed_inputs, check
from hitachi_mrp.reproduction.experiment import Experiment
from hitachi_mrp.reproduction.rendering import Grid, figure

_LEAST_TOLERANCE = 0.01  # a change that touches few sentences has an interval of nearly no width
_BASELINE_TOLERANCE = 0.03


class Expectation:
    """It is read before the run, so a mismatch costs no training and `--record` cannot change it."""

    def __init__(
        self,
        folder: Path,
        experiment: Experiment,
        plan: AblationPlan,
        chosen: Sequence[Pair],
        tolerance: float | None,
    ) -> None:
        self.folder, self.tolerance = folder, tolerance
        if (recorded := Ablations.read(folder)) is None:
            raise self._refusal(f"it lacks {FILE}")
        for key, ours in {"corpus": experiment.corpus, "size": experiment.size, "seeds": plan.seeds}.items():
            if ours != (theirs := getattr(recorded, key)):
                raise self._refusal(f"it was run with --{key} {theirs}, and this run has {ours}")
        self.pairs = [pair for pair in chosen if recorded.find(pair.entry.name, pair.entry.framework)]
        if not self.pairs:
            raise self._refusal("it has none of the ablations that this command can run")
        jobs = plan.needed_for(job for pair in self.pairs for job in pair.jobs)
        if change := next(changed_inputs(map(plan.jobs.__getitem__, jobs), recorded.provenance), None):
            raise self._refusal(change)
        self._recorded = self._expected_among(recorded)
        self._skipped = dict.fromkeys(
            f"{entry.name} is recorded but was not checked, as {entry.reason}."
            for entry in plan.impossible
            if recorded.find(entry.name, entry.framework)
        )

    def compare(self, rerun: Ablations) -> Check:
        tolerances: dict[str, float] = {}
        for result in self._recorded:
            effect = result.effects[ALL]
            allowed = _BASELINE_TOLERANCE, max(effect.high - effect.low, _LEAST_TOLERANCE)
            tolerances.update(zip(_scores([result]), allowed, strict=True))
        scores = _scores(self._recorded), _scores(self._expected_among(rerun))
        return check(*scores, tolerances if self.tolerance is None else self.tolerance)

    def grid(self, outcome: Check) -> Grid:
        rule = (
            "A change may differ by the width of its recorded 95% interval, and at least "
            f"{figure(_LEAST_TOLERANCE)}. A baseline may differ by {figure(_BASELINE_TOLERANCE)}. That "
            "allows for another processor, on which training takes another path. On the same machine, use "
            "--tolerance 0."
        )
        notes = [*self._skipped, *([rule] if self.tolerance is None else [])]
        return outcome.grid(f"Against {self.folder}", notes)

    def _expected_among(self, ablations: Ablations) -> list[Result]:
        found = (ablations.find(pair.entry.name, pair.entry.framework) for pair in self.pairs)
        return [result for result in found if result]

    def _refusal(self, reason: str) -> UserError:
        return UserError(f"cannot check against {self.folder}: {reason}")


def _scores(results: Iterable[Result]) -> dict[str, float]:
    return {
        f"{result.name} {result.framework} {key}": getattr(result.effects[ALL], key)
        for result in results
        for key in ("baseline", "change")
    }
