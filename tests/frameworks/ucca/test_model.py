from math import log

import numpy as np
import pytest

from hitachi_mrp.frameworks.arcs import ROOT
from hitachi_mrp.frameworks.ucca.model import MOST_POINTERS_PER_TOKEN
from hitachi_mrp.nn.backend import F
from hitachi_mrp.nn.layers import positional_encoding, predicting
from hitachi_mrp.nn.packing import Packing
from tests.builders import sentence
from tests.networks import (
    SIZES,
    demo_codec,
    demo_corpus,
    demo_example,
    edge_cross_entropy,
    label_cross_entropy,
    loss_sums,
    tiny_network,
    zeroed,
)

# <ROOT>, seven tokens and six non-terminals, with twelve labelled primary pairs and one remote edge.
BAKER = demo_example("The baker opened a small shop.")


def test_an_undecided_network_loses_log_2_a_pair_and_log_c_a_choice():
    network, labels = tiny_network("ucca"), len(demo_codec("ucca").edge_labels)
    zeroed(network.ucca)
    sums = {"edge": 196 * log(2), "remote": 196 * log(2), "label": 13 * log(labels), "decoder": 7 * log(8)}
    assert loss_sums(network, [BAKER]) == pytest.approx({("ucca", k): v for k, v in sums.items()}, 1e-5)


def test_each_loss_is_the_cross_entropy_of_what_is_predicted(monkeypatch):
    network, gold = tiny_network("ucca"), demo_codec("ucca").encode(BAKER)
    monkeypatch.setattr(network.ucca.pointer, "generate", lambda _: [gold.pointers[::-1]])
    [scores], sums = network.predict("ucca", [BAKER.sentence], {}), loss_sums(network, [BAKER])
    assert scores.pointers == (1, 1, 1, 2, 4, 5)
    layers = {"edge": (scores.primary, gold.primary), "remote": (scores.remote, gold.remote)}
    for term, (predicted, arcs) in layers.items():
        assert sums["ucca", term] == pytest.approx(edge_cross_entropy(predicted.edges, arcs.pairs), 1e-4)
    labels = sum(label_cross_entropy(p.labels, arcs.pairs, arcs.labels) for p, arcs in layers.values())
    assert sums["ucca", "label"] == pytest.approx(labels, 1e-4)


def test_the_pointer_loss_follows_equations_16_to_20():
    network = tiny_network("ucca")
    pointer, expected = network.ucca.pointer, 0
    with predicting():
        encoded = network.encoder([sentence("Mira sells bread")])
        state = encoded.final
        for read, wanted in [(ROOT, 1), (1, 3), (3, ROOT)]:
            output, state = pointer.lstm(encoded.states[[read]], Packing([1]), state)
            expected -= F.log_softmax(pointer.attention(output, Packing([1]), encoded.states, Packing([4])))[
                0, wanted
            ].item()
        assert pointer.loss(encoded, [[1, 3]]).item() == pytest.approx(expected, 1e-5)


def test_the_extra_lstm_reads_equation_21_with_positions(monkeypatch):
    network, read = tiny_network("ucca"), []
    head, order = network.ucca, network.ucca.order.forward
    monkeypatch.setattr(head.pointer, "generate", lambda _: [[1, 2]])
    monkeypatch.setattr(head.order, "forward", lambda x, packing: read.append(x.array) or order(x, packing))
    with predicting():
        encoded = network.encoder([sentence("Mira gave everything up")])
        head.predict(encoded, {})
        [bullet], (root, mira, gave, *rest) = head.non_terminal(head.r).array, encoded.states.array
    positions = positional_encoding(np.arange(7), SIZES["position_size"])
    assert np.array_equal(read[0], np.hstack([[root, bullet, mira, bullet, gave, *rest], positions]))


def test_batched_pointing_takes_the_best_of_teacher_forcing_at_each_step():
    sentences = [sentence("Go"), *(example.sentence for example in demo_corpus().test), sentence("")]
    endings = set()
    for seed in range(8):
        network = tiny_network("ucca", seed=seed)
        with predicting():
            generated = network.ucca.pointer.generate(network.encoder(sentences))
            for one, pointers in zip(sentences, generated, strict=True):
                *best, last = network.ucca.pointer(network.encoder([one]), [pointers]).array.argmax(axis=1)
                limit = MOST_POINTERS_PER_TOKEN * len(one.tokens)
                assert pointers == best and ROOT not in pointers
                assert len(pointers) <= limit and (last == ROOT or len(pointers) == limit)
                endings.add("limit" if last != ROOT else "late" if pointers else "at once")
    assert endings == {"at once", "late", "limit"}
