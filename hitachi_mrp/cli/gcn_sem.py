"""`hitachi-mrp reproduce gcn-sem`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from hitachi_mrp.cli import running


def gcn_sem(
    corpus: Annotated[
        Literal["semeval", "demo"] | None,
        typer.Option(help="By default semeval, or demo if that cannot be had."),
    ] = None,
    size: Annotated[
        Literal["quick", "small", "paper"],
        typer.Option(help="On two cores quick takes minutes, and small, which is recorded, about an hour."),
    ] = "small",
    settings: running.SettingsFile = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default runs/gcn-sem-CORPUS-SIZE.")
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
    """GCN-Sem's Tables 1 and 2, and how it compares with the Hitachi UCCA parser."""
    from hitachi_mrp.reproduction.checking import recorded_folder
    from hitachi_mrp.reproduction.gcn_sem.expectation import GcnSemExpectation
    from hitachi_mrp.reproduction.gcn_sem.report import documents
    from hitachi_mrp.reproduction.gcn_sem.run import GcnSemRun
    from hitachi_mrp.reproduction.gcn_sem.study import Study
    from hitachi_mrp.reproduction.recording import require_recordable, require_writable_results
    from hitachi_mrp.reproduction.workflow.execution import Execution, scale_of

    execution = Execution.choose(scale_of(size, corpus), jobs, gpu, executor, profile)
    if not dry_run:
        execution.check()
        running.messages().print("Checking the data and the taggers. The first run downloads them.")
    study = Study.prepare(corpus, size, settings, download=not dry_run)
    if study.why_demo:
        running.messages().print(
            f"Running the demo corpus, because the task's cannot be had: {study.why_demo}"
        )
    run = GcnSemRun(study, out or Path("runs", f"gcn-sem-{study.corpus}-{size}"))
    if record:
        require_recordable(record, run.folder, study)
    expectation = None
    if check or against or tolerance is not None:
        expectation = GcnSemExpectation(recorded_folder("gcn-sem", against, run.folder), study, tolerance)
    run.accept_older = accept_older
    if dry_run:
        running.list_jobs(run)
        return
    require_writable_results(run.folder)
    with running.resumable():
        scores = run.complete(execution, running.messages())
    grids = [grid for document in documents(scores) for grid in document.tables]
    running.conclude(grids, run.folder, scores, expectation, record)
    if record:
        run.record(record)
