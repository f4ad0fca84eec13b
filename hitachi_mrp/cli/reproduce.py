"""`hitachi-mrp reproduce`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from hitachi_mrp.cli import running
from hitachi_mrp.cli.ablations import ablations
from hitachi_mrp.cli.choices import Variant
from hitachi_mrp.cli.gcn_sem import gcn_sem

RUNS, REBUILDS = "Train what is missing, and print", "From saved results, with no training"

app = typer.Typer(help="Regenerate the papers' results.", no_args_is_help=True)


def _table_command(name: str) -> Callable[..., None]:
    def command(
        corpus: running.Corpus = None,
        data: running.Data = None,
        size: running.Size = "small",
        settings: running.SettingsFile = None,
        out: running.Out = None,
        frameworks: running.Frameworks = None,
        variants: Annotated[
            list[Variant] | None,
            typer.Option("--variant", help="Only this row. Repeatable.", hidden=name != "table3"),
        ] = None,
        jobs: running.Jobs = None,
        gpu: running.Gpu = None,
        executor: running.Executor = None,
        profile: running.Profile = None,
        record: running.Record = None,
        check: running.Check = False,
        against: running.Against = None,
        tolerance: running.Tolerance = None,
        accept_older: running.AcceptOlder = False,
        dry_run: running.DryRun = False,
    ) -> None:
        from hitachi_mrp.reproduction.hitachi.documents import TABLES, screen
        from hitachi_mrp.reproduction.hitachi.published import SUBMITTED
        from hitachi_mrp.reproduction.hitachi.run import Run
        from hitachi_mrp.reproduction.recording import require_recordable, require_writable_results
        from hitachi_mrp.reproduction.tables.expectation import TableExpectation
        from hitachi_mrp.reproduction.workflow.execution import Execution, scale_of

        if variants and name != "table3":
            raise typer.BadParameter(f"{name} is of {SUBMITTED} alone", param_hint="--variant")
        execution = Execution.choose(scale_of(size, corpus), jobs, gpu, executor, profile)
        experiment = running.prepare(corpus, size, settings, data, execution, dry_run)
        folder = out or Path("runs", f"{experiment.corpus}-{size}")
        run = Run(experiment, folder, (variants or ()) if name == "table3" else [SUBMITTED], frameworks or ())
        if record:
            require_recordable(record, folder, experiment)
        checked = check or against or tolerance is not None
        expectation = TableExpectation(name, run, against, tolerance) if checked else None
        run.accept_older = accept_older
        if dry_run:
            running.list_jobs(run)
            return
        require_writable_results(folder)
        with running.resumable():
            results = run.complete(execution, running.messages())
        grids = screen(TABLES[name](results), results.require_table3(), folder)
        running.conclude(grids, None, results, expectation, record)
        if record:
            run.record(results, record)

    return command


for _name, _help in {
    "table1": "Table 1: the leaderboard, with our ensemble beside the teams.",
    "table2": "Table 2: the ensemble by type of tuple and framework metric.",
    "table3": "Table 3: the five variants.",
}.items():
    app.command(_name, help=_help, rich_help_panel=RUNS)(_table_command(_name))
app.command(rich_help_panel=RUNS)(ablations)
app.command(rich_help_panel=RUNS)(gcn_sem)


@app.command(rich_help_panel=REBUILDS)
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder, or a recorded one.")],
) -> None:
    """Rebuild a folder's tables, audit and report, and print the verdicts."""
    from rich.console import Console

    from hitachi_mrp.reproduction.gcn_sem import places
    from hitachi_mrp.reproduction.gcn_sem import report as documents
    from hitachi_mrp.reproduction.hitachi.documents import write_documents
    from hitachi_mrp.reproduction.recording import require_writable_results

    require_writable_results(folder)
    if (folder / places.SCORES).exists():
        documents.write_documents(folder)
    else:
        write_documents(folder).summary().print(Console())
    running.messages().print(f"Saved in {folder}")


@app.command(rich_help_panel="Disk space")
def clean(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")]) -> None:
    """Delete the results of other settings and other code that a run folder has kept."""
    from hitachi_mrp.reproduction.workflow.runner import clear_archive

    running.messages().print(f"Results deleted from the archive of {folder}: {clear_archive(folder)}")


@app.command(rich_help_panel=REBUILDS)
def readme() -> None:
    """In a checkout, rebuild the README's table and figure from results/."""
    from hitachi_mrp.files import require_writable, write_text
    from hitachi_mrp.reproduction.hitachi.readme import generated

    texts = generated(Path())
    require_writable(*texts)
    for path, text in texts.items():
        write_text(path, text)
        running.messages().print(f"Wrote {path}")
