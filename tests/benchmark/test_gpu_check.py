import math
import os
import subprocess
import time

import pytest

from hitachi_mrp.benchmark.gpu_check import run_stage
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.encoder.bert_files import find_bert
from hitachi_mrp.files import PACKAGE, read_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.reproduction.hitachi.places import CORPUS
from tests.networks import demo_corpus


@pytest.fixture
def check(tmp_path):
    CorpusStore(tmp_path / "run" / CORPUS).save(demo_corpus())

    def check(*options):
        environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", "HITACHI_MRP_CACHE": str(tmp_path / "cache")}
        command = ["bash", PACKAGE.parent / "reproduce" / "gpu_check.sh", *options]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return check


@pytest.mark.parametrize(
    ("function", "argument", "seconds", "status", "why"),
    [
        (math.sqrt, 4, 60, "passed", ""),
        (math.sqrt, -1, 60, "failed", "domain error"),
        (os._exit, 9, 60, "failed", "terminated abruptly"),
        (time.sleep, 3600, 0.5, "failed", "it was stopped"),
        (math.sqrt, 4, 0, "failed", "the ten minutes were up"),
        (find_bert, "./absent", 60, "skipped", "there is no BERT folder"),
    ],
)
def test_a_stage_ends_in_an_outcome_whatever_happens(function, argument, seconds, status, why):
    outcome = run_stage(function, (argument,), seconds)
    assert outcome["status"] == status and why in outcome.get("why", "")


@pytest.mark.slow
def test_without_a_corpus_or_a_gpu_it_fails_and_says_why(check, tmp_path):
    assert "runs/open-mini-small has no built corpus" in check().stderr
    assert check("--run", "run").returncode == 1
    [device] = read_json(tmp_path / "gpu-check.json")["stages"].values()
    assert device["status"] == "failed" and device["why"].startswith("cannot use GPU 0")


@pytest.mark.slow
def test_a_rehearsal_trains_and_times_each_framework(check, tmp_path):
    finished = check("--run", "run", "--rehearse")
    assert finished.returncode == 0, finished.stderr
    stages = read_json(tmp_path / "gpu-check.json")["stages"]
    assert stages["tests"]["status"] == "skipped"
    for name in FRAMEWORKS:
        assert len(stages[f"epoch of {name}"]["result"]["curve"]) == 1
        assert stages[f"benchmark of {name}"]["result"]["train"] > 0
