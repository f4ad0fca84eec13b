"""The entry point."""

import sys

import typer

from hitachi_mrp.cli import reproduce
from hitachi_mrp.cli.score import score
from hitachi_mrp.errors import UserError

app = typer.Typer(
    help="Hitachi at MRP 2019: parse English into DM, PSD, EDS, UCCA and AMR.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(reproduce.app, name="reproduce")
app.command()(score)


def main() -> None:
    try:
        app(prog_name="hitachi-mrp")
    except (UserError, OSError) as error:
        sys.exit(f"error: {error}")
