"""DM and EDS on the rebuilt evaluation set, beside the paper's figures on the real one."""

from collections.abc import Mapping, Sequence
from typing import Self

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.reproduction.hitachi import published
from hitachi_mrp.scoring.metrics import own_counts
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.significance import Interval, resampled_f1
from hitachi_mrp.settings import Strict

# Not DM's MRP F1: most of it is tags and labels, which the converted graphs have from our own tagger.
MEASURES = {("dm", "sdp"): "DM, SDP F1", ("eds", "edm"): "EDS, EDM", ("eds", "mrp"): "EDS, MRP F1"}


class EvaluationScore(Strict):
    f: float
    interval: Interval
    by_source: dict[str, float]

    @classmethod
    def of(cls, counts: Mapping[str, Sequence[Counts]]) -> Self:
        """From each sentence's counts, by source."""
        pooled = [each for sentences in counts.values() for each in sentences]
        return cls(
            f=sum(pooled, Counts()).f,
            interval=Interval.of(resampled_f1(pooled)),
            by_source={source: sum(sentences, Counts()).f for source, sentences in counts.items()},
        )


def score_evaluation_set(
    framework: str, gold: Mapping[str, Sequence[Graph]], system: Mapping[str, Sequence[Graph]]
) -> dict[str, EvaluationScore]:
    """By metric. The graphs are by source."""

    def counts(metric: str, source: str) -> list[Counts]:
        if metric == "mrp":
            return [each.all for each in score_mrp(gold[source], system[source])[framework].graphs.values()]
        return list(own_counts(framework, gold[source], system[source]).values())

    return {
        metric: EvaluationScore.of({source: counts(metric, source) for source in gold})
        for name, metric in MEASURES
        if name == framework and gold
    }


def published_scores(variant: str) -> dict[tuple[str, str], float]:
    """Table 3 has each variant's MRP F1, and Table 2 the ensemble's own metrics."""
    scores = {("eds", "mrp"): row["eds"]} if (row := published.table3().get(variant)) else {}
    if variant == published.SUBMITTED:
        table2 = published.by_type("evaluation")
        scores |= {key: table2[key[0]][published.SPECIFIC].score for key in MEASURES if key[1] != "mrp"}
    return scores
