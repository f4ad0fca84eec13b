"""Runs every contest, and reports the speeds with their ratios."""

import importlib.util
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from statistics import fmean
from typing import Any

from hitachi_mrp.benchmark import contests
from hitachi_mrp.benchmark.workload import Workload
from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.machine import commit, hardware
from hitachi_mrp.reproduction.rendering import Grid

PEERS = ("torch", "transformers", "supar")

_DM_RATIOS = {
    "train_vs_stock": ("DM training", "stock Chainer", "train", "stock_train"),
    "train_vs_supar": ("DM training", "SuPar", "train", "supar_train"),
    "parse_vs_supar": ("DM parsing", "SuPar", "parse", "supar_parse"),
}
# By name: what is timed, the other contender, and the keys of our speed and of theirs.
RATIOS = {
    **_DM_RATIOS,
    **{
        f"{name}_by_length": (f"{what} by length", other, f"{ours}_by_length", f"{theirs}_by_length")
        for name, (what, other, ours, theirs) in _DM_RATIOS.items()
    },
    "bert_vs_torch": ("BERT features", "transformers", "bert", "torch_bert"),
}


def require_peers() -> None:
    if missing := [name for name in PEERS if importlib.util.find_spec(name) is None]:
        raise UnavailableError(f"the benchmark needs {', '.join(missing)}. Run: bash reproduce/benchmark.sh")


def run_benchmark(workload: Workload, threads: int, announce: Callable[[str], None]) -> dict[str, Any]:
    os.environ.update(
        dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), str(threads))
    )

    def apart(what: str, contest: Callable[..., dict[str, float]], *arguments: str) -> dict[str, float]:
        """A new process reads the thread count, and has a peak memory of its own."""
        announce(what)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(contest, workload, *arguments).result()

    source = commit()
    speeds = apart("DM beside stock Chainer and SuPar", contests.dm_beside_peers)
    speeds |= apart("BERT beside transformers", contests.bert_beside_transformers)
    return {
        **{name: speeds[ours] / speeds[theirs] for name, (_, _, ours, theirs) in RATIOS.items()},
        "sentences_per_second": speeds,
        "frameworks": {name: apart(name.upper(), contests.framework_alone, name) for name in FRAMEWORKS},
        "mean_tokens": fmean(len(example.sentence.tokens) for example in workload.shuffled_batches[0]),
        "batch_size": workload.batch_size,
        "rounds": workload.rounds,
        "threads": threads,
        "gpu": workload.gpu,
        "hardware": hardware(),
        "commit": source,
        "versions": {name: version(name) for name in ("chainer", "numpy", *PEERS)},
    }


def grids(result: dict[str, Any]) -> list[Grid]:
    speeds = result["sentences_per_second"]
    ratios = [
        [f"{what}, against {other}", f"{speeds[ours]:.1f}", f"{speeds[theirs]:.1f}", f"{result[name]:.2f}"]
        for name, (what, other, ours, theirs) in RATIOS.items()
    ]
    frameworks = [
        [
            name.upper(),
            f"{r['parameters'] / 1e6:.0f}",
            f"{r['train']:.1f}",
            f"{r['parse']:.1f}",
            f"{r['peak_megabytes']:,}",
        ]
        for name, r in result["frameworks"].items()
    ]
    where = result["hardware"]["processor"] if result["gpu"] is None else f"GPU {result['gpu']}"
    method = (
        f"Medians of {result['rounds']} rounds on {where}; threads: {result['threads']}; "
        f"batches of {result['batch_size']} sentences, with {result['mean_tokens']:.0f} tokens on average. "
        "The networks are untrained, so the UCCA and AMR decoders often run on to their limits."
    )
    header = ["Framework", "Parameters (M)", "Training", "Parsing", "Peak memory (MB)"]
    return [
        Grid("Sentences a second, beside the peers", ["Task", "Ours", "Theirs", "Ratio"], [ratios], []),
        Grid("Sentences a second, for each framework", header, [frameworks], [method]),
    ]
