import pytest

from hitachi_mrp.gcn_sem.language_model import train_elmo
from hitachi_mrp.gcn_sem.training import train_tagger
from tests.taggers import elmo_settings, tagger_settings, tiny_corpus


@pytest.fixture(scope="session")
def elmo_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elmo")
    train_elmo(elmo_settings(), 0, tiny_corpus(), folder)
    return folder


@pytest.fixture(scope="session")
def model(elmo_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HITACHI_MRP_CACHE", str(tmp_path_factory.mktemp("cache")))
        train_tagger(tagger_settings(), 0, tiny_corpus(), elmo_folder, folder)
    return folder


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path_factory.mktemp("cache")))
