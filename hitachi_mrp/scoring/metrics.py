"""The metrics that belong to particular frameworks, by name."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.framework_metrics import score_edm, score_sdp, score_ucca
from hitachi_mrp.scoring.score import Counts, Score
from hitachi_mrp.scoring.semeval import score_semeval
from hitachi_mrp.scoring.smatch import score_smatch


class Metric(NamedTuple):
    title: str
    frameworks: tuple[str, ...]
    scorer: Callable[[Iterable[Graph], Iterable[Graph]], Score]

    def score(self, framework: str, gold: Iterable[Graph], system: Iterable[Graph]) -> Score:
        """The graphs of other frameworks are passed over."""
        return self.scorer(
            *([each for each in side if each.framework == framework] for side in (gold, system))
        )


METRICS = {
    "sdp": Metric("SDP", ("dm", "psd"), score_sdp),
    "edm": Metric("EDM", ("eds",), score_edm),
    "ucca": Metric("UCCA", ("ucca",), score_ucca),
    "smatch": Metric("Smatch", ("amr",), score_smatch),
    "semeval": Metric("SemEval", ("ucca",), score_semeval),
}
TITLES = {"mrp": "MRP"} | {name: metric.title for name, metric in METRICS.items()}


def own_metric(framework: str) -> str:
    """The metric that the MRP task reported for the framework, beside its own: the first that fits."""
    return next(name for name, metric in METRICS.items() if framework in metric.frameworks)


def own_counts(framework: str, gold: Iterable[Graph], system: Iterable[Graph]) -> dict[str, Counts]:
    """The counts behind the last column of Table 2, by graph id, in the gold standard's order."""
    return METRICS[own_metric(framework)].score(framework, gold, system).by_graph()
