"""The entry point."""

import gc
import io
import sys
from functools import partial
from typing import Annotated

import typer

import hitachi_mrp
from hitachi_mrp.cli import reproduce
from hitachi_mrp.cli.benchmark import benchmark, gpu_check
from hitachi_mrp.cli.compare import compare
from hitachi_mrp.cli.convert import convert
from hitachi_mrp.cli.corpus import corpus
from hitachi_mrp.cli.draw import draw
from hitachi_mrp.cli.parse import parse
from hitachi_mrp.cli.score import score
from hitachi_mrp.cli.setup import setup
from hitachi_mrp.cli.train import train
from hitachi_mrp.cli.validate import validate
from hitachi_mrp.supervisor import supervise

app = typer.Typer(
    help="Hitachi at MRP 2019: parse English into DM, PSD, EDS, UCCA and AMR.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(reproduce.app, name="reproduce")
app.command()(parse)
app.command()(train)
app.command()(corpus)
app.command()(score)
app.command()(compare)
app.command()(validate)
app.command()(convert)
app.command()(draw)
app.command()(benchmark)
app.command()(gpu_check)
app.command()(setup)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"hitachi-mrp {hitachi_mrp.__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    # Modules, models and graphs are millions of lasting objects, which the collector would keep searching.
    # Training keeps the default, so that no cycle holds a batch's arrays for long.
    if context.invoked_subcommand in ("parse", "score", "compare", "validate", "convert", "draw"):
        context.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(100_000)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the locale may lack the user's script
    try:
        supervise(partial(app, prog_name="hitachi-mrp"))
    finally:
        gc.freeze()  # or Python searches everything several times as it exits
