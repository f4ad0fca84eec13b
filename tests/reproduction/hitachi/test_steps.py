"""Which sentences get pretrained features when only some frameworks are asked for."""

from dataclasses import replace

import h5py
import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, presets
from hitachi_mrp.corpora.catalogue import CORPORA, Supplied
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.run import TableReproduction
from hitachi_mrp.reproduction.workflow.jobs import Allocation, Identity
from tests.pretrained import write_tiny_bert

AMR_ONLY = 4  # training sentences


def jobs_for(bert, precision, variants, frameworks):
    tiny = Overlay.model_validate(
        {"bert": str(bert), "precision": precision, "all": {"epochs": 1, "min_updates": 0}}
    )
    experiment = Experiment("demo", "small", Recipe.resolve([*presets("small", "demo"), tiny]))
    return TableReproduction("table3", experiment, None, variants, frameworks).plan.jobs


@pytest.fixture
def bert(tmp_path):
    return write_tiny_bert(tmp_path / "bert")


@pytest.mark.parametrize(
    ("variants", "frameworks", "computed"),
    [
        (["bert-sfl"], ["dm", "ucca"], ["dm", "psd", "ucca"]),
        (["bert-sfl"], ["eds"], ["dm", "eds", "psd"]),
        (["bert-mtl"], ["dm"], ["amr", "dm", "psd", "ucca"]),
        ([], [], None),
    ],
)
def test_features_are_for_the_frameworks_that_train_and_the_job_stays_the_same(
    bert, variants, frameworks, computed
):
    step, whole = (
        jobs_for(bert, "mixed", *part)["features.bert"].step for part in [(variants, frameworks), ([], [])]
    )
    assert step.frameworks == computed
    assert Identity.of(step, {}) == Identity.of(whole, {})


@pytest.mark.parametrize(("precision", "skipped"), [("mixed", AMR_ONLY), ("float32", 0)])
def test_dm_skips_the_sentences_of_amr_alone_unless_that_would_change_its_features(
    bert, tmp_path, monkeypatch, precision, skipped
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    corpus = CORPORA["demo"].build(Supplied(), 1)
    corpus.train[:AMR_ONLY] = [
        replace(each, graphs={"amr": each.graphs["amr"]}) for each in corpus.train[:AMR_ONLY]
    ]
    (store := CorpusStore(places.CORPUS)).save(corpus)
    jobs = jobs_for(bert, precision, ["bert-sfl"], ["dm"])
    for name in ("features.bert", "train.bert-sfl.dm"):
        jobs[name].step.run(lambda _: None, Allocation())
    [shard] = (tmp_path / "cache" / "features").rglob("*.h5")
    with h5py.File(shard, locking=False) as file:
        assert len(file["keys"]) == len(store.sentences()) - skipped
