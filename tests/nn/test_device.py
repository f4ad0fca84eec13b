from types import SimpleNamespace

import numpy as np
import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.device import select_device
from hitachi_mrp.training.trainer import Training
from tests.networks import NO_FEATURES, demo_corpus, tiny_settings

CUDA = chainer.backends.cuda


def test_no_gpu_asked_for_is_the_cpu():
    assert select_device(None).xp is np


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (ModuleNotFoundError(name="cupy"), "CuPy is not installed"),
        (ImportError("no libcublas.so\n  anywhere"), "CuPy does not load: no libcublas.so anywhere$"),
    ],
)
def test_the_reason_why_cupy_is_missing_is_given_in_one_line(error, cause, monkeypatch):
    monkeypatch.setattr(CUDA, "available", False)
    monkeypatch.setattr(CUDA, "_resolution_error", error)
    with pytest.raises(UserError, match=f"^cannot use GPU 0: {cause}"):
        select_device(0)


def test_a_number_past_the_last_gpu_is_refused(monkeypatch):
    runtime = SimpleNamespace(getDeviceCount=lambda: 2)
    monkeypatch.setattr(CUDA, "available", True)
    monkeypatch.setattr(CUDA, "cupy", SimpleNamespace(cuda=SimpleNamespace(runtime=runtime)))
    with pytest.raises(UserError, match=r"^cannot use GPU 2: CUDA sees 2, numbered from 0$"):
        select_device(2)


@pytest.mark.parametrize("gpu", [-1, 999])
def test_training_never_falls_back_to_the_cpu(gpu, tmp_path):
    with pytest.raises(UserError, match=f"^cannot use GPU {gpu}: "):
        Training(tiny_settings("sdp"), 0).run(demo_corpus(), NO_FEATURES, tmp_path / "run", gpu=gpu)
    assert list(tmp_path.iterdir()) == []
