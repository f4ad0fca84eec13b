import numpy as np
import pytest

from hitachi_mrp.nn.adam import ClippedAdam
from hitachi_mrp.nn.backend import L, chainer
from tests.networks import randomised, same_weights


def model():
    """The first matrix is updated in more than one block."""
    return randomised(chainer.ChainList(L.Linear(300, 150), L.Linear(2, 3)))


@pytest.mark.parametrize("betas", [(0.9, 0.999), (0, 0.95)], ids=str)
def test_it_equals_chainers_adam_with_clipping(betas):
    ours, theirs = model(), model()
    fused = ClippedAdam(0.01, betas, max_norm=5).setup(ours)
    stock = chainer.optimizers.Adam(0.01, *betas).setup(theirs)
    stock.add_hook(chainer.optimizer_hooks.GradientClipping(5))
    random = np.random.default_rng(0)
    for step, scale in enumerate([1, 0.001, 10, 0.01, 0.1]):  # the norm is about 213 times the scale
        for own, other in zip(ours.params(), theirs.params(), strict=True):
            own.grad = scale * random.standard_normal(own.shape, np.float32)
            other.grad = own.grad.copy()
        if step == 3:  # as when a batch has no graph for one head
            ours[1].cleargrads()
            theirs[1].cleargrads()
        fused.update()
        stock.update()
        for own, other in zip(ours.params(), theirs.params(), strict=True):
            np.testing.assert_allclose(own.array, other.array, atol=1e-6)
    assert not same_weights(ours, model())


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_gradient_that_is_not_finite_changes_nothing(value):
    link = model()
    link[0].b.grad, link[1].b.grad = np.ones(150, np.float32), np.float32([0, value, 0])
    with pytest.raises(FloatingPointError):
        ClippedAdam(0.01, (0.9, 0.999), max_norm=5).setup(link).update()
    assert same_weights(link, model())
