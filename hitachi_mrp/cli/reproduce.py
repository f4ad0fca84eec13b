"""`hitachi-mrp reproduce`: the paper's tables."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from hitachi_mrp.cli.choices import Framework, Variant

app = typer.Typer(help="Regenerate the paper's results.", no_args_is_help=True)


@app.command()
def table3(
    corpus: Annotated[
        Literal["demo", "sample", "open", "mrp2019"] | None,
        typer.Option(help="By default sample, or demo if that cannot be had."),
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Your copy of the licensed release, for mrp2019.")
    ] = None,
    size: Annotated[
        Literal["small", "paper"], typer.Option(help="The layers, schedule and search.")
    ] = "small",
    settings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A YAML overlay on the settings.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default runs/CORPUS-SIZE.")] = None,
    frameworks: Annotated[
        list[Framework] | None, typer.Option("--framework", help="Only this column. Repeatable.")
    ] = None,
    variants: Annotated[
        list[Variant] | None, typer.Option("--variant", help="Only this row. Repeatable.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Jobs at once. By default what the machine can hold."),
    ] = None,
    gpu: Annotated[
        int | None, typer.Option(min=0, metavar="ID", help="Compute on this GPU. On a cluster, 0.")
    ] = None,
    executor: Annotated[
        str | None, typer.Option(metavar="NAME", help="A Snakemake executor. By default local.")
    ] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="DIR|slurm", help="A Snakemake profile, or the one for Slurm.")
    ] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also copy the results here, without models or test text."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show which jobs would run, and do nothing.")
    ] = False,
) -> None:
    """Train the five variants, parse the test set, and print Table 3."""
    from rich.console import Console

    from hitachi_mrp.reproduction.execution import Execution
    from hitachi_mrp.reproduction.experiment import Experiment
    from hitachi_mrp.reproduction.grids import grids
    from hitachi_mrp.reproduction.run import Run

    messages = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    execution = Execution.choose(size, jobs, gpu, executor, profile)
    if not dry_run:
        execution.check()
        messages.print("Checking the data, the tagger and BERT. The first run downloads them.")
    experiment = Experiment.prepare(corpus, size, settings, download=not dry_run, data=data)
    if experiment.why_demo:
        messages.print(f"Running the demo corpus, because the sample cannot be had: {experiment.why_demo}")
    if experiment.why_no_bert:
        messages.print(f"Leaving out the BERT rows: {experiment.why_no_bert}")
    run = Run(
        experiment, out or Path("runs", f"{experiment.corpus}-{size}"), variants or (), frameworks or ()
    )
    if dry_run:
        pending = run.pending()
        for name in run.wanted:
            typer.echo(f"{'run ' if name in pending else 'done'}  {name}")
        typer.echo(f"{run.folder}: {len(pending)} of {len(run.wanted)} jobs to run")
        return
    try:
        table = run.complete(execution, messages)
    except KeyboardInterrupt:
        messages.print("Stopped. The same command continues from the last epoch.")
        raise
    if record:
        run.record(record)
    for grid in grids(table):
        grid.print(Console())
    messages.print(f"Saved in {run.folder}")
