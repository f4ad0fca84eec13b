"""`--check` for GCN-Sem: each system's primary F1."""

from pathlib import Path

from hitachi_mrp.reproduction.expectation import Expectation, Score
from hitachi_mrp.reproduction.gcn_sem.scores import Scores
from hitachi_mrp.reproduction.gcn_sem.study import Study
from hitachi_mrp.reproduction.gcn_sem.tables import KINDS, SYSTEMS, title


class GcnSemExpectation(Expectation[Scores]):
    title = "Primary F1 against"
    rule = "A score may differ by the width of its recorded 95% interval."

    def __init__(self, folder: Path, study: Study, tolerance: float | None) -> None:
        super().__init__(folder, tolerance)
        recorded = Scores.read(folder)
        self.require_options(recorded, corpus=study.corpus, size=study.size)
        if recorded.settings != study.settings:
            raise self.refusal("it was run with other --settings")
        self.recorded = self.scores(recorded)

    def scores(self, rerun: Scores) -> dict[str, Score]:
        figures = {
            f"{SYSTEMS[system]}, {title(name)}, {label.lower()}": rows[f"{kind} primary"]
            for system in SYSTEMS
            for name in rerun.test_sets
            if (rows := rerun.figures[system].get(name))
            for kind, label in KINDS.items()
        }
        return {name: Score(each.f, each.interval.high - each.interval.low) for name, each in figures.items()}
