"""From a graph to the layout that suits it, and from there to a file's bytes."""

import math
import warnings
from typing import TYPE_CHECKING

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.drawing.arcs import draw_arcs
from hitachi_mrp.graphs.drawing.canvas import INCH
from hitachi_mrp.graphs.drawing.layers import draw_layers, layers_crossed
from hitachi_mrp.graphs.drawing.tree import draw_tree, is_over_terminals
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.validation import broken_references

if TYPE_CHECKING:
    from pygraphviz import AGraph

FORMATS = ("svg", "png", "dot")

LIMITS = {"nodes": 2000, "edges": 4000, "properties and anchors": 10_000, "characters of text": 10_000}
MOST_LAYERS_CROSSED = 2000  # `dot` can take minutes past this, and cannot be interrupted

PNG_DPI = 144
PNG_SIDE = 32_000  # Cairo's limit is 32,767 pixels
PNG_PIXELS = 30_000_000


def draw(graph: Graph, format: str = "svg") -> bytes:
    """A picture of the graph, as the content of an SVG, PNG or DOT file."""
    return render(compose(graph), format)


def compose(graph: Graph) -> "AGraph":
    """The picture as a Graphviz graph, which can be restyled before `render`.

    The node with id 3 is named `n3`, and `graph.edges[5]` has the key `e5`. They are the SVG's ids too.
    """
    _check(graph)
    if graph.framework in {"dm", "psd"}:
        return draw_arcs(graph).picture
    if graph.framework == "ucca" and is_over_terminals(graph):
        return draw_tree(graph).picture
    if layers_crossed(graph) > MOST_LAYERS_CROSSED:
        return draw_arcs(graph).picture
    return draw_layers(graph).picture


def render(picture: "AGraph", format: str = "svg") -> bytes:
    if format not in FORMATS:
        raise UserError(f"cannot draw as {format!r}: the formats are {', '.join(FORMATS)}")
    source = picture.to_string()
    if format == "dot":
        return source.encode()
    picture = type(picture)().from_string(source)  # a layout would change the caller's
    picture.layout(picture.graph_attr["layout"])
    picture.graph_attr.update(layout="nop2", dpi=_resolution(picture) if format == "png" else INCH)
    return picture.draw(format=format)


def notebook_svg(graph: Graph) -> str | None:
    """None makes a notebook show the graph as text."""
    try:
        return draw(graph).decode()
    except UserError as error:
        warnings.warn(str(error), stacklevel=2)
        return None


def _resolution(picture: "AGraph") -> float:
    left, bottom, right, top = (float(side) / INCH for side in picture.graph_attr["bb"].split(","))
    width, height = right - left + 1, top - bottom + 1  # an inch covers the margins
    return min(PNG_DPI, PNG_SIDE / max(width, height), math.sqrt(PNG_PIXELS / (width * height)))


def _check(graph: Graph) -> None:
    name = f"cannot draw graph {graph.id!r}"
    details = sum(len(node.properties) + len(node.anchors) for node in graph.nodes)
    sizes = (len(graph.nodes), len(graph.edges), details, len(graph.text or ""))
    for (what, limit), size in zip(LIMITS.items(), sizes, strict=True):
        if size > limit:
            raise UserError(f"{name}: it has {size:,} {what}, and the limit is {limit:,}")
    for fault in broken_references(graph):
        raise UserError(f"{name}: {fault}")
