import numpy as np
import pytest

from hitachi_mrp.nn.elmo import ProjectedRecurrence
from tests.nn.comparison import assert_numerical_gradients, variables


@pytest.mark.parametrize(("reverse", "clip"), [(False, None), (True, 0.1)])
def test_gradients(reverse, clip):
    inputs = variables((6, 12), (2, 12), (3, 2))

    def outputs():
        state = np.zeros((3, 2)), np.zeros((3, 3))
        return [ProjectedRecurrence(np.array([2, 3, 1]), reverse, state, clip, clip)(*inputs)]

    assert not clip or 0 < (abs(outputs()[0].array) == clip).mean() < 1
    assert_numerical_gradients(outputs, inputs)
