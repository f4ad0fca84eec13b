"""The row of words under arcs or a tree. Its upper edge is the line y = 0."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hitachi_mrp.graphs.drawing import labels
from hitachi_mrp.graphs.drawing.canvas import INCH, Canvas, at, measure
from hitachi_mrp.graphs.graph import Node

SPACE = 7


@dataclass
class Word:
    node: Node | None  # None for a word that is not in the graph
    label: str
    width: float
    height: float
    x: float = 0

    def follow(self, previous: "Word") -> None:
        self.x = previous.x + (previous.width + self.width) / 2 + SPACE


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
