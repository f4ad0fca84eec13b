"""A sentence's result does not depend on what shares its batch."""

from collections import Counter
from dataclasses import is_dataclass

import numpy as np
import pytest

from hitachi_mrp.config.tasks import task_settings
from hitachi_mrp.graphs import mrp
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph, Node
from hitachi_mrp.registry import frameworks_of
from hitachi_mrp.training import batches
from hitachi_mrp.training.batches import Epochs
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.trainer import Updater
from tests.builders import sentence
from tests.networks import demo_codec, demo_corpus, loss_sums, network_for, only, tiny_network

EMPTY, ONE_WORD = sentence("", id="empty"), sentence("bread", id="one")
FIRST, SECOND, THIRD = demo_corpus().train[:3]
REENTRANT = next(e for e in demo_corpus().train if any(demo_codec("amr").encode(e).antecedents))
SENTENCES = [FIRST.sentence, EMPTY, SECOND.sentence, ONE_WORD, THIRD.sentence]
DM = [
    FIRST.graphs["dm"],
    Graph("empty", "dm", ""),
    SECOND.graphs["dm"],
    Graph("one", "dm", "bread", [0], [Node(0, "bread", [("pos", "NN"), ("frame", "n:x")], [(0, 5)])]),
    THIRD.graphs["dm"],
]


def numbers(scores):
    """All the arrays in a head's prediction, end to end."""
    if isinstance(scores, np.ndarray):
        return scores.ravel().tolist()
    return [n for part in vars(scores).values() for n in numbers(part)] if is_dataclass(scores) else []


def gradient_of(task, examples):
    network = tiny_network(task)
    instances, _ = network.instances(examples)
    loss = Updater(network, instances, seed=0).learn(instances)
    return loss, {name: parameter.grad for name, parameter in network.namedparams()}


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_predictions(framework):
    network = network_for(framework)
    head, graphs = network.heads[framework], []
    together = network.predict(framework, SENTENCES, {"dm": DM})
    for one, dm, scores in zip(SENTENCES, DM, together, strict=True):
        [alone] = network.predict(framework, [one], {"dm": [dm]})
        np.testing.assert_allclose(numbers(scores), numbers(alone), atol=1e-4)
        graphs.append(head.codec.decode(one, scores))
        assert graphs[-1] == head.codec.decode(one, alone)
        assert mrp.decode(mrp.encode(graphs[-1])).id == one.id
    # There was something to get wrong: EDS predicts spans, and the rest probabilities.
    varied = together[0][1] if framework == "eds" else np.round(numbers(together[0]), 2)
    assert len(set(varied)) > 1


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_parsing_within_a_small_budget(framework, monkeypatch):
    ensemble = Ensemble(framework, [network_for(framework)])
    whole = ensemble.parse(SENTENCES, {"dm": DM})
    monkeypatch.setattr(batches, "TOKEN_BUDGET", 11)
    assert ensemble.parse(SENTENCES, {"dm": DM}) == whole
    assert [graph.id for graph in whole] == [one.id for one in SENTENCES]
    assert ensemble.parse([], {"dm": []}) == []


@pytest.mark.parametrize("task", ["multitask", "eds"])
def test_losses(task):
    network, examples = tiny_network(task), [FIRST, SECOND, REENTRANT, THIRD, *demo_corpus().train[3:6]]
    apart = Counter()
    for example in examples:
        if network.instances([example])[0]:
            apart.update(loss_sums(network, [example]))
    assert {name for name, _ in apart} == set(frameworks_of(task))
    assert loss_sums(network, examples) == pytest.approx(dict(apart), rel=1e-4)


@pytest.mark.parametrize("task", task_settings())
def test_a_batch_that_is_split_gives_the_same_gradient_to_every_weight(task, monkeypatch):
    examples = [only(FIRST, "dm", "eds"), only(SECOND, "ucca", "amr"), *demo_corpus().train[2:6], REENTRANT]
    whole_loss, whole = gradient_of(task, examples)
    monkeypatch.setattr(batches, "TOKEN_BUDGET", 15)
    split_loss, split = gradient_of(task, examples)
    assert split_loss == pytest.approx(whole_loss, rel=1e-5)
    for name, gradient in whole.items():
        assert np.any(gradient), name
        np.testing.assert_allclose(
            split[name], gradient, atol=1e-6 + 1e-3 * abs(gradient).max(), err_msg=name
        )


def test_groups_fill_the_budget_in_order_and_a_long_sentence_stands_alone(monkeypatch):
    monkeypatch.setattr(batches, "TOKEN_BUDGET", 6)
    groups = batches.within_budget([9, 2, 2, 0, 5, 1], lambda tokens: sentence("a " * tokens))
    assert list(groups) == [[9], [2, 2], [0], [5], [1]]  # <ROOT> counts as a token


def test_each_epoch_takes_every_sentence_once_in_a_new_order():
    epochs, orders = Epochs(list(range(10)), batch_size=4, seed=0), []
    for number in (1, 2):
        taken = [(next(epochs), epochs.is_new_epoch) for _ in range(3)]
        assert [(len(batch), ended) for batch, ended in taken] == [(4, False), (4, False), (2, True)]
        assert epochs.epoch == number
        orders.append([item for batch, _ in taken for item in batch])
    assert sorted(orders[0]) == sorted(orders[1]) == list(range(10))
    assert orders[0] != orders[1]
