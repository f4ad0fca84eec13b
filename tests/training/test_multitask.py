"""Equations 14, 22, 24 and 25, with the coefficients of Tables 4 and 5."""

from math import log

import pytest

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.training.multitask import objective
from hitachi_mrp.training.trainer import Updater
from tests.builders import sentence
from tests.networks import demo_codec, demo_corpus, demo_example, loss_sums, only, tiny_network, zeroed

PAPER = Recipe.resolve()
BATCH, TOKENS, PAIRS = [sentence("Owls sing"), sentence("Wrens nest in hedges")], 3 + 5, 9 + 25  # with <ROOT>
LOSSES = {
    "dm": {"edge": 2, "label": 3, "frame": 5},
    "psd": {"edge": 7, "label": 11},
    "ucca": {"edge": 13, "label": 17, "remote": 19, "decoder": 23},
    "amr": {"edge": 29, "label": 31, "decoder": 37, "coverage": 41},
    "eds": {"anchor": 43},
}


def loss(settings, *frameworks):
    """The objective when each term has the value above for each token, or in equation 14 each pair."""

    def unit(term):
        return PAIRS if (settings.task, term) == ("sdp", "edge") else TOKENS

    sums = {(name, term): value * unit(term) for name in frameworks for term, value in LOSSES[name].items()}
    return objective(settings, sums, BATCH)


@pytest.mark.parametrize(("chosen_for", "label"), [("dm", 0.0210), ("psd", 0.0242)])
def test_equation_14(chosen_for, label):
    expected = label * (3 + 11 + 0.5 * 5) + (1 - label) * (2 + 7)
    assert loss(PAPER.untuned("sdp", chosen_for), "dm", "psd") == pytest.approx(expected)


def test_equation_22():
    expected = 0.3 * 13 + 0.3 * 17 + 0.2 * 19 + 0.2 * 23
    assert loss(PAPER.untuned("ucca", "ucca"), "ucca") == pytest.approx(expected)


def test_equation_22_keeps_its_equal_coefficients_apart():
    shares = {"lambda_edge": 0.1, "lambda_label": 0.2, "lambda_remote": 0.3, "lambda_pointer": 0.4}
    settings = PAPER.untuned("ucca", "ucca").model_copy(update=shares)
    assert loss(settings, "ucca") == pytest.approx(0.1 * 13 + 0.2 * 17 + 0.3 * 19 + 0.4 * 23)


def test_equation_24():
    """λ-biaf is what λ-cov and λ-gen leave: 1 - 0.339 - 0.271."""
    expected = 0.39 * (0.395 * 31 + (1 - 0.395) * 29) + 0.339 * 41 + (1 - 0.39 - 0.339) * 37
    assert loss(PAPER.untuned("amr", "amr"), "amr") == pytest.approx(expected)


@pytest.mark.parametrize("changes", [{}, {"lambda_biaffine": 0.7}], ids=["Table 5", "another λ-biaf"])
def test_equation_25(changes):
    biaffine = 0.15 * (3 + 11 + 17 + 31 + 0.5 * 5) + (1 - 0.15) * (2 + 7 + 13 + 29)
    expected = changes.get("lambda_biaffine", 1.0) * biaffine + 1.0 * 41 + 0.08 * 23 + 1.2 * 37 + 0.5 * 19
    settings = PAPER.untuned("multitask").model_copy(update=changes)
    assert loss(settings, "dm", "psd", "ucca", "amr") == pytest.approx(expected)


def test_the_anchor_loss_has_no_coefficient():
    assert loss(PAPER.untuned("eds"), "eds") == pytest.approx(43)


def test_a_missing_framework_counts_zero():
    assert loss(PAPER.untuned("multitask"), "psd") == pytest.approx(0.15 * 11 + 0.85 * 7)


@pytest.mark.parametrize("task", ["sdp", "multitask"])
def test_a_scarce_framework_weighs_no_more_than_its_share_of_the_batch(task):
    network, example = tiny_network(task), demo_corpus().train[0]

    def psd_term(*batch):
        sums = {term: total for term, total in loss_sums(network, batch).items() if term[0] == "psd"}
        return objective(network.settings, sums, [each.sentence for each in batch])

    scarce = psd_term(only(example, "psd"), *[only(example, "dm")] * 3)
    assert scarce == pytest.approx(psd_term(only(example, "psd")) / 4, rel=1e-4)


def test_equation_25_has_one_unit_for_the_edges_of_every_framework():
    losses = {
        objective(PAPER.untuned("multitask"), {(name, "edge"): 8}, BATCH)
        for name in ("dm", "psd", "ucca", "amr")
    }
    assert losses == {0.85}


def test_a_head_learns_only_from_the_sentences_with_its_graphs():
    network, (first, second, third) = tiny_network("multitask"), demo_corpus().train[:3]
    mixed = loss_sums(network, [only(first, "amr"), only(second, "dm"), only(third, "amr", "eds")])
    apart = loss_sums(network, [only(second, "dm")]) | loss_sums(
        network, [only(first, "amr"), only(third, "amr")]
    )
    assert {name for name, _ in mixed} == {"dm", "amr"}
    assert mixed == pytest.approx(apart, rel=1e-4)


def test_an_update_of_an_undecided_network_reports_equation_14():
    network, dm, psd = tiny_network("sdp"), demo_codec("dm"), demo_codec("psd")
    zeroed(*network.heads.values())
    example = demo_example("The baker opened a small shop.")
    instances, _ = network.instances([example])
    graphs, tokens = example.graphs, len(example.sentence.tokens) + 1
    frame = len(graphs["dm"].nodes) * (log(len(dm.frame_types)) + 4 * log(len(dm.frame_arguments)))
    labels = sum(len(graphs[each.framework].edges) * log(len(each.edge_labels)) for each in (dm, psd))
    expected = 0.021 * (labels + 0.5 * frame) / tokens + 0.979 * 2 * log(2)
    assert Updater(network, instances, seed=0).learn(instances) == pytest.approx(expected, rel=1e-5)
