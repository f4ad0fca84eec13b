"""`--check` for GCN-Sem: the recorded scores that a run must give again."""

from pathlib import Path

from hitachi_mrp.errors import UserError
from hitachi_mrp.reproduction.checking import Check, check
from hitachi_mrp.reproduction.gcn_sem.rivals import SYSTEMS
from hitachi_mrp.reproduction.gcn_sem.scores import Figure, Scores
from hitachi_mrp.reproduction.gcn_sem.study import Study
from hitachi_mrp.reproduction.gcn_sem.tables import KINDS, title
from hitachi_mrp.reproduction.rendering import Grid

_RULE = (
    "A score may differ by the width of its recorded 95% interval. That allows for another processor, on "
    "which training takes another path. On the same machine, use --tolerance 0."
)


class Expectation:
    """It is read before the run, so a mismatch costs no training and `--record` cannot change it."""

    def __init__(self, folder: Path, study: Study, tolerance: float | None) -> None:
        self.folder, self.tolerance, recorded = folder, tolerance, Scores.read(folder)
        for key in ("corpus", "size", "settings"):
            if getattr(study, key) != getattr(recorded, key):
                raise UserError(f"cannot check against {folder}: that run had another --{key}")
        self._recorded = _checked(recorded)

    def compare(self, rerun: Scores) -> Check:
        recorded, ours = (
            {n: each.f for n, each in side.items()} for side in (self._recorded, _checked(rerun))
        )
        widths = {name: each.interval.high - each.interval.low for name, each in self._recorded.items()}
        return check(recorded, ours, widths if self.tolerance is None else self.tolerance)

    def grid(self, outcome: Check) -> Grid:
        return outcome.grid(f"Primary F1 against {self.folder}", [_RULE] if self.tolerance is None else [])


def _checked(scores: Scores) -> dict[str, Figure]:
    return {
        f"{SYSTEMS[system]}, {title(name)}, {label.lower()}": scores.figures[system][name][f"{kind} primary"]
        for system in SYSTEMS
        for name in scores.test_sets
        if name in scores.figures[system]
        for kind, label in KINDS.items()
    }
