"""`hitachi-mrp parse`."""

from collections import Counter
from collections.abc import Callable, Iterable
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hitachi_mrp.cli.choices import Framework

if TYPE_CHECKING:
    from hitachi_mrp.training.text_parser import Result


class InputFormat(StrEnum):
    LINES = "lines"
    TEXT = "text"
    CONLLU = "conllu"
    MRP = "mrp"


def parse(
    path: Annotated[Path, typer.Argument(metavar="INPUT", help="A file, or - for standard input.")],
    model: Annotated[
        Path, typer.Option(metavar="DIR", help="A model folder, such as a run's models/sfl, or GCN-Sem's.")
    ],
    framework: Annotated[
        list[Framework] | None, typer.Option(help="Repeat it for several. Default: all that the model has.")
    ] = None,
    source: Annotated[
        InputFormat | None,
        typer.Option(
            "--from",
            help="`lines` is a sentence a line, and `text` is running text. "
            "Default: CoNLL-U or MRP if the input is that, else lines.",
        ),
    ] = None,
    companion: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Tokens and tags for MRP input: the task's udpipe.mrp or CoNLL-U."),
    ] = None,
    output: Annotated[Path, typer.Option(metavar="FILE", help="A file, or - for standard output.")] = Path(
        "-"
    ),
    gpu: Annotated[int | None, typer.Option(metavar="ID", help="Run the networks on this GPU.")] = None,
) -> None:
    """Parse plain text, CoNLL-U or the task's input.mrp, and write MRP."""
    from hitachi_mrp import load
    from hitachi_mrp.corpora.requests import read_requests
    from hitachi_mrp.errors import UserError
    from hitachi_mrp.gcn_sem.text import language_of
    from hitachi_mrp.graphs.streams import input_name, output_writer, protect_inputs

    protect_inputs(output, path, companion)
    with output_writer(output) as write:
        requests = read_requests(path, source, companion, language_of(model.expanduser()))
        first = list(islice(requests, 1))  # a mistake in the input shows before the model loads
        if not first:
            raise UserError(f"{input_name(path)} has no sentences")
        parser = load(model, [name.value for name in framework or []], gpu)
        failed = _write_all(parser.results(chain(first, requests)), input_name(path), write)
    if failed:
        raise typer.Exit(1)


def _write_all(results: Iterable["Result"], name: str, write: Callable[[str], object]) -> int:
    """Write the graphs, report the rest, and count the sentences that failed."""
    from hitachi_mrp.errors import UserError
    from hitachi_mrp.graphs.mrp import encode

    notes, first_lines = Counter[str](), dict[str, int]()
    seen: set[tuple[str, str]] = set()
    parsed = failed = 0
    for result in results:
        write("".join(encode(graph) + "\n" for graph in result.graphs.values()))
        for problem in result.problems:
            typer.echo(f"error: {name}, line {result.line}: {problem}", err=True)
        keys = {(graph.framework, graph.id) for graph in result.graphs.values()}
        repeated = [] if seen.isdisjoint(keys) else ["an earlier sentence has the same id, which MRP forbids"]
        seen |= keys
        for note in (*result.notes, *repeated):
            notes[note] += 1
            first_lines.setdefault(note, result.line)
        parsed, failed = parsed + bool(result.graphs), failed + bool(result.problems)
    for note, count in notes.items():
        more = f" and {count - 1:,} more" if count > 1 else ""
        typer.echo(f"note: {name}, line {first_lines[note]}{more}: {note}", err=True)
    if not parsed:  # which also keeps an earlier output file
        raise UserError(f"no sentence of {name} was parsed")
    if failed:
        typer.echo(f"{parsed:,} parsed, {failed:,} with errors", err=True)
    return failed
