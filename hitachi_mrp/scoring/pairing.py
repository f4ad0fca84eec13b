"""Finds the system graph that answers each gold graph."""

from collections.abc import Iterable
from dataclasses import replace

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import one_line
from hitachi_mrp.graphs.graph import Graph

MAX_NODES = 2000  # the metrics tabulate every two nodes; a sentence of 400 tokens has some 700
MAX_ANCHORED = 2_000_000  # characters under all of a graph's anchors, which the metrics hold as sets


def index_graphs(graphs: Iterable[Graph], side: str) -> dict[tuple[str, str], Graph]:
    """The graphs by framework and id. `side` says in an error whose they are."""
    index = {}
    for graph in graphs:
        if (graph.framework, graph.id) in index:
            raise UserError(one_line(f"{side} has two {graph.framework} graphs with the id {graph.id}"))
        if len(graph.nodes) > MAX_NODES:
            raise UserError(
                f"{graph.framework} graph {graph.id} of {side} has {len(graph.nodes)} nodes; "
                f"the scorer takes at most {MAX_NODES}"
            )
        index[graph.framework, graph.id] = graph
    return index


def pair_graphs(gold: Iterable[Graph], system: Iterable[Graph]) -> list[tuple[Graph, Graph]]:
    """Each gold graph with its answer, which is empty if the system gave none.

    A graph without text takes the other's, so that their anchors are read alike.
    """
    answers = index_graphs(system, "the system output")
    pairs = []
    for key, graph in index_graphs(gold, "the gold standard").items():
        answer = answers.get(key, Graph(graph.id, graph.framework))
        pairs.append(
            (replace(graph, text=graph.text or answer.text), replace(answer, text=answer.text or graph.text))
        )
        for each in pairs[-1]:
            _check_anchors(each)
    return pairs


def _check_anchors(graph: Graph) -> None:
    length = len(graph.text or "")
    spans = (anchor for node in graph.nodes for anchor in node.anchors)
    covered = sum(max(0, min(end, length) - max(start, 0)) for start, end in spans)
    if covered > MAX_ANCHORED:
        raise UserError(
            f"the anchors of {graph.framework} graph {graph.id} cover {covered:,} characters in all; "
            f"the scorer takes at most {MAX_ANCHORED:,}"
        )
