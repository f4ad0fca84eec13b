"""`--check`."""

import shutil

import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, read_text, write_json, write_text
from hitachi_mrp.reproduction import checking
from hitachi_mrp.reproduction.checking import RECORDED, check
from hitachi_mrp.reproduction.hitachi.documents import DERIVED
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.hitachi.run import Run
from hitachi_mrp.reproduction.tables.expectation import TableExpectation
from tests.reproduction.users import User, jobs_done


@pytest.mark.parametrize(
    ("rerun", "passed"),
    [
        ({"a": 0.51}, True),
        ({"a": 0.49, "b": 1}, True),
        ({"a": 0.52}, False),
        ({"a": 0.48}, False),
        ({}, False),
    ],
)
def test_a_difference_in_either_direction_or_a_missing_score_fails(rerun, passed):
    assert check({"a": 0.5}, rerun, 0.01).passed == check({"a": 0.5}, rerun, {"a": 0.01}).passed == passed


def test_comparing_nothing_fails():
    outcome = check({}, {"a": 0.5}, 1)
    assert (outcome.passed, outcome.unrecorded) == (False, ["a"])


def planned(folder, corpus="open-mini", size="small", settings="{}", **part):
    (folder / "mine.yaml").write_text(settings)
    return Run(Experiment.prepare(corpus, size, folder / "mine.yaml", download=False), folder / "run", **part)


def test_the_default_runs_record_has_todays_settings(tmp_path):
    outcome = TableExpectation("table3", planned(tmp_path), None, 0).compare(Results(RECORDED / "open-mini"))
    assert outcome.passed and len(outcome.pairs) == 30


def test_a_record_of_the_first_releases_training_is_refused(tmp_path):
    record = shutil.copytree(RECORDED / "open-mini", tmp_path / "record")
    write_text(
        record / "provenance.json", read_text(record / "provenance.json").replace('"method"', '"unread"')
    )
    with pytest.raises(UserError, match="the method is training 3 here and training 1 there"):
        TableExpectation("table3", planned(tmp_path), record, 0)


def test_the_record_of_the_earlier_open_corpus_is_not_checked_against(tmp_path):
    with pytest.raises(UserError, match="the corpus is built from other files"):
        TableExpectation("table3", planned(tmp_path, "open"), None, 0)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"corpus": "open"}, "it was run with --corpus open-mini, and this run has open"),
        ({"size": "paper"}, "it was run with --size small"),
        ({"settings": "amr: {epochs: 3}"}, "in train.sfl.amr.1, epochs is 3 here"),
        ({"settings": "seed: 2"}, "the derived seed"),
        ({"settings": "glove: null"}, "glove is None here and spacy there"),
        ({"settings": "trials: {ucca: 4}"}, "the number of trials is 4 here and 2 there"),
        ({"settings": "bert: null"}, "cannot have bert-sfl, bert-mtl, bert-mtl-ft"),
        ({"settings": "improved: {}", "variants": ["improved"]}, "none of the scores"),
    ],
)
def test_another_experiment_is_refused_before_it_runs(tmp_path, options, words):
    with pytest.raises(UserError, match=words):
        TableExpectation("table3", planned(tmp_path, **options), RECORDED / "open-mini", None)


def test_only_the_cells_that_were_asked_for_are_compared_under_their_intervals(tmp_path):
    run = planned(tmp_path, settings="amr: {epochs: 3}", variants=["sfl"], frameworks=["dm"])
    table = read_json(RECORDED / "open-mini" / "table3.json")
    cell = table["comparisons"]["sfl"]["dm"]
    width = cell["interval"][1] - cell["interval"][0]
    cell["reproduced"] += 1.01 * width
    write_json(tmp_path / "rerun" / "table3.json", table)
    (pair,) = TableExpectation("table3", run, None, None).compare(Results(tmp_path / "rerun")).pairs
    assert (pair.name, pair.tolerance, pair.agrees) == ("sfl dm", width, False)


@pytest.mark.parametrize("retrained", [False, True])
def test_a_check_says_when_nothing_was_rerun(tmp_path, retrained):
    run, provenance = planned(tmp_path), read_json(RECORDED / "open-mini" / "provenance.json")
    if retrained:
        provenance["jobs"]["train.sfl.amr.1"]["finished"] = "later"
    write_json(run.folder / "provenance.json", provenance)
    assert (
        "Nothing was rerun" in TableExpectation("table3", run, None, 0).grid(check({}, {}, 0)).markdown()
    ) != retrained


def test_a_check_needs_recorded_results_other_than_the_runs_own(tmp_path, monkeypatch):
    for chosen, words in [(None, "no recorded results in"), (tmp_path, "against itself")]:
        with pytest.raises(UserError, match=words):
            checking.recorded_folder("demo", chosen, tmp_path)
    monkeypatch.setattr(checking, "RECORDED", tmp_path / "site-packages" / "results")
    with pytest.raises(UserError, match="an installed copy"):
        checking.recorded_folder("open-mini", None, tmp_path)


@pytest.mark.slow
def test_the_tables_share_a_run_which_is_recorded_and_checked(tmp_path):
    user, kept, options = User(tmp_path), tmp_path / "kept", "--corpus demo --framework dm"
    user.command = "table1"
    done = set(jobs_done(user.run(f"{options} --record kept")))
    assert done == {"corpus", "references", "train.sfl.sdp.1", "parse.sfl.dm", "parse.sfl-ensemble.dm"}
    for name in DERIVED:
        assert (kept / name).exists() != name.startswith("ablations")
    assert (kept / "table2.json").read_bytes() == (user.out / "table2.json").read_bytes()
    pages = (read_text(folder / "report.html") for folder in (user.out, kept))
    assert ["leave out the error browser" in page for page in pages] == [False, True]

    user.command = "table2"
    again = user.call(f"{options} --against kept --tolerance 0")
    assert ": 0 of " in again.stderr and "The check passed" in again.stderr

    table = read_json(kept / "table2.json")
    table["comparisons"]["dm"]["labels"]["reproduced"] -= 0.5
    write_json(kept / "table2.json", table)
    assert "The check failed: 1 of" in user.run(f"{options} --against kept --record kept", status=1).stderr
    assert read_json(kept / "table2.json") == table

    shutil.rmtree(user.out)
    user.set(seed=5)
    with pytest.raises(UserError, match="cannot check against kept"):
        user.call(f"{options} --against kept")
    assert not user.out.exists()
