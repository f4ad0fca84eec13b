"""The departures from the paper that make the `improved` row."""

from dataclasses import replace

import numpy as np
import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, presets
from hitachi_mrp.config.tasks import is_decoding
from hitachi_mrp.files import read_json
from hitachi_mrp.frameworks.amr.generator import NodeSequence
from hitachi_mrp.frameworks.amr.model import AMR
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.frameworks.eds.model import EDS
from hitachi_mrp.frameworks.sdp.model import DM, PSD
from hitachi_mrp.frameworks.ucca.codec import UccaCodec
from hitachi_mrp.frameworks.ucca.model import UCCA
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.improved.amr_model import source_tokens
from hitachi_mrp.improved.data import training_examples
from hitachi_mrp.improved.ucca_model import MOST_AT_A_TOKEN
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.nn.packing import Packing
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.network import Network, fit_codec
from hitachi_mrp.training.stopping import Validation
from hitachi_mrp.training.trainer import Training, Updater
from tests.builders import sentence
from tests.networks import (
    NO_FEATURES,
    demo_corpus,
    loss_sums,
    network_for,
    only,
    randomised,
    tiny_network,
    tiny_settings,
    zeroed,
)

EXAMPLES = demo_corpus().train[:5]
SENTENCES = [example.sentence for example in EXAMPLES]


@pytest.mark.parametrize(
    ("size", "corpus"), [("paper", "mrp2019"), ("small", "open-mini"), ("small", "open")]
)
def test_every_switch_is_off_in_the_papers_variants(size, corpus):
    recipe = Recipe.resolve(presets(size, corpus))
    runs = [recipe.untuned(framework.task, name) for name, framework in REGISTRY.items()]
    runs += [recipe.fine_tuning(task) for task in recipe.fine_tuning_spaces]
    runs += [recipe.trial(task, 1) for task in recipe.trials] + [recipe.untuned("multitask")]
    changed = {
        key
        for settings in runs
        for key, field in type(settings).model_fields.items()
        if not field.is_required() and getattr(settings, key) != field.default
    }
    assert changed == set()


@pytest.mark.parametrize("papers", [DM, PSD, EDS, UCCA, AMR], ids=lambda framework: framework.name)
def test_with_the_switches_off_the_papers_classes_alone_do_the_same(papers, monkeypatch):
    def outcome(settings):
        np.random.seed(0)
        network = randomised(Network.untrained(settings, [papers.name], EXAMPLES, Lexicons(), NO_FEATURES))
        parsed = {"dm": [example.graphs["dm"] for example in EXAMPLES]}
        return loss_sums(network, EXAMPLES), Ensemble(papers.name, [network]).parse(SENTENCES, parsed)

    settings = tiny_settings(papers.task)
    registered = outcome(settings)
    monkeypatch.setitem(REGISTRY, papers.name, papers)
    assert outcome(papers.settings(**settings.model_dump(exclude_defaults=True))) == registered


@pytest.mark.parametrize("section", ["ucca", "multitask"])
def test_fine_tuning_has_the_switches_that_shaped_the_multi_task_network(section):
    recipe = Recipe.resolve([Overlay(**{section: {"counted_non_terminals": True, "softmax_parents": True}})])
    tuned = recipe.fine_tuning("ucca")
    assert tuned.counted_non_terminals == tuned.softmax_parents == (section == "multitask")


@pytest.mark.parametrize(
    ("name", "switch"),
    [("dm", {"likely_nodes": True}), ("eds", {"repaired_dm": True}), ("amr", {"repetition_penalty": 50})],
)
def test_a_decoding_switch_reaches_the_parse(name, switch):
    # Without edges, so that there is something to repair.
    parsed = {"dm": [replace(example.graphs["dm"], edges=[]) for example in EXAMPLES]}
    graphs = []
    for changes in ({}, switch):
        network = network_for(name, **changes)
        if name == "dm":
            zeroed(network.heads[name].edges)  # every arc is then at the threshold, and none above it
        graphs.append(Ensemble(name, [network]).parse(SENTENCES, parsed))
    assert all(map(is_decoding, switch)) and graphs[0] != graphs[1]


def test_grammar_labels_reach_the_decoded_graph():
    words = sentence("barn-owls|NNS|barn-owl")
    example = Example(
        words, {"dm": Graph("s", "dm", words.text, [0], [Node(0, "owl", [("frame", "n:x")], [(0, 9)])])}
    )
    settings = [tiny_settings("sdp", grammar_labels=on) for on in (False, True)]
    codecs = [fit_codec("dm", [example], Lexicons(), each) for each in settings]
    assert [codec.round_trip(example).nodes[0].label for codec in codecs] == ["barn-owl", "owl"]


def test_an_annealed_run_keeps_its_last_epoch_whatever_validation_says(tmp_path, monkeypatch):
    falling = iter(range(0, -9, -1))
    monkeypatch.setattr(Validation, "__call__", lambda _: {"amr": next(falling)})
    settings = tiny_settings("amr", annealing=True, epochs=3, patience=1)
    Training(settings, seed=0).run(replace(demo_corpus(), train=EXAMPLES), NO_FEATURES, tmp_path / "run")
    assert read_json(tmp_path / "run" / "training.json")["best"]["amr"]["epoch"] == 3


def test_an_amr_node_reads_the_likeliest_token_of_those_that_offer_it():
    network = tiny_network("amr", informed_edges=True)
    nodes = NodeSequence(["owl", "see", "owl"], ("owl", "and"), (None, None))
    attention = np.float32([[0.1, 0.1, 0.6, 0.2]] * 2)
    with predicting():
        encoded = network.encoder([sentence("owls see owls")])
        tokens = source_tokens(encoded, [nodes], attention, Packing([2]))
    np.testing.assert_array_equal(tokens.array, encoded.states.array[[3, 2]])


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
        nodes = head.nodes(network.encoder(SENTENCES), [target.pointers for target in targets])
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


@pytest.mark.parametrize("softmax_parents", [True, False])
def test_parsing_decodes_the_same_trees_as_the_tables(softmax_parents):
    network = tiny_network("ucca", tree_decoding=True, softmax_parents=softmax_parents)
    sentence = SENTENCES[0]
    [scores] = network.predict("ucca", [sentence], {})
    random, size = np.random.default_rng(0), len(scores.primary.edges)
    papers, by_log_odds = UccaCodec(edge_labels=network.heads["ucca"].codec.edge_labels), []
    for _ in range(40):
        scores.primary.edges = random.dirichlet([0.3] * size, size).T.astype(np.float32)
        network.predict = lambda *_: [scores]
        [table], [parsed] = (Ensemble("ucca", [network], valid).parse([sentence]) for valid in (False, True))
        assert parsed == table
        by_log_odds.append(parsed == papers.decode_well_formed(sentence, scores))
    assert all(by_log_odds) != softmax_parents


@pytest.mark.parametrize(("task", "repeats"), [("sdp", [1, 3]), ("multitask", [1, 3, 2, 3])])
def test_an_epoch_repeats_the_sentences_of_a_scarce_framework(task, repeats):
    network = tiny_network(task, psd_repeats=3, amr_repeats=2)
    kinds = [("dm",), ("dm", "psd"), ("amr",), ("amr", "psd")][: len(repeats)]
    examples = [only(example, *kind) for example, kind in zip(EXAMPLES, kinds, strict=False)]
    epoch = [
        each.sentence for each in Updater(network, network.instances(examples)[0], seed=0).epochs.instances
    ]
    assert [epoch.count(example.sentence) for example in examples] == repeats
