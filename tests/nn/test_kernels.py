"""The CUDA kernels' arithmetic, built as C++ and compared with the NumPy code that they stand for."""

import ctypes
import shutil
import subprocess

import numpy as np
import pytest

from hitachi_mrp.nn.adam import ADAM_STEP, ClippedAdam
from hitachi_mrp.nn.backend import chainer
from hitachi_mrp.nn.device import IndexingKernel
from hitachi_mrp.nn.lstm_steps import (
    GATE_GRADIENTS,
    OPEN_GATES,
    STEP,
    STEP_GRADIENTS,
    GpuSteps,
    Steps,
    gate_gradients,
    open_gates,
)
from hitachi_mrp.nn.packing import Packing
from hitachi_mrp.nn.products import Multiplier

KERNELS = [OPEN_GATES, GATE_GRADIENTS, ADAM_STEP]
SHAPE = (3, 5)


def loop_over(kernel):
    """Argument k of element i is at `table[k * size + i]`. As in CuPy, only outputs can be assigned to."""
    names = [*(f"const T &{name}" for name in kernel.inputs), *(f"T &{name}" for name in kernel.outputs)]
    bound = "".join(f"{name} = table[{k} * size + i];" for k, name in enumerate(names))
    loop = f"for (int i = 0; i < size; i++) {{ {bound}{kernel.body} }}"
    return f"void {kernel.name}(T *table, int size) {{ {loop} }}"


def loop_over_threads(kernel):
    return f"{kernel.signature} {{ for (long long i = 0; i < threads; i++) {{ {kernel.body} }} }}"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    if not shutil.which("c++"):
        pytest.skip("needs a C++ compiler")
    path = tmp_path_factory.mktemp("kernels") / "kernels.so"
    functions = "".join([*map(loop_over, KERNELS), *map(loop_over_threads, [STEP, STEP_GRADIENTS])])
    source = f'#include <math.h>\ntypedef double T;\nextern "C" {{ {functions} }}'
    subprocess.run(
        ["c++", "-shared", "-fPIC", "-x", "c++", "-", "-o", path], input=source.encode(), check=True
    )
    return ctypes.CDLL(str(path))


@pytest.fixture(scope="module")
def launch(library):
    def launch(kernel, *arguments):
        """Gives the outputs. Those that are left out start as NaN."""
        missing = [np.nan] * (len(kernel.inputs) + len(kernel.outputs) - len(arguments))
        table = np.array(np.broadcast_arrays(*arguments, *missing), np.float64, order="C")
        library[kernel.name](ctypes.c_void_p(table.ctypes.data), table[0].size)
        return table[len(kernel.inputs) :]

    return launch


def blocks(gates):
    return np.split(gates, 4, axis=-1)


@pytest.mark.parametrize("scale", [1, 1000])
def test_the_gates(launch, scale):
    random = np.random.default_rng(0)
    gates = scale * random.standard_normal((SHAPE[0], 4 * SHAPE[1]))
    previous, d_hidden, d_cell = random.standard_normal((3, *SHAPE))
    got = launch(OPEN_GATES, previous, *blocks(gates))
    step = open_gates(gates, previous)
    np.testing.assert_allclose(got, [*step.gates, step.hidden, step.cell, step.squashed], atol=1e-12)

    got, d_sums = (
        launch(GATE_GRADIENTS, *step.gates, previous, step.squashed, d_hidden, d_cell),
        0 * gates,
    )
    d_previous = gate_gradients(step, d_hidden, d_cell, d_sums)
    np.testing.assert_allclose(got, [*blocks(d_sums), d_previous], atol=1e-12)


@pytest.mark.parametrize("directions", [1, 2])
@pytest.mark.parametrize("lengths", [[1], [4, 4], [3, 1, 5, 3]], ids=str)
def test_the_loop_over_time(library, monkeypatch, directions, lengths):
    def launch(kernel, *arguments):
        numbers, arrays = arguments[: 1 + len(kernel.integers)], arguments[1 + len(kernel.integers) :]
        assert len(arrays) == len(kernel.inputs + kernel.outputs)
        assert all(array.flags.c_contiguous for array in arrays)
        library[kernel.name](*map(ctypes.c_longlong, numbers), *(array.ctypes for array in arrays))

    def results(kind):
        def draw(*shapes):
            return (random.standard_normal((directions, *shape)) for shape in shapes)

        random, packing, state = np.random.default_rng(0), Packing(lengths), (len(lengths), 3)
        steps = kind(packing.steps, Multiplier(*draw((3, 12))), is_recorded=True)
        outputs = steps.forward(*draw((packing.size, 12), state, state))
        return *outputs, *steps.backward(*draw((packing.size, 3), state, state)), steps.previous_hidden()

    monkeypatch.setattr(IndexingKernel, "__call__", launch)
    for got, wanted in zip(results(GpuSteps), results(Steps), strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-12)


def test_the_adam_step(launch):
    random, link = np.random.default_rng(0), chainer.Link()
    with link.init_scope():
        link.w = chainer.Parameter(random.standard_normal(SHAPE))
    adam, state = ClippedAdam(0.01, (0.9, 0.99), max_norm=2).setup(link), (link.w.array.copy(), 0, 0)
    for step, size in enumerate([1, 1e-8, 10], start=1):
        gradient = link.w.grad = size * random.standard_normal(SHAPE)
        scale, rate = min(1, 2 / np.linalg.norm(gradient)), 0.01 * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        state = launch(ADAM_STEP, gradient, scale, rate, 0.1, 0.01, 1e-8, *state)
        adam.update()
        np.testing.assert_allclose(state, [link.w.array, *adam.moments["/w"].reshape(2, *SHAPE)], rtol=1e-10)
