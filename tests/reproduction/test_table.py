"""The table of a corpus like `open`, whose sources have test splits of their own."""

from dataclasses import replace

import pytest

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.files import read_text, write_text
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction import layout, references
from hitachi_mrp.reproduction.experiment import Experiment
from hitachi_mrp.reproduction.grids import grids, markdown
from hitachi_mrp.reproduction.plan import Plan
from hitachi_mrp.reproduction.table3 import Table3, best_variants
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.training.recipe import Overlay, Recipe, presets

REPORT = {
    "sources": {"near": {"removed": {"in a test set": 1000, "twice": 2}}, "far": {"skipped": {"long": 3}}},
    "conversions": {"eds-to-dm": {"f": 0.5}},
}


def only(framework, examples):
    return [Example(example.sentence, {framework: example.graphs[framework]}) for example in examples]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The steps of one DM cell, in this process."""
    folder, test = tmp_path_factory.mktemp("run"), demo_examples("test")
    own = {"near": only("dm", test[:3]), "far": only("amr", test[3:])}
    corpus = Corpus(*map(demo_examples, ["train", "stopping", "tuning"]), test, own_tests=own, report=REPORT)
    quick = Overlay(bert=None, trials={"sdp": 1}, all={"epochs": 6, "min_updates": 0, "batch_size": 4})
    experiment = Experiment("demo", "small", Recipe.resolve([*presets("small", "demo"), quick]))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(references, "_ENOUGH_VALIDATION", len(corpus.tuning))
        CorpusStore(layout.CORPUS).save(corpus)
        for name in ("references", "train.sfl.sdp.1", "parse.sfl.dm"):
            Plan(experiment).jobs[name].step.run(lambda _: None, None)
        write_text(layout.predictions("sfl"), read_text(layout.cell("sfl", "dm")))
        return folder, Table3.score(replace(experiment, corpus="open"), folder, {"sfl": ["dm"]})


def test_a_cell_is_scored_on_the_splits_that_have_its_framework(run):
    folder, table = run
    gold = [example.graphs["dm"] for example in demo_examples("test")[:3]]
    score = score_mrp(gold, read_mrp(folder / layout.cell("sfl", "dm")))["dm"].all.f
    assert score > 0
    assert table.own_tests == {"sfl": {"near": {"dm": score}}}
    assert grids(table)[1].sections == [[["near, DM", f"{score:.4f}"[1:]]]]


def test_the_best_row_is_chosen_on_validation_scores_alone(run):
    validation = {"sfl": {"dm": 0.5, "amr": 0.3}, "bert-sfl": {"dm": 0.5, "amr": 0.4}}
    best = best_variants(validation)
    assert best == {"dm": "sfl", "amr": "bert-sfl"}
    rows = {"sfl": {"dm": 0.1, "amr": 0.9}, "bert-sfl": {"dm": 0.8, "amr": 0.2}}
    edges = {"sfl": {"dm": 0.01, "amr": 0.09}, "bert-sfl": {"dm": 0.08, "amr": 0.02}}
    text = markdown(run[1].model_copy(update={"best": best, "rows": rows, "edges": edges}))
    assert "| Best on validation | - | .1000 | - | - | - | .2000 |\n| edges only | - | .0100 | - |" in text
    assert "| edges only | (.7025) | (.9245) | (.7846) | (.8427) | (.6050) | (.3558) |" in text


@pytest.mark.parametrize(
    "words",
    [
        "| DM (a) | PSD (b) | EDS | UCCA | AMR (c) |",
        "derived from EDS by rule",
        "(c) AMR trains on the rest of the Little Prince",
        "validation data: 1,002 from near.",
        "Skipped as unusable: 3 from far.",
        "eds-to-dm 0.5000",
        "on validation set (ii), with lexicons",
    ],
)
def test_the_notes_say_what_the_open_data_is(run, words):
    assert words in markdown(run[1])
