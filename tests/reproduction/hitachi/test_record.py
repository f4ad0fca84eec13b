"""A record that several runs fill, each in a folder of its own."""

import shutil

import pytest

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, read_text, write_json
from hitachi_mrp.graphs.mrp import read_mrp, write_mrp
from hitachi_mrp.reproduction.driver import require_recordable
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.evaluation_set import score_evaluation_set
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import cell_name
from hitachi_mrp.reproduction.hitachi.record import TEST_SCORER, digest_of_test_scorer
from hitachi_mrp.reproduction.hitachi.results import Results, Table3
from hitachi_mrp.reproduction.hitachi.run import TableReproduction
from hitachi_mrp.reproduction.workflow.jobs import Identity, TrainingStep
from tests.reproduction.recorded import demo_gold, write_results
from tests.reproduction.users import User, stamps

DEMO = Experiment.prepare("demo", "small", None, download=False)
CURVE = {
    "best": {"dm": {"epoch": 1}},
    "curve": [{"epoch": n, "loss": 1, "validation": {"dm": 0.5}} for n in (1, 2)],
}


def finished_run(folder, variants, frameworks, validation=0.5, corpus="demo", numpy="2.0", every=2):
    """A run folder as its jobs would leave it, and a function that records it."""
    run = TableReproduction("table3", Experiment(corpus, "small", DEMO.recipe), folder)
    system = write_results(folder, variants, frameworks, every, corpus=corpus)
    parts = map(demo_examples, ["train", "stopping", "tuning", "test"])
    CorpusStore(folder / places.CORPUS).save(Corpus(*parts, report={"flaws": {}, "seen_in_evaluation": 0}))
    write_json(folder / "corpus.json", {})
    jobs = {}
    for name in run.plan.needed_for(cell_name(row, each) for row in variants for each in frameworks):
        step = run.plan.jobs[name].step
        jobs[name] = Identity.of(step, {}).model_dump(include={"step_digest", "code"})
        jobs[name] |= {"result": name, "commits": [folder.name], "cpu_seconds": 36, "finished": "2020"}
        if isinstance(step, TrainingStep):
            write_json(folder / places.curve(step.name), CURVE)
    facts = {"commit": folder.name, "commits_of_jobs": [folder.name], "seed": 1, "data": {}}
    facts |= {"versions": {"numpy": numpy}, "hardware": {"processor": "any", "cores": 1, "system": "Linux"}}
    facts |= {TEST_SCORER: digest_of_test_scorer()}
    write_json(folder / "provenance.json", facts | {"cpu_seconds_of_jobs": 36 * len(jobs), "jobs": jobs})
    held_out = {
        "validation": dict.fromkeys(variants, dict.fromkeys(frameworks, validation)),
        "own_tests": {row: {"news": dict.fromkeys(frameworks, validation)} for row in variants},
    }
    if "dm" in frameworks:
        dm = [graph for graph in system if graph.framework == "dm"]
        details = {"dm": score_evaluation_set("dm", {"news": demo_gold(["dm"])}, {"news": dm})}
        held_out["evaluation_details"] = dict.fromkeys(variants, details)
        held_out["evaluation_set"] = {row: {"dm": {"sdp": validation}} for row in variants}
    write_json(folder / "table3.json", Table3(**read_json(folder / "table3.json") | held_out).model_dump())
    return lambda destination: run.record(Results(folder), destination)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    home = tmp_path_factory.mktemp("first")
    finished_run(home / "first", ["sfl"], ["dm", "ucca"], numpy="1.0")(home / "record")
    return home / "record"


@pytest.fixture
def record(first, tmp_path):
    return shutil.copytree(first, tmp_path / "record")


def test_a_run_replaces_its_own_cells_and_keeps_the_others(record, tmp_path):
    before = Results(record).table3
    (picture := record / "curves" / "sfl.ucca.1.png").touch()  # as an earlier release recorded it
    finished_run(tmp_path / "second", ["sfl", "sfl-ensemble"], ["psd", "ucca"], validation=0.7, every=4)(
        record
    )
    results = Results(record)
    table, new = results.table3, {"psd": 0.7, "ucca": 0.7}
    assert not picture.exists()
    assert table.validation == {"sfl": {"dm": 0.5} | new, "sfl-ensemble": new}
    assert table.own_tests == {"sfl": {"news": {"dm": 0.5} | new}, "sfl-ensemble": {"news": new}}
    assert (table.evaluation_set, table.evaluation_details) == (
        before.evaluation_set,
        before.evaluation_details,
    )
    assert table.comparisons["sfl"]["dm"] == before.comparisons["sfl"]["dm"]
    assert table.rows["sfl"]["ucca"] == table.rows["sfl-ensemble"]["ucca"] > before.rows["sfl"]["ucca"]
    assert table.best == dict.fromkeys(["dm", "psd", "ucca"], "sfl")
    assert [graph.framework for graph in results.predictions("sfl")] == [
        graph.framework for graph in demo_gold(["dm", "psd", "ucca"])
    ]


