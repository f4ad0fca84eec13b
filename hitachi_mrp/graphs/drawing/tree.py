"""A tree over the terminals in text order, for UCCA. Remote edges are curves across it."""

from collections import defaultdict
from itertools import pairwise

import networkx as nx

from hitachi_mrp.graphs.drawing import labels
from hitachi_mrp.graphs.drawing.canvas import EDGE, INCH, Canvas, Point, at, measure, rounded, spline
from hitachi_mrp.graphs.drawing.curves import RADIUS, STOREY, Router
from hitachi_mrp.graphs.drawing.row import add_words, words_in_order
from hitachi_mrp.graphs.graph import Graph

LABEL_RISE = 22
LABEL_GAP = 4
UNIT = {"shape": "circle", "style": "filled", "fixedsize": "true", "width": 2 * RADIUS / INCH}
UNIT |= {"color": EDGE["color"], "fillcolor": EDGE["color"]}


def is_over_terminals(graph: Graph) -> bool:
    """Whether the units have nothing to show, as a dot could not show it."""
    parents = {edge.source for edge in graph.edges if not edge.is_remote}
    return not any(
        node.label or node.properties or node.anchors for node in graph.nodes if node.id in parents
    )


def draw_tree(graph: Graph) -> Canvas:
    forest = _spanning_forest(graph)
    upwards = list(nx.dfs_postorder_nodes(forest))
    nodes = {node.id: node for node in graph.nodes}
    words = words_in_order([nodes[key] for key in upwards if not forest.out_degree(key)], graph.text)
    for previous, word in pairwise(words):
        word.follow(previous)
    spots: dict[int, Point] = {word.node.id: (word.x, 0) for word in words if word.node}
    units = [key for key in upwards if forest.out_degree(key)]
    _place_units(forest, units, spots)

    canvas = Canvas(graph, "nop2")
    add_words(canvas, words)
    for key in units:
        canvas.node(nodes[key], "", pos=at(spots[key]), **UNIT)
    for top in sorted(canvas.tops):
        canvas.top(top, _crown(spots[top]), STOREY / 2.5)

    branches: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, edge in enumerate(graph.edges):
        if not edge.is_remote and forest.has_edge(edge.source, edge.target):
            branches[edge.source, edge.target].append(index)
    texts = [labels.edge_label(edge) for edge in graph.edges]
    widths = [width + LABEL_GAP for width, _ in measure(texts, shape="plain")]
    taken = list(spots.values())
    for (source, target), indices in branches.items():  # a unit with several categories has them side by side
        parent, (x, y) = spots[source], _crown(spots[target])
        path = spline(rounded([parent, (x, y)] if parent[0] == x else [parent, (x, parent[1]), (x, y)]))
        left = x - sum(widths[index] for index in indices) / 2
        for index in indices:
            taken.append((left + widths[index] / 2, y + LABEL_RISE))
            canvas.edge(index, graph.edges[index], texts[index], pos=path, lp=at(taken[-1]))
            left += widths[index]
    router = Router(taken)
    for index, edge in enumerate(graph.edges):
        if edge.is_remote or (edge.source, edge.target) not in branches:
            curve, label_spot = router.route(spots[edge.source], spots[edge.target])
            canvas.edge(index, edge, texts[index], pos=spline(curve), lp=at(label_spot))
    return canvas


def _spanning_forest(graph: Graph) -> nx.DiGraph:
    """The primary edges, less any that gives a node a second parent or closes a cycle."""
    forest = nx.DiGraph()
    forest.add_nodes_from([*graph.tops, *(node.id for node in graph.nodes)])
    trees = nx.utils.UnionFind()
    for edge in graph.edges:
        if (
            not edge.is_remote
            and not forest.in_degree(edge.target)
            and trees[edge.source] != trees[edge.target]
        ):
            trees.union(edge.source, edge.target)
            forest.add_edge(edge.source, edge.target)
    return forest


def _place_units(forest: nx.DiGraph, units: list[int], spots: dict[int, Point]) -> None:
    """Centre each unit over its children, on the lowest storey where its branches meet no other unit's."""
    storeys: dict[float, list[tuple[float, float]]] = defaultdict(list)
    for key in units:
        xs, ys = zip(*(spots[child] for child in forest[key]), strict=True)
        left, right, y = min(xs), max(xs), max(ys) + STOREY
        while any(left < end + 2 * RADIUS and start - 2 * RADIUS < right for start, end in storeys[y]):
            y += STOREY
        storeys[y].append((left, right))
        middle = (left + right) / 2
        nearest = min(xs, key=lambda x: abs(x - middle))
        spots[key] = (
            nearest if abs(nearest - middle) < STOREY / 2 else middle,
            y,
        )  # a slight jog looks untidy


def _crown(spot: Point) -> Point:
    """Where an arrow from above ends: on a unit's rim, or on the row of words."""
    x, y = spot
    return x, y + RADIUS if y else 0
