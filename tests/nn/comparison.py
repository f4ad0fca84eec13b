"""Checks on outputs and gradients, in double precision."""

import sys
from importlib import import_module
from types import ModuleType

import numpy as np
import pytest

from hitachi_mrp.nn.backend import F, Variable, chainer

# Chainer can be imported only after the backend. Its test helpers import pkg_resources, which is gone.
with pytest.MonkeyPatch.context() as patch:
    patch.setitem(sys.modules, "pkg_resources", ModuleType("pkg_resources"))
    numerical_grad = import_module("chainer.gradient_check").numerical_grad


def variables(*shapes, seed=1):
    random = np.random.default_rng(seed)
    return [Variable(random.standard_normal(shape)) for shape in shapes]


def assert_same_function(outputs, expected, inputs):
    """Two lists of outputs agree, and so do their gradients with respect to every input."""
    for output, wanted in zip(outputs, expected, strict=True):
        assert output.shape == wanted.shape
        np.testing.assert_allclose(output.array, wanted.array, atol=1e-9)
    for got, wanted in zip(gradients(outputs, inputs), gradients(expected, inputs), strict=True):
        assert np.any(wanted)
        np.testing.assert_allclose(got, wanted, atol=1e-9)


def gradients(outputs, inputs):
    """Of one fixed, random linear function of the outputs."""
    for variable in inputs:
        variable.cleargrad()
    factors = variables(*(output.shape for output in outputs), seed=2)
    sum(F.sum(output * factor.array) for output, factor in zip(outputs, factors, strict=True)).backward()
    return [variable.grad.copy() for variable in inputs]


def assert_numerical_gradients(function, inputs):
    """`function()` gives a list of outputs. Every element of every input is nudged in turn."""
    outputs = function()
    factors = [factor.array for factor in variables(*(output.shape for output in outputs), seed=2)]
    with chainer.no_backprop_mode():
        numerical = numerical_grad(
            lambda: [output.array for output in function()], [v.array for v in inputs], factors, eps=1e-5
        )
    for got, wanted in zip(gradients(outputs, inputs), numerical, strict=True):
        assert np.any(wanted)
        np.testing.assert_allclose(got, wanted, atol=1e-6)
