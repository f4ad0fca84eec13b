"""`hitachi-mrp compare`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hitachi_mrp.cli.scored_files import (
    LOWER_BOUND,
    FormatOption,
    FrameworkOption,
    GoldArgument,
    HtmlOption,
    JsonOption,
    Metric,
    MetricOption,
    PairByOption,
    Screen,
    Search,
    SearchOption,
    WikiOption,
    count_graphs,
    score_files,
)

if TYPE_CHECKING:
    from hitachi_mrp.scoring.evaluation import Comparison, Contrast

ROWS_SHOWN = 10
LONGEST_NAME = 90


def compare(
    gold: GoldArgument,
    a: Annotated[Path, typer.Argument(metavar="A", help="One parser's graphs, such as the baseline's.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="Another's. The difference is B minus A.")],
    metric: MetricOption = Metric.MRP,
    search: SearchOption = Search.EXACT,
    frameworks: FrameworkOption = None,
    format: FormatOption = None,
    as_json: JsonOption = False,
    html: HtmlOption = None,
    wiki: WikiOption = False,
    pair_by: PairByOption = None,
) -> None:
    """Compare two parsers on the same gold graphs, with a paired interval and a p-value."""
    from hitachi_mrp.scoring.evaluation import Comparison
    from hitachi_mrp.scoring.metrics import TITLES
    from hitachi_mrp.scoring.significance import FEWEST_SENTENCES

    files = score_files(
        gold,
        [a, b],
        metric=metric,
        search=search,
        frameworks=frameworks or [],
        format=format,
        wiki=wiki,
        pair_by=pair_by,
        by_label=not as_json,
        html=html,
    )
    first, second = files.systems
    comparisons = {name: Comparison(first[name], second[name]) for name in first}
    summaries = {name: _summary(each, TITLES[metric]) for name, each in comparisons.items()}
    legend = [f"A is {a}", f"B is {b}"]
    if any(len(each.pairs) < FEWEST_SENTENCES for each in first.values()):
        files.warnings.append(f"On fewer than {FEWEST_SENTENCES} graphs, an interval tends to be too narrow")

    if as_json:
        typer.echo(json.dumps({name: each.as_json() for name, each in comparisons.items()}, indent=1))
    else:
        screen = Screen()
        for line in legend:
            screen.line(line)
        for name, comparison in comparisons.items():
            screen.line("")
            for number, line in enumerate(summaries[name]):
                screen.line(line, bold=not number)
            _print_contrasts(screen, comparison)
    files.warn()
    if html:
        summary = [". ".join(lines) + "." for lines in (legend, *summaries.values())]
        files.write_page(html, f"{a.name} and {b.name} against {gold.name}", ["A", "B"], summary)


def _summary(comparison: "Comparison", metric: str) -> list[str]:
    a, b = (
        f"{each.f1:.4f}" + f" ({LOWER_BOUND})" * bool(each.score.inexact)
        for each in (comparison.a, comparison.b)
    )
    low, high = comparison.interval
    gains = [each.gain for each in comparison.sentences()]
    return [
        f"{comparison.a.framework}: {count_graphs(len(comparison.a.pairs))}",
        f"{metric} F1: A {a}, B {b}",
        f"B minus A: {comparison.difference:+.4f}, 95% interval {low:+.4f} to {high:+.4f}, "
        f"p = {comparison.p:.4f}",
        f"B has fewer errors than A on {count_graphs(sum(gain > 0 for gain in gains))}, "
        f"and more on {sum(gain < 0 for gain in gains)}",
    ]


def _print_contrasts(screen: Screen, comparison: "Comparison") -> None:
    """The labels and the sentences on which the two systems' numbers of errors differ most."""
    from hitachi_mrp.graphs.drawing.labels import shorten

    texts = {pair.gold.id: pair.gold.text or "" for pair in comparison.a.pairs}
    sentences = [
        each._replace(name=shorten(f"{each.name} {texts[each.name]}".strip(), LONGEST_NAME))
        for each in comparison.sentences()[:ROWS_SHOWN]
    ]
    tables = {"Edge label": comparison.labels("edges"), "Node label": comparison.labels("nodes")}
    for title, contrasts in (tables | {"Sentence": sentences}).items():
        if contrasts:
            headings = title, "F1 A", "F1 B", "Errors A", "Errors B"
            screen.table(headings, map(_cells, contrasts[:ROWS_SHOWN]))


def _cells(contrast: "Contrast") -> tuple[str, ...]:
    name, a, b = contrast
    return name, f"{a.f:.4f}", f"{b.f:.4f}", str(a.errors), str(b.errors)
