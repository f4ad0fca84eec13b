"""The table of a corpus like `open`, whose sources have test splits of their own."""

from dataclasses import replace

import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe, presets
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.files import read_json, read_text, write_json, write_text
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.hitachi import places, references
from hitachi_mrp.reproduction.hitachi.evaluation_set import score_evaluation_set
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.notes import convergence_notes, notes
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.hitachi.table3 import best_variants, score_table3, table3_tables
from hitachi_mrp.reproduction.report import table as rendering
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.jobs import Allocation
from hitachi_mrp.scoring.metrics import METRICS
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.checkpoint import read_description
from hitachi_mrp.training.state import LOG

OPEN = Experiment.prepare("open", "small", None, download=False)
REPORT = {
    "sources": {
        "sample": {"train": 73, "stopping": 8, "tuning": 8},
        "ucca-wiki": {"removed": {"in a test set": 1000, "twice": 2}},
        "amr-silver": {"train": 30, "skipped": {"long": 3}},
    },
    "agreement": {"eds": {"n": 89, "mrp": 0.5, "edm": 0.25}},
}


def markdown(table):
    return rendering.markdown(table3_tables(table))


def titled(table, start):
    [grid] = [each for each in table3_tables(table) if each.title.startswith(start)]
    return grid


def only(framework, examples):
    return [Example(example.sentence, {framework: example.graphs[framework]}) for example in examples]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The steps of one DM cell, in this process."""
    folder, test = tmp_path_factory.mktemp("run"), demo_examples("test")
    own = {"near": only("dm", test[:3]), "far": only("amr", test[3:])}
    own |= {"news": only("dm", test[:2]), "brown": only("dm", test[2:])}
    corpus = Corpus(*map(demo_examples, ["train", "stopping", "tuning"]), test, own_tests=own, report=REPORT)
    corpus.evaluation_set = ["news", "brown"]
    quick = Overlay(bert=None, trials={"sdp": 1}, all={"epochs": 14, "min_updates": 0, "batch_size": 4})
    experiment = Experiment("demo", "small", Recipe.resolve([*presets("small", "demo"), quick]))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(references, "_ENOUGH_VALIDATION", len(corpus.tuning))
        CorpusStore(places.CORPUS).save(corpus)
        jobs = [Plan(experiment).jobs[name] for name in ("references", "train.sfl.sdp.1", "parse.sfl.dm")]
        for job in jobs:
            job.step.run(lambda _: None, Allocation())
        write_text(layout.predictions("sfl"), read_text(places.cell("sfl", "dm")))
        write_json(places.curve("sfl.sdp.1"), jobs[1].step.learning_curve(folder))
        provenance = {"jobs": {job.name: {"cpu_seconds": 1800} for job in jobs}}
        return folder, score_table3(OPEN, folder, jobs, provenance, {"sfl": Results(folder).scores("sfl")})


def test_a_cell_is_scored_on_the_splits_that_have_its_framework(run):
    folder, table = run
    gold = [example.graphs["dm"] for example in demo_examples("test")[:3]]
    score = score_mrp(gold, read_mrp(folder / places.cell("sfl", "dm")))["dm"].all.f
    assert score > 0
    assert table.own_tests == {"sfl": {"near": {"dm": score}}}
    assert titled(table, "Each source's").sections == [[["near, DM", f"{score:.4f}"[1:]]]]


def test_dm_has_its_labelled_f1_on_the_whole_evaluation_set_and_no_mrp_f1(run):
    folder, table = run
    gold = [example.graphs["dm"] for example in demo_examples("test")]
    system = read_mrp(folder / places.cell("sfl", "dm"))
    whole, news = (METRICS["sdp"].score("dm", each, system).total().f for each in (gold, gold[:2]))
    assert 0 < whole != news
    assert table.evaluation_set == {"sfl": {"dm": {"sdp": whole}}}
    details = table.evaluation_details["sfl"]["dm"]["sdp"]
    assert details.by_source["news"] == news and details.interval.low < whole < details.interval.high
    assert titled(table, "On the rebuilt").sections[0] == [
        ["SFL", rendering.format_score(whole), "-", "-"],
        ["  published, real set", "-", "-", "(.8339)"],
        ["SFL (ensemble)", "-", "-", "-"],
        ["  published, real set", "(.9189)", "(.7826)", "(.8374)"],
    ]


def test_the_improved_row_is_described_only_in_a_table_that_has_it(run):
    folder, table = run
    with_row = notes(OPEN, CorpusStore(folder / places.CORPUS).contents, ["sfl", "improved"])
    assert "DM and PSD annealing = true, grammar_labels = true" in " ".join(with_row)
    assert "Improved" not in " ".join(table.notes)


def test_eds_has_edm_and_mrp_f1_on_the_evaluation_set():
    gold = [example.graphs["eds"] for example in demo_examples("test")]
    system = [replace(graph, edges=[]) for graph in gold]
    scores = score_evaluation_set("eds", {"a": gold[:3], "b": gold[3:]}, {"a": system[:3], "b": system[3:]})
    assert {metric: score.f for metric, score in scores.items()} == {
        "edm": METRICS["edm"].score("eds", gold, system).total().f,
        "mrp": score_mrp(gold, system)["eds"].all.f,
    }


def test_the_best_row_is_chosen_on_validation_scores_alone(run):
    validation = {"sfl": {"dm": 0.5, "amr": 0.3}, "bert-sfl": {"dm": 0.5, "amr": 0.4}}
    best = best_variants(validation)
    assert best == {"dm": "sfl", "amr": "bert-sfl"}
    rows = {"sfl": {"dm": 0.1, "amr": 0.9}, "bert-sfl": {"dm": 0.8, "amr": 0.2}}
    edges = {"sfl": {"dm": 0.01, "amr": 0.09}, "bert-sfl": {"dm": 0.08, "amr": 0.02}}
    text = markdown(run[1].model_copy(update={"best": best, "rows": rows, "edges": edges}))
    assert "| Best on validation | - | .1000 | - | - | - | .2000 |\n| edges only | - | .0100 | - |" in text
    assert "| published edges | (.7025) | (.9245) | (.7846) | (.8427) | (.6050) | (.3558) |" in text


@pytest.mark.parametrize(
    "words",
    [
        "| DM (a) | PSD (derived) (b) | EDS (c) | UCCA (d) | AMR (e) |",
        "the DM graphs are derived from Redwoods' EDS by rule",
        "(b) PSD trains and validates on graphs that are derived from DM by rule, but for the sample's 89.",
        "(d) UCCA Wiki, its test split included, is converted by rule",
        "(e) Of AMR's 32 training graphs, 30 are silver",
        "the BERT rows use only the first 8 layers of bert-base-uncased.",
        "took 1.50 CPU hours",
        "in common: 1,002 from ucca-wiki.",
        "Skipped as unusable: 3 from amr-silver.",
        "on the sample's 89 sentences: EDS EDM .2500, MRP .5000.",
        "sentences: 2 of news and 6 of brown. The real one has 1,410",
        "on the tuning set, with lexicons",
    ],
)
def test_the_notes_say_what_the_open_data_is(run, words):
    assert words in markdown(run[1])


def test_the_size_note_lists_only_what_differs(run):
    (note,) = (note for note in run[1].notes if note.startswith("Size"))
    assert "batch size 32 (64)" in note
    assert "updates before" not in note


@pytest.mark.parametrize("corpus", CORPORA)
def test_no_preset_over_samples_or_gives_the_papers_rows_extra_data(corpus):
    plan = Plan(Experiment("demo", "small", Recipe.resolve(presets("small", corpus))))
    trainings = {name: job.step.settings for name, job in plan.jobs.items() if name.startswith("train.")}
    assert len(trainings) > 10
    for name, settings in trainings.items():
        assert getattr(settings, "psd_repeats", 1) == getattr(settings, "amr_repeats", 1) == 1
        if not name.startswith("train.improved"):
            assert not settings.extra_data and not getattr(settings, "known_phrases", False)


@pytest.mark.parametrize(("extra_data", "sentences"), [(False, 20), (True, 32)])
def test_only_the_switch_trains_on_the_extra_data(tmp_path, monkeypatch, extra_data, sentences):
    train = demo_examples("train")
    monkeypatch.chdir(tmp_path)
    CorpusStore(places.CORPUS).save(Corpus(train[:20], demo_examples("stopping"), [], [], extra=train[20:]))
    quick = Overlay(bert=None, all={"epochs": 1, "extra_data": extra_data})
    plan = Plan(Experiment("demo", "small", Recipe.resolve([*presets("small", "demo"), quick])))
    (step := plan.jobs["train.sfl.sdp.1"].step).run(lambda _: None, Allocation())
    assert read_json(step.folder / LOG)["sentences"] == sentences
    assert read_description(step.folder / "dm").recogniser.concept_by_tag["PERSON"] == "person"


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
        write_json(tmp_path / places.curve(name), {"best": best, "curve": [{"epoch": 7}]})
    [convergence] = convergence_notes(jobs, tmp_path)
    assert convergence.startswith("In 1 of the 3 trainings")
