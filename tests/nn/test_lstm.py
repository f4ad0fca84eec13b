import numpy as np
import pytest

from hitachi_mrp.nn import layers
from hitachi_mrp.nn.backend import F, chainer
from hitachi_mrp.nn.lstm import Lstm, LstmState
from hitachi_mrp.nn.packing import Packing
from tests.networks import randomised
from tests.nn.comparison import assert_numerical_gradients, assert_same_function, variables

LAYERS, IN_SIZE, SIZE = 2, 3, 2


def build(lengths, directions, dropout=0):
    """An LSTM, its packing and input, and (K, B, R·H) initial hidden states and cells."""
    lstm = randomised(Lstm(LAYERS, IN_SIZE, SIZE, dropout, directions), dtype=np.float64)
    state_shape = (LAYERS, len(lengths), directions * SIZE)
    return lstm, Packing(lengths), *variables((sum(lengths), IN_SIZE), state_shape, state_shape)


def fused(lstm, packing, x, hidden=None, cell=None):
    start = None if hidden is None else LstmState(F.separate(hidden), F.separate(cell))
    states, end = lstm(x, packing, start)
    return [states, F.stack(end.hidden), F.stack(end.cell)]


def stock(lstm, packing, x, hidden=None, cell=None):
    """Chainer's own link, on views of the same weights."""
    directions = lstm.out_size // SIZE
    link = (chainer.links.NStepLSTM, chainer.links.NStepBiLSTM)[directions - 1](LAYERS, IN_SIZE, SIZE, 0)
    gates = [slice(n * SIZE, (n + 1) * SIZE) for n in (0, 1, 3, 2)]  # it has the candidate before the output
    parts = [(layer, r) for layer in lstm for r in range(directions)]
    link.ws = [[w[r, :, g].T for w in (part.W_input, part.W_hidden) for g in gates] for part, r in parts]
    link.bs = [[part.b[r, 0, g] * share for share in (1, 0) for g in gates] for part, r in parts]

    def apart(state):
        state = F.swapaxes(state.reshape(LAYERS, len(packing), directions, SIZE), 1, 2)
        return state.reshape(-1, len(packing), SIZE)

    def side_by_side(state):
        state = F.swapaxes(state.reshape(LAYERS, directions, len(packing), SIZE), 1, 2)
        return state.reshape(LAYERS, len(packing), -1)

    start = (None, None) if hidden is None else (apart(hidden), apart(cell))
    *end, states = link(*start, [x[rows] for rows in packing.slices])
    return [F.concat(states, axis=0), *map(side_by_side, end)]


@pytest.mark.parametrize("directions", [1, 2])
@pytest.mark.parametrize("lengths", [[2, 5, 1, 5, 3], [1], [1, 1]], ids=str)
def test_it_equals_chainers_lstm(lengths, directions):
    lstm, packing, *inputs = build(lengths, directions)
    assert_same_function(
        fused(lstm, packing, *inputs), stock(lstm, packing, *inputs), [*inputs, *lstm.params()]
    )


@pytest.mark.parametrize("used", range(3), ids=["states", "final hidden", "final cell"])
def test_it_starts_from_zeros_and_any_output_can_be_used_alone(used):
    lstm, packing, x, *_ = build([2, 4, 3], directions=2)
    assert_same_function(
        [fused(lstm, packing, x)[used]], [stock(lstm, packing, x)[used]], [x, *lstm.params()]
    )


@pytest.mark.parametrize("directions", [1, 2])
def test_numerical_gradients(directions):
    lstm, packing, *inputs = build([1, 3, 2], directions)
    assert_numerical_gradients(lambda: fused(lstm, packing, *inputs), [*inputs, *lstm.params()])


def test_dropout_falls_on_the_input_to_each_layer(monkeypatch):
    drawn = []

    def mask(like, shape, rate):
        drawn.append((shape, rate))
        return np.ones(shape)

    monkeypatch.setattr(layers, "dropout_mask", mask)
    lstm, packing, x, *_ = build([2, 3], directions=2, dropout=0.3)
    lstm(x, packing)
    assert drawn == [((5, IN_SIZE), 0.3), ((5, 2 * SIZE), 0.3)]
