"""What every layout draws with: the Graphviz graph, its colours and names, a row of words, and curves.

Lengths are in points, and y grows upwards. The upper edge of the row of words is the line y = 0.
"""

import functools
import math
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.graphs.drawing import labels
from hitachi_mrp.graphs.graph import Edge, Graph, Node

if TYPE_CHECKING:
    from pygraphviz import AGraph

Point = tuple[float, float]

INCH = 72
ARROW = 7
CORNER = 9
WORD_SPACE = 7
FONT = "DejaVu Sans,Verdana,sans-serif"  # alike in width, so an SVG made with one fits the other

NODE = {"shape": "box", "style": "rounded,filled", "color": "#8da4c0", "fillcolor": "#f1f5fb"}
TOP = {"color": "#c2820e", "fillcolor": "#fff3d6", "penwidth": 1.6}
EDGE = {"color": "#56677d", "fontcolor": "#1f4e8c", "arrowsize": ARROW / 10}
REMOTE = {"color": "#a8449a", "fontcolor": "#a8449a", "style": "dashed"}
BARE = {"shape": "plain", "style": "solid"}

STDERR = 2


class Canvas:
    def __init__(self, graph: Graph, engine: str) -> None:
        self.picture = _blank(engine)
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


def node_name(node_id: int) -> str:
    return f"n{node_id}"


def measure(texts: Sequence[str], shape: str = "box") -> list[Point]:
    """The width and height of each label in this machine's fonts, with its box or "plain"."""
    ruler = _blank("nop2")
    names = {text: str(index) for index, text in enumerate(dict.fromkeys(texts))}
    for text, name in names.items():
        ruler.add_node(name, label=text, shape=shape, pos="0,0")
    ruler.layout("nop2")
    boxes = (ruler.get_node(names[text]).attr for text in texts)
    return [(float(box["width"]) * INCH, float(box["height"]) * INCH) for box in boxes]


def _blank(engine: str) -> "AGraph":
    """`engine` is "dot", or "nop2" to keep the positions that are given."""
    picture = load_graphviz()(name="mrp", directed=True, strict=False)
    picture.graph_attr.update(layout=engine, fontname=FONT, labelloc="t", pad=0.15, outputorder="edgesfirst")
    picture.node_attr.update(NODE, fontname=FONT, fontcolor="#1b2430", margin="0.07,0.04", width=0, height=0)
    picture.edge_attr.update(EDGE, fontname=FONT)
    return picture


@dataclass
class Word:
    node: Node | None  # None for a word that is not in the graph
    label: str
    width: float
    height: float
    x: float = 0

    def follow(self, previous: "Word") -> None:
        self.x = previous.x + (previous.width + self.width) / 2 + WORD_SPACE


def words_in_order(nodes: Sequence[Node], text: str | None) -> list[Word]:
    """The nodes and the words that they leave out. A node with no anchor follows the node before it."""
    entries: list[tuple[int, Node | None, str]] = []
    position = 0
    left_out = list(text or "")
    for node in nodes:
        position = min(node.anchors)[0] if node.anchors else position
        label = (labels.word_label if _is_word(node) else labels.concept_label)(node, text)
        entries.append((position, node, label))
        for start, end in node.anchors:
            span = slice(max(start, 0), max(end, 0))
            left_out[span] = " " * len(left_out[span])
    for word in re.finditer(r"\S+", "".join(left_out)):
        entries.append((word.start(), None, labels.stack([labels.line(word.group(), 13, labels.GREY)])))
    entries.sort(key=lambda entry: entry[0])
    sizes = measure([label for _, _, label in entries])
    return [Word(node, label, *size) for (_, node, label), size in zip(entries, sizes, strict=True)]


def add_words(canvas: Canvas, words: Sequence[Word]) -> None:
    for index, word in enumerate(words):
        place = {"pos": at((word.x, -word.height / 2)), "width": f"{word.width / INCH:.3f}"}
        if word.node:
            kind = {"class": "word"} if _is_word(word.node) else {}  # tells a page the order of its rows
            canvas.node(word.node, word.label, **place, **kind)
        else:
            canvas.picture.add_node(
                f"w{index}", id=f"w{index}", label=word.label, shape="none", style="solid", **place
            )


def _is_word(node: Node) -> bool:
    return bool(node.anchors) or not node.label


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


@functools.cache
def load_graphviz() -> type["AGraph"]:
    try:
        from pygraphviz import AGraph
    except ImportError as error:
        raise UnavailableError(f"drawing needs pygraphviz: pip install 'pygraphviz>=2' ({error})") from None
    _load_fonts(AGraph(string="graph { a }"))
    return AGraph


def _load_fonts(trial: "AGraph") -> None:
    """The bundled Fontconfig warns, once and from C, about each newer setting in the system's files."""
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        original = os.dup(STDERR)
        os.dup2(messages.fileno(), STDERR)
        try:
            trial.layout("dot")
        finally:
            os.dup2(original, STDERR)
            os.close(original)
        messages.seek(0)
        sys.stderr.writelines(line for line in messages if not line.startswith("Fontconfig warning"))
