"""Each fused function gives the CPU's outputs and gradients on a GPU."""

import numpy as np
import pytest

from hitachi_mrp.nn.adam import ClippedAdam
from hitachi_mrp.nn.attention import AdditiveAttention
from hitachi_mrp.nn.backend import F, L, Variable, chainer
from hitachi_mrp.nn.biaffine import EdgeBiaffine, LabelBiaffine
from hitachi_mrp.nn.decoder import AttentionalDecoder
from hitachi_mrp.nn.device import seed_generators, select_device
from hitachi_mrp.nn.layers import Embedding, dropout
from hitachi_mrp.nn.lstm import Lstm
from hitachi_mrp.nn.packing import NO_ROW, Packing
from tests.networks import randomised

on_host = chainer.backends.cuda.to_cpu
PACKING, OTHER, WIDTH = Packing([3, 1, 5, 3]), Packing([2, 6, 1, 3]), 4
SOURCES, TARGETS = np.array([0, 4, 4, 11, 4]), np.array([1, 5, 8, 9, 5])


def lstm(link, x, y):
    states, end = link(x, PACKING)
    return [states, *end.hidden, *end.cell, link(y, OTHER, end)[0]]


def decoder(link, x, y):
    return link(x, PACKING, y[:8].reshape(4, 2, WIDTH), y, OTHER)


# A link, and its outputs for two packed batches.
CASES = {
    "lstm": (lambda: Lstm(2, WIDTH, 3, 0), lstm),
    "bilstm": (lambda: Lstm(2, WIDTH, 3, 0, directions=2), lstm),
    "decoder": (lambda: AttentionalDecoder(2, WIDTH, WIDTH, WIDTH, 0), decoder),
    "attention": (
        lambda: AdditiveAttention(WIDTH, WIDTH, 5),
        lambda link, x, y: [link(x, PACKING, y, OTHER)],
    ),
    "edges": (lambda: EdgeBiaffine(WIDTH), lambda link, x, y: [link(x, y, PACKING)]),
    "labels": (lambda: LabelBiaffine(WIDTH, 3), lambda link, x, y: [link(x, y, SOURCES, TARGETS)]),
    "lookup": (lambda: Embedding(5, WIDTH), lambda link, x, y: [link(np.array([2, NO_ROW, 2] * 4)) * x * y]),
}


def outputs_and_gradients(case, device, dtype):
    make, run = CASES[case]
    link, random = randomised(make(), dtype=dtype).to_device(device), np.random.default_rng(1)

    def draw(*shape):
        return device.send(random.standard_normal(shape).astype(dtype))

    x, y = Variable(draw(PACKING.size, WIDTH)), Variable(draw(OTHER.size, WIDTH))
    outputs = run(link, x, y)
    sum(F.sum(output * draw(*output.shape)) for output in outputs).backward()
    assert all(output.device == device for output in outputs)
    leaves = [x, y, *(parameter for _, parameter in sorted(link.namedparams()))]
    return on_host([*(output.array for output in outputs), *(leaf.grad for leaf in leaves)])


@pytest.mark.parametrize("case", CASES)
def test_each_case_runs_without_a_gpu(case):
    """Few machines have one, so a case that has fallen behind the code must show elsewhere."""
    assert all(np.any(array) for array in outputs_and_gradients(case, select_device(None), np.float32))


@pytest.mark.gpu
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-4), (np.float64, 1e-10)])
@pytest.mark.parametrize("case", CASES)
def test_outputs_and_gradients(case, dtype, tolerance, gpu):
    on_cpu = outputs_and_gradients(case, select_device(None), dtype)
    for got, wanted in zip(outputs_and_gradients(case, gpu, dtype), on_cpu, strict=True):
        assert np.any(wanted) and got.dtype == dtype
        np.testing.assert_allclose(got, wanted, rtol=tolerance, atol=tolerance)


@pytest.mark.gpu
@pytest.mark.parametrize("betas", [(0.9, 0.999), (0, 0.95)], ids=str)
def test_adam(betas, gpu):
    def stepped(device):
        link, random = randomised(L.Linear(300, 150)).to_device(device), np.random.default_rng(1)
        adam = ClippedAdam(0.01, betas, max_norm=5).setup(link)
        for scale in [1, 0.001, 10]:
            link.W.grad = device.send(scale * random.standard_normal(link.W.shape, np.float32))
            adam.update()
        return on_host([link.W.array, link.b.array, *adam.moments.values()])

    for got, wanted in zip(stepped(gpu), stepped(select_device(None)), strict=True):
        np.testing.assert_allclose(got, wanted, rtol=1e-4, atol=1e-6)


@pytest.mark.gpu
def test_dropout_follows_the_seed(gpu):
    def mask(seed):
        seed_generators(seed, gpu)
        return on_host(dropout(Variable(gpu.xp.ones((100, 100), np.float32)), 0.25).array)

    assert np.array_equal(mask(1), mask(1)) and not np.array_equal(mask(1), mask(2))
    assert mask(1).mean() == pytest.approx(1, abs=0.05)
    assert (mask(1) == 0).mean() == pytest.approx(0.25, abs=0.03)
