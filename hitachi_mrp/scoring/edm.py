"""Elementary Dependency Match (Dridan and Oepen 2011) for EDS: a node is known by its characters."""

from collections.abc import Hashable, Iterable

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.normalise import characters, normalise
from hitachi_mrp.scoring.score import Rows, Score


def score_edm(gold: Iterable[Graph], system: Iterable[Graph]) -> Score:
    return Score.of(_compare, gold, system)


def _compare(gold: Graph, system: Graph) -> Rows:
    offered = _tuples(system)
    rows = {kind: Counts.of(wanted, offered[kind]) for kind, wanted in _tuples(gold).items()}
    return rows | {"all": sum(rows.values(), Counts())}


def _tuples(graph: Graph) -> dict[str, set[Hashable]]:
    graph = normalise(graph)
    place = {node.id: characters(node.anchors, graph.text) for node in graph.nodes}
    return {
        "names": {(place[node.id], node.label) for node in graph.nodes if node.label is not None},
        "arguments": {(place[edge.source], place[edge.target], edge.label) for edge in graph.edges},
        "tops": {place[top] for top in graph.tops},
        "properties": {(place[node.id], pair) for node in graph.nodes for pair in node.properties},
    }
