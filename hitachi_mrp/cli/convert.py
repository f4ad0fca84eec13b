"""`hitachi-mrp convert`."""

from pathlib import Path
from typing import Annotated

import typer

from hitachi_mrp.cli.choices import FileFormat

IDS_SHOWN = 5


def convert(
    path: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A file, a folder of them, or - for standard input.")
    ],
    target: Annotated[FileFormat, typer.Option("--to", help="The format to write.")],
    source: Annotated[
        FileFormat | None, typer.Option("--from", help="The format to read, if the file does not show it.")
    ] = None,
    framework: Annotated[
        str | None,
        typer.Option(metavar="F", help="Convert only this one. Says whether a table is DM or PSD."),
    ] = None,
    text: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The sentences: lines of id, tab and text, or an MRP file."),
    ] = None,
    output: Annotated[
        Path, typer.Option(metavar="PATH", help="A file, a folder for UCCA XML, or - for standard output.")
    ] = Path("-"),
    keep_wiki: Annotated[
        bool, typer.Option("--keep-wiki", help="Keep AMR's :wiki, which the task leaves out.")
    ] = False,
) -> None:
    """Convert graphs between MRP, SDP, PENMAN, native EDS, EDS in JSON, UCCA XML and CoNLL-U.

    A graph that cannot be converted is named and left out, and the exit status is then 1.
    """
    from hitachi_mrp.errors import UserError
    from hitachi_mrp.graphs.conversion import Conversion, read_texts
    from hitachi_mrp.graphs.entries import one_line
    from hitachi_mrp.graphs.formats import FORMATS, read_entries
    from hitachi_mrp.graphs.streams import input_name, protect_inputs, require_writable_output

    protect_inputs(output, path, text)
    require_writable_output(output)
    texts = read_texts(text) if text else None
    conversion = Conversion(FORMATS[target], framework, texts)
    conversion.add(read_entries(path, source, framework, keep_wiki=keep_wiki))
    if conversion.written:
        conversion.save(output)
    elif not conversion.faults:
        raise UserError(f"{input_name(path)} has no {f'{framework} ' if framework else ''}graphs")
    for note, ids in conversion.notes.items():
        count = f"{len(ids)} {'graph' if len(ids) == 1 else 'graphs'}"
        shown = ids[:IDS_SHOWN] + ["..."] * (len(ids) > IDS_SHOWN)
        typer.echo(one_line(f"note: {note}: {count} ({', '.join(shown)})"), err=True)
    if conversion.faults:
        for message in conversion.faults[:-1]:
            typer.echo(f"error: {message}", err=True)
        raise UserError(conversion.faults[-1])
