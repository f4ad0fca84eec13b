from functools import partial

import numpy as np
import pytest

from hitachi_mrp.frameworks.amr.beam import Choices, beam_search, finished_hypotheses
from hitachi_mrp.frameworks.amr.generator import (
    COPY_NODE,
    COPY_TOKEN,
    END,
    GENERATE,
    NodeSequence,
    PointerGenerator,
)
from hitachi_mrp.improved.amr_model import WeightedChoices
from hitachi_mrp.nn.layers import predicting
from tests.builders import sentence
from tests.networks import randomised, tiny_network

SENTENCES = [sentence("shops|NNS|shop open|VB shops|NNS|shop .|."), sentence("bread"), sentence("")]
COPIES = [("shop", "open", "shop", None), ("bread",), ()]
VOCABULARY = ["open", "possible"]


@pytest.fixture(autouse=True)
def _predicting():
    with predicting():
        yield


@pytest.fixture(params=["deep small", "shallow wide"])
def network(request):
    return tiny_network("amr", decoder_type=request.param)


def generator_on(network, seed=0, vocabulary=VOCABULARY):
    return randomised(PointerGenerator(network.settings, vocabulary, network.encoder), seed)


def search(generator, encoded, copies, width, choices=Choices):
    return beam_search(generator, encoded, choices(generator.label_ids, copies), width)


def teacher_forced(generator, network, index, sequences):
    """The log-probability of each step of each sequence, with the end last."""
    decoded = generator(network.encoder([SENTENCES[index]] * len(sequences)), sequences)
    steps = np.log(generator.probabilities(decoded, sequences).array)
    return [steps[rows] for rows in decoded.steps.slices]


def all_sequences(copies, most):
    """Each node is a new one with any label, or a replica of an earlier first occurrence."""
    found, level = [], [NodeSequence(copies)]
    for _ in range(most):
        level = [
            NodeSequence(copies, (*s.labels, label), (*s.antecedents, antecedent))
            for s in level
            for label, antecedent in [
                *((label, None) for label in sorted({*VOCABULARY, *filter(None, copies)})),
                *((label, i) for i, label in enumerate(s.labels) if s.antecedents[i] is None),
            ]
        ]
        found += level
    return found


def test_every_hypothesis_has_the_probability_that_teacher_forcing_gives(network):
    generator = generator_on(network)
    generator.vocabulary.b.array[END] -= 2  # for longer hypotheses
    generator.switch.b.array[COPY_NODE] += 2
    choices = Choices(generator.label_ids, COPIES)
    finished = finished_hypotheses(generator, network.encoder(SENTENCES), choices, width=8)
    assert any(first is not None for h in finished[0] for first in h.nodes.antecedents)
    for index, own in enumerate(finished[:2]):  # the empty sentence has no nodes
        assert len({h.nodes for h in own}) == len(own) == 8
        forced = teacher_forced(generator, network, index, [h.nodes for h in own])
        assert [h.log_probability for h in own] == pytest.approx([steps.sum() for steps in forced], abs=1e-3)


@pytest.mark.parametrize("choices", [Choices, partial(WeightedChoices, penalty=3)])
def test_a_sentence_gets_the_same_nodes_alone_as_in_a_batch(network, choices):
    generator = generator_on(network)
    generator.vocabulary.b.array[END] -= 2
    alone = [
        search(generator, network.encoder([each]), [copies], 5, choices)[0]
        for each, copies in zip(SENTENCES, COPIES, strict=True)
    ]
    assert search(generator, network.encoder(SENTENCES[::-1]), COPIES[::-1], 5, choices) == alone[::-1]


def test_a_wide_beam_finds_the_best_of_all_sequences_where_greedy_search_does_not(network):
    class UpToThreeNodes(Choices):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.most_nodes[:] = 3

    encoded, greedy_missed = network.encoder(SENTENCES), False
    for seed in range(8):
        generator = generator_on(network, seed)
        generator.vocabulary.W.array *= 4  # so that what comes next depends more on what came before
        found = search(generator, encoded, COPIES, 100, UpToThreeNodes)
        for index, copies in enumerate(COPIES):
            sequences = all_sequences(copies, most=3)
            scores = [steps.mean() for steps in teacher_forced(generator, network, index, sequences)]
            assert scores[sequences.index(found[index])] == pytest.approx(max(scores), abs=1e-5)
        greedy_missed |= search(generator, encoded, COPIES, 1, UpToThreeNodes) != found
    assert greedy_missed


def search_by(strategy, network):
    """Greedily, in the first sentence, with a switch that all but always takes one strategy."""
    generator = generator_on(network, vocabulary=["possible"])
    generator.switch.b.array[strategy] = 25
    generator.vocabulary.b.array[END] = -25
    return search(generator, network.encoder(SENTENCES[:1]), COPIES[:1], width=1)[0]


def test_source_copy_gives_labels_that_are_not_in_the_vocabulary(network):
    nodes = search_by(COPY_TOKEN, network)
    assert nodes.labels and set(nodes.labels) <= {"shop", "open"}
    assert set(nodes.antecedents) == {None}


def test_decoder_copy_gives_replicas_of_the_first_occurrence(network):
    nodes = search_by(COPY_NODE, network)
    assert len(set(nodes.labels)) == 1
    assert nodes.antecedents[0] is None and set(nodes.antecedents[1:]) == {0}


def test_a_decoder_that_generates_without_end_is_stopped(network):
    assert search_by(GENERATE, network).labels == ("possible",) * Choices({}, COPIES).most_nodes[0]


def test_a_decoder_that_would_end_at_once_still_gives_a_top(network):
    generator = generator_on(network)
    generator.switch.b.array[GENERATE] = generator.vocabulary.b.array[END] = 25
    found = search(generator, network.encoder(SENTENCES), COPIES, width=5)
    assert [bool(nodes.labels) for nodes in found] == [True, True, False]


def test_with_nothing_to_generate_or_copy_there_are_no_nodes(network):
    copies = [COPIES[0], (None,), ()]
    found = search(generator_on(network, vocabulary=[]), network.encoder(SENTENCES), copies, width=5)
    assert [bool(nodes.labels) for nodes in found] == [True, False, False]
