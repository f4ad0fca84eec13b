from math import log

import numpy as np
import pytest

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.frameworks.amr import model
from hitachi_mrp.frameworks.amr.generator import Decoded, NodeSequence, PointerGenerator, coverage_loss
from hitachi_mrp.nn.backend import F, Variable
from hitachi_mrp.nn.packing import Packing
from tests.builders import sentence
from tests.networks import (
    demo_codec,
    demo_example,
    edge_cross_entropy,
    label_cross_entropy,
    loss_sums,
    randomised,
    tiny_network,
    zeroed,
)
from tests.nn.comparison import assert_numerical_gradients, variables

BAKER = demo_example("The baker opened a small shop.")
OWLS, COPIES = sentence("owls want owls ."), ("owl", "want", "owl", None)


def undecided(sequence):
    """Generating, copying a token and copying a node get .5, .3 and .2, each spread evenly.

    There are three things to generate, with the end, and five positions to copy, with <ROOT>.
    """
    network = tiny_network("amr")
    generator = PointerGenerator(network.settings, ["possible", "want"], network.encoder)
    zeroed(generator)
    generator.switch.b.array[:] = np.log([0.5, 0.3, 0.2])
    decoded = generator(network.encoder([OWLS]), [sequence])
    return generator.probabilities(decoded, [sequence]).array, generator.node_loss(decoded, [sequence]).item()


def test_the_probability_of_a_node_by_each_strategy():
    nodes = NodeSequence(COPIES, ("want", "owl", "possible", "owl", "owl"), (None, None, None, 1, 1))
    expected = [
        0.5 / 3 + 0.3 / 5,  # in the vocabulary, and a token
        0.3 * 2 / 5,  # two tokens
        0.5 / 3,  # in the vocabulary only
        0.2 / 3,  # one of three earlier nodes
        0.2 * 2 / 4,  # the first occurrence or its replica
        0.5 / 3,  # the end
    ]
    probabilities, loss = undecided(nodes)
    np.testing.assert_allclose(probabilities, expected, rtol=1e-5)
    assert loss == pytest.approx(-np.log(expected).sum(), 1e-5)


def test_the_decoder_starts_from_the_encoders_last_states_as_in_equation_23():
    network = tiny_network("amr")
    generator, encoded = network.amr.generator, network.encoder([OWLS])
    first_input, hidden = generator.start(encoded)
    half, states = network.settings.encoder_size, encoded.states.array
    last = np.hstack([states[-1, :half], states[0, half:], encoded.final.cell[-1].array[0]])
    expected = np.tanh(generator.bridge.W.array @ last + generator.bridge.b.array)
    np.testing.assert_allclose(np.hstack([first_input.array[0], hidden.array.ravel()]), expected, atol=1e-5)


def test_a_label_that_nothing_can_produce_adds_no_loss():
    probabilities, loss = undecided(NodeSequence(COPIES, ("heron",), (None,)))
    assert probabilities[0] == 0
    assert loss == pytest.approx(-log(0.5 / 3), 1e-5)


def test_a_label_that_the_network_rules_out_adds_much_loss():
    network = tiny_network("amr")
    generator, sequences = network.amr.generator, [NodeSequence(COPIES, ("owl",), (None,))]
    zeroed(generator)
    generator.switch.b.array[:] = [200, 0, 0]  # copying gets a probability that rounds to zero
    assert generator.node_loss(generator(network.encoder([OWLS]), sequences), sequences).item() > 40


def test_the_coverage_loss():
    attention = [
        [0.5, 0.5, 0.0],
        [0.1, 0.7, 0.2],  # against .5, .5, 0: .1 + .5 + 0
        [0.7, 0.0, 0.3],  # against .6, 1.2, .2: .6 + 0 + .2
        [1.0, 0.0, 0.0],  # another sentence starts afresh
        [0.25, 0.75, 0.0],
    ]
    assert coverage_loss(Variable(np.array(attention)), Packing([3, 2])).item() == pytest.approx(1.65)


