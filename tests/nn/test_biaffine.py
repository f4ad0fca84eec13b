from itertools import product

import numpy as np
import pytest

from hitachi_mrp.nn.backend import F
from hitachi_mrp.nn.biaffine import EdgeBiaffine, LabelBiaffine, PairProducts, padded_pair_products
from hitachi_mrp.nn.packing import Packing
from tests.networks import randomised
from tests.nn.comparison import assert_numerical_gradients, assert_same_function, variables

SIZE, CLASSES = 3, 4
PACKING = Packing([2, 1, 3])
PAIRS = [pair for rows in PACKING.slices for pair in product(range(rows.start, rows.stop), repeat=2)]
# Out of order, with a source of several pairs, a repeated pair, and rows that are in none.
CHOSEN = [(5, 3), (0, 1), (5, 4), (3, 3), (5, 3), (1, 0)]
FEWER_SOURCES = [(5, 3), (0, 1), (5, 4), (5, 5)]
FEWER_TARGETS = [(target, source) for source, target in FEWER_SOURCES]


@pytest.fixture
def inputs():
    return variables((PACKING.size, SIZE), (PACKING.size, SIZE))


@pytest.fixture
def edges():
    return randomised(EdgeBiaffine(SIZE), dtype=np.float64)


@pytest.fixture
def labels():
    return randomised(LabelBiaffine(SIZE, CLASSES), dtype=np.float64)


def bilinear(x, u, y):
    return F.sum(x[:, None] * u * y[None, :])


def equation_7(link, x, y):
    matrix, bias = link.affine.W, link.affine.b
    u, w, b = matrix[:SIZE].T, F.hstack([matrix[SIZE], bias[:SIZE]]), bias[SIZE]
    return bilinear(x, u, y) + F.sum(w * F.hstack([x, y])) + b


def equation_9(link, x, y):
    u = F.split_axis(link.U, CLASSES, axis=1)
    return F.stack([bilinear(x, u[c], y) + F.sum(link.W[c] * y) for c in range(CLASSES)])


def test_edge_scores_are_equation_7(edges, inputs):
    x, y = inputs
    expected = F.stack([equation_7(edges, x[i], y[j]) for i, j in PAIRS])
    assert_same_function([edges(x, y, PACKING)], [expected], [x, y, *edges.params()])
    assert edges.count_params() == SIZE * SIZE + 2 * SIZE + 1


@pytest.mark.parametrize("pairs", [CHOSEN, FEWER_SOURCES, FEWER_TARGETS, CHOSEN[:1], PAIRS])
@pytest.mark.parametrize("few_targets", [False, True])
def test_label_scores_are_equation_9(labels, inputs, pairs, few_targets):
    x, y = inputs
    expected = F.stack([equation_9(labels, x[i], y[j]) for i, j in pairs])
    assert_same_function(
        [labels(x, y, *np.array(pairs).T, few_targets)], [expected], [x, y, *labels.params()]
    )
    assert labels.count_params() == CLASSES * (SIZE * SIZE + SIZE)


def test_numerical_gradients(edges, labels, inputs):
    assert_numerical_gradients(lambda: [edges(*inputs, PACKING)], [*inputs, *edges.params()])
    for pairs in (FEWER_SOURCES, FEWER_TARGETS):
        ends = *np.array(pairs).T, pairs is FEWER_TARGETS
        assert_numerical_gradients(lambda ends=ends: [labels(*inputs, *ends)], [*inputs, *labels.params()])


def test_the_padded_products_of_a_gpu_are_the_same(inputs):
    assert_same_function([padded_pair_products(PACKING, *inputs)], [PairProducts(PACKING)(*inputs)], inputs)
