"""A tree over the terminals in text order, for UCCA. Remote edges are curves across it."""

from collections import defaultdict
from itertools import pairwise, product

import networkx as nx
import numpy as np

from hitachi_mrp.graphs.drawing import labels
from hitachi_mrp.graphs.drawing.canvas import (
    EDGE,
    INCH,
    Canvas,
    Point,
    add_words,
    at,
    measure,
    rounded,
    spline,
    towards,
    words_in_order,
)
from hitachi_mrp.graphs.graph import Graph

LABEL_RISE = 22
LABEL_GAP = 4
STOREY = 50
RADIUS = 4.5  # of a unit
UNIT = {"shape": "circle", "style": "filled", "fixedsize": "true", "width": 2 * RADIUS / INCH}
UNIT |= {"color": EDGE["color"], "fillcolor": EDGE["color"]}

CLEARANCE = 17
BEND_COST = 12  # of each step down the list of curves, against the squared lack of clearance
OBSTACLES = 50  # only the nearest count, which bounds the time

# Where a curve is sampled. The middle comes first, so a label goes there if it can.
_T = np.array(sorted(np.linspace(0.1, 0.9, 25), key=lambda t: abs(t - 0.5)))
BERNSTEIN = np.array([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])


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
    router = _Router(taken)
    for index, edge in enumerate(graph.edges):
        if edge.is_remote or (edge.source, edge.target) not in branches:
            curve, label_spot = router.route(spots[edge.source], spots[edge.target])
            canvas.edge(index, edge, texts[index], pos=spline(curve), lp=at(label_spot))
    return canvas


def _spanning_forest(graph: Graph) -> nx.DiGraph:
    """The primary edges, without any that gives a node a second parent or closes a cycle."""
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


class _Router:
    """Bends each curve, and slides its label along it, to keep clear of nodes and of other labels."""

    def __init__(self, obstacles: list[Point]) -> None:
        self.obstacles = np.array([complex(*point) for point in obstacles])

    def route(self, source: Point, target: Point) -> tuple[list[Point], Point]:
        curves = _curves(source, target)
        samples = np.array([[complex(*point) for point in curve] for curve in curves]) @ BERNSTEIN
        nearest = np.argsort(abs(self.obstacles[:, None] - samples[0]).min(axis=1), kind="stable")[:OBSTACLES]
        room = np.minimum(abs(samples[..., None] - self.obstacles[nearest]).min(axis=-1), CLEARANCE)
        best = (((CLEARANCE - room) ** 2).sum(axis=1) + BEND_COST * np.arange(len(curves))).argmin()
        spot = samples[best, room[best].argmax()]
        self.obstacles = np.append(self.obstacles, spot)
        return curves[best], (spot.real, spot.imag)


def _curves(source: Point, target: Point) -> list[list[Point]]:
    """Cubic curves, the plainest first, that leave and arrive aslant so as not to run along a branch."""
    (x0, y0), (x1, y1) = source, target
    if source == target:
        return [
            [source, (x0 + STOREY, y0 + STOREY / 2), (x0 + STOREY / 3, y0 + STOREY), (x0 + 2, y0 + RADIUS)]
        ]
    side = 1 if x1 > x0 else -1
    reach = side * max(abs(x1 - x0) / 3, STOREY / 3)
    leaving = [-0.5, -0.25, -1, 0.5, 1] if y0 > y1 else [0.5, 1, 1.5]
    arriving = [-0.5, -1, 0.5] if y0 < y1 else [0.5, 0.8, 1.2, 1.6]
    curves = []
    for rise, fall in product(leaving, arriving):
        first = (x0 + reach, y0 + rise * STOREY)
        second = (x1 - side * min(abs(reach), STOREY / 2), y1 + fall * STOREY)
        tip = towards(target, second, RADIUS) if y1 else (x1 - side * 9, 0)
        curves.append([source, first, second, tip])
    return curves
