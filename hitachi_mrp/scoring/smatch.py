"""Smatch (Cai and Knight 2013) for AMR, and the fine-grained scores of Damonte et al. (2017).

Both use the best node mapping instead of a hill climber's.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from hitachi_mrp.graphs.graph import Edge, Graph
from hitachi_mrp.scoring.exact_search import best_mapping
from hitachi_mrp.scoring.mrp import Alignment
from hitachi_mrp.scoring.score import Counts, Score, pair_graphs
from hitachi_mrp.scoring.tuples import Fact, normalise, stated_facts

_SENSE = re.compile(r"(?<=.)-[0-9]+$")


class SmatchScore(Score):
    def as_json(self) -> dict[str, Any]:
        return {"n": len(self.graphs), **self._inexact_json(), **self.total().as_json()}

    def add(self, aligned: Alignment) -> None:
        self.graphs[aligned.gold.id] = {"all": aligned.score().all}
        if not aligned.exact:
            self.inexact.append(aligned.gold.id)


def score_smatch(gold: Iterable[Graph], system: Iterable[Graph]) -> SmatchScore:
    score = SmatchScore({})
    for pair in pair_graphs(gold, system):
        score.add(smatch_alignment(*pair))
    return score


def smatch_alignment(gold: Graph, system: Graph) -> Alignment:
    gold, system = _normalise(gold), _normalise(system)
    triples = _triples(gold), _triples(system)
    return Alignment(gold, system, *triples, *best_mapping(gold, system, *triples))


def _normalise(graph: Graph) -> Graph:
    graph = normalise(graph)
    for node in graph.nodes:
        node.label = node.label and _unquoted(node.label)
        node.properties = [(name, _unquoted(str(value))) for name, value in node.properties]
    return graph


def _unquoted(value: str) -> str:
    """Remove the signs by which Smatch's own reader marks a quoted string."""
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


def score_fine_grained(gold: Iterable[Graph], system: Iterable[Graph]) -> Score:
    """The rows of Damonte et al. (2017), as their script computes them.

    | Row | Compares |
    | --- | --- |
    | smatch | the whole graphs, as the baseline of the next two rows |
    | unlabeled | by Smatch, the graphs with one label for all roles, which keep their written direction |
    | no_senses | by Smatch, the graphs with one sense for all frames |
    | concepts, named_entities, negation | the bags of concepts: all, those with `:name`, with `:polarity` |
    | wikification | the bags of `:wiki` values |
    | reentrancies | by Smatch, the edges into nodes with several parents, and the concepts at their ends |
    | roles | by Smatch, the `:ARG` relations, and the concepts at their ends |

    The script also gives the last two a top, at whichever node comes first. That is left out, so that the
    order of the nodes does not count.
    """
    score = Score({})
    for pair in pair_graphs(gold, system):
        aligned = {name: smatch_alignment(*map(view, pair)) for name, view in _VIEWS.items()}
        ours, theirs = map(_bags, pair)
        rows = {name: each.score().all for name, each in aligned.items()} | {
            name: Counts(bag.total(), theirs[name].total(), (bag & theirs[name]).total())
            for name, bag in ours.items()
        }
        score.graphs[pair[0].id] = {name: rows[name] for name in _FINE_GRAINED}
        if not all(each.exact for each in aligned.values()):
            score.inexact.append(pair[0].id)
    return score


def _unlabeled(graph: Graph) -> Graph:
    nodes = [
        replace(node, properties=[("label", value) for _, value in node.properties]) for node in graph.nodes
    ]
    return replace(
        graph, nodes=nodes, edges=[Edge(edge.source, edge.target, "label") for edge in graph.edges]
    )


def _without_senses(graph: Graph) -> Graph:
    nodes = [replace(node, label=node.label and _SENSE.sub("-01", node.label)) for node in graph.nodes]
    return replace(graph, nodes=nodes)


def _reentrancies(graph: Graph) -> Graph:
    edges = _relations(graph)
    parents = Counter(edge.target for edge in edges)
    return _subgraph(graph, [edge for edge in edges if parents[edge.target] > 1])


def _roles(graph: Graph) -> Graph:
    edges = [edge for edge in _relations(graph) if (edge.label or "").lower().startswith("arg")]
    return _subgraph(graph, edges, constants="arg")


def _relations(graph: Graph) -> list[Edge]:
    """The edges with each `-of` turned round. Unlike the MRP metric, the script takes `mod` as written."""
    return [
        Edge(edge.target, edge.source, edge.label.removesuffix("-of"))
        if edge.label and edge.label.endswith("-of")
        else edge
        for edge in graph.edges
    ]


def _subgraph(graph: Graph, edges: list[Edge], constants: str | tuple[()] = ()) -> Graph:
    """The edges, the properties whose names start with `constants`, and the concepts that they need."""
    ends = {end for edge in edges for end in (edge.source, edge.target)}
    nodes = (
        replace(node, properties=[pair for pair in node.properties if pair[0].lower().startswith(constants)])
        for node in graph.nodes
    )
    kept = [node for node in nodes if node.id in ends or node.properties]
    return replace(graph, tops=[], nodes=kept, edges=edges)


def _bags(graph: Graph) -> dict[str, Counter[str | None]]:
    graph = _normalise(graph)
    concepts = {node.id: node.label for node in graph.nodes}
    constants = [(node.id, name, str(value)) for node in graph.nodes for name, value in node.properties]
    roles = [(edge.source, edge.label) for edge in graph.edges] + [each[:2] for each in constants]
    return {
        "concepts": Counter(concepts.values()),
        "named_entities": Counter(concepts[node] for node, role in roles if role == "name"),
        "negation": Counter(concepts[node] for node, role in roles if role == "polarity"),
        "wikification": Counter(value for _, role, value in constants if role == "wiki"),
    }


_VIEWS: dict[str, Callable[[Graph], Graph]] = {
    "smatch": lambda graph: graph,
    "unlabeled": _unlabeled,
    "no_senses": _without_senses,
    "reentrancies": _reentrancies,
    "roles": _roles,
}
_FINE_GRAINED = (
    *("smatch", "unlabeled", "no_senses", "concepts", "named_entities"),
    *("negation", "wikification", "reentrancies", "roles"),
)
