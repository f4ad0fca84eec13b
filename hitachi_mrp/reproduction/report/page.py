"""A self-contained page of sections, and the blocks that fill them. A plain `str` always stays text."""

import base64
import functools
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from hitachi_mrp.files import RESOURCES, read_text
from hitachi_mrp.reproduction.report.table import Table

TEMPLATES = RESOURCES / "report"
OPEN_NOTES = 4  # more than these are folded away
LONGEST_NAME = 24  # a column of text with a longer cell is prose, and wraps


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Markup]

    @property
    def anchor(self) -> str:
        return re.sub(r"\W+", "-", self.title.lower())


class Card(NamedTuple):
    """A headline number, with its verdict and the caveats that affect it."""

    name: str
    value: str
    verdict: str
    details: Sequence[str]
    caveats: Sequence[str]


def page(title: str, subtitle: str, sections: Sequence[Section]) -> str:
    """The page may run its own script and no other, and can load nothing."""
    script = "".join(read_text(TEMPLATES / name) for name in ("page.js", "marks.js", "browser.js"))
    return (
        _environment()
        .get_template("page.html")
        .render(
            title=title,
            subtitle=subtitle,
            sections=sections,
            style=Markup("".join(read_text(TEMPLATES / name) for name in ("page.css", "browser.css"))),
            script=Markup(script),
            script_digest=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
        )
    )


def paragraph(text: str, style: Literal["notes"] | None = None) -> Markup:
    return macros().paragraph(text, style)


def absent(text: str) -> Markup:
    """One line on what a section lacks."""
    return macros().paragraph(text, "absent")


def heading(text: str) -> Markup:
    return macros().heading(text)


def bullets(items: Sequence[str]) -> Markup:
    return macros().bullets(items)


def table(content: Table, *, titled: bool = True) -> Markup:
    rows = [row for section in content.sections for row in section]
    styles: list[str | None] = [None] * len(content.header)
    for column in content.text_columns:
        styles[column] = "prose" if any(len(row[column]) > LONGEST_NAME for row in rows) else "text"
    return macros().table(content, titled, styles, titled and len(content.notes) > OPEN_NOTES)


def figures(plots: Sequence[str], caption: str) -> Markup:
    """The SVG of `plots.py`, side by side where there is room."""
    return macros().figures([Markup(svg[svg.index("<svg") :]) for svg in plots], caption)


def cards(items: Sequence[Card]) -> Markup:
    return macros().cards(items)


def verdict_links(items: Sequence[tuple[str, str, str]]) -> Markup:
    """A list of statements, each with its verdict and the anchor of its evidence."""
    return macros().verdict_links(items)


def definitions(items: Mapping[str, str]) -> Markup:
    return macros().definitions(items)


def folded(title: str, *blocks: Markup, anchor: str | None = None) -> Markup:
    """The blocks are hidden until they are opened, printed or reached by a link to `anchor`."""
    return macros().folded(title, blocks, anchor)


def folded_table(content: Table, anchor: str | None = None) -> Markup:
    return folded(content.title, table(content, titled=False), anchor=anchor)


def macros() -> Any:
    return _environment().get_template("blocks.html").module


@functools.cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
