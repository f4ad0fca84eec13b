"""Small SVG to stand inside a web page, with names for its parts."""

import re

from hitachi_mrp.graphs.drawing.canvas import FONT
from hitachi_mrp.graphs.drawing.pictures import compose
from hitachi_mrp.graphs.graph import Graph

_UNSEEN = re.compile(r"<!--.*?-->|<title>.*?</title>|\n", re.DOTALL)
_DEFAULTS = re.compile(rf' (font-family="{FONT}"|text-anchor="start"|xml:space="\w+"|xmlns:xlink="[^"]*")')
_TAG = re.compile(r"<[^>]*>")
_SHAPE = re.compile(r'(?<= d=")[^"]*|(?<= points=")[^"]*')
_DECIMAL = re.compile(r"\d+\.\d+")


def inline_svg(graph: Graph) -> str:
    """The picture without its caption, in the page's font.

    A page holds many pictures, so the ids that `compose` describes become `data-part` attributes.
    """
    picture = compose(graph)
    picture.graph_attr["label"] = ""
    svg = picture.draw(format="svg", prog=picture.graph_attr["layout"]).decode()
    svg = _UNSEEN.sub("", svg[svg.index("<svg") :])
    return _TAG.sub(lambda tag: _shortened(tag.group()), svg)


def _shortened(tag: str) -> str:
    tag = _DEFAULTS.sub("", tag).replace(' id="', ' data-part="')
    return _SHAPE.sub(lambda shape: _DECIMAL.sub(_to_a_half, shape.group()), tag)


def _to_a_half(number: re.Match[str]) -> str:
    """Half a point is too little to see, and the digits past it are most of a compressed picture."""
    return f"{round(2 * float(number.group())) / 2:g}"
