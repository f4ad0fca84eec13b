"""Concepts in layers, placed by Graphviz's `dot`, for EDS and AMR."""

import networkx as nx

from hitachi_mrp.graphs.drawing import labels
from hitachi_mrp.graphs.drawing.canvas import Canvas
from hitachi_mrp.graphs.graph import Graph, Node


def draw_layers(graph: Graph) -> Canvas:
    canvas = Canvas(graph, "dot")
    is_wide = any(node.anchors for node in graph.nodes)  # so edges need more height to pass between boxes
    canvas.picture.graph_attr.update(nodesep=0.25, ranksep=0.65 if is_wide else 0.3)
    canvas.picture.graph_attr["nslimit"] = 5  # bounds the search for the best horizontal positions
    for node in _tops_first(graph):
        canvas.node(node, labels.concept_label(node, graph.text))
    for top in sorted(canvas.tops):
        canvas.top(top)
    for index, edge in enumerate(graph.edges):
        canvas.edge(index, edge, labels.edge_label(edge, on_line=False))
    return canvas


def layers_crossed(graph: Graph) -> int:
    """An estimate of the layers that all edges cross, on which the time that `dot` takes depends."""
    links = nx.DiGraph()
    links.add_nodes_from(node.id for node in _tops_first(graph))
    links.add_edges_from((edge.source, edge.target) for edge in graph.edges)
    downwards = list(nx.dfs_postorder_nodes(links))[::-1]  # `dot` too reverses the edges that close a cycle
    neighbours = links.to_undirected()
    layer: dict[int, int] = {}
    for key in downwards:
        layer[key] = 1 + max((layer[other] for other in neighbours[key] if other in layer), default=0)
    for key in reversed(downwards):
        below = [layer[other] for other in neighbours[key] if layer[other] > layer[key]]
        layer[key] = min(below, default=layer[key] + 1) - 1
    return sum(max(abs(layer[edge.source] - layer[edge.target]), 1) for edge in graph.edges)


def _tops_first(graph: Graph) -> list[Node]:
    """`dot` breaks cycles by searching from the first node, so this keeps a top above its cycle."""
    tops = set(graph.tops)
    return sorted(graph.nodes, key=lambda node: (node.id not in tops, min(node.anchors, default=(0, 0))))
