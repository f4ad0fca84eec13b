"""Runs every contest, and reports the speeds with their ratios."""

import importlib.util
import multiprocessing
import os
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from statistics import fmean
from typing import Any, NamedTuple

from hitachi_mrp.benchmark import contests
from hitachi_mrp.benchmark.workload import Workload
from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.reproduction.workflow.machine import commit, hardware
from hitachi_mrp.workers import thread_variables

PEERS = ("torch", "transformers", "supar")
_TRIAL = "_trial"


class Ratio(NamedTuple):
    """Our speed over the greatest of theirs. Both are keys of `sentences_per_second`."""

    title: str
    ours: str
    theirs: tuple[str, ...]


def _supar(task: str) -> tuple[str, str]:
    return f"supar_{task}_by_length", f"supar_{task}_bfloat16_by_length"


_TRANSFORMERS = "torch_bert", "torch_bert_bfloat16"
AGAINST_THE_BEST = {
    "train_vs_best": Ratio("DM training, against SuPar", "train_by_length", _supar("train")),
    "parse_vs_best": Ratio("DM parsing, against SuPar", "parse_by_length", _supar("parse")),
    "bert_vs_best": Ratio("BERT features, against transformers", "bert", _TRANSFORMERS),
    "text_vs_best": Ratio("Text to five graphs, against transformers' BERT alone", "text", _TRANSFORMERS),
}
AGAINST_FLOAT32 = {
    **{
        f"{task}_vs_{peer}{suffix}": Ratio(f"{title}, {batches}", task + suffix, (f"{peer}_{task}{suffix}",))
        for suffix, batches in (("", "shuffled"), ("_by_length", "by length"))
        for task, peer, title in (
            ("train", "stock", "DM training, against stock Chainer"),
            ("train", "supar", "DM training, against SuPar"),
            ("parse", "supar", "DM parsing, against SuPar"),
        )
    },
    "bert_vs_torch": Ratio("BERT features, against transformers", "bert", ("torch_bert",)),
}


def missing_peers() -> list[str]:
    return [name for name in PEERS if importlib.util.find_spec(name) is None]


def require_peers() -> None:
    if missing := missing_peers():
        raise UnavailableError(f"the benchmark needs {', '.join(missing)}. Run: bash reproduce/benchmark.sh")


def run_benchmark(
    workload: Workload, threads: int, announce: Callable[[str], None], only_text: bool = False
) -> dict[str, Any]:
    def apart(what: str, contest: Callable[..., dict[str, float]], *arguments: str) -> dict[str, float]:
        """A new process reads the thread count, and has a peak memory of its own."""
        announce(what)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(contest, workload, *arguments).result()

    os.environ.update(thread_variables(threads))
    source = commit()
    speeds = {} if only_text else apart("DM beside stock Chainer and SuPar", contests.dm_beside_peers)
    speeds |= apart("BERT and a trained model beside transformers", contests.beside_transformers)
    alone = () if only_text else FRAMEWORKS
    return compared(speeds) | {
        "frameworks": {name: apart(name.upper(), contests.framework_alone, name) for name in alone},
        "mean_tokens": fmean(len(example.sentence.tokens) for example in workload.shuffled_batches[0]),
        "text_model": workload.model.name if workload.model else "the shipped parser",
        "batch_size": workload.batch_size,
        "rounds": workload.rounds,
        "threads": threads,
        "gpu": workload.gpu,
        "hardware": hardware(),
        "commit": source,
        "versions": {name: version(name) for name in ("chainer", "numpy", "ctranslate2", *PEERS)},
    }


def compared(measured: Mapping[str, float]) -> dict[str, Any]:
    """The contests' results with their ratios, as far as they were run."""
    speeds = {name: speed for name, speed in measured.items() if not name.endswith(_TRIAL)}
    return {
        **{
            name: speeds[ratio.ours] / speeds[_fastest(ratio, speeds)]
            for name, ratio in (AGAINST_THE_BEST | AGAINST_FLOAT32).items()
            if ratio.ours in speeds
        },
        "sentences_per_second": speeds,
        "gain_in_trial": {
            name.removesuffix(_TRIAL): measured[name] for name in measured if name not in speeds
        },
    }


def _fastest(ratio: Ratio, speeds: Mapping[str, float]) -> str:
    return max((name for name in ratio.theirs if name in speeds), key=speeds.__getitem__)


def result_tables(result: dict[str, Any]) -> list[Table]:
    speeds = result["sentences_per_second"]

    def rows(ratios: Mapping[str, Ratio]) -> list[list[str]]:
        ratios = {name: ratio for name, ratio in ratios.items() if name in result}
        fastest = {name: _fastest(ratio, speeds) for name, ratio in ratios.items()}
        return [
            [
                ratio.title,
                f"{speeds[ratio.ours]:.1f}",
                f"{speeds[fastest[name]]:.1f}",
                "bfloat16" if "bfloat16" in fastest[name] else "float32",
                f"{result[name]:.2f}",
            ]
            for name, ratio in ratios.items()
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
    machine = result["hardware"]
    where = f"{machine['processor']} ({machine['blas']})" if result["gpu"] is None else f"GPU {result['gpu']}"
    method = (
        f"Medians of {result['rounds']} rounds on {where}; threads: {result['threads']}; "
        f"batches of {result['batch_size']} sentences, with {result['mean_tokens']:.0f} tokens on average. "
        "The networks are untrained, so the UCCA and AMR decoders often run on to their limits."
    )
    ours = "parse and run BERT in int8" if result["gpu"] is None else "train in TF32 and run BERT in float16"
    fairness = (
        f"Each peer has the faster of float32 and bfloat16, and we {ours}. "
        f"The model on text is {result['text_model']}; transformers runs all 12 layers."
    )
    ratio_header = ["Task", "Ours", "Theirs", "Their precision", "Ratio"]
    header = ["Framework", "Parameters (M)", "Training", "Parsing", "Peak memory (MB)"]
    tables = [
        Table(
            "Sentences a second, beside the peers at their best",
            ratio_header,
            [rows(AGAINST_THE_BEST)],
            [fairness],
        ),
        Table("Sentences a second, beside the peers in float32", ratio_header, [rows(AGAINST_FLOAT32)], []),
        Table("Sentences a second, for each framework", header, [frameworks], [method]),
    ]
    return tables if frameworks else tables[:1]
