"""The table of a corpus like `open`, whose sources have test splits of their own."""

import pytest

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.files import read_text, write_json, write_text
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction import layout, references, rendering
from hitachi_mrp.reproduction.corpus_notes import caveats
from hitachi_mrp.reproduction.effort import effort_notes
from hitachi_mrp.reproduction.experiment import Experiment
from hitachi_mrp.reproduction.grids import grids
from hitachi_mrp.reproduction.plan import Plan
from hitachi_mrp.reproduction.results import Results
from hitachi_mrp.reproduction.table3 import Table3, best_variants
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.training.loop import LOG
from hitachi_mrp.training.overlay import Overlay
from hitachi_mrp.training.recipe import Recipe, presets

OPEN = Experiment.prepare("open", "small", None, download=False)
REPORT = {
    "sources": {"near": {"removed": {"in a test set": 1000, "twice": 2}}, "far": {"skipped": {"long": 3}}},
    "conversions": {"eds-to-dm": {"f": 0.5}},
}


def markdown(table):
    return rendering.markdown(grids(table))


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
        jobs = [Plan(experiment).jobs[name] for name in ("references", "train.sfl.sdp.1", "parse.sfl.dm")]
        for job in jobs:
            job.step.run(lambda _: None, None)
            write_json(layout.record(job.name), {"cpu_seconds": 1800})
        write_text(layout.predictions("sfl"), read_text(layout.cell("sfl", "dm")))
        return folder, Table3.score(OPEN, folder, jobs, {"sfl": Results(folder).scores("sfl")})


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
        "| DM (a) | PSD (b) | EDS (c) | UCCA (d) | AMR (e) |",
        "Improved also trains on PSD that is derived",
        "(c) Redwoods' EDS, its test split included, is mapped by rule",
        "(d) UCCA Wiki, its test split included, is converted by rule",
        "the BERT rows use only the first 8 layers of bert-base-uncased.",
        "An epoch has each PSD sentence 7 times in training DM with PSD;",
        "DM and PSD annealing = true",
        "took 1.50 CPU hours",
        "derived from EDS by rule",
        "(e) AMR trains on the rest of the Little Prince",
        "in common: 1,002 from near.",
        "Skipped as unusable: 3 from far.",
        "eds-to-dm 0.5000",
        "on validation set (ii), with lexicons",
    ],
)
def test_the_notes_say_what_the_open_data_is(run, words):
    assert words in markdown(run[1])


def test_the_size_note_lists_only_what_differs(run):
    (note,) = (note for note in run[1].notes if note.startswith("Size"))
    assert "batch size 32 (64)" in note
    assert "updates before" not in note


@pytest.mark.parametrize("text", ["improved: null", "improved: {sdp: {derived_psd: false}}"])
def test_derived_psd_is_mentioned_only_where_it_is_used(run, tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text)
    experiment = Experiment.prepare("open", "small", tmp_path / "mine.yaml", download=False)
    assert "derived" not in caveats(experiment, CorpusStore(run[0] / layout.CORPUS).contents)["psd"]


def test_the_notes_count_the_papers_trainings_that_kept_their_last_epoch(tmp_path):
    kept = {
        "sfl.sdp.1": {"dm": 7, "psd": 2},
        "sfl.amr.1": {"amr": 6},
        "bert-mtl": {"joint": 7, "dm": 5},
        "improved.amr": {"amr": 7},
    }
    jobs = [Plan(OPEN).jobs[f"train.{name}"] for name in kept]
    for name, epochs in kept.items():
        best = {criterion: {"epoch": epoch} for criterion, epoch in epochs.items()}
        write_json(tmp_path / layout.training(name) / LOG, {"best": best, "curve": [{"epoch": 7}]})
        write_json(tmp_path / layout.record(f"train.{name}"), {"cpu_seconds": 900})
    convergence, cost = effort_notes(jobs, tmp_path)
    assert convergence.startswith("In 1 of the 3 trainings")
    assert "1.00 CPU hours" in cost
