import numpy as np
import pytest

from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, write_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.training.checkpoint import load_network, save_network
from hitachi_mrp.training.ensemble import Ensemble
from tests.networks import demo_corpus, loss_sums, network_for, same_weights, tiny_network, tiny_pretrained

EXAMPLES = demo_corpus().train[:3]


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pretrained")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HITACHI_MRP_CACHE", str(folder / "cache"))
        yield tiny_pretrained(folder)


@pytest.fixture
def saved(tmp_path):
    save_network(tiny_network("sdp"), tmp_path / "model", ["dm"])
    return tmp_path / "model"


def parse(network, framework):
    dm = [example.graphs["dm"] for example in EXAMPLES]
    return Ensemble(framework, [network]).parse([example.sentence for example in EXAMPLES], {"dm": dm})


def changed(pretrained, **sources):
    return Pretrained(pretrained.sources.model_copy(update=sources))


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_loaded_network_predicts_the_same(framework, pretrained, tmp_path):
    network = network_for(framework, pretrained=pretrained)
    save_network(network, tmp_path / "model", list(network.heads))
    np.random.seed(99)  # whatever is not read back comes out different
    loaded = load_network(tmp_path / "model")
    assert same_weights(loaded, network) and loaded.settings == network.settings
    assert loss_sums(loaded, EXAMPLES) == loss_sums(network, EXAMPLES)
    assert parse(loaded, framework) == parse(network, framework)


def test_saving_again_replaces_the_model(saved):
    other = tiny_network("sdp", seed=1)
    save_network(other, saved, ["psd"])
    assert sorted(path.name for path in saved.iterdir()) == ["network.json", "weights.h5"]
    assert same_weights(load_network(saved).psd, other.psd)


@pytest.mark.parametrize("name", ["glove", "elmo", "bert"])
def test_other_pretrained_weights_are_refused_and_the_same_ones_elsewhere_are_not(name, pretrained, tmp_path):
    network, folder = tiny_network("sdp", pretrained), tmp_path / "model"
    save_network(network, folder, ["dm"])
    same, other = (getattr(tiny_pretrained(tmp_path / str(seed), seed).sources, name) for seed in (0, 1))
    assert same_weights(load_network(folder, changed(pretrained, **{name: same})).encoder, network.encoder)
    with pytest.raises(UserError, match=f"trained with other {name} weights"):
        load_network(folder, changed(pretrained, **{name: other}))
    with pytest.raises(UserError, match=f"trained with {name}"):
        load_network(folder, changed(pretrained, **{name: None}))


def test_a_feature_that_it_was_trained_without_is_refused(saved, pretrained):
    with pytest.raises(UserError, match="trained without bert"):
        load_network(saved, changed(pretrained, glove=None, elmo=None))


@pytest.mark.parametrize("name", ["network.json", "weights.h5"])
def test_a_cut_or_missing_file_is_named(saved, name):
    (saved / name).write_bytes((saved / name).read_bytes()[:500])
    with pytest.raises(UserError, match=name):
        load_network(saved)
    (saved / name).unlink()
    with pytest.raises(UserError, match=name):
        load_network(saved)


@pytest.mark.parametrize("change", [{"format": 4}, {"codecs": {"dm": {}}}, {"codecs": {"drg": {}}}], ids=str)
def test_a_description_from_another_release_is_refused(saved, change):
    write_json(saved / "network.json", read_json(saved / "network.json") | change)
    with pytest.raises(UserError, match=r"network\.json is not a model that this release can read"):
        load_network(saved)


@pytest.mark.parametrize("change", [{"encoder_size": 4}, {"encoder_layers": 3}, {"edge_mlp": 9}], ids=str)
def test_settings_that_do_not_fit_the_weights_are_refused(saved, change):
    with pytest.raises(UserError, match=r"weights\.h5"):
        load_network(saved, settings=load_network(saved).settings.model_copy(update=change))
