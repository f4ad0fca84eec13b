from types import SimpleNamespace

import numpy as np
import pytest

from hitachi_mrp.nn.backend import F, chainer
from hitachi_mrp.nn.decoder import AttentionalDecoder, BeamMemory, State, advance
from hitachi_mrp.nn.layers import dropout_mask
from hitachi_mrp.nn.packing import Packing
from tests.networks import randomised
from tests.nn.comparison import assert_numerical_gradients, assert_same_function, variables

IN_SIZE, MEMORY_SIZE, SIZE = 3, 4, 2
STEPS, SOURCES = Packing([2, 4, 1, 3]), Packing([3, 2, 4, 1])
SEED = 5


def build(layers, dropout=0):
    decoder = randomised(AttentionalDecoder(layers, IN_SIZE, MEMORY_SIZE, SIZE, dropout), dtype=np.float64)
    x, hidden, states = variables(
        (STEPS.size, IN_SIZE), (len(STEPS), layers, SIZE), (SOURCES.size, MEMORY_SIZE)
    )
    inputs = [x, hidden, states, *decoder.params()]
    return SimpleNamespace(decoder=decoder, x=x, hidden=hidden, states=states, inputs=inputs)


def fused(case):
    np.random.seed(SEED)
    return list(case.decoder(case.x, STEPS, case.hidden, case.states, SOURCES))


def stock(case):
    """The module's three equations, a step of one sequence at a time, with the masks that `fused` draws."""
    decoder, outputs, attentions = case.decoder, [], []
    np.random.seed(SEED)
    masks = np.empty((STEPS.size, decoder.layers, SIZE))
    masks[STEPS.time_major_order()] = dropout_mask(masks, masks.shape, decoder.dropout)
    x = case.x * dropout_mask(masks, case.x.shape, decoder.dropout)
    for sequence, (rows, source_rows) in enumerate(zip(STEPS.slices, SOURCES.slices, strict=True)):
        memory = case.states[source_rows]
        hidden = [state[None] for state in F.separate(case.hidden[sequence])]
        cell, output = [np.zeros((1, SIZE))] * decoder.layers, np.zeros((1, SIZE))
        for row in range(rows.start, rows.stop):
            below = output
            for k in range(decoder.layers):
                gates = F.concat([below * masks[row, k], hidden[k]]) @ decoder.lstm[k] + decoder.lstm_bias[k]
                if k == 0:
                    gates = gates + decoder.input(x[[row]])
                admit, keep, emit, candidate = F.split_axis(gates, 4, axis=1)
                interleaved = F.stack([candidate, admit, keep, emit], axis=2).reshape(1, -1)
                cell[k], hidden[k] = F.lstm(cell[k], interleaved)
                below = hidden[k]
            attention = F.softmax((F.tanh(decoder.key(memory) + below @ decoder.query) @ decoder.v).T)
            output = F.tanh(F.concat([attention @ memory, below]) @ decoder.output + decoder.output_bias)
            outputs.append(output)
            attentions.append(F.pad(attention, [(0, 0), (0, SOURCES.longest - len(memory))], "constant"))
    return [F.vstack(outputs), F.vstack(attentions)]


@pytest.mark.parametrize("dropout", [0, 0.3])
@pytest.mark.parametrize("layers", [1, 3])
def test_it_equals_a_decoder_of_stock_functions(layers, dropout):
    case = build(layers, dropout)
    assert_same_function(fused(case), stock(case), case.inputs)


@pytest.mark.parametrize("used", range(2), ids=["outputs", "attention"])
def test_either_result_can_be_used_alone(used):
    case = build(layers=2)
    assert_same_function([fused(case)[used]], [stock(case)[used]], case.inputs)


def test_numerical_gradients():
    case = build(layers=2, dropout=0.3)
    assert_numerical_gradients(lambda: fused(case), case.inputs)


def test_step_by_step_it_equals_teacher_forcing_without_dropout():
    case = build(layers=2, dropout=0.3)
    with chainer.using_config("train", False):
        outputs, attentions = fused(case)
    decoder, keys = case.decoder, case.decoder.key(case.states).array
    for sequence, rows in enumerate(STEPS.slices):
        twice = np.array([sequence, sequence])  # as two hypotheses of a beam
        state, memory = (
            State.first(case.hidden.array[twice]),
            BeamMemory(case.states.array, keys, SOURCES, twice),
        )
        for row in range(rows.start, rows.stop):
            step = advance(decoder.weights(), decoder.input(case.x[[row, row]]).array, state, memory)
            state = step.state
            np.testing.assert_allclose(state.output[1], outputs.array[row])
            np.testing.assert_allclose(
                step.attended.attention[1], attentions.array[row, : SOURCES.lengths[sequence]]
            )
