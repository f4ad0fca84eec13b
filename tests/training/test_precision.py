"""`precision: mixed` on whole networks, made to count as wide."""

from unittest.mock import Mock

import numpy as np
import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.config.tasks import task_settings
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import read_json
from hitachi_mrp.nn import onednn, products
from hitachi_mrp.parsing.model_folder import save_model
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training import network as network_module
from hitachi_mrp.training.checkpoint import load_frozen, read_description, save_network
from hitachi_mrp.training.trainer import Updater
from tests.networks import demo_corpus, tiny_network
from tests.precision import needs_onednn, use_bfloat16
from tests.pretrained import write_tiny_bert, write_tiny_elmo

EXAMPLES = demo_corpus().train[:6]
SENTENCES = [example.sentence for example in EXAMPLES]


@pytest.fixture(autouse=True)
def everything_is_wide(monkeypatch, tmp_path):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(products, "LEAST_LARGE_WIDTH", 1)
    monkeypatch.setattr(network_module, "LEAST_INT8_ENCODER", 1)


def network_in(precision, task="sdp", **sources):
    return tiny_network(task, Pretrained(FeatureSources(precision=precision, **sources)))


def edges_of(network, sentences=SENTENCES):
    return np.concatenate([scores.arcs.edges.ravel() for scores in network.predict("dm", sentences, {})])


def test_mixed_is_the_default_and_one_line_turns_it_off():
    assert Recipe.resolve().features.precision == "mixed"
    assert Recipe.resolve([Overlay(precision="float32"), Overlay(seed=2)]).features.precision == "float32"


def gradient_of(network):
    instances, _ = network.instances(EXAMPLES)
    Updater(network, instances, seed=0).learn(instances)
    return np.concatenate([p.grad.ravel() for _, p in sorted(network.namedparams())])


@pytest.mark.parametrize("task", task_settings())
def test_bfloat16_gives_nearly_the_same_gradient(task, monkeypatch):
    use_bfloat16(monkeypatch)
    exact, near = (gradient_of(network_in(precision, task)) for precision in ("float32", "mixed"))
    assert 1e-4 < np.linalg.norm(near - exact) / np.linalg.norm(exact) < 0.1


@needs_onednn
@pytest.mark.parametrize("task", task_settings())
def test_onednns_float32_gives_the_same_gradient(task, monkeypatch):
    product = Mock(wraps=onednn.float32_product)
    monkeypatch.setattr(onednn, "float32_product", product)
    gradients = []
    for is_fast in (False, True):
        monkeypatch.setattr(onednn, "has_fast_float32", Mock(return_value=is_fast))
        gradients.append(gradient_of(network_in("float32", task)))
        assert product.called == is_fast
    np.testing.assert_allclose(*gradients, atol=1e-5)


@pytest.mark.parametrize(("precision", "arithmetic"), [("mixed", "bfloat16"), ("float32", "float32")])
def test_a_model_records_its_precision_and_parses_with_it(precision, arithmetic, monkeypatch, tmp_path):
    use_bfloat16(monkeypatch)
    network = network_in(precision, bert=str(write_tiny_bert(tmp_path / "bert")))
    save_network(network, tmp_path / "checkpoint", ["dm"])
    save_model(tmp_path / "model", "dm", [tmp_path / "checkpoint"], network.pretrained, {})
    written = read_json(tmp_path / "model" / "dm" / "01" / "network.json")
    assert (written["features"]["precision"], written["trained_in"]) == (precision, arithmetic)
    [loaded] = Parser.load(tmp_path / "model", ["dm"]).ensembles["dm"].members
    assert np.array_equal(edges_of(loaded), edges_of(network)) == (precision == "float32")
    network.freeze()
    np.testing.assert_array_equal(edges_of(loaded), edges_of(network))


def test_without_the_instructions_the_network_is_in_float32(monkeypatch, tmp_path):
    monkeypatch.setattr(onednn, "_library", lambda: None)
    monkeypatch.setattr(onednn, "has_bfloat16", onednn.has_bfloat16.__wrapped__)
    network = network_in("mixed")
    save_network(network, tmp_path / "checkpoint", ["dm"])
    assert read_description(tmp_path / "checkpoint").trained_in == "float32"
    loaded = load_frozen(tmp_path / "checkpoint", network.pretrained)
    np.testing.assert_array_equal(edges_of(loaded), edges_of(network_in("float32")))


@needs_onednn
def test_in_int8_a_sentences_scores_do_not_depend_on_its_batch(tmp_path):
    network = network_in("mixed", "multitask", bert=str(write_tiny_bert(tmp_path / "bert")))
    exact = edges_of(network)
    network.freeze()
    together = edges_of(network)
    assert 1e-4 < abs(together - exact).mean() < 0.05
    np.testing.assert_array_equal(together, np.concatenate([edges_of(network, [s]) for s in SENTENCES]))
    for sentence, scores in zip(SENTENCES, network.predict("ucca", SENTENCES, {}), strict=True):
        [alone] = network.predict("ucca", [sentence], {})
        np.testing.assert_array_equal(scores.primary.edges, alone.primary.edges)
        pairs = tuple(np.indices(alone.primary.edges.shape))
        np.testing.assert_allclose(scores.primary.labels[pairs], alone.primary.labels[pairs], atol=1e-5)


def test_a_network_that_reads_elmo_predicts_in_float32(tmp_path):
    """ELMo's features round by their batch, and int8 would magnify that."""
    network = network_in("mixed", elmo=str(write_tiny_elmo(tmp_path / "elmo")))
    exact = edges_of(network)
    network.freeze()
    np.testing.assert_array_equal(edges_of(network), exact)
