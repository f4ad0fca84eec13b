"""Scores that stand beside published ones, and the folders of release 0.1.0, which scored otherwise."""

from dataclasses import replace

import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, read_text, write_json
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.graphs.mrp import read_mrp, write_mrp
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.documents import write_documents
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.hitachi.scoring import CHARGED_FRAMES, score_as_published
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.scoring.mrp import score_mrp
from tests.reproduction.recorded import table_of


def psd(*words):
    """Each word is its tag, and any frame after it."""
    nodes = [
        Node(at, "word", list(zip(("pos", "frame"), word.split(), strict=False)), [(at, at + 1)])
        for at, word in enumerate(words)
    ]
    return Graph("1", "psd", "abc", nodes=nodes)


FRAMELESS = psd("NN", "VBD", "VBG")


def test_without_gold_frames_each_predicted_verb_costs_one_tuple():
    system = psd("NN", "VBD f1", "VBG")
    counts = score_as_published([FRAMELESS], [system])["psd"].counts["properties"]
    assert (counts.gold, counts.system, counts.correct) == (3, 5, 3)
    assert system == psd("NN", "VBD f1", "VBG")


def test_with_gold_frames_nothing_is_charged():
    gold, system = [psd("NN", "VBD f1", "VBG f2")], [psd("NN", "VBD f1", "VBG")]
    assert score_as_published(gold, system) == score_mrp(gold, system)


def test_the_released_improved_row_has_the_official_scorers_figures(shared, released_record):
    scores = Results(released_record).scores("improved")
    assert scores["ucca"].all.correct == 2677
    assert [round(scores[name].all.f, 4) for name in ("ucca", "psd")] == [0.8074, 0.8826]


@pytest.mark.slow
def test_the_released_record_opens_whole_and_loses_its_verdicts(shared, released_record):
    before, ablations = (read_json(released_record / name) for name in ("table3.json", "ablations.json"))
    write_documents(Results(released_record))
    rows = read_json(released_record / "table3.json")["rows"]
    for name in ("dm", "eds", "amr"):
        assert [row[name] for row in rows.values()] == [row[name] for row in before["rows"].values()]
    assert round(rows["improved"]["ucca"], 4) == 0.8074
    assert read_json(released_record / "ablations.json") == ablations
    assert "supported" not in {
        each["verdict"] for each in read_json(released_record / "audit.json")["claims"]
    }


@pytest.fixture
def released(tmp_path):
    """A results folder as release 0.1.0 wrote it, whose perfect PSD was charged nothing."""
    note = "LPPS has no PSD frames, so each predicted frame counts as an error. The baseline predicts none."
    table = table_of({"sfl": {"psd": 1.0}}, "open").model_copy(
        update={"baseline": {"psd": 1.0}, "notes": [note]}
    )
    write_json(tmp_path / "table3.json", table.model_dump(exclude_defaults=True, exclude={"search"}))
    for variant in ("sfl", places.BASELINE_ROW):
        write_mrp(tmp_path / layout.predictions(variant), [FRAMELESS])
    results = Results(tmp_path)
    results.gold = [FRAMELESS]
    return results


def test_a_released_folder_is_scored_again_and_keeps_its_predictions_and_its_corpus(released):
    write_documents(released)
    table = read_json(released.folder / "table3.json")
    assert table["rows"]["sfl"] == table["baseline"] == {"psd": pytest.approx(2 * 9 / (9 + 11))}
    assert (table["search"], table["notes"][1:]) == ("official", [CHARGED_FRAMES])
    assert "Redwoods without the WSJ" in read_text(released.folder / "report.html")
    assert read_mrp(released.folder / layout.predictions("sfl")) == [FRAMELESS]


def test_a_released_folder_with_other_predictions_is_still_refused(released):
    write_mrp(released.folder / layout.predictions("sfl"), [replace(FRAMELESS, nodes=FRAMELESS.nodes[1:])])
    with pytest.raises(UserError, match="does not have the scores"):
        write_documents(released)


def test_a_released_folder_without_gold_graphs_says_that_its_ucca_scores_are_exact(released):
    released.gold = []
    write_documents(released)
    assert read_json(released.folder / "table3.json")["rows"] == {"sfl": {"psd": 1.0}}
    assert "Our UCCA scores are exact" in read_text(released.folder / "table3.md")


@pytest.mark.parametrize("changed", [None, "data", "method", "code", "result"])
def test_ablations_of_the_earlier_corpus_or_training_do_not_pass_as_a_new_runs(released_record, changed):
    results = Results(released_record)
    if changed == "data":
        results.provenance["data"]["wsj01"] = "0" * 64
    if changed == "method":
        results.provenance["jobs"]["train.sfl.sdp.1"]["method"] = "training 2"
    if changed == "code":
        results.provenance["code"] = {"nn/layers.py": "edited"}
    if changed == "result":
        results.provenance["jobs"]["train.sfl.sdp.1"]["result"] = "of other settings"
    assert (results.stray_ablations is None) == (changed is None)
