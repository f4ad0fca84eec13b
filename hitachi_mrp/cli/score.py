"""`hitachi-mrp score`."""

import json
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hitachi_mrp.cli.choices import FileFormat
from hitachi_mrp.errors import UserError

if TYPE_CHECKING:
    from hitachi_mrp.graphs.graph import Graph
    from hitachi_mrp.scoring.mrp import MrpScore
    from hitachi_mrp.scoring.score import Score

IDS_SHOWN = 5

Graphs = dict[tuple[str, str], "Graph"]  # by framework and id
Scores = Mapping[str, "MrpScore | Score"]  # by framework


class Metric(StrEnum):
    MRP = "mrp"
    SDP = "sdp"
    EDM = "edm"
    UCCA = "ucca"
    SMATCH = "smatch"
    SEMEVAL = "semeval"


class Search(StrEnum):
    EXACT = "exact"
    OFFICIAL = "official"


def score(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="The gold graphs: a file, or a folder of UCCA XML.")
    ],
    system: Annotated[Path, typer.Argument(metavar="SYSTEM", help="A parser's graphs, likewise.")],
    metric: Annotated[
        Metric,
        typer.Option(
            help="mrp is for all frameworks, sdp for DM and PSD, edm for EDS, ucca and semeval for UCCA, "
            "smatch for AMR."
        ),
    ] = Metric.MRP,
    search: Annotated[
        Search,
        typer.Option(
            help="How the mrp metric maps UCCA's nodes: exact finds the best mapping, and official the one "
            "that the official scorer has at its step limit, as in published scores."
        ),
    ] = Search.EXACT,
    frameworks: Annotated[
        list[str] | None, typer.Option("--framework", metavar="F", help="Score only this one. Repeatable.")
    ] = None,
    format: Annotated[
        FileFormat | None,
        typer.Option("--from", help="The format of both. By default, each suffix's, or MRP."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Score a parser's graphs against gold graphs."""
    from hitachi_mrp.scoring.metrics import METRICS, TITLES
    from hitachi_mrp.scoring.mrp import macro_f1, score_mrp

    if search == Search.OFFICIAL and metric == Metric.SMATCH:
        raise UserError(
            "--search official is for the MRP metric: the official Smatch search is random, "
            "so its counts cannot be reproduced"
        )
    golds, answers = (_read(path, format, frameworks or []) for path in (gold, system))
    present = list(dict.fromkeys(name for name, _ in golds))
    chosen = _choose_frameworks(gold, present, frameworks or [], metric)
    if frameworks or metric != Metric.MRP:
        golds, answers = ({key: side[key] for key in side if key[0] in chosen} for side in (golds, answers))

    scores: Scores
    if metric == Metric.MRP:
        scores = score_mrp(golds.values(), answers.values(), search.value)
    else:
        scores = {name: METRICS[metric].score(name, golds.values(), answers.values()) for name in chosen}
    if as_json:
        result = {name: score.as_json() for name, score in scores.items()}
        typer.echo(json.dumps(result | {"macro": macro_f1(scores)}, indent=1))
    else:
        _print_tables(scores, f"Mean {TITLES[metric]} F1 over {', '.join(scores)}: {macro_f1(scores):.4f}")

    if skipped := [name for name in frameworks or present if name not in chosen]:
        typer.echo(f"Skipped, as the {TITLES[metric]} metric does not apply: {', '.join(skipped)}", err=True)
    _report_doubts(golds, answers)
    _report_inexact(scores, search)


def _read(path: Path, format: str | None, frameworks: list[str]) -> Graphs:
    from hitachi_mrp.graphs.formats import FORMATS, find_format, read_graphs
    from hitachi_mrp.graphs.mrp import read_mrp
    from hitachi_mrp.scoring.score import MAX_NODES, index_graphs

    is_shown = path.is_dir() or any(path.suffix.lower() in each.suffixes for each in FORMATS.values())
    name = find_format(path, format).name if format or is_shown else "mrp"
    if name == "mrp":
        return index_graphs(read_mrp(path, MAX_NODES), str(path))
    return index_graphs(read_graphs(path, name, frameworks[0] if len(frameworks) == 1 else None), str(path))


def _choose_frameworks(gold: Path, present: list[str], asked: list[str], metric: Metric) -> list[str]:
    from hitachi_mrp.scoring.metrics import METRICS

    if not present:
        raise UserError(f"{gold} has no {asked[0] + ' ' if asked else ''}graphs")
    if absent := [name for name in asked if name not in present]:
        raise UserError(f"{gold} has no {absent[0]} graphs, only {', '.join(present)}")
    wanted = [name for name in present if name in asked or not asked]
    if metric == Metric.MRP:
        return wanted
    title, covered, _ = METRICS[metric]
    if chosen := [name for name in wanted if name in covered]:
        return chosen
    cause = "--framework names" if asked else f"{gold} has"
    raise UserError(
        f"the {title} metric is for {' and '.join(covered)}, but {cause} only {', '.join(wanted)}"
    )


def _report_doubts(golds: Graphs, answers: Graphs) -> None:
    missing = [key for key in golds if key not in answers]
    ignored = [key for key in answers if key not in golds]
    shifted = [key for key in golds if key in answers and _anchored_apart(golds[key], answers[key])]
    _warn("Gold graphs with no system graph, scored against an empty one", missing, IDS_SHOWN)
    _warn("System graphs with no gold graph, ignored", ignored, IDS_SHOWN)
    _warn(
        "System graphs over another text than the gold one, whose anchors may not match", shifted, IDS_SHOWN
    )


def _report_inexact(scores: Scores, search: Search) -> None:
    from hitachi_mrp.scoring.mrp import searches_officially
    from hitachi_mrp.scoring.official_search import STEP_LIMIT

    inexact = []
    for name, score in scores.items():
        if not searches_officially(name, search.value):
            inexact += [(name, graph_id) for graph_id in score.inexact]
        elif score.inexact:
            typer.echo(
                f"The official search stopped at its limit of {STEP_LIMIT:,} steps on "
                f"{len(score.inexact)} of {len(score.graphs)} {name} graphs; --search exact may match more",
                err=True,
            )
    _warn("Graphs not solved exactly, whose matches are a lower bound", inexact, len(inexact))


def _anchored_apart(*graphs: "Graph") -> bool:
    """As when one comes from a format that has only tokens, and the other has the raw text."""
    anchored = (graph for graph in graphs if any(node.anchors for node in graph.nodes))
    return len({graph.text.replace("\n", " ").rstrip() for graph in anchored if graph.text}) > 1


def _print_tables(scores: Scores, summary: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)  # a framework's name is the user's text
    for name, result in scores.items():
        headings = ("Gold", "System", "Correct", "Precision", "Recall", "F1")
        columns = (Column(heading, justify="right", overflow="fold") for heading in headings)
        table = Table("Tuples", *columns, box=box.SIMPLE_HEAD)
        for kind, counts in result.rows.items():
            if counts.gold or counts.system or kind == result.HEADLINE:
                totals = (str(total) for total in (counts.gold, counts.system, counts.correct))
                rates = (f"{rate:.4f}" for rate in (counts.p, counts.r, counts.f))
                table.add_row(
                    kind.replace("categories ", "category "),
                    *totals,
                    *rates,
                    style="bold" if kind == result.HEADLINE else None,
                )
        size = len(result.graphs)
        console.print(f"{name}: {size} {'graph' if size == 1 else 'graphs'}", style="bold")
        console.print(table)
    console.print(summary, style="bold")


def _warn(what: str, keys: list[tuple[str, str]], shown: int) -> None:
    if keys:
        names = [" ".join(key) for key in keys[:shown]] + ["..."] * (len(keys) > shown)
        typer.echo(f"{what}: {len(keys)} ({', '.join(names)})", err=True)
