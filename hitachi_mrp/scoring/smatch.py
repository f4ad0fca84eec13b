"""Smatch (Cai and Knight 2013) for AMR, under the best node mapping instead of a hill climber's."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.exact_search import best_mapping
from hitachi_mrp.scoring.score import Counts, Score, pair_graphs
from hitachi_mrp.scoring.tuples import Fact, count_matches, normalise, stated_facts


class SmatchScore(Score):
    def as_json(self) -> dict[str, Any]:
        return {"n": len(self.graphs), **self.total().as_json()}


def score_smatch(gold: Iterable[Graph], system: Iterable[Graph]) -> SmatchScore:
    score = SmatchScore({})
    for pair in pair_graphs(gold, system):
        graph, answer = map(_normalise, pair)
        triples = _triples(graph), _triples(answer)
        mapping, exact = best_mapping(graph, answer, *triples)
        score.graphs[graph.id] = {"all": sum(count_matches(*triples, mapping).values(), Counts())}
        if not exact:
            score.inexact.append(graph.id)
    return score


def _normalise(graph: Graph) -> Graph:
    graph = normalise(graph)
    for node in graph.nodes:
        node.label = node.label and _unquoted(node.label)
        node.properties = [(name, _unquoted(str(value))) for name, value in node.properties]
    return graph


def _unquoted(value: str) -> str:
    """Without the signs by which Smatch's own reader marks a quoted string."""
    return value.rstrip("¦").rstrip("_")


def _triples(graph: Graph) -> list[Fact]:
    """The MRP tuples, except that the top has its node's label, and that repeats are numbered and count."""
    stated = Counter(
        fact._replace(content=graph.nodes[fact.source].label) if fact.kind == "tops" else fact
        for fact in stated_facts(graph)
    )
    return [
        fact._replace(content=(fact.content, repeat))
        for fact, times in stated.items()
        for repeat in range(times)
    ]
