import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.nn import onednn, products
from hitachi_mrp.nn.products import (
    Bfloat16Multiplier,
    Int8Weights,
    Multiplier,
    OnednnMultiplier,
    bfloat16_if_large,
    training_multiplier,
)
from tests.precision import needs_onednn, use_bfloat16, widened


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def rounded(values):
    return widened(onednn.to_bfloat16(values))


def test_bfloat16_is_the_nearest_number_with_eight_significant_bits():
    values = normal(300, 500) * np.logspace(-20, 20, 500, dtype=np.float32)
    fraction, exponent = np.frexp(values.astype(np.float64))
    nearest = np.ldexp(np.sign(fraction) * np.floor(abs(fraction) * 256 + 0.5) / 256, exponent)
    np.testing.assert_array_equal(rounded(values), nearest)
    assert np.isnan(rounded(np.float32([[np.nan, -np.nan]]))).all()


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(
    ("rows", "inputs", "outputs"), [(37, 50, 70), (1, 50, 70), (0, 50, 70), (5, 1, 3), (5, 3, 1)]
)
def test_bfloat16_products_are_exact_for_the_rounded_operands(monkeypatch, rows, inputs, outputs, transposed):
    use_bfloat16(monkeypatch)
    weights = normal(outputs, inputs).T if transposed else normal(inputs, outputs)
    x, d_outputs = normal(rows, 2 * inputs, seed=1)[:, :inputs], normal(rows, outputs, seed=2)
    ours, exact = Bfloat16Multiplier(weights), Multiplier(rounded(weights))
    np.testing.assert_allclose(ours.forward(x), exact.forward(rounded(x)), atol=1e-4)
    np.testing.assert_allclose(ours.backward(d_outputs), exact.backward(rounded(d_outputs)), atol=1e-4)
    gradient = ours.gradient(x, d_outputs)
    np.testing.assert_allclose(gradient, rounded(x).T @ rounded(d_outputs), atol=1e-4)
    assert gradient.flags.c_contiguous == weights.flags.c_contiguous


def test_only_large_weights_take_bfloat16_and_a_stack_takes_it_by_matrix(monkeypatch):
    use_bfloat16(monkeypatch)
    monkeypatch.setattr(products, "LEAST_LARGE_WIDTH", 20)
    assert type(bfloat16_if_large(normal(19, 99))) is Multiplier
    weights, x, d_outputs = normal(2, 20, 30), normal(2, 7, 20, seed=1), normal(2, 7, 30, seed=2)
    ours, exact = bfloat16_if_large(weights), Multiplier(weights)
    for name, arguments in {"forward": [x], "backward": [d_outputs], "gradient": [x, d_outputs]}.items():
        error = abs(getattr(ours, name)(*arguments) - getattr(exact, name)(*arguments)).max()
        assert 1e-3 < error < 0.1


def test_a_library_that_gets_the_known_product_wrong_is_not_used(monkeypatch):
    monkeypatch.setattr(onednn, "_has", lambda _: True)
    monkeypatch.setattr(onednn, "bfloat16_product", lambda left, right: np.zeros((40, 56)))
    assert not onednn.has_bfloat16.__wrapped__()


@needs_onednn
@given(
    st.sampled_from([(), (1,), (2,)]),
    st.integers(0, 9),
    st.integers(1, 40),
    st.integers(1, 40),
    st.booleans(),
)
def test_onednns_float32_products_are_numpys(stack, rows, inputs, outputs, transposed):
    weights = (
        normal(*stack, outputs, inputs).swapaxes(-1, -2) if transposed else normal(*stack, inputs, outputs)
    )
    x = normal(*stack, rows + 1, 2 * inputs, seed=1)[..., :rows, :inputs]  # contiguous in neither order
    d_outputs = normal(*stack, rows, outputs, seed=2)
    for name, arguments in {"forward": [x], "backward": [d_outputs], "gradient": [x, d_outputs]}.items():
        ours, theirs = (getattr(kind(weights), name)(*arguments) for kind in (OnednnMultiplier, Multiplier))
        np.testing.assert_allclose(ours, theirs, atol=1e-4, strict=True)


@pytest.mark.parametrize(
    ("isa", "threads", "width", "dtype", "kind"),
    [
        (0x27, 1, 384, np.float32, OnednnMultiplier),
        (0x7, 1, 384, np.float32, Multiplier),
        (0x27, 2, 384, np.float32, Multiplier),
        (0x27, 1, 383, np.float32, Multiplier),
        (0x27, 1, 384, np.float64, Multiplier),
    ],
)
def test_onednn_trains_only_where_it_is_faster(monkeypatch, isa, threads, width, dtype, kind):
    monkeypatch.setattr(onednn, "_has", lambda instructions: isa & instructions == instructions)
    monkeypatch.setattr(onednn, "cpu_threads", lambda: threads)
    assert type(training_multiplier(in_bfloat16=False)(np.empty((width, 400), dtype))) is kind


@needs_onednn
@given(st.integers(1, 70), st.integers(1, 300), st.integers(1, 300), st.booleans())
def test_an_int8_row_is_near_the_exact_one_and_the_same_in_any_batch(rows, inputs, outputs, transposed):
    weights = normal(outputs, inputs).T if transposed else normal(inputs, outputs)
    x = normal(rows, inputs, seed=1) * np.logspace(-3, 3, rows, dtype=np.float32)[:, None]
    ours = Int8Weights()(weights)
    together = ours.forward(x)
    scales = np.linalg.norm(x, axis=1)[:, None] * np.linalg.norm(weights, axis=0)
    assert (abs(together - x @ weights) < 0.02 * scales).all()
    np.testing.assert_array_equal(together[-1:], ours.forward(x[-1:]))


@needs_onednn
def test_int8_sums_do_not_overflow_and_zeros_stay_zero():
    weights, x = np.ones((2048, 64), np.float32), np.float32([[1], [-1], [0]]).repeat(2048, axis=1)
    weights[:, 0] = 0
    np.testing.assert_allclose(Int8Weights()(weights).forward(x), x @ weights, rtol=1e-6)
