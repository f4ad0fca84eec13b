"""One system's score on one framework under any metric, its breakdowns, and its comparison with another."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypedDict

from hitachi_mrp.graphs.graph import Graph, normal_role
from hitachi_mrp.scoring.framework_metrics import LabelCounts, label_counts
from hitachi_mrp.scoring.metrics import METRICS
from hitachi_mrp.scoring.mrp import Alignment, MrpScore, Search, align
from hitachi_mrp.scoring.pairing import Pair
from hitachi_mrp.scoring.score import Counts, Rows, Score, pair_graphs
from hitachi_mrp.scoring.semeval import SemevalScore
from hitachi_mrp.scoring.significance import Interval, p_value, resampled_change
from hitachi_mrp.scoring.smatch import SmatchScore, score_fine_grained, smatch_alignment
from hitachi_mrp.scoring.tuples import Fact, matched_facts


class GraphRow(TypedDict):
    """A row of the table of graphs."""

    framework: str
    id: str
    f1: float
    precision: float
    recall: float
    gold: int
    system: int
    correct: int
    exact: bool
    status: str
    text: str


@dataclass(frozen=True)
class Evaluation:
    framework: str
    pairs: list[Pair]
    score: MrpScore | Score
    labels: dict[str, Rows]  # by `edges` or `nodes` and then by label, the commonest first, if asked for

    @cached_property
    def by_graph(self) -> dict[str, Counts]:
        return self.score.by_graph()

    @property
    def f1(self) -> float:
        return sum(self.by_graph.values(), Counts()).f

    @cached_property
    def fine_grained(self) -> Score:
        """The rows of Damonte et al. (2017), which are for AMR."""
        return score_fine_grained((pair.gold for pair in self.pairs), (pair.system for pair in self.pairs))

    def graph_rows(self) -> Iterator[GraphRow]:
        inexact = set(self.score.inexact)
        for gold, system, status in self.pairs:
            counts = self.by_graph[gold.id]
            rates = counts if counts.errors else Counts(1, 1, 1)  # or two graphs without tuples would score 0
            yield GraphRow(
                framework=self.framework,
                id=gold.id,
                f1=rates.f,
                precision=rates.p,
                recall=rates.r,
                gold=counts.gold,
                system=counts.system,
                correct=counts.correct,
                exact=gold.id not in inexact,
                status=status,
                text=gold.text or system.text or "",
            )


def worst_first(rows: Iterable[GraphRow]) -> list[GraphRow]:
    """By F1, and in a tie the larger graph first."""
    return sorted(rows, key=lambda row: (row["f1"], -row["gold"] - row["system"]))


def evaluate(pairs: list[Pair], metric: str, search: Search = "exact", by_label: bool = False) -> Evaluation:
    """Score the pairs of one framework. The counts by label are the metric's own, under its node mapping."""
    framework = pairs[0].gold.framework
    graphs = pair_graphs((pair.gold for pair in pairs), (pair.system for pair in pairs))
    labels: LabelCounts = defaultdict(Counts)
    score: MrpScore | Score
    if metric in ("mrp", "smatch"):
        score = MrpScore() if metric == "mrp" else SmatchScore({})
        for pair in graphs:
            aligned = align(*pair, search) if metric == "mrp" else smatch_alignment(*pair)
            score.add(aligned)
            if by_label:
                _add(labels, _mapped_labels(aligned))
    else:
        score = METRICS[metric].scorer(*zip(*graphs, strict=True))
        if by_label and isinstance(score, SemevalScore):
            _add(labels, {("edges", label): counts for label, counts in score.categories.items()})
        elif by_label:
            for pair in graphs:
                _add(labels, label_counts(metric, *pair))
    return Evaluation(
        framework, pairs, score, _as_spelled(labels, (each for pair in graphs for each in pair))
    )


def _add(totals: LabelCounts, more: LabelCounts) -> None:
    for key, counts in more.items():
        totals[key] += counts


def _mapped_labels(aligned: Alignment) -> LabelCounts:
    def key(fact: Fact) -> tuple[str, str]:
        label: Hashable = fact.content[0] if isinstance(fact.content, tuple) else fact.content  # Smatch's
        return "edges" if fact.kind == "edges" else "nodes", str(label or "")

    sides = aligned.gold_facts, aligned.system_facts
    gold, system, correct = (
        Counter(key(fact) for fact in facts if fact.kind in ("edges", "labels"))
        for facts in (*sides, matched_facts(*sides, aligned.mapping))
    )
    return {each: Counts(gold[each], system[each], correct[each]) for each in gold | system}


def _as_spelled(labels: LabelCounts, graphs: Iterable[Graph]) -> dict[str, Rows]:
    """The metrics see labels in lower case. Each gets back the spelling that it first had."""
    spellings: dict[tuple[str, str], str] = {}
    for graph in graphs if labels else ():
        roles = (edge.normal or normal_role(edge.label or "") or edge.label for edge in graph.edges)
        for kind, found in (("edges", roles), ("nodes", (node.label for node in graph.nodes))):
            for label in filter(None, found):
                spellings.setdefault((kind, label.lower()), label)
    tables: dict[str, Rows] = defaultdict(dict)
    for key, counts in sorted(
        labels.items(), key=lambda row: (row[0][0], -row[1].gold, -row[1].system, row[0])
    ):
        if counts.gold or counts.system:
            tables[key[0]][spellings.get(key, key[1])] = counts
    return dict(tables)


class Contrast(NamedTuple):
    """The counts of two systems on one label or one sentence."""

    name: str
    a: Counts
    b: Counts

    @property
    def gain(self) -> int:
        """How many fewer tuples are missing or spurious in B than in A."""
        return self.a.errors - self.b.errors


@dataclass(frozen=True)
class Comparison:
    """Two systems on the same gold graphs. The interval and the p-value are paired, over the sentences."""

    a: Evaluation
    b: Evaluation

    @property
    def difference(self) -> float:
        return self.b.f1 - self.a.f1

    @cached_property
    def interval(self) -> Interval:
        return Interval.of(resampled_change(*self._sentences))

    @cached_property
    def p(self) -> float:
        return p_value(*self._sentences)

    @property
    def _sentences(self) -> tuple[list[Counts], list[Counts]]:
        return list(self.a.by_graph.values()), [self.b.by_graph[each] for each in self.a.by_graph]

    def as_json(self) -> dict[str, object]:
        """`inexact` is there only if a search met its limit, and has the ids of those graphs."""
        inexact = {"a": self.a.score.inexact, "b": self.b.score.inexact}
        result = {"a": self.a.f1, "b": self.b.f1, "difference": self.difference}
        marks = {"inexact": inexact} if any(inexact.values()) else {}
        return {**result, "interval": list(self.interval), "p": self.p, **marks}

    def labels(self, kind: str) -> list[Contrast]:
        """The labels of `edges` or of `nodes` on which the two differ, the greatest difference first."""
        return _contrasts(self.a.labels.get(kind, {}), self.b.labels.get(kind, {}))

    def sentences(self) -> list[Contrast]:
        return _contrasts(self.a.by_graph, self.b.by_graph)


def _contrasts(a: Rows, b: Rows) -> list[Contrast]:
    found = (Contrast(name, a.get(name, Counts()), b.get(name, Counts())) for name in a | b)
    return sorted((each for each in found if each.gain), key=lambda each: -abs(each.gain))
