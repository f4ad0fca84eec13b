"""`hitachi-mrp reproduce ablations`."""

from pathlib import Path
from typing import Annotated

import typer

from hitachi_mrp.cli import running


def ablations(
    corpus: running.Corpus = None,
    data: running.Data = None,
    size: running.Size = "small",
    settings: running.SettingsFile = None,
    out: running.Out = None,
    frameworks: running.Frameworks = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this ablation. Repeatable.")
    ] = None,
    no_retraining: Annotated[
        bool, typer.Option("--no-retraining", help="Only those that parse with the baseline's networks.")
    ] = False,
    seeds: Annotated[int, typer.Option(min=1, metavar="N", help="Paired runs for each ablation.")] = 3,
    own: Annotated[
        Path | None, typer.Option("--ablations", metavar="FILE", help="A YAML file of further ablations.")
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
    """Change one part of the parser at a time, and print the change in F1."""
    from hitachi_mrp.reproduction.checking import recorded_folder
    from hitachi_mrp.reproduction.hitachi.ablations.expectation import AblationExpectation
    from hitachi_mrp.reproduction.hitachi.ablations.plan import AblationPlan
    from hitachi_mrp.reproduction.hitachi.ablations.run import AblationRun
    from hitachi_mrp.reproduction.hitachi.ablations.tables import grids
    from hitachi_mrp.reproduction.recording import require_recordable, require_writable_results
    from hitachi_mrp.reproduction.workflow.execution import Execution, scale_of

    execution = Execution.choose(scale_of(size, corpus), jobs, gpu, executor, profile)
    experiment = running.prepare(corpus, size, settings, data, execution, dry_run)
    plan = AblationPlan(experiment, seeds, own)
    chosen = plan.chosen(only or (), frameworks or (), retraining=not no_retraining)
    folder = out or Path("runs", f"{experiment.corpus}-{size}")
    if record:
        require_recordable(record, folder, experiment)
    expectation = None
    if check or against or tolerance is not None:
        recorded = recorded_folder(experiment.corpus, against, folder)
        expectation = AblationExpectation(recorded, experiment, plan, chosen, tolerance)
    run = AblationRun(experiment, plan, folder, expectation.pairs if expectation else chosen)
    run.accept_older = accept_older
    if dry_run:
        running.list_jobs(run)
        return
    require_writable_results(folder)
    with running.resumable():
        results = run.complete(execution, running.messages())
    running.conclude(grids(results), folder, results, expectation, record)
    if record:
        run.record(results, record)