def test_the_gradients_of_the_node_loss_and_the_coverage_loss():
    network = tiny_network("amr")
    generator = PointerGenerator(network.settings, ["possible", "want"], network.encoder)
    randomised(generator, dtype=np.float64)
    sequences = [
        NodeSequence(("want",), ("heron", "want"), (None, None)),
        NodeSequence(COPIES, ("want", "owl", "possible", "owl", "owl"), (None, None, None, 1, 1)),
    ]
    steps = Packing([3, 6])
    states, scores = variables((steps.size, generator.size), (steps.size, 5))

    def losses():
        decoded = Decoded(steps, states, F.softmax(scores))
        return [F.stack([generator.node_loss(decoded, sequences), coverage_loss(decoded.attention, steps)])]

    assert_numerical_gradients(losses, [states, scores, generator.vocabulary.b, generator.node_attention.v])


def test_an_undecided_network_loses_log_2_a_pair_and_log_c_a_choice():
    network, codec = tiny_network("amr"), demo_codec("amr")
    zeroed(network.amr)
    targets, generable = codec.encode(BAKER), len(codec.uncopyable_counts) + 1
    n = len(targets.labels)
    assert not any(targets.antecedents)
    chances = [
        ((label in codec.uncopyable_counts) / generable + targets.copy_labels.count(label) / 8) / 3
        for label in targets.labels
    ]
    expected = {
        ("amr", "edge"): n * n * log(2),
        ("amr", "label"): (n - 1) * log(len(codec.edge_labels)),
        ("amr", "decoder"): -np.log([*chances, 1 / 3 / generable]).sum(),
        ("amr", "coverage"): n,  # even attention is wholly covered after the first step
    }
    assert loss_sums(network, [BAKER]) == pytest.approx(expected, 1e-5)


def test_the_edge_losses_are_the_cross_entropy_of_what_is_predicted(monkeypatch):
    network, gold = tiny_network("amr"), demo_codec("amr").encode(BAKER)
    nodes = NodeSequence(gold.copy_labels, gold.labels, gold.antecedents)
    monkeypatch.setattr(model, "beam_search", lambda *_: [nodes])
    [scores], sums = network.predict("amr", [BAKER.sentence], {}), loss_sums(network, [BAKER])
    pairs = [(parent, child) for child, parent in enumerate(gold.parents)][1:]
    assert sums["amr", "edge"] == pytest.approx(edge_cross_entropy(scores.edges, pairs), 1e-4)
    labels = label_cross_entropy(scores.edge_labels, pairs, gold.edge_labels[1:])
    assert sums["amr", "label"] == pytest.approx(labels, 1e-4)


def test_a_node_is_represented_by_the_state_that_produced_it(monkeypatch):
    """Equation 23: h_i comes with p_i, so it has read the nodes before i, and not node i itself."""
    network = tiny_network("amr")

    def edges(*labels):
        monkeypatch.setattr(model, "beam_search", lambda *_: [NodeSequence(COPIES, labels, (None, None))])
        return network.predict("amr", [OWLS], {})[0].edges

    assert np.allclose(edges("open", "shop"), edges("open", "bread"))
    assert not np.allclose(edges("open", "shop"), edges("sell", "shop"))


def test_a_sentence_for_which_no_node_is_found_keeps_its_place(monkeypatch):
    network, found = tiny_network("amr"), NodeSequence(COPIES, ("want", "owl"), (None, None))
    monkeypatch.setattr(model, "beam_search", lambda *_: [NodeSequence(()), found])
    nothing, scores = network.predict("amr", [sentence(""), OWLS], {})
    assert (scores.labels, scores.edges.shape) == (("want", "owl"), (2, 2))
    assert [node.label for node in network.amr.codec.decode(sentence(""), nothing).nodes] == ["amr-empty"]


@pytest.mark.parametrize(("kind", "shape"), [("deep small", (3, 512)), ("shallow wide", (2, 1024))])
def test_the_decoder_types_under_table_4(kind, shape):
    settings = Recipe.resolve().untuned("amr", "amr").model_copy(update={"decoder_type": kind})
    decoder = PointerGenerator(settings, [], tiny_network("amr").encoder).decoder
    assert (decoder.layers, decoder.size) == shape
