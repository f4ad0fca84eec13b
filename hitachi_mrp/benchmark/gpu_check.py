"""A short check of the GPU path, whose result is one JSON file that a user can send us.

It downloads nothing. Each stage runs in a process of its own, so a crash or a hang costs only that stage.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from defusedxml import ElementTree

from hitachi_mrp.benchmark import contests
from hitachi_mrp.benchmark.run import PEERS, compared, missing_peers
from hitachi_mrp.benchmark.workload import Workload
from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.encoder.bert_files import find_bert
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.files import PACKAGE, json_text, read_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.streams import is_stream, require_writable_output, write_output
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.parsing.model_folder import held_frameworks
from hitachi_mrp.registry import REGISTRY, foundations_of
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.machine import commit, hardware
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.text.spacy_models import installed_tagger
from hitachi_mrp.training.state import LOG
from hitachi_mrp.training.trainer import Training
from hitachi_mrp.workers import thread_variables

SECONDS, SECONDS_A_STAGE = 570, 200
EPOCH_SENTENCES = 1000  # at most, so that any corpus fits the time
_VECTOR_SIZE = 300
_PACKAGES = ("hitachi-mrp", "chainer", "numpy", "cupy", "ctranslate2", *PEERS)

Stage = tuple[str, Callable[..., Any], tuple[Any, ...]]


def check_gpu(run: Path, gpu: int | None, output: Path, announce: Callable[[str], None]) -> bool:
    """Run the stages, saving the report after each, and return whether none failed. No `gpu` rehearses."""
    require_writable_output(output)
    deadline = time.monotonic() + SECONDS
    os.environ.update(thread_variables(1), HF_HUB_OFFLINE="1")
    stages: dict[str, dict[str, Any]] = {}
    report = {
        "gpu": gpu,
        "commit": commit(),
        "hardware": hardware(),
        "versions": {each.name: each.version for each in distributions() if each.name.startswith(_PACKAGES)},
        "stages": stages,
    }

    def save() -> None:
        write_output(output, json_text(report))

    with tempfile.TemporaryDirectory() as scratch:
        for name, function, arguments in _stages(run, gpu, Path(scratch)):
            stages[name] = run_stage(function, arguments, min(SECONDS_A_STAGE, deadline - time.monotonic()))
            if not is_stream(output):
                save()
            outcome = stages[name]
            announce(f"{name}: {outcome['status']}" + (f" ({outcome['why']})" if "why" in outcome else ""))
            if name == "device" and outcome["status"] != "passed":
                break
    if is_stream(output):
        save()
    return all(outcome["status"] != "failed" for outcome in stages.values())


def run_stage(function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> dict[str, Any]:
    """A stage is skipped if something that it needs is not on this machine."""
    if seconds <= 0:
        return {"status": "failed", "why": "the ten minutes were up"}
    started, others = time.monotonic(), set(psutil.Process().children())
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        future = process.submit(function, *arguments)
        if not wait([future], seconds).done:
            for worker in set(psutil.Process().children()) - others:
                if "resource_tracker" not in " ".join(worker.cmdline()):
                    for each in (*worker.children(recursive=True), worker):
                        each.kill()
            return {"status": "failed", "why": f"it was stopped after {seconds:.0f} seconds"}
    try:
        outcome = {"status": "passed", "result": future.result()}
    except UnavailableError as error:
        outcome = {"status": "skipped", "why": str(error)}
    except Exception as error:
        why = str(error).strip().partition("\n")[0] or type(error).__name__
        outcome = {"status": "failed", "why": why, "traceback": traceback.format_exc().splitlines()}
    return outcome | {"seconds": round(time.monotonic() - started, 1)}


def _stages(run: Path, gpu: int | None, scratch: Path) -> Iterator[Stage]:
    store = CorpusStore(run / places.CORPUS)
    yield "device", _device, (gpu,)
    yield "tests", _tests, (gpu, scratch)
    given = store, gpu, scratch
    yield "benchmark beside SuPar", _beside_supar, given
    for name in FRAMEWORKS:
        yield f"benchmark of {name}", _alone, (name, *given)
    yield "benchmark beside transformers", _beside_transformers, (run / layout.model("bert-sfl"), *given)
    for name in FRAMEWORKS:
        yield f"epoch of {name}", _epoch, (store, name, gpu, scratch / name)


def _device(gpu: int | None) -> dict[str, Any]:
    select_device(gpu)
    if gpu is None:
        return {"name": "none: this is a rehearsal on the CPU"}
    runtime = chainer.backends.cuda.cupy.cuda.runtime
    properties = runtime.getDeviceProperties(gpu)
    return {
        "name": properties["name"].decode(),
        "megabytes": properties["totalGlobalMem"] // 2**20,
        "driver": runtime.driverGetVersion(),
        "runtime": runtime.runtimeGetVersion(),
    }


def _tests(gpu: int | None, scratch: Path) -> dict[str, int]:
    if not (PACKAGE.parent / "tests" / "gpu").is_dir():
        raise UnavailableError("the tests are in the repository, and this is an installed copy")
    # The tests take the first GPU that they can see.
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    chosen = "" if gpu is None else visible.split(",")[gpu] if visible else str(gpu)
    results, options = scratch / "tests.xml", ["-q", "-rs", "--tb=short", "-m", "gpu"]
    finished = subprocess.run(
        [sys.executable, "-m", "pytest", *options, f"--junitxml={results}", "tests/gpu"],
        cwd=PACKAGE.parent,
        env=os.environ | {"CUDA_VISIBLE_DEVICES": chosen},
        capture_output=True,
        text=True,
    )
    if finished.returncode:
        raise RuntimeError(
            f"pytest ended with status {finished.returncode}\n{finished.stdout}{finished.stderr}"
        )
    suite = ElementTree.parse(results).find("testsuite")
    total, skipped = int(suite.get("tests")), int(suite.get("skipped"))
    if skipped == total:
        raise (UnavailableError if gpu is None else RuntimeError)(f"all {total} tests found no GPU")
    return {"passed": total - skipped, "skipped": skipped}


def _epoch(store: CorpusStore, framework: str, gpu: int | None, folder: Path) -> dict[str, Any]:
    """Train and validate once, without pretrained features. A rehearsal takes a few sentences."""
    corpus = store.for_training(framework, also=foundations_of(framework))
    count = 16 if gpu is None else EPOCH_SENTENCES
    corpus = replace(corpus, train=corpus.train[:count], stopping=corpus.stopping[: count // 8])
    settings = Recipe.resolve([Overlay(all={"epochs": 1})]).untuned(REGISTRY[framework].task, framework)
    training = Training(settings, seed=1, frameworks=(framework,))
    training.run(corpus, Pretrained(FeatureSources()), folder, gpu=gpu)
    log = read_json(folder / LOG)
    return {"sentences": log["sentences"], "curve": log["curve"]}


def _workload(store: CorpusStore, gpu: int | None, scratch: Path) -> Workload:
    """The workload of the sentences that have all five graphs. Its word vectors are random."""
    with_ucca = store.examples("train", "ucca", also=[name for name in FRAMEWORKS if name != "ucca"])
    examples = [each for each in with_ucca if len(each.graphs) == len(FRAMEWORKS)]
    words = sorted(
        {token.form for each in examples for token in each.sentence.tokens if token.form.isalpha()}
    )
    vectors = np.random.default_rng(0).standard_normal((len(words), _VECTOR_SIZE)).round(3).astype(str)
    glove = scratch / "vectors.txt"
    glove.write_text("".join(f"{w} {' '.join(v)}\n" for w, v in zip(words, vectors, strict=True)), "utf-8")
    corpus = Corpus(examples, examples[:8], [], [], **read_json(store.folder / "lexicons.json"))
    size, rounds = (4, 1) if gpu is None else (Workload.batch_size, Workload.rounds)
    return Workload(
        corpus,
        Recipe.resolve([Overlay(glove=str(glove))]),
        batch_size=min(size, len(examples)),
        rounds=rounds,
        gpu=gpu,
    )


def _alone(framework: str, store: CorpusStore, gpu: int | None, scratch: Path) -> dict[str, float]:
    return contests.framework_alone(_workload(store, gpu, scratch), framework)


def _require_peers(gpu: int | None) -> None:
    if missing := missing_peers():
        raise UnavailableError(f"{', '.join(missing)}: not installed")
    import torch

    if gpu is not None and not torch.cuda.is_available():
        raise UnavailableError("this build of PyTorch has no CUDA")


def _beside_supar(store: CorpusStore, gpu: int | None, scratch: Path) -> dict[str, Any]:
    _require_peers(gpu)
    return compared(contests.dm_beside_peers(_workload(store, gpu, scratch)))


def _beside_transformers(model: Path, store: CorpusStore, gpu: int | None, scratch: Path) -> dict[str, Any]:
    """There is no time to train a model for the text, so it takes the run's own, if that is whole."""
    _require_peers(gpu)
    find_bert(Workload.bert)
    with_text = installed_tagger() is not None and set(held_frameworks(model)) == set(FRAMEWORKS)
    workload = replace(_workload(store, gpu, scratch), model=model)
    return compared(contests.beside_transformers(workload, with_text))
