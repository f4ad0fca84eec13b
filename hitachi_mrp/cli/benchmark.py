"""`hitachi-mrp benchmark` and `hitachi-mrp gpu-check`."""

import json
from pathlib import Path
from typing import Annotated

import typer


def benchmark(
    rounds: Annotated[int, typer.Option(min=1, help="Timed passes of each contender.")] = 3,
    threads: Annotated[int, typer.Option(min=1, help="Threads for every contender.")] = 1,
    gpu: Annotated[int | None, typer.Option(min=0, metavar="ID", help="Time on this GPU.")] = None,
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A model of all five frameworks to time on text. Default: the shipped one."
        ),
    ] = None,
    only_text: Annotated[bool, typer.Option("--only-text", help="Time only BERT and that model.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Time the paper-size networks beside stock Chainer, SuPar and transformers."""
    from rich.console import Console

    from hitachi_mrp import load
    from hitachi_mrp.benchmark.run import require_peers, result_tables, run_benchmark
    from hitachi_mrp.benchmark.workload import Workload
    from hitachi_mrp.config.overlay import Overlay
    from hitachi_mrp.config.recipe import Recipe
    from hitachi_mrp.corpora.catalogue import CORPORA
    from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
    from hitachi_mrp.graphs.graph import FRAMEWORKS
    from hitachi_mrp.nn.device import select_device

    require_peers()
    select_device(gpu)
    load(model, FRAMEWORKS)  # a wrong folder or a failed download shows now, and not after minutes
    recipe = Recipe.resolve([Overlay(glove=TAGGER_VECTORS)])
    workload = Workload(CORPORA["sample"].build(), recipe, rounds=rounds, gpu=gpu, model=model)
    result = run_benchmark(workload, threads, lambda what: typer.echo(f"Timing {what}", err=True), only_text)
    if as_json:
        typer.echo(json.dumps(result, indent=1))
    else:
        for table in result_tables(result):
            table.print(Console())


def gpu_check(
    run: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder of a run whose corpus is built.")
    ] = Path("runs/open-mini-small"),
    gpu: Annotated[int, typer.Option(min=0, metavar="ID", help="The GPU to check.")] = 0,
    rehearse: Annotated[bool, typer.Option("--rehearse", help="Run small stages on the CPU.")] = False,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The report.")] = Path("gpu-check.json"),
) -> None:
    """Run the GPU tests, an epoch of each framework and the benchmark, offline, and write a report."""
    from hitachi_mrp.benchmark.gpu_check import check_gpu
    from hitachi_mrp.corpora.store import CONTENTS
    from hitachi_mrp.errors import UserError
    from hitachi_mrp.reproduction.hitachi.places import CORPUS

    if not (run / CORPUS / CONTENTS).is_file():
        raise UserError(f"{run} has no built corpus. Run bash reproduce/table3.sh, or name a run with --run.")
    passed = check_gpu(
        run.absolute(), None if rehearse else gpu, output, lambda line: typer.echo(line, err=True)
    )
    typer.echo(f"The report is in {output}", err=True)
    if not passed:
        raise typer.Exit(1)
