"""One network under all five heads: its training, and its model folder."""

import shutil

import h5py
import numpy as np
import pytest

from hitachi_mrp import load
from hitachi_mrp.encoder.model import Encoder
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.improved.data import repeats
from hitachi_mrp.parsing import model_folder
from hitachi_mrp.parsing.own_model import InitialModel
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.reproduction.improved.plan import Study
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training.checkpoint import save_network
from hitachi_mrp.training.network import Network, fit_codec
from tests.builders import sentence
from tests.models import blank_tagger
from tests.networks import SIZES, demo_corpus, loss_sums, randomised, tiny_settings, weights_of
from tests.pretrained import write_tiny_bert

EXAMPLES = demo_corpus().train[:8]
SETTINGS = Study.prepare("demo", None, download=False).settings.model_copy(update=SIZES | {"min_count": 1})


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    with blank_tagger(folder / "cache"):
        yield folder


@pytest.fixture(scope="module")
def network(home):
    pretrained = Pretrained(FeatureSources(bert=str(write_tiny_bert(home / "bert"))))
    network = randomised(Network.untrained(SETTINGS, FRAMEWORKS, EXAMPLES, Lexicons(), pretrained))
    save_network(network, home / "checkpoint", FRAMEWORKS)
    return network


@pytest.fixture
def model(home, network, tmp_path):
    model_folder.save_shared_model(
        tmp_path / "model", home / "checkpoint", network.pretrained, {"demo": "MIT"}
    )
    return tmp_path / "model"


def test_every_loss_of_every_head_has_a_weight(network):
    assert loss_sums(network, EXAMPLES).keys() == SETTINGS.loss_weights().keys()


def test_scarce_gold_graphs_are_repeated_and_silver_ones_are_not():
    settings = SETTINGS.model_copy(update={"ucca_repeats": 2, "gold_amr_repeats": 3})
    kinds = [("silver/1", "amr"), ("wiser/1", "amr"), ("ewt/1", "ucca"), ("1", "dm")]
    assert [repeats(settings, sentence("Go", id=id), [name]) for id, name in kinds] == [1, 3, 2, 1]


def test_amr_generates_no_label_that_training_needed_only_once(network):
    counts = fit_codec("amr", EXAMPLES, Lexicons(), SETTINGS.model_copy(update={"min_concept_count": 1}))
    kept = {label for label, count in counts.uncopyable_counts.items() if count > 1}
    assert network.heads["amr"].generator.label_ids.keys() == kept < counts.uncopyable_counts.keys()


def test_berts_features_are_standardised_on_the_training_sentences(network):
    layer = network.encoder.features.bert
    features = network.pretrained.contextual("bert", [example.sentence for example in EXAMPLES])
    standardised = (features - layer.mean) / layer.spread
    np.testing.assert_allclose([standardised.mean(axis=0) + 1, standardised.std(axis=0)], 1, atol=1e-4)
    np.testing.assert_allclose(layer(features).array, layer.linear(standardised).array)


def test_the_weights_are_kept_once_in_half_precision(model, network):
    [weights] = model.rglob("weights.h5")
    with h5py.File(weights) as file:
        assert file["encoder/lstm/0/W_input"].dtype == np.float16
    [loaded] = {
        member for each in Parser.load(model, FRAMEWORKS).ensembles.values() for member in each.members
    }
    for name, values in weights_of(loaded).items():
        assert values.dtype == np.float32
        np.testing.assert_array_equal(values, weights_of(network)[name].astype(np.float16))


def test_the_encoder_runs_once_and_each_framework_gets_the_graph_that_it_gets_alone(model, monkeypatch):
    alone = {name: load(model, name).parse("Ann sees an owl.")[name] for name in FRAMEWORKS}
    calls, forward = [], Encoder.forward
    monkeypatch.setattr(Encoder, "forward", lambda *given: calls.append(1) or forward(*given))
    parser = load(model)
    assert parser.parse("Ann sees an owl.") == alone and len(calls) == 1
    assert parser.parse("Owls hunt.")["ucca"].text == "Owls hunt."
    assert not any(map(problems, alone.values()))


def test_damage_is_noticed(model):
    with (model / "shared/01/weights.h5").open("r+b") as file:
        file.seek(-4, 2)
        file.write(b"owls")
    with pytest.raises(UserError, match=r"weights\.h5 differs"):
        load(model, "amr")
    shutil.rmtree(model / "shared")
    with pytest.raises(UserError, match="incomplete"):
        load(model)


def test_only_a_known_download_is_named_in_place_of_a_copy(home, network, tmp_path, monkeypatch):
    model, source = tmp_path / "model", network.pretrained.sources.bert
    with monkeypatch.context() as patch:
        patch.setattr(model_folder, "_DOWNLOADED", {("bert", source)})
        model_folder.save_shared_model(model, home / "checkpoint", network.pretrained, {})
        assert not (model / "features").exists() and load(model, "dm").parse("Go")
    with pytest.raises(UserError, match="incomplete: it has no features/bert-"):
        load(model, "dm")


def test_it_can_be_fine_tuned_one_framework_at_a_time(model, tmp_path):
    initial = InitialModel(model)
    training = initial.fine_tuning("ucca", tiny_settings("ucca", epochs=1, encoder_size=99), seed=1)
    training.run(demo_corpus(), Pretrained(initial.features), tmp_path / "tuned")
    saved = read_json(tmp_path / "tuned/ucca/network.json")
    assert list(saved["codecs"]) == ["ucca"] and initial.training_data("ucca") == {"demo": "MIT"}
    assert (saved["settings"]["encoder_size"], saved["settings"]["counted_non_terminals"]) == (5, True)
    assert saved["settings"]["tree_decoding"]
    assert not initial.fine_tuning("ucca", tiny_settings("ucca"), 1, ["tree_decoding"]).settings.tree_decoding
