"""Small SVG to stand inside a web page, with names for its parts."""

import re

from hitachi_mrp.graphs.drawing.canvas import FONT
from hitachi_mrp.graphs.drawing.pictures import compose
from hitachi_mrp.graphs.graph import Graph

CORNER = 6

_UNSEEN = re.compile(r"<!--.*?-->|<title>.*?</title>|\n", re.DOTALL)
_DEFAULTS = re.compile(rf' (font-family="{FONT}"|text-anchor="start"|xml:space="\w+"|xmlns:xlink="[^"]*")')
_BOX = re.compile(r'(class="node[^"]*">)<path ([^>]*) d="([^"]*)"')
_BACKING = re.compile(r'<polygon (fill="white" stroke="none") points="([^"]*)"')
_TAG = re.compile(r"<[^>]*>")
_POSITIONS = re.compile(r' (d|points|x|y)="[^"]*')
_NUMBER = re.compile(r"-?[\d.]+")


def inline_svg(graph: Graph) -> str:
    """The picture without its caption, in the page's font.

    A page holds many pictures, so the ids that `compose` describes become `data-part` attributes.
    """
    picture = compose(graph)
    picture.graph_attr["label"] = ""
    svg = picture.draw(format="svg", prog=picture.graph_attr["layout"]).decode()
    svg = _UNSEEN.sub("", svg[svg.index("<svg") :])
    svg = _BOX.sub(lambda box: f'{box[1]}<rect {box[2]} {_bounds(box[3])} rx="{CORNER}"', svg)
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