def test_kept_jobs_keep_their_provenance_and_count_in_the_notes(record, tmp_path):
    before, add = read_json(record / "provenance.json"), finished_run(tmp_path / "second", ["sfl"], ["amr"])
    add(record)
    provenance = read_json(record / "provenance.json")
    jobs = provenance["jobs"]
    kept = {name: job["kept_from"]["versions"] for name, job in jobs.items() if "kept_from" in job}
    assert kept == {name: {"numpy": "1.0"} for name in before["jobs"] if "sfl" in name}
    assert (provenance["commits_of_jobs"], provenance["cpu_seconds_of_jobs"]) == (
        ["second", "first"],
        36 * len(jobs),
    )
    trainings = {name.removeprefix("train.") for name in jobs if name.startswith("train.")}
    assert {path.stem for path in places.curve_files(record)} == trainings
    text = read_text(record / "table3.md")
    assert f"In 0 of the {len(trainings)} trainings" in text
    assert f"took {len(jobs) / 100:.2f} CPU hours" in text
    assert f"Of the {len(jobs)} jobs, {len(kept)} were recorded by an earlier run" in text

    add(record)
    assert (read_json(record / "provenance.json"), read_text(record / "table3.md")) == (provenance, text)


def test_a_licensed_record_keeps_the_counts_of_its_cells_unless_other_code_scored_them(tmp_path):
    record, first, second = (tmp_path / name for name in ("record", "first", "second"))
    finished_run(first, ["sfl"], ["dm", "psd"], corpus="mrp2019")(record)
    add = finished_run(second, ["sfl"], ["psd"], corpus="mrp2019", every=4)
    add(record)
    old, new = (Results(folder).table3.rows["sfl"] for folder in (first, second))
    assert not list(record.rglob("*.mrp*"))
    assert {name: score.all.f for name, score in Results(record).scores("sfl").items()} == old | new != old

    write_json(record / "provenance.json", read_json(record / "provenance.json") | {TEST_SCORER: "other"})
    with pytest.raises(UserError, match="other code scored them"):
        add(record)


def test_a_cell_without_a_test_score_is_kept_too(record, tmp_path):
    table = read_json(record / "table3.json")
    del table["rows"]["sfl"]["ucca"]
    write_json(record / "table3.json", table)
    finished_run(tmp_path / "second", ["sfl"], ["dm"])(record)
    assert Results(record).table3.validation["sfl"].keys() == {"dm", "ucca"}
    assert "train.sfl.ucca.1" in Results(record).provenance["jobs"]


def test_a_first_recording_that_fails_can_be_given_again(tmp_path):
    record, add = tmp_path / "record", finished_run(tmp_path / "run", ["sfl"], ["dm"])
    (obstacle := record / places.curve("sfl.sdp.1")).mkdir(parents=True)
    with pytest.raises((UserError, OSError)):
        add(record)
    obstacle.rmdir()
    require_recordable(record, TableReproduction("table3", DEMO, tmp_path / "run"))
    add(record)
    assert Results(record).variants == ["sfl"]


def change_job(name, **changes):
    def change(record):
        provenance = read_json(record / "provenance.json")
        provenance["jobs"][name] |= changes
        write_json(record / "provenance.json", provenance)

    return change


def drop_a_prediction(record):
    path = record / "predictions" / "sfl.mrp.gz"
    write_mrp(path, read_mrp(path)[1:])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (change_job("corpus", result="other"), "they were made from another result of corpus"),
        (change_job("train.sfl.sdp.1", step_digest="other"), "train.sfl.sdp.1 had other settings"),
        (change_job("parse.sfl.ucca", code="other"), "other code made parse.sfl.ucca"),
        (change_job("corpus", code=None), "the record does not say what made corpus"),
        (lambda record: (record / "provenance.json").unlink(), "the record does not say what made corpus"),
        (lambda record: (record / places.curve("sfl.ucca.1")).unlink(), "sfl.ucca.1.json is missing"),
        (lambda record: write_json(record / places.curve("sfl.ucca.1"), {}), "is missing or damaged"),
        (lambda record: shutil.rmtree(record / "predictions"), "the predictions of sfl dm are missing"),
        (drop_a_prediction, "do not have their score"),
    ],
)
def test_cells_that_this_run_would_not_give_are_refused_and_left_alone(record, tmp_path, change, reason):
    change(record)
    before = stamps(record)
    with pytest.raises(UserError, match=f"lacks: sfl dm, sfl ucca. .*{reason}"):
        finished_run(tmp_path / "second", ["sfl"], ["amr"])(record)
    assert stamps(record) == before


def test_a_time_that_is_not_a_number_is_named(record, tmp_path):
    change_job("train.sfl.ucca.1", cpu_seconds="36")(record)
    with pytest.raises(UserError, match=r"provenance\.json.*cpu_seconds"):
        finished_run(tmp_path / "second", ["sfl"], ["amr"])(record)


@pytest.mark.slow
def test_two_runs_record_what_one_run_of_both_records(tmp_path):
    user, parts = User(tmp_path), ["--variant sfl --framework eds", "--variant sfl-ensemble --framework ucca"]
    for number, part in enumerate(parts):
        user.out = tmp_path / f"run {number}"
        user.call(f"--corpus demo {part} --record joined")
    user.call(f"--corpus demo {parts[0]} --record whole")

    joined, whole = (Results(tmp_path / name) for name in ("joined", "whole"))
    assert stamps(joined.folder).keys() == stamps(whole.folder).keys()
    assert list(joined.provenance["jobs"]) == list(whole.provenance["jobs"])
    assert joined.table3.notes[:-1] == whole.table3.notes[:-1]  # the last is on time
    assert joined.table3.model_dump_json(exclude={"notes"}) == whole.table3.model_dump_json(exclude={"notes"})
    for variant in ("sfl", "sfl-ensemble", "baseline"):
        assert joined.predictions(variant) == whole.predictions(variant) != []

    user.out = tmp_path / "run 2"
    user.set(all={"epochs": 1, "min_updates": 0})
    refused = user.run(f"--corpus demo {parts[1]} --record joined", status=1)
    assert "train.sfl.sdp.1 had other settings" in " ".join(refused.stderr.split())
