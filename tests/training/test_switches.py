"""The departures from the paper that make the `improved` row."""

import numpy as np
import pytest

from hitachi_mrp.frameworks.ucca.counter import MOST_AT_A_TOKEN
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.settings import TASK_SETTINGS
from hitachi_mrp.training.augmentation import training_examples
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.recipe import Recipe
from hitachi_mrp.training.updater import Updater
from tests.networks import demo_corpus, loss_sums, only, predicting, tiny_network, tiny_settings

EXAMPLES = demo_corpus().train[:5]
SENTENCES = [example.sentence for example in EXAMPLES]


@pytest.mark.parametrize("task", TASK_SETTINGS)
def test_every_switch_is_off_in_the_papers_settings(task):
    settings = Recipe.resolve().untuned(task, "dm" if task == "sdp" else task)
    switches = {key: value for key, value in settings if isinstance(value, bool)}
    assert switches and not any(switches.values())


@pytest.mark.parametrize(("annealing", "shares"), [(True, [1, 0.75, 0.5, 0.25]), (False, [1, 1, 1, 1])])
def test_annealing_lowers_the_rate_in_equal_steps(annealing, shares):
    network = tiny_network("sdp", annealing=annealing, epochs=2, batch_size=4)
    updater, rates = Updater(network, network.instances(EXAMPLES)[0], seed=0), []
    while updater.epoch < 2:
        updater.update()
        rates.append(updater.adam.learning_rate / network.settings.learning_rate)
    assert rates == pytest.approx(shares)


def test_derived_psd_fills_gaps_and_replaces_no_gold_graph():
    examples = [EXAMPLES[0], only(EXAMPLES[1], "dm"), only(EXAMPLES[2], "amr")]
    assert training_examples(tiny_settings("sdp"), examples) == examples
    gold, derived, other = training_examples(tiny_settings("sdp", derived_psd=True), examples)
    assert (gold, other) == (examples[0], examples[2])
    assert derived.graphs["psd"].edges and list(examples[1].graphs) == ["dm"]


def test_with_softmax_parents_the_ucca_edge_loss_is_that_of_each_nodes_parent():
    network = tiny_network("ucca", softmax_parents=True)
    head = network.heads["ucca"]
    targets = [head.codec.encode(example) for example in EXAMPLES]
    with predicting():
        nodes = head._nodes(network.encoder(SENTENCES), [target.pointers for target in targets])
        probabilities = head.edges.probabilities(*nodes)
    for edges in probabilities:
        np.testing.assert_allclose(edges.sum(axis=0), 1)
        assert not edges.diagonal().any()
    pairs = zip(probabilities, targets, strict=True)
    expected = -sum(np.log(edges[pair]) for edges, target in pairs for pair in target.primary.pairs)
    assert loss_sums(network, EXAMPLES)["ucca", "edge"] == pytest.approx(expected, rel=1e-4)


def test_with_softmax_parents_an_amr_nodes_parent_comes_before_it():
    network = tiny_network("amr", softmax_parents=True, informed_edges=True)
    predicted = network.predict("amr", SENTENCES, {})
    assert any(len(scores.labels) > 2 for scores in predicted)
    for scores in predicted:
        np.testing.assert_allclose(np.triu(scores.edges, 1).sum(axis=0)[1:], 1)


@pytest.mark.parametrize("count", [0, 2, MOST_AT_A_TOKEN])
def test_the_counter_puts_that_many_non_terminals_before_each_token(count):
    network = tiny_network("ucca", counted_non_terminals=True)
    network.heads["ucca"].pointer.output.b.array[count] = 1e6
    [scores] = network.predict("ucca", SENTENCES[:1], {})
    assert list(scores.pointers) == sorted(list(range(1, len(SENTENCES[0].tokens) + 1)) * count)


def test_counted_non_terminals_differ_by_their_token_and_their_depth():
    network = tiny_network("ucca", counted_non_terminals=True)
    with predicting():
        encoded = network.encoder(SENTENCES[:1])
        outer, inner, other = network.heads["ucca"].pointer.embed(encoded, [[1, 1, 2]]).array
        [alone] = network.heads["ucca"].pointer.embed(encoded, [[1]]).array
    assert not np.allclose(outer, inner) and not np.allclose(inner, other)
    np.testing.assert_allclose(alone, inner)


@pytest.mark.parametrize("tree_decoding", [True, False])
def test_tree_decoding_makes_even_a_random_network_well_formed(tree_decoding):
    graphs = Ensemble("ucca", [tiny_network("ucca", tree_decoding=tree_decoding)]).parse(SENTENCES)
    assert all(problems(graph) == [] for graph in graphs) == tree_decoding


@pytest.mark.parametrize(("task", "repeats"), [("sdp", [1, 3]), ("multitask", [1, 3, 2, 3])])
def test_an_epoch_repeats_the_sentences_of_a_scarce_framework(task, repeats):
    network = tiny_network(task, psd_repeats=3, amr_repeats=2)
    kinds = [("dm",), ("dm", "psd"), ("amr",), ("amr", "psd")][: len(repeats)]
    examples = [only(example, *kind) for example, kind in zip(EXAMPLES, kinds, strict=False)]
    epoch = [
        each.sentence for each in Updater(network, network.instances(examples)[0], seed=0).epochs.instances
    ]
    assert [epoch.count(example.sentence) for example in examples] == repeats
