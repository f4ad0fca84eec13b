"""Graphviz's HTML-like labels. All of a user's text enters a picture through `escape`."""

import html
import textwrap
import unicodedata
from collections.abc import Iterable

from hitachi_mrp.graphs.graph import Edge, Graph, Node, Value

GREY = "#66707c"
GREEN = "#1c7049"

LONGEST_LINE = 100
LONGEST_QUOTE = 28


def escape(text: str) -> str:
    has_width = any(unicodedata.category(character) not in {"Cf", "Mn", "Me"} for character in text)
    # Graphviz expands \N, \G and their kin in HTML-like labels too.
    return html.escape("".join(map(_visible if has_width else _code, text))).replace("\\", "\\\\")


def _visible(character: str) -> str:
    """A stand-in for what XML forbids, or what would break the line."""
    if character < " ":
        return chr(ord("␀") + ord(character))
    if unicodedata.category(character) in {"Cc", "Cs", "Zl", "Zp"} or character in "\ufffe\uffff":
        return _code(character)
    return character


def _code(character: str) -> str:
    return f"<U+{ord(character):04X}>"


def shorten(text: str, longest: int = LONGEST_LINE) -> str:
    """Drop the middle of a long text, between words where it has any."""
    if len(text) <= longest:
        return text
    half = (longest - 3) // 2
    return f"{text[:half].rsplit(' ', 1)[0]} … {text[-half:].split(' ', 1)[-1]}"


def line(text: str, size: int, colour: str | None = None, *, bold: bool = False) -> str:
    """One row of a label. Without a colour it takes the `fontcolor` of its node or edge."""
    content = escape(shorten(text)) or " "  # Graphviz rejects an empty element
    content = f"<b>{content}</b>" if bold else content
    tint = f' color="{colour}"' if colour else ""
    return f'<tr><td><font point-size="{size}"{tint}>{content}</font></td></tr>'


def stack(lines: Iterable[str], attributes: str = 'cellpadding="1"') -> str:
    return f'<<table border="0" cellspacing="0" {attributes}>{"".join(lines) or line("", 9)}</table>>'


def anchored_text(node: Node, text: str | None) -> str:
    """A node's words. An anchor that is empty or outside the text shows as its positions."""
    text = text or ""
    result, reached = "", None
    for start, end in sorted(node.anchors):
        if reached is not None and start != reached:
            result += " … " if start < reached or text[reached:start].strip() else " "
        words = shorten(text[start:end]) if start >= 0 and end >= 0 else ""
        result += words if words.strip() and end <= len(text) else f"{words}⟨{start}:{end}⟩"
        reached = end
    return result


def word_label(node: Node, text: str | None) -> str:
    """The words above the lemma, the tag and the frame."""
    lines = [line(anchored_text(node, text) or "∅", 13, bold=True)]
    lines += [line(node.label, 10)] if node.label else []
    for name, value in node.properties:
        shown = _value(value) if name in {"pos", "frame"} else f"{name} {_value(value)}"
        lines.append(line(shown, 9, GREY if name == "pos" else GREEN))
    return stack(lines)


def concept_label(node: Node, text: str | None) -> str:
    """The concept above its properties and its words."""
    lines = [line(node.label, 12, bold=True)] if node.label else []
    lines += [line(f"{name} {_value(value)}", 10, GREEN) for name, value in node.properties]
    if node.anchors:
        lines.append(line(f"“{shorten(anchored_text(node, text), LONGEST_QUOTE)}”", 10, GREY))
    return stack(lines)


def edge_label(edge: Edge, *, on_line: bool = True) -> str:
    """On white, if it is to lie on its line. Dashes, not words, say that an edge is remote."""
    details = [f"{name} {_value(value)}" for name, value in edge.attributes if name != "remote"]
    text = ", ".join(filter(None, [edge.label, *details]))
    backing = 'cellpadding="1" bgcolor="white"' if on_line else 'cellpadding="3"'
    return stack([line(text, 10)], backing) if text else ""


def caption(graph: Graph, *, with_text: bool) -> str:
    lines = [line(f"{graph.framework} {graph.id}", 10, GREY)]
    if with_text:
        text = "".join(map(_visible, graph.text or ""))
        lines += [line(part, 13) for part in textwrap.wrap(text, 80, break_on_hyphens=False)]
    return stack([*lines, line("", 4)])


def _value(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
