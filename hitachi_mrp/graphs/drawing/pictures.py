"""From a graph to the layout that suits it, and from there to a file, a notebook or a web page."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import count
from typing import TYPE_CHECKING

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.drawing.arcs import draw_arcs
from hitachi_mrp.graphs.drawing.canvas import FONT, INCH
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

LONGEST_STEM = 100

# What `inline_svg` finds in Graphviz's SVG, to shorten it.
_BOX_RADIUS = 6
_UNSEEN = re.compile(r"<!--.*?-->|<title>.*?</title>|\n", re.DOTALL)
_DEFAULTS = re.compile(rf' (font-family="{FONT}"|text-anchor="start"|xml:space="\w+"|xmlns:xlink="[^"]*")')
_BOX = re.compile(r'(class="node[^"]*">)<path ([^>]*) d="([^"]*)"')
_BACKING = re.compile(r'<polygon (fill="white" stroke="none") points="([^"]*)"')
_TAG = re.compile(r"<[^>]*>")
_POSITIONS = re.compile(r' (d|points|x|y)="[^"]*')
_NUMBER = re.compile(r"-?[\d.]+")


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


def _check(graph: Graph) -> None:
    name = f"cannot draw graph {graph.id!r}"
    details = sum(len(node.properties) + len(node.anchors) for node in graph.nodes)
    sizes = (len(graph.nodes), len(graph.edges), details, len(graph.text or ""))
    for (what, limit), size in zip(LIMITS.items(), sizes, strict=True):
        if size > limit:
            raise UserError(f"{name}: it has {size:,} {what}, and the limit is {limit:,}")
    for fault in broken_references(graph):
        raise UserError(f"{name}: {fault}")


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


def _resolution(picture: "AGraph") -> float:
    left, bottom, right, top = (float(side) / INCH for side in picture.graph_attr["bb"].split(","))
    width, height = right - left + 1, top - bottom + 1  # an inch covers the margins
    return min(PNG_DPI, PNG_SIDE / max(width, height), math.sqrt(PNG_PIXELS / (width * height)))


def notebook_svg(graph: Graph) -> str | None:
    """None makes a notebook show the graph as text."""
    try:
        return draw(graph).decode()
    except UserError as error:
        warnings.warn(str(error), stacklevel=2)
        return None


def inline_svg(graph: Graph) -> str:
    """Small SVG for a web page: the picture without its caption, in the page's font.

    A page holds many pictures, so the ids that `compose` describes become `data-part` attributes.
    """
    picture = compose(graph)
    picture.graph_attr["label"] = ""
    svg = picture.draw(format="svg", prog=picture.graph_attr["layout"]).decode()
    svg = _UNSEEN.sub("", svg[svg.index("<svg") :])
    svg = _BOX.sub(lambda box: f'{box[1]}<rect {box[2]} {_bounds(box[3])} rx="{_BOX_RADIUS}"', svg)
    svg = _BACKING.sub(lambda backing: f"<rect {backing[1]} {_bounds(backing[2])}", svg)
    return _TAG.sub(lambda tag: _shortened(tag.group()), svg)


def _bounds(points: str) -> str:
    """Graphviz spends 50 numbers on a rounded box."""
    numbers = [*map(float, _NUMBER.findall(points))]
    xs, ys = numbers[::2], numbers[1::2]
    return f'x="{min(xs)}" y="{min(ys)}" width="{max(xs) - min(xs):.0f}" height="{max(ys) - min(ys):.0f}"'


def _shortened(tag: str) -> str:
    tag = _DEFAULTS.sub("", tag).replace(' id="', ' data-part="')
    return _POSITIONS.sub(lambda positions: _NUMBER.sub(_to_a_half, positions.group()), tag)


def _to_a_half(number: re.Match[str]) -> str:
    """Half a point is too little to see, and the digits past it are most of a compressed picture."""
    return f"{round(2 * float(number.group())) / 2:g}"


def file_stems(graphs: Iterable[Graph]) -> Iterator[str]:
    """`framework-id`, in characters that every file system takes, and distinct even where case is ignored."""
    repeats: dict[str, Iterator[int]] = {}
    for graph in graphs:
        framework = re.sub(r"[^A-Za-z0-9]", "_", graph.framework) or "_"
        stem = re.sub(r"[^A-Za-z0-9._-]", "_", f"{framework}-{graph.id}")[:LONGEST_STEM]
        number = next(repeats.setdefault(stem.lower(), count(1)))
        yield stem if number == 1 else f"{stem}+{number}"  # no stem has a plus sign of its own
