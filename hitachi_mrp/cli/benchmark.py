"""`hitachi-mrp benchmark`."""

import json
from typing import Annotated

import typer


def benchmark(
    rounds: Annotated[int, typer.Option(min=1, help="Timed passes of each contender.")] = 3,
    threads: Annotated[int, typer.Option(min=1, help="Threads for every contender.")] = 1,
    gpu: Annotated[int | None, typer.Option(min=0, metavar="ID", help="Time on this GPU.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Time the paper-size networks beside stock Chainer, SuPar and transformers."""
    from rich.console import Console

    from hitachi_mrp.benchmark.run import grids, require_peers, run_benchmark
    from hitachi_mrp.benchmark.workload import Workload
    from hitachi_mrp.corpora.catalogue import CORPORA
    from hitachi_mrp.encoder.pretrained import TAGGER_VECTORS
    from hitachi_mrp.nn.device import select_device
    from hitachi_mrp.training.overlay import Overlay
    from hitachi_mrp.training.recipe import Recipe

    require_peers()
    select_device(gpu)
    workload = Workload(
        CORPORA["sample"].build(), Recipe.resolve([Overlay(glove=TAGGER_VECTORS)]), rounds=rounds, gpu=gpu
    )
    result = run_benchmark(workload, threads, lambda what: typer.echo(f"Timing {what}", err=True))
    if as_json:
        typer.echo(json.dumps(result, indent=1))
    else:
        for grid in grids(result):
            grid.print(Console())
