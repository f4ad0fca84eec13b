"""`hitachi-mrp reproduce`. Each experiment's command only describes it, and `reproduction.driver` runs it."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from hitachi_mrp.cli.choices import Framework
from hitachi_mrp.corpora import CorpusName
from hitachi_mrp.reproduction.hitachi.variants import ROWS, uses_bert

if TYPE_CHECKING:
    from rich.console import Console

    from hitachi_mrp.reproduction.protocol import Reproduction

_Prepare = Callable[..., "Reproduction[Any]"]
_RUNS, _REBUILDS = "Train what is missing, and print", "From saved results, with no training"

Variant = StrEnum("Variant", {name: name for name in ROWS})  # type: ignore[misc]
_Corpus = Annotated[
    CorpusName | None, typer.Option(help="By default open-mini, or demo if that is unavailable.")
]
_Data = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Your copy of the licensed release, for mrp2019.")
]
_Size = Annotated[Literal["small", "paper"], typer.Option(help="The layers, schedule and search.")]
_Settings = Annotated[Path | None, typer.Option(metavar="FILE", help="A YAML overlay on the settings.")]
_Out = Annotated[Path | None, typer.Option(metavar="DIR", help="By default runs/CORPUS-SIZE.")]
_Frameworks = Annotated[
    list[Framework] | None, typer.Option("--framework", help="Only this framework. Repeatable.")
]

app = typer.Typer(help="Regenerate the papers' results.", no_args_is_help=True)


def _drive(
    prepare: _Prepare,
    *,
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
    check: Annotated[
        bool, typer.Option("--check", help="Compare with the recorded results, and fail on a difference.")
    ] = False,
    against: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Check against this folder, not the checkout's results."),
    ] = None,
    tolerance: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="F1", help="Check with this tolerance, such as 0.01."),
    ] = None,
    accept_older: Annotated[
        bool,
        typer.Option("--accept-older", help="Keep finished jobs that differ only in code, and mark them so."),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show which jobs would run, and do nothing.")
    ] = False,
    **own: object,
) -> None:
    """Run an experiment with the options that all of them have. `own` are the options of `prepare`."""
    from hitachi_mrp.reproduction.driver import Options, reproduce
    from hitachi_mrp.reproduction.workflow.execution import Execution

    execution = Execution.choose(jobs, gpu, executor, profile)
    options = Options(execution, record, check, against, tolerance, accept_older, dry_run)
    if not reproduce(lambda download: prepare(download, **own), options, _messages()):
        raise typer.Exit(1)


def _add_experiment(name: str, prepare: _Prepare, description: str | None = None) -> None:
    """Add a command with the options of `prepare`, which first takes `download`, and those of `_drive`."""

    def command(**options: Any) -> None:
        _drive(prepare, **options)

    own, shared = (list(inspect.signature(each).parameters.values()) for each in (prepare, _drive))
    parameters = own[1:] + shared[1:-1]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(name, help=description or prepare.__doc__, rich_help_panel=_RUNS)(command)


def _table(name: str) -> _Prepare:
    def prepare(
        download: bool,
        corpus: _Corpus = None,
        data: _Data = None,
        size: _Size = "small",
        settings: _Settings = None,
        out: _Out = None,
        frameworks: _Frameworks = None,
        variants: Annotated[
            list[Variant] | None,
            typer.Option("--variant", help="Only this row. Repeatable.", hidden=name != "table3"),
        ] = None,
    ) -> "Reproduction[Any]":
        from hitachi_mrp.reproduction.hitachi.experiment import Experiment
        from hitachi_mrp.reproduction.hitachi.published import SUBMITTED
        from hitachi_mrp.reproduction.hitachi.run import TableReproduction

        if variants and name != "table3":
            raise typer.BadParameter(f"{name} is of {SUBMITTED} alone", param_hint="--variant")
        needs_bert = name == "table3" and any(map(uses_bert, variants or ROWS))
        experiment = Experiment.prepare(corpus, size, settings, download, data, needs_bert)
        return TableReproduction(name, experiment, out, variants or (), frameworks or ())

    return prepare


def _ablations(
    download: bool,
    corpus: _Corpus = None,
    data: _Data = None,
    size: _Size = "small",
    settings: _Settings = None,
    out: _Out = None,
    frameworks: _Frameworks = None,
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
) -> "Reproduction[Any]":
    """Change one part of the parser at a time, and print the change in F1."""
    from hitachi_mrp.reproduction.hitachi.ablations.plan import AblationPlan
    from hitachi_mrp.reproduction.hitachi.ablations.run import AblationReproduction
    from hitachi_mrp.reproduction.hitachi.experiment import Experiment

    experiment = Experiment.prepare(corpus, size, settings, download, data)
    plan = AblationPlan(experiment, seeds, own)
    chosen = plan.chosen(only or (), frameworks or (), retraining=not no_retraining)
    return AblationReproduction(experiment, plan, chosen, out)


def _gcn_sem(
    download: bool,
    corpus: Annotated[
        Literal["semeval", "demo"] | None,
        typer.Option(help="By default semeval, or demo if that is unavailable."),
    ] = None,
    size: Annotated[
        Literal["quick", "small", "paper"],
        typer.Option(help="On two cores quick takes minutes, and small, which is recorded, about an hour."),
    ] = "small",
    settings: _Settings = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default runs/gcn-sem-CORPUS-SIZE.")
    ] = None,
) -> "Reproduction[Any]":
    """GCN-Sem's Tables 1 and 2, and how it compares with the Hitachi UCCA parser."""
    from hitachi_mrp.reproduction.gcn_sem.plan import Study
    from hitachi_mrp.reproduction.gcn_sem.run import GcnSemReproduction

    return GcnSemReproduction(Study.prepare(corpus, size, settings, download), out)


