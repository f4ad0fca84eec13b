import pytest

from hitachi_mrp.files import read_json
from hitachi_mrp.gcn_sem.language_model import train_elmo
from hitachi_mrp.gcn_sem.parser import GcnSemParser
from hitachi_mrp.gcn_sem.training import train_tagger
from tests.taggers import elmo_settings, tagger_settings, tiny_corpus

pytestmark = pytest.mark.gpu


@pytest.mark.usefixtures("gpu")
def test_both_networks_learn_and_parse_as_on_the_cpu(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    corpus, settings, losses = tiny_corpus(), tagger_settings(dropout=0, input_dropout=0), []
    for gpu in (None, 0):
        elmo, model = tmp_path / f"elmo-{gpu}", tmp_path / f"model-{gpu}"
        train_elmo(elmo_settings(dropout=0), 0, corpus, elmo, gpu=gpu)
        train_tagger(settings, 0, corpus, elmo, model, gpu=gpu)
        curves = (read_json(folder / "training.json")["curve"] for folder in (elmo, model))
        losses.append([point["loss"] for curve in curves for point in curve])
    assert losses[1] == pytest.approx(losses[0], rel=1e-2)
    sentences = [each.sentence for each in corpus.train]
    assert GcnSemParser.load(model, 0).parse(sentences) == GcnSemParser.load(model).parse(sentences)
