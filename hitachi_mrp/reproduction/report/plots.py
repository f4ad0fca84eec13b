"""Plots as SVG text. Each is narrow enough for a phone, reads without colour, and is the same every time."""

import html
import io
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from hitachi_mrp.reproduction.report.comparison import Comparison

WIDTH, ROW = 4.4, 0.25  # inches
LABEL_WIDTH = 27  # characters
OURS, PUBLISHED, FAINT = "#1f4e8c", "#a85f00", "#aab3bf"
COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#1b2430",
    "#e69f00",
    "#56b4e9",
    "#7b3294",
    "#8c510a",
    "#7f8f00",
)
DASHES = ("-", "--", "-.", ":", (0, (6, 1.5)), (0, (4, 1, 1, 1, 1, 1)))

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "report",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "axes.axisbelow": True,
    "grid.color": "#e8ebef",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "legend.columnspacing": 1.2,
}
_PUBLISHED: dict[str, Any] = {"marker": "D", "ms": 5, "color": PUBLISHED, "mfc": "white", "ls": ""}
_OURS: dict[str, Any] = {"marker": "o", "ms": 5, "color": OURS}


class Change(NamedTuple):
    name: str
    value: float
    low: float
    high: float


class Curve(NamedTuple):
    name: str  # curves of one name look alike
    points: Sequence[tuple[int, float]]  # by epoch
    kept: int | None = None  # the epoch
    is_faint: bool = False  # for one of a crowd, which is drawn in grey behind the others


def comparison_plot(groups: Mapping[str, Sequence[Comparison]], title: str = "", measure: str = "F1") -> str:
    """Published against reproduced. Each group stands under its name, unless that is empty."""
    rows: list[str | Comparison] = []
    for name, comparisons in groups.items():
        rows += [name, *comparisons] if name else comparisons
    with _style():
        figure, axes = _rows(
            [row if isinstance(row, str) else row.name for row in rows], title, measure, 0.25
        )
        for y, (row, label) in enumerate(zip(rows, axes.get_yticklabels(), strict=True)):
            if isinstance(row, str):
                label.set_fontweight("bold")
                continue
            if row.interval:
                axes.plot(row.interval, [y, y], color=OURS)
            for score, look in ((row.published, _PUBLISHED), (row.reproduced, _OURS)):
                if score is not None:
                    axes.plot(score, y, **look)
        keys = [Line2D([], [], **_PUBLISHED), Line2D([], [], **_OURS)]
        figure.legend(keys, ["published", "ours, with its 95% interval"], loc="outside lower right", ncols=2)
        return _svg(figure, title, f"published {measure} and ours, with its 95% interval")


def interval_plot(changes: Sequence[Change], title: str, measure: str = "change in F1") -> str:
    """A forest plot. A dot is hollow if its interval includes zero."""
    with _style():
        figure, axes = _rows([change.name for change in changes], title, measure)
        axes.axvline(0, color="0.2", linewidth=0.8)
        for y, (_, value, low, high) in enumerate(changes):
            axes.plot([low, high], [y, y], color=OURS)
            axes.plot(value, y, **_OURS, mfc="white" if low <= 0 <= high else OURS)
        return _svg(figure, title, f"{measure}, with 95% intervals")


def curve_plot(curves: Sequence[Curve], title: str, measure: str, names: Sequence[str] = ()) -> str:
    """A dot marks the epoch that was kept. Plots that are given the same `names` give each the same look."""
    names = list(dict.fromkeys([*names, *(curve.name for curve in curves if not curve.is_faint)]))
    legend_rows = ceil(len({curve.name for curve in curves}) / 2)
    with _style():
        figure, axes = _figure(2.8 + 0.18 * legend_rows, title)
        keys = {}
        for name, points, kept, is_faint in curves:
            epochs, values = [epoch for epoch, _ in points], [value for _, value in points]
            if is_faint:
                [keys[name]] = axes.plot(epochs, values, color=FAINT, lw=0.6, zorder=1)
                continue
            look = names.index(name)
            colour, dashes = COLOURS[look % len(COLOURS)], DASHES[look % len(DASHES)]
            dots = [at for at, epoch in enumerate(epochs) if epoch == kept or len(epochs) == 1]
            [keys[name]] = axes.plot(epochs, values, color=colour, ls=dashes, lw=1.3)
            axes.plot([epochs[at] for at in dots], [values[at] for at in dots], "o", ms=4, color=colour)
        axes.set(xlabel="epoch", ylabel=measure)
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
        axes.grid(axis="y")
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=2)
        return _svg(figure, title, f"{measure} by epoch")


@contextmanager
def _style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]):  # "default" sets the user's own style aside
        yield


def _figure(height: float, title: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    if title:
        figure.suptitle(textwrap.fill(title, 50), x=0.01, ha="left", size=10, weight="bold")
    return figure, figure.subplots()


def _rows(names: Sequence[str], title: str, measure: str, legend_height: float = 0) -> tuple[Figure, Axes]:
    labels = [textwrap.fill(name, LABEL_WIDTH, max_lines=3, placeholder="…") for name in names]
    row_height = max([ROW, *(0.16 * (1 + label.count("\n")) + 0.04 for label in labels)])
    figure, axes = _figure(row_height * len(names) + 0.8 + legend_height, title)
    axes.set_yticks(range(len(names)), labels)
    axes.set(xlabel=measure, ylim=(len(names) - 0.4, -0.6))
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.spines["left"].set_visible(False)
    axes.grid()
    return figure, axes


def _svg(figure: Figure, title: str, shows: str) -> str:
    """The SVG has a name for screen readers. It has no date, repeatable ids or digits that no one sees."""
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    svg = re.sub(r'(?<=<g) id="[^"]*"|(?<=\n) +| +(?=\n)', "", text.getvalue())
    svg = re.sub(r"<[^>]*>", lambda tag: re.sub(r"(\.\d\d)\d+", r"\1", tag.group()).replace("\n", " "), svg)
    name = html.escape(f"{title}: {shows}" if title else shows)
    return svg.replace("<svg ", f'<svg role="img" aria-label="{name}" ', 1)
