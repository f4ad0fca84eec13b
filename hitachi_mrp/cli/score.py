"""`hitachi-mrp score`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from hitachi_mrp.scoring.mrp import MrpScore

IDS_SHOWN = 5


class Metric(StrEnum):
    MRP = "mrp"


def score(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="The gold graphs, as an MRP file.")],
    system: Annotated[Path, typer.Argument(metavar="SYSTEM", help="A parser's graphs, as an MRP file.")],
    metric: Annotated[Metric, typer.Option(help="The metric.")] = Metric.MRP,
    frameworks: Annotated[
        list[str] | None, typer.Option("--framework", metavar="F", help="Score only this one. Repeatable.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Score a parser's graphs against gold graphs."""
    from hitachi_mrp.errors import UserError
    from hitachi_mrp.graphs.mrp import read_mrp
    from hitachi_mrp.scoring.mrp import macro_f1, score_mrp
    from hitachi_mrp.scoring.pairing import MAX_NODES, index_graphs

    golds, answers = (index_graphs(read_mrp(path, MAX_NODES), str(path)) for path in (gold, system))
    if not golds:
        raise UserError(f"{gold} has no graphs")
    if frameworks:
        present = list(dict.fromkeys(name for name, _ in golds))
        if absent := [name for name in frameworks if name not in present]:
            raise UserError(f"{gold} has no {absent[0]} graphs, only {', '.join(present)}")
        golds = {key: graph for key, graph in golds.items() if key[0] in frameworks}
        answers = {key: graph for key, graph in answers.items() if key[0] in frameworks}

    scores = score_mrp(golds.values(), answers.values())
    if as_json:
        result = {name: score.as_json() for name, score in scores.items()}
        typer.echo(json.dumps(result | {"macro": macro_f1(scores)}, indent=1))
    else:
        _print_tables(scores, f"Mean {metric.name} F1 over {', '.join(scores)}: {macro_f1(scores):.4f}")

    missing = [key for key in golds if key not in answers]
    ignored = [key for key in answers if key not in golds]
    inexact = [(name, graph_id) for name, score in scores.items() for graph_id in score.inexact]
    _warn("Gold graphs with no system graph, scored against an empty one", missing, IDS_SHOWN)
    _warn("System graphs with no gold graph, ignored", ignored, IDS_SHOWN)
    _warn("Graphs not solved exactly, whose matches are a lower bound", inexact, len(inexact))


def _print_tables(scores: dict[str, "MrpScore"], summary: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)  # a framework's name is the user's text
    for name, result in scores.items():
        headings = ("Gold", "System", "Correct", "Precision", "Recall", "F1")
        columns = (Column(heading, justify="right", overflow="fold") for heading in headings)
        table = Table("Tuples", *columns, box=box.SIMPLE_HEAD)
        for kind, counts in (result.counts | {"all": result.all}).items():
            if counts.gold or counts.system or kind == "all":
                totals = (str(total) for total in (counts.gold, counts.system, counts.correct))
                rates = (f"{rate:.4f}" for rate in (counts.p, counts.r, counts.f))
                table.add_row(kind, *totals, *rates, style="bold" if kind == "all" else None)
        size = len(result.graphs)
        console.print(f"{name}: {size} {'graph' if size == 1 else 'graphs'}", style="bold")
        console.print(table)
    console.print(summary, style="bold")


def _warn(what: str, keys: list[tuple[str, str]], shown: int) -> None:
    if keys:
        names = [" ".join(key) for key in keys[:shown]] + ["..."] * (len(keys) > shown)
        typer.echo(f"{what}: {len(keys)} ({', '.join(names)})", err=True)
