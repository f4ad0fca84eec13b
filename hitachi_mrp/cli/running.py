"""The options and the stages that the `reproduce` commands share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from hitachi_mrp.cli.choices import Framework

if TYPE_CHECKING:
    from rich.console import Console

    from hitachi_mrp.reproduction.expectation import Expectation
    from hitachi_mrp.reproduction.hitachi.experiment import Experiment
    from hitachi_mrp.reproduction.report.table import Table
    from hitachi_mrp.reproduction.workflow.execution import Execution
    from hitachi_mrp.reproduction.workflow.runner import Runner

_Results = TypeVar("_Results")

Corpus = Annotated[
    Literal["demo", "sample", "open-mini", "open-ablations", "open", "mrp2019"] | None,
    typer.Option(help="By default open-mini, or demo if that is unavailable."),
]
Data = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Your copy of the licensed release, for mrp2019.")
]
Size = Annotated[Literal["small", "paper"], typer.Option(help="The layers, schedule and search.")]
SettingsFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A YAML overlay on the settings.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="By default runs/CORPUS-SIZE.")]
Frameworks = Annotated[
    list[Framework] | None, typer.Option("--framework", help="Only this framework. Repeatable.")
]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Jobs at once. By default what the machine can hold.")
]
Gpu = Annotated[int | None, typer.Option(min=0, metavar="ID", help="Compute on this GPU. On a cluster, 0.")]
Executor = Annotated[str | None, typer.Option(metavar="NAME", help="A Snakemake executor. By default local.")]
Profile = Annotated[
    str | None, typer.Option(metavar="DIR|slurm", help="A Snakemake profile, or the one for Slurm.")
]
Record = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Also copy the results here, without models or test text.")
]
Check = Annotated[
    bool, typer.Option("--check", help="Compare with the recorded results, and fail on a difference.")
]
Against = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Check against this folder, not the checkout's results.")
]
Tolerance = Annotated[
    float | None, typer.Option(min=0, max=1, metavar="F1", help="Check with this tolerance, such as 0.01.")
]
AcceptOlder = Annotated[
    bool,
    typer.Option("--accept-older", help="Keep finished jobs that differ only in code, and mark them so."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show which jobs would run, and do nothing.")]


def messages() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def prepare(
    corpus: str | None,
    size: str,
    settings: Path | None,
    data: Path | None,
    execution: "Execution",
    dry_run: bool,
) -> "Experiment":
    """Fetch what the run needs, and say what cannot be had."""
    from hitachi_mrp.reproduction.hitachi.experiment import Experiment

    if not dry_run:
        execution.check()
        messages().print("Checking the data, the tagger and BERT. The first run downloads them.")
    experiment = Experiment.prepare(corpus, size, settings, download=not dry_run, data=data)
    if experiment.why_demo:
        messages().print(f"Running the demo corpus, because open-mini is unavailable: {experiment.why_demo}")
    if experiment.why_no_bert:
        messages().print(f"Leaving out the BERT rows: {experiment.why_no_bert}")
    return experiment


def list_jobs(runner: "Runner") -> None:
    pending = runner.pending(messages())
    for name in runner.wanted:
        typer.echo(f"{'run ' if name in pending else 'done'}  {name}")
    typer.echo(f"{runner.folder}: {len(pending)} of {len(runner.wanted)} jobs to run")


def conclude(
    grids: "Iterable[Table]",
    folder: Path | None,
    results: _Results,
    expectation: "Expectation[_Results] | None",
    record: Path | None,
) -> None:
    """Print the results and their check. A failed one ends the command, before anything is recorded.

    `folder` is None if the grids say themselves where the files are.
    """
    from rich.console import Console

    for grid in grids:
        grid.print(Console())
    if folder:
        messages().print(f"Saved in {folder}")
    if expectation is None:
        return
    outcome = expectation.compare(results)
    expectation.grid(outcome).print(Console())
    messages().print(outcome.outcome)
    if not outcome.passed:
        if record:
            messages().print(f"{record} is unchanged. To record this run, leave out the check.")
        raise typer.Exit(1)


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        messages().print("Stopped. The same command continues from the last epoch.")
        raise
