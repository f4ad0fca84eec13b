"""`hitachi-mrp draw`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hitachi_mrp.cli.choices import FileFormat
from hitachi_mrp.errors import UnavailableError, UserError

if TYPE_CHECKING:
    from hitachi_mrp.graphs.graph import Graph


class Format(StrEnum):
    SVG = "svg"
    PNG = "png"
    DOT = "dot"


def draw(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A file, a folder of them, or - for standard input.")
    ],
    output: Annotated[str, typer.Option(metavar="PATH", help="A file for one graph, a folder for several.")],
    ids: Annotated[
        list[str] | None, typer.Option("--id", metavar="ID", help="Draw only this graph. Repeatable.")
    ] = None,
    frameworks: Annotated[
        list[str] | None, typer.Option("--framework", metavar="F", help="Draw only this one. Repeatable.")
    ] = None,
    format: Annotated[Format | None, typer.Option(help="By default PATH's suffix, or else svg.")] = None,
    source_format: Annotated[
        FileFormat | None, typer.Option("--from", help="INPUT's format, if the file does not show it.")
    ] = None,
) -> None:
    """Draw graphs as SVG, PNG or DOT."""
    from rich.console import Console
    from rich.progress import track

    from hitachi_mrp.files import replacing, require_writable
    from hitachi_mrp.graphs import drawing
    from hitachi_mrp.graphs.entries import one_line
    from hitachi_mrp.graphs.formats import read_entries
    from hitachi_mrp.graphs.streams import input_name, is_stream, protect_inputs, write_output
    from hitachi_mrp.graphs.validation import usable_graph

    ids, frameworks = ids or [], frameworks or []
    entries = list(read_entries(source, source_format, frameworks[0] if len(frameworks) == 1 else None))
    everything = [usable_graph(entry) for entry in entries]
    chosen = _select(everything, input_name(source), ids, frameworks)
    graphs, places = [everything[index] for index in chosen], [entries[index].place for index in chosen]
    paths, format = _destinations(graphs, output, format)
    protect_inputs(Path(output), None if source.is_dir() else source)
    to_stream = is_stream(Path(output))
    for path in paths if not to_stream else ():
        if path.exists() and (not path.is_file() or path.resolve() == source.resolve()):
            raise UserError(f"will not replace {path}: it is the input, or not a plain file")
        require_writable(Path(output), path)

    console = Console(stderr=True)
    jobs = list(zip(graphs, places, paths, strict=True))
    refusals = []
    for graph, place, path in track(
        jobs, "Drawing", console=console, transient=True, disable=not console.is_terminal
    ):
        try:
            picture = drawing.draw(graph, format.value)
        except UnavailableError:
            raise
        except UserError as error:  # one graph does not end the batch
            refusals.append(one_line(f"error: {place}: {error}"))
            continue
        if to_stream:
            write_output(path, picture)
        else:
            with replacing(path) as draft:
                draft.write_bytes(picture)
    if drawn := len(graphs) - len(refusals):
        typer.echo(f"Drew {drawn} {'graph' if drawn == 1 else 'graphs'} in {output}", err=True)
    if refusals:
        typer.echo("\n".join(refusals), err=True)
        raise typer.Exit(1)


def _select(graphs: list["Graph"], source: str, ids: list[str], frameworks: list[str]) -> list[int]:
    """The positions of the graphs that were asked for."""
    if not graphs:
        raise UserError(f"{source} has no graphs")
    present = list(dict.fromkeys(graph.framework for graph in graphs))
    if absent := [name for name in frameworks if name not in present]:
        raise UserError(f"{source} has no {absent[0]} graphs, only {', '.join(present)}")
    chosen = [index for index, graph in enumerate(graphs) if graph.framework in (frameworks or present)]
    known = {graphs[index].id for index in chosen}
    if absent := [key for key in ids if key not in known]:
        kind = f"{' or '.join(frameworks)} graph".lstrip()
        raise UserError(f"{source} has no {kind} with the id {absent[0]!r}")
    return [index for index in chosen if not ids or graphs[index].id in ids]


def _destinations(graphs: list["Graph"], output: str, chosen: Format | None) -> tuple[list[Path], Format]:
    from hitachi_mrp.graphs.drawing.pictures import file_stems

    if output == "-":
        raise UserError("pictures go to files, not to standard output. Name a file or a folder.")
    path = Path(output)
    suffix = path.suffix.lower().removeprefix(".")
    implied = next((format for format in Format if format == suffix), None)
    if not (path.is_dir() or output.endswith(("/", os.sep))):
        if len(graphs) == 1:
            if suffix and not implied and not chosen:
                raise UserError(f"cannot tell the format of {path}: end it in .svg, .png or .dot")
            if implied and chosen and implied != chosen:
                raise UserError(f"--format is {chosen}, but {path} ends in .{suffix}")
            return [path], chosen or implied or Format.SVG
        if implied or path.exists():
            advice = "Name a folder, or choose one graph with --id and --framework."
            raise UserError(f"{len(graphs)} graphs cannot go in the one file {path}. {advice}")
    format = chosen or Format.SVG
    return [path / f"{stem}.{format}" for stem in file_stems(graphs)], format