def _improved(
    download: bool,
    corpus: Annotated[
        Literal["open", "open-mini", "demo"], typer.Option(help="Only open makes a good parser.")
    ] = "open",
    settings: _Settings = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default runs/improved-CORPUS.")] = None,
    ranks: Annotated[
        int, typer.Option(metavar="N", min=1, help="Train on N cores, each of which needs 7 GB of memory.")
    ] = 1,
) -> "Reproduction[Any]":
    """Our best parser, which is not the paper's: one network for all five frameworks."""
    from hitachi_mrp.reproduction.improved.plan import Study
    from hitachi_mrp.reproduction.improved.run import ImprovedReproduction

    return ImprovedReproduction(Study.prepare(corpus, settings, download, ranks), out)


_add_experiment("table1", _table("table1"), "Table 1: the leaderboard, with our ensemble beside the teams.")
_add_experiment("table2", _table("table2"), "Table 2: the ensemble by type of tuple and framework metric.")
_add_experiment("table3", _table("table3"), "Table 3: the five variants.")
_add_experiment("ablations", _ablations)
_add_experiment("gcn-sem", _gcn_sem)
_add_experiment("improved", _improved)


@app.command(rich_help_panel=_REBUILDS)
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder, or a recorded one.")],
) -> None:
    """Rebuild a folder's tables, audit and report, and print the verdicts."""
    from rich.console import Console

    from hitachi_mrp.reproduction.driver import require_writable_results
    from hitachi_mrp.reproduction.gcn_sem import places
    from hitachi_mrp.reproduction.gcn_sem import report as gcn_sem_report
    from hitachi_mrp.reproduction.hitachi.documents import write_documents

    require_writable_results(folder)
    if (folder / places.SCORES).exists():
        gcn_sem_report.write_documents(folder)
    else:
        write_documents(folder).summary().print(Console())
    _messages().print(f"Saved in {folder}")


@app.command(rich_help_panel="Disk space")
def clean(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")]) -> None:
    """Delete the results of other settings and other code that a run folder has kept."""
    from hitachi_mrp.reproduction.workflow.runner import clear_archive

    _messages().print(f"Results deleted from the archive of {folder}: {clear_archive(folder)}")


@app.command(rich_help_panel=_REBUILDS)
def readme() -> None:
    """In a checkout, rebuild the README's table and figure from results/."""
    from hitachi_mrp.files import require_writable, write_text
    from hitachi_mrp.reproduction.hitachi.readme import generated

    texts = generated(Path())
    require_writable(*texts)
    for path, text in texts.items():
        write_text(path, text)
        _messages().print(f"Wrote {path}")


def _messages() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
