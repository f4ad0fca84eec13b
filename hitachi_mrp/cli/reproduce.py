"""`hitachi-mrp reproduce table3`."""

from pathlib import Path
from typing import Annotated

import typer

from hitachi_mrp.cli import running
from hitachi_mrp.cli.choices import Variant

app = typer.Typer(help="Regenerate the papers' results.", no_args_is_help=True)


@app.command()
def table3(
    corpus: running.Corpus = None,
    data: running.Data = None,
    size: running.Size = "small",
    settings: running.SettingsFile = None,
    out: running.Out = None,
    frameworks: running.Frameworks = None,
    variants: Annotated[
        list[Variant] | None, typer.Option("--variant", help="Only this row. Repeatable.")
    ] = None,
    jobs: running.Jobs = None,
    gpu: running.Gpu = None,
    executor: running.Executor = None,
    profile: running.Profile = None,
    record: running.Record = None,
    dry_run: running.DryRun = False,
) -> None:
    """Train the five variants, parse the test set, and print Table 3."""
    from rich.console import Console

    from hitachi_mrp.reproduction.execution import Execution
    from hitachi_mrp.reproduction.grids import grids
    from hitachi_mrp.reproduction.run import Run

    execution = Execution.choose(size, jobs, gpu, executor, profile)
    experiment = running.prepare(corpus, size, settings, data, execution, dry_run)
    run = Run(
        experiment, out or Path("runs", f"{experiment.corpus}-{size}"), variants or (), frameworks or ()
    )
    if dry_run:
        running.list_jobs(run)
        return
    with running.resumable():
        table = run.complete(execution, running.messages())
    if record:
        run.record(record)
    for grid in grids(table):
        grid.print(Console())
    running.messages().print(f"Saved in {run.folder}")
