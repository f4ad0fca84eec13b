"""`hitachi-mrp score`."""

import csv
import json
import re
import sys
from enum import StrEnum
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
    from hitachi_mrp.scoring.evaluation import Evaluation
    from hitachi_mrp.scoring.score import Rows

NODE_LABELS_SHOWN = 50
_FORMULA = re.compile(r"^(?=\s*[-+=@](?!\d+$))")  # the start of a cell that a spreadsheet would evaluate


class Breakdown(StrEnum):
    LABEL = "label"


def score(
    gold: GoldArgument,
    system: Annotated[Path, typer.Argument(metavar="SYSTEM", help="A parser's graphs, likewise.")],
    metric: MetricOption = Metric.MRP,
    search: SearchOption = Search.EXACT,
    frameworks: FrameworkOption = None,
    format: FormatOption = None,
    as_json: JsonOption = False,
    by: Annotated[
        Breakdown | None,
        typer.Option(help="Also score each label of edges and nodes, and AMR's fine-grained rows."),
    ] = None,
    per_graph: Annotated[
        bool, typer.Option("--per-graph", help="Print each graph's score as CSV, the worst first.")
    ] = False,
    html: HtmlOption = None,
    wiki: WikiOption = False,
    pair_by: PairByOption = None,
) -> None:
    """Score a parser's graphs against gold graphs."""
    from hitachi_mrp.scoring.metrics import TITLES
    from hitachi_mrp.scoring.mrp import macro_f1

    files = score_files(
        gold,
        [system],
        metric=metric,
        search=search,
        frameworks=frameworks or [],
        format=format,
        wiki=wiki,
        pair_by=pair_by,
        by_label=bool(by),
        html=html,
    )
    [scored] = files.systems
    macro = macro_f1({name: each.score for name, each in scored.items()})
    summary = f"Mean {TITLES[metric]} F1 over {', '.join(scored)}: {macro:.4f}"
    if any(each.score.inexact for each in scored.values()):
        summary += f" ({LOWER_BOUND})"

    if as_json:
        result = {name: _as_json(each, bool(by), per_graph) for name, each in scored.items()}
        typer.echo(json.dumps(result | {"macro": macro}, indent=1))
    elif per_graph:
        _print_csv(list(scored.values()))
    if not as_json and (by or not per_graph):
        screen = Screen(stderr=per_graph)  # nothing may join the CSV
        for each in scored.values():
            _print_tables(screen, each, bool(by))
        screen.line(summary, bold=True)
    files.warn()
    if html:
        scores = [f"{name}: {each.f1:.4f}" for name, each in scored.items()]
        lines = [summary, ", ".join(scores)] if len(scores) > 1 else [summary]
        files.write_page(html, f"{system.name} against {gold.name}", [system.name], lines)


def _as_json(result: "Evaluation", by_label: bool, per_graph: bool) -> dict[str, object]:
    from hitachi_mrp.scoring.evaluation import worst_first

    found = result.score.as_json()
    if by_label:
        found["by_label"] = {
            kind: {label: counts.as_json() for label, counts in rows.items()}
            for kind, rows in result.labels.items()
        }
    if by_label and result.framework == "amr":
        found["fine_grained"] = result.fine_grained.as_json()
    if per_graph:
        found["graphs"] = worst_first(result.graph_rows())
    return found


def _print_csv(results: list["Evaluation"]) -> None:
    from hitachi_mrp.graphs.entries import one_line
    from hitachi_mrp.scoring.evaluation import GraphRow, worst_first

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(GraphRow.__annotations__)
    for row in worst_first(row for result in results for row in result.graph_rows()):
        cells = (_FORMULA.sub("'", str(cell)) for cell in row.values())
        writer.writerow(map(one_line, cells) if sys.stdout.isatty() else cells)


def _print_tables(screen: Screen, result: "Evaluation", by_label: bool) -> None:
    headline, inexact = result.score.HEADLINE, result.score.inexact
    remark = f", {len(inexact)} not solved exactly, so the matches are a lower bound" if inexact else ""
    screen.line(f"{result.framework}: {count_graphs(len(result.pairs))}{remark}", bold=True)
    rows = {
        name.replace("categories ", "category "): counts
        for name, counts in result.score.rows.items()
        if counts.gold or counts.system or name == headline
    }
    _print_counts(screen, "Tuples", rows, bold=headline)
    if not by_label:
        return
    if result.framework == "amr":
        fine = result.fine_grained
        rows = {
            name.replace("_", " "): counts
            for name, counts in fine.rows.items()
            if counts.gold or counts.system or name != "wikification"
        }
        _print_counts(screen, "Fine-grained", rows)
        if fine.inexact:
            screen.line(f"The fine-grained rows are {LOWER_BOUND} on {count_graphs(len(fine.inexact))}.")
    if edges := result.labels.get("edges"):
        _print_counts(screen, "Edge label", edges)
    if nodes := result.labels.get("nodes"):
        shown = sorted(nodes.items(), key=lambda row: -row[1].errors)[:NODE_LABELS_SHOWN]
        _print_counts(screen, "Node label", dict(shown))
        if len(shown) < len(nodes):
            screen.line(
                f"These {len(shown)} node labels have the most errors. --json gives all {len(nodes):,}."
            )


def _print_counts(screen: Screen, title: str, rows: "Rows", bold: str | None = None) -> None:
    cells = (
        (
            name,
            *map(str, (row.gold, row.system, row.correct)),
            *(f"{rate:.4f}" for rate in (row.p, row.r, row.f)),
        )
        for name, row in rows.items()
    )
    screen.table((title, "Gold", "System", "Correct", "Precision", "Recall", "F1"), cells, bold)
