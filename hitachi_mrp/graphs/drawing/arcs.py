"""Arcs over the words, for DM and PSD. It suits any graph, in time that hardly depends on its shape."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from hitachi_mrp.graphs.drawing import labels
from hitachi_mrp.graphs.drawing.canvas import (
    CORNER,
    Canvas,
    Word,
    add_words,
    at,
    measure,
    rounded,
    spline,
    words_in_order,
)
from hitachi_mrp.graphs.graph import Graph

STOREY = 21
FOOT_SPACE = 9


@dataclass
class Arc:
    left: int  # places in the row
    right: int
    label: str
    label_width: float
    level: int = 0
    left_foot: float = 0  # from the middle of the word
    right_foot: float = 0


def draw_arcs(graph: Graph) -> Canvas:
    words = words_in_order(graph.nodes, graph.text)
    place = {word.node.id: index for index, word in enumerate(words) if word.node}
    texts = [labels.edge_label(edge) for edge in graph.edges]
    arcs = []
    for edge, text, (width, _) in zip(graph.edges, texts, measure(texts), strict=True):
        left, right = sorted((place[edge.source], place[edge.target]))
        arcs.append(Arc(left, right, text, width))
    skyline = _stack(arcs, len(words))
    top_feet = _spread_feet(arcs, words, {place[top] for top in graph.tops})
    _space_words(arcs, words)

    canvas = Canvas(graph, "nop2")
    add_words(canvas, words)
    legs = [(words[arc.left].x + arc.left_foot, arc.level) for arc in arcs]
    legs += [(words[arc.right].x + arc.right_foot, arc.level) for arc in arcs]
    legs += [(words[index].x + foot, max(skyline) + 1) for index, foot in top_feet.items()]
    leg_xs, leg_levels = np.array(sorted(legs)).reshape(-1, 2).T
    for index, (edge, arc) in enumerate(zip(graph.edges, arcs, strict=True)):
        left_x, right_x = words[arc.left].x + arc.left_foot, words[arc.right].x + arc.right_foot
        y = _height(arc.level)
        corners = [(left_x, 0), (left_x, y), (right_x, y), (right_x, 0)]
        path = rounded(corners if place[edge.source] == arc.left else corners[::-1])
        label_x = _label_x(left_x, right_x, arc.label_width, leg_xs[leg_levels > arc.level])
        canvas.edge(index, edge, arc.label, pos=spline(path), lp=at((label_x, y)))
    for top in sorted(canvas.tops):
        index = place[top]
        level = max(skyline[3 * index : 3 * index + 3])
        canvas.top(top, (words[index].x + top_feet[index], 0), _height(level) + STOREY / 1.5)
    return canvas


def _height(level: int) -> float:
    return 5 + STOREY * level


def _label_x(left: float, right: float, width: float, uprights: np.ndarray) -> float:
    """The middle of the widest stretch of an arc that no upright line crosses, if the label fits there."""
    cuts = np.concatenate([[left], uprights[(left < uprights) & (uprights < right)], [right]])
    widest = np.diff(cuts).argmax()
    start, end = cuts[widest : widest + 2]
    return (start + end) / 2 if end - start >= width else (left + right) / 2


def _stack(arcs: list[Arc], length: int) -> list[int]:
    """Put each arc above the shorter ones that it overlaps.

    Returns the highest level over the left side, the middle and the right side of each word.
    """
    skyline = [0] * (3 * length)
    for arc in sorted(arcs, key=lambda arc: arc.right - arc.left):
        start, end = sorted((3 * arc.left + 2, 3 * arc.right))
        arc.level = 1 + max(skyline[start : end + 1])
        skyline[start : end + 1] = [arc.level] * (end + 1 - start)
    return skyline


def _spread_feet(arcs: list[Arc], words: list[Word], tops: set[int]) -> dict[int, float]:
    """Give each arc its own spot on a word, the lowest outermost, so that they do not cross there.

    Returns the spots of the top arrows.
    """
    arriving, leaving = defaultdict(list), defaultdict(list)
    for arc in sorted(arcs, key=lambda arc: arc.level):
        arriving[arc.right].append(arc)
        leaving[arc.left].append(arc)
    top_feet = {}
    for index, word in enumerate(words):
        count = len(arriving[index]) + (index in tops) + len(leaving[index])
        word.width = max(word.width, FOOT_SPACE * (count + 1))
        feet = (FOOT_SPACE * (rank - (count - 1) / 2) for rank in range(count))
        for arc in arriving[index]:
            arc.right_foot = next(feet)
        if index in tops:
            top_feet[index] = next(feet)
        for arc in reversed(leaving[index]):
            arc.left_foot = next(feet)
    return top_feet


def _space_words(arcs: list[Arc], words: list[Word]) -> None:
    """Move words apart until every label fits on its arc."""
    arriving = defaultdict(list)
    for arc in arcs:
        if arc.left < arc.right:
            arriving[arc.right].append(arc)
    for index, word in enumerate(words[1:], start=1):
        word.follow(words[index - 1])
        for arc in arriving[index]:
            label_end = words[arc.left].x + arc.left_foot + arc.label_width + CORNER
            word.x = max(word.x, label_end - arc.right_foot)
