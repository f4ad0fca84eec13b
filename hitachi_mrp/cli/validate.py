"""`hitachi-mrp validate`."""

from pathlib import Path
from typing import Annotated

import typer

from hitachi_mrp.cli.choices import FileFormat


def validate(
    path: Annotated[
        Path, typer.Argument(metavar="FILE", help="A file, a folder of them, or - for standard input.")
    ],
    source: Annotated[
        FileFormat | None, typer.Option("--from", help="The format, if the file does not show it.")
    ] = None,
    framework: Annotated[
        str | None,
        typer.Option(metavar="F", help="Check only this one. Says whether a table is DM or PSD."),
    ] = None,
) -> None:
    """List every ill-formed graph with its line and the cause. The exit status is 1 if there is one."""
    from hitachi_mrp.errors import UserError
    from hitachi_mrp.graphs.entries import one_line
    from hitachi_mrp.graphs.formats import read_entries
    from hitachi_mrp.graphs.streams import STANDARD_STREAM, input_name, write_output
    from hitachi_mrp.graphs.validation import file_problems

    def say(line: str) -> None:
        write_output(STANDARD_STREAM, one_line(line) + "\n")

    entries = read_entries(path, source, framework)
    chosen = (each for each in entries if not framework or each.framework in ("", framework))
    graphs = faulty = 0
    for found in file_problems(chosen):
        graphs, faulty = graphs + 1, faulty + bool(found)
        for problem in found:
            say(problem)
    if not graphs:
        raise UserError(f"{input_name(path)} has no {f'{framework} ' if framework else ''}graphs")
    say(f"{input_name(path)}: {graphs} {'graph' if graphs == 1 else 'graphs'}, {faulty or 'none'} ill-formed")
    raise typer.Exit(1 if faulty else 0)
