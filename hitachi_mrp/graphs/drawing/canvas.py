"""The Graphviz graph that a layout fills, with the colours and the names that all pictures share.

Lengths are in points, and y grows upwards.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from hitachi_mrp.graphs.drawing import labels
from hitachi_mrp.graphs.drawing.library import load_graphviz
from hitachi_mrp.graphs.graph import Edge, Graph, Node

if TYPE_CHECKING:
    from pygraphviz import AGraph

Point = tuple[float, float]

INCH = 72
ARROW = 7
CORNER = 9
FONT = "DejaVu Sans,Verdana,sans-serif"  # alike in width, so an SVG made with one fits the other

NODE = {"shape": "box", "style": "rounded,filled", "color": "#8da4c0", "fillcolor": "#f1f5fb"}
TOP = {"color": "#c2820e", "fillcolor": "#fff3d6", "penwidth": 1.6}
EDGE = {"color": "#56677d", "fontcolor": "#1f4e8c", "arrowsize": ARROW / 10}
REMOTE = {"color": "#a8449a", "fontcolor": "#a8449a", "style": "dashed"}
BARE = {"shape": "plain", "style": "solid"}


def node_name(node_id: int) -> str:
    return f"n{node_id}"


def blank(engine: str) -> "AGraph":
    """`engine` is "dot", or "nop2" to keep the positions that are given."""
    picture = load_graphviz()(name="mrp", directed=True, strict=False)
    picture.graph_attr.update(layout=engine, fontname=FONT, labelloc="t", pad=0.15, outputorder="edgesfirst")
    picture.node_attr.update(NODE, fontname=FONT, fontcolor="#1b2430", margin="0.07,0.04", width=0, height=0)
    picture.edge_attr.update(EDGE, fontname=FONT)
    return picture


def measure(texts: Sequence[str], shape: str = "box") -> list[Point]:
    """The width and height of each label in this machine's fonts, with its box or "plain"."""
    ruler = blank("nop2")
    names = {text: str(index) for index, text in enumerate(dict.fromkeys(texts))}
    for text, name in names.items():
        ruler.add_node(name, label=text, shape=shape, pos="0,0")
    ruler.layout("nop2")
    boxes = (ruler.get_node(names[text]).attr for text in texts)
    return [(float(box["width"]) * INCH, float(box["height"]) * INCH) for box in boxes]


class Canvas:
    def __init__(self, graph: Graph, engine: str) -> None:
        self.picture = blank(engine)
        self.picture.graph_attr["label"] = labels.caption(graph, with_text=engine == "dot")
        self.tops = set(graph.tops)

    def node(self, node: Node, label: str, **attributes: Any) -> None:
        name = node_name(node.id)
        style = attributes | (TOP if node.id in self.tops else {})
        self.picture.add_node(name, id=name, label=label, **style)

    def edge(self, index: int, edge: Edge, label: str, **attributes: Any) -> None:
        name = f"e{index}"
        style = attributes | (REMOTE if edge.is_remote else {})
        self.picture.add_edge(
            node_name(edge.source), node_name(edge.target), name, id=name, label=label, **style
        )

    def top(self, node_id: int, tip: Point | None = None, length: float = 0) -> None:
        """An arrow down to a top node. Without a `tip`, Graphviz places it."""
        name, colour = f"top{node_id}", str(TOP["color"])
        sign, arrow = {}, {}
        if tip:
            x, y = tip
            sign, arrow = {"pos": at((x, y + length + 8))}, {"pos": spline(rounded([(x, y + length), tip]))}
        label = labels.stack([labels.line("top", 10, colour, bold=True)])
        self.picture.add_node(name, id=name, label=label, **BARE, **sign)
        self.picture.add_edge(
            name, node_name(node_id), id=f"{name}-arrow", color=colour, penwidth=1.4, **arrow
        )


def at(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


def towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / (math.dist(start, end) or 1)
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def rounded(corners: Sequence[Point]) -> list[Point]:
    """The control points of cubic curves that follow a broken line and round its corners."""
    points = [corners[0]]
    for (before, corner), after in zip(pairwise(corners), corners[2:], strict=False):
        radius = min(CORNER, math.dist(before, corner) / 2, math.dist(corner, after) / 2)
        entry, leaving = towards(corner, before, radius), towards(corner, after, radius)
        points += [points[-1], entry, entry]
        points += [towards(corner, before, radius / 2), towards(corner, after, radius / 2), leaving]
    return [*points, points[-1], corners[-1], corners[-1]]


def spline(points: Sequence[Point]) -> str:
    """Graphviz's `pos` for cubic curves, cut short to leave room for an arrowhead at their end."""
    tip = points[-1]
    base = towards(tip, next((point for point in reversed(points) if point != tip), tip), ARROW)
    tail = [base if point == tip else point for point in points[-2:]]
    return " ".join([f"e,{at(tip)}", *map(at, [*points[:-2], *tail])])
