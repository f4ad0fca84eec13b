import numpy as np
import pytest

from hitachi_mrp.nn.attention import AdditiveAttention
from hitachi_mrp.nn.backend import F
from hitachi_mrp.nn.packing import NO_ROW, Packing, take_rows
from tests.networks import randomised
from tests.nn.comparison import assert_numerical_gradients, assert_same_function, variables

ASKING, ANSWERING = Packing([3, 1, 2]), Packing([2, 4, 1])
OWN_KEYS = ANSWERING.padded[ASKING.owners] != NO_ROW


@pytest.fixture
def attention():
    return randomised(AdditiveAttention(query_size=2, key_size=3, size=5), dtype=np.float64)


@pytest.fixture
def inputs():
    return variables((ASKING.size, 2), (ANSWERING.size, 3))


def test_scores_are_equation_19(attention, inputs):
    queries, keys = inputs
    w = F.hstack([attention.query.W, attention.key.W])
    pairs = [(i, j) for i, a in enumerate(ASKING.owners) for j, b in enumerate(ANSWERING.owners) if a == b]
    joined = F.stack([F.hstack([queries[i], keys[j]]) for i, j in pairs])
    expected = (F.tanh(joined @ w.T) @ attention.v)[:, 0]
    scores = attention(queries, ASKING, keys, ANSWERING)
    assert_same_function([scores[OWN_KEYS]], [expected], [*inputs, *attention.params()])


def test_padding_gets_no_probability(attention, inputs):
    probabilities = F.softmax(attention(inputs[0], ASKING, inputs[1], ANSWERING)).array
    assert np.array_equal(probabilities > 0, OWN_KEYS)


def test_a_single_step_gives_the_same_scores(attention, inputs):
    queries, keys = inputs
    projected = take_rows(attention.key(keys), ANSWERING.padded[ASKING.owners]).array
    expected = attention(queries, ASKING, keys, ANSWERING).array
    np.testing.assert_allclose(attention.step(queries.array, projected)[OWN_KEYS], expected[OWN_KEYS])


def test_numerical_gradients(attention, inputs):
    assert_numerical_gradients(
        lambda: [F.softmax(attention(inputs[0], ASKING, inputs[1], ANSWERING))],
        [*inputs, *attention.params()],
    )
