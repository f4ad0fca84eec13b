from math import cos, sin

import numpy as np
import pytest

from hitachi_mrp.nn.backend import F, Variable, chainer
from hitachi_mrp.nn.layers import Embedding, Mlp, dropout, positional_encoding
from hitachi_mrp.nn.packing import NO_ROW
from tests.networks import randomised


def test_dropout_keeps_the_mean_and_masks_the_gradient_alike():
    np.random.seed(0)
    x = Variable(np.ones((200, 50), np.float32))
    y = dropout(x, 0.2)
    F.sum(y).backward()
    assert np.unique(y.array).tolist() == [0, 1.25]
    assert y.array.mean() == pytest.approx(1, abs=0.02)
    assert np.array_equal(x.grad, y.array)


def test_dropout_of_whole_rows():
    np.random.seed(0)
    y = dropout(Variable(np.ones((40, 3), np.float32)), 0.5, whole_rows=True)
    assert np.unique(y.array, axis=0).tolist() == [[0, 0, 0], [2, 2, 2]]


def test_an_mlp_drops_out_in_training_only():
    np.random.seed(0)
    mlp, x = randomised(Mlp(3, 40, dropout=0.5)), np.ones((2, 3), np.float32)
    assert not np.array_equal(*mlp(x).array)
    with chainer.using_config("train", False):
        np.testing.assert_allclose(*mlp(x).array, atol=1e-6)


def test_an_absent_id_is_embedded_as_zeros():
    embedding = randomised(Embedding(3, 2))
    assert embedding(np.array([2, NO_ROW])).array.tolist() == [embedding.W.array[2].tolist(), [0, 0]]


def test_the_positional_encoding():
    expected = [[0, 1, 0, 1], [sin(3), cos(3), sin(3 / 100), cos(3 / 100)]]
    np.testing.assert_allclose(positional_encoding(np.array([0, 3]), 4), expected, atol=1e-6)
