"""`hitachi-mrp corpus`."""

from pathlib import Path
from typing import Annotated, get_args

import typer

from hitachi_mrp.cli.choices import Framework
from hitachi_mrp.corpora import PublicCorpus


def corpus(
    name: Annotated[
        PublicCorpus,
        typer.Argument(metavar="NAME", help=f"One of {', '.join(get_args(PublicCorpus))}."),
    ],
    part: Annotated[
        str,
        typer.Option(
            "--part",
            metavar="PART",
            help="train, validation (stopping and tuning) or test. open also has extra, evaluation, and each "
            "source's test split, such as wsj21.",
        ),
    ] = "train",
    frameworks: Annotated[
        list[Framework] | None, typer.Option("--framework", help="Only this framework. Repeatable.")
    ] = None,
    output: Annotated[Path, typer.Option(metavar="FILE", help="A file, or - for standard output.")] = Path(
        "-"
    ),
    jobs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Processes for the build. The default is one a core, up to 8."),
    ] = None,
) -> None:
    """Write a part of a corpus as MRP, to train or test another parser on the same data."""
    from hitachi_mrp.corpora import export
    from hitachi_mrp.corpora.catalogue import CORPORA
    from hitachi_mrp.corpora.converter import MAX_WORKERS, WORKER_MEGABYTES
    from hitachi_mrp.errors import UserError
    from hitachi_mrp.graphs.streams import output_writer
    from hitachi_mrp.workers import fitting_processes

    parts, store, wanted = (
        export.stored_parts(name, part),
        export.cached_store(name),
        frameworks or list(Framework),
    )
    with output_writer(output) as write:  # opened first, so that a bad path costs no build
        if not export.is_built(store):
            typer.echo(f"Building the {name} corpus. It is kept in the cache for its other parts.", err=True)
            CORPORA[name].obtain()
            processes = jobs or min(fitting_processes(WORKER_MEGABYTES), MAX_WORKERS)
            store.save(CORPORA[name].build(processes=processes))
        counts = {
            each: sum(store.contents.graphs[stored].get(each, 0) for stored in parts) for each in wanted
        }
        if not any(counts.values()):
            raise UserError(f"the part `{part}` of {name} has no {' or '.join(counts)} graphs")
        for line in export.mrp_lines(name, store, parts, wanted):
            write(line)
    written = ", ".join(f"{count:,} {each.upper()}" for each, count in counts.items() if count)
    typer.echo(f"Wrote {written} graphs. docs/corpora.md gives their authors and terms.", err=True)
