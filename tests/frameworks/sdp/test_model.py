from copy import deepcopy
from math import log

import numpy as np
import pytest

from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.nn.packing import Packing
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.network import Network
from tests.networks import (
    NO_FEATURES,
    demo_codec,
    demo_example,
    edge_cross_entropy,
    label_cross_entropy,
    loss_sums,
    tiny_network,
    tiny_settings,
    zeroed,
)

# Eight positions with <ROOT>. DM has six nodes, five edges and a top; PSD has three edges and a top.
BAKER = demo_example("The baker opened a small shop.")


def test_an_undecided_network_loses_log_2_a_pair_and_log_c_a_choice():
    network, dm, psd = tiny_network("sdp"), demo_codec("dm"), demo_codec("psd")
    zeroed(*network.heads.values())
    means = {
        ("dm", "edge"): log(2),
        ("dm", "label"): log(len(dm.edge_labels)),
        ("dm", "frame"): log(len(dm.frame_types)) + 4 * log(len(dm.frame_arguments)),
        ("psd", "edge"): log(2),
        ("psd", "label"): log(len(psd.edge_labels)),
    }
    sums = {term: count * mean for (term, mean), count in zip(means.items(), [64, 5, 6, 64, 3], strict=True)}
    assert loss_sums(network, [BAKER]) == pytest.approx(sums, rel=1e-5)


def test_a_top_is_learned_as_an_edge():
    network = tiny_network("sdp")
    zeroed(network.dm)
    network.dm.edges.biaffine.affine.b.array[-1] = log(1 / 3)  # every pair has the probability 1/4
    expected = -(5 + 1) * log(1 / 4) - 58 * log(3 / 4)
    assert loss_sums(network, [BAKER])["dm", "edge"] == pytest.approx(expected, rel=1e-5)


def test_each_loss_is_the_cross_entropy_of_what_is_predicted():
    network, codec = tiny_network("sdp"), demo_codec("dm")
    [scores] = network.predict("dm", [BAKER.sentence], {})
    edges = {(1, 2): "BV", (3, 2): "ARG1", (3, 6): "ARG2", (4, 6): "BV", (5, 6): "ARG1"}
    frames = ["q h h", "n", "v_cause i p", "q h h", "a p", "n_of i"]  # the first argument is not predicted
    frame_loss = 0
    for position, (kind, *arguments) in enumerate(map(str.split, frames), start=1):
        frame_loss -= log(scores.frame_types[position, codec.frame_types.index(kind)])
        for slot, argument in enumerate([*arguments, *["<NONE>"] * 4][:4]):
            frame_loss -= log(scores.frame_arguments[position, slot, codec.frame_arguments.index(argument)])
    labels = map(codec.edge_labels.index, edges.values())
    sums = loss_sums(network, [BAKER])
    assert sums["dm", "edge"] == pytest.approx(edge_cross_entropy(scores.arcs.edges, [(0, 3), *edges]), 1e-4)
    assert sums["dm", "label"] == pytest.approx(label_cross_entropy(scores.arcs.labels, edges, labels), 1e-4)
    assert sums["dm", "frame"] == pytest.approx(frame_loss, 1e-4)


def test_the_score_of_a_pair_reads_its_source_and_its_target():
    """Equations 6 and 8: row i of the scores comes from MLP-from, and column j from MLP-to."""
    network = tiny_network("sdp")
    zeroed(network.psd.edges.source, network.psd.labels.source)
    [scores] = network.predict("psd", [BAKER.sentence], {})
    for probabilities in (scores.arcs.edges, scores.arcs.labels[tuple(np.indices(scores.arcs.edges.shape))]):
        assert np.ptp(probabilities, axis=0).max() < 1e-6
        assert np.ptp(probabilities, axis=1).max() > 1e-3


def linear(link, x):
    return x @ link.W.array.T + link.b.array


def mlp(link, x):
    return np.maximum(linear(link.linear, x), 0)


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True)


def dm_prediction():
    """The head, h^N and the scores."""
    network = tiny_network("sdp")
    with predicting():
        states = network.encoder([BAKER.sentence]).states.array
    return network.dm, states, network.predict("dm", [BAKER.sentence], {})[0]


def test_edges_and_labels_are_equations_6_and_8():
    head, states, scores = dm_prediction()
    size, edges, labels = len(states), head.edges, head.labels
    with predicting():
        by_pair = edges.biaffine(mlp(edges.source, states), mlp(edges.target, states), Packing([size])).array
    pairs = tuple(np.indices((size, size)).reshape(2, -1))
    by_label = labels.biaffine(mlp(labels.source, states), mlp(labels.target, states), *pairs).array
    np.testing.assert_allclose(scores.arcs.edges, 1 / (1 + np.exp(-by_pair.reshape(size, size))), rtol=1e-4)
    np.testing.assert_allclose(scores.arcs.labels[pairs], softmax(by_label), rtol=1e-4)


def test_frames_are_equations_10_to_13():
    head, states, scores = dm_prediction()
    types = linear(head.type_output, mlp(head.type_mlp, states))
    arguments = linear(head.argument_output, mlp(head.argument_mlp, states)).reshape(len(states), 4, -1)
    np.testing.assert_allclose(scores.frame_types, softmax(types), rtol=1e-4)
    np.testing.assert_allclose(scores.frame_arguments, softmax(arguments), rtol=1e-4)


def test_dm_graphs_without_frames_can_be_learned_and_parsed():
    example = deepcopy(BAKER)
    for node in example.graphs["dm"].nodes:
        node.properties = [("pos", node.get("pos"))]
    network = Network.untrained(tiny_settings("sdp"), ["dm"], [example], Lexicons(), NO_FEATURES)
    assert loss_sums(network, [example])["dm", "frame"] == 0
    network.dm.edges.biaffine.affine.b.array[-1] = 100  # every pair is an edge
    [graph] = Ensemble("dm", [network]).parse([example.sentence])
    assert [node.get("frame") for node in graph.nodes] == [None] * 7


def test_labels_are_scored_for_likely_arcs_at_once_and_for_others_when_asked(monkeypatch):
    network, asked = tiny_network("sdp"), []
    labels, scorer = network.dm.labels, network.dm.labels.biaffine.forward
    monkeypatch.setattr(
        labels.biaffine, "forward", lambda *given: asked.append(len(given[2])) or scorer(*given)
    )
    edges = [np.zeros((3, 3)), np.zeros((4, 4))]
    edges[0][1, 2] = edges[1][3, 1] = edges[1][2, 1] = 0.9
    states = np.random.default_rng(0).standard_normal((7, network.encoder.size), np.float32)
    with predicting():
        first, second = labels.probabilities(states, Packing([3, 4]), edges)
        expected = softmax(
            scorer(labels.source(states), labels.target(states), *np.array([[1, 6, 4], [2, 4, 5]])).array
        )
    np.testing.assert_allclose([first[1, 2], second[3, 1]], expected[:2], rtol=1e-4)
    assert asked == [3]
    np.testing.assert_allclose(second[np.array([3, 1]), np.array([1, 2])], expected[1:], rtol=1e-4)
    assert asked == [3, 1]
