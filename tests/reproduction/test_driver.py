"""The driver's `--check`, and its `--record`, which loses neither recorded results nor a user's own files."""

import shutil

import pytest
from rich.console import Console

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import locked_folder, read_json, read_text, write_json, write_text
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.reproduction import driver
from hitachi_mrp.reproduction.driver import RECORDED, Check, Options, Verdict, reproduce, require_recordable
from hitachi_mrp.reproduction.hitachi.documents import DERIVED, write_documents
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.record import require_no_lost_ablations
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.hitachi.run import TableReproduction
from hitachi_mrp.reproduction.protocol import Score
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.execution import Execution
from tests.reproduction.recorded import demo_gold, special_labels, write_results
from tests.reproduction.users import User, jobs_done, stamps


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
    scores = {name: Score(value, 1) for name, value in rerun.items()}
    given, recorded = (
        Verdict.of({"a": Score(0.5, 1)}, scores, 0.01),
        Verdict.of({"a": Score(0.5, 0.01)}, scores, None),
    )
    assert given.passed == recorded.passed == passed


def test_comparing_nothing_fails():
    outcome = Verdict.of({}, {"a": Score(0.5, 1)}, 1)
    assert (outcome.passed, outcome.unrecorded) == (False, ["a"])


def planned(folder, corpus="open-mini", size="small", settings="{}", **part):
    (folder / "mine.yaml").write_text(settings)
    experiment = Experiment.prepare(corpus, size, folder / "mine.yaml", download=False)
    return TableReproduction("table3", experiment, folder / "run", **part)


def test_the_default_runs_record_has_todays_settings(tmp_path):
    run = planned(tmp_path)
    outcome = Check(run, None, 0).compare(run.scores(Results(RECORDED / "open-mini")))
    assert outcome.passed and len(outcome.pairs) == 30


def test_the_open_corpus_has_a_record_of_todays_settings(tmp_path):
    run = planned(tmp_path, "open")
    assert Check(run, None, 0).compare(run.scores(Results(RECORDED / "open"))).passed


def test_a_record_of_the_first_releases_training_is_refused(tmp_path):
    record = shutil.copytree(RECORDED / "open-mini", tmp_path / "record")
    write_text(
        record / "provenance.json", read_text(record / "provenance.json").replace('"method"', '"unread"')
    )
    with pytest.raises(UserError, match="the method is training 3 here and training 1 there"):
        Check(planned(tmp_path), record, 0)


def test_the_record_of_the_earlier_open_corpus_is_not_checked_against(tmp_path, released_record):
    with pytest.raises(UserError, match="the corpus is built from other files"):
        Check(planned(tmp_path, "open"), released_record, 0)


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
        Check(planned(tmp_path, **options), RECORDED / "open-mini", None)


def test_only_the_cells_that_were_asked_for_are_compared_under_their_intervals(tmp_path):
    run = planned(tmp_path, settings="amr: {epochs: 3}", variants=["sfl"], frameworks=["dm"])
    table = read_json(RECORDED / "open-mini" / "table3.json")
    cell = table["comparisons"]["sfl"]["dm"]
    width = cell["interval"][1] - cell["interval"][0]
    cell["reproduced"] += 1.01 * width
    write_json(tmp_path / "rerun" / "table3.json", table)
    (pair,) = Check(run, None, None).compare(run.scores(Results(tmp_path / "rerun"))).pairs
    assert (pair.name, pair.tolerance, pair.agrees) == ("sfl dm", width, False)


@pytest.mark.parametrize("retrained", [False, True])
def test_a_check_says_when_nothing_was_trained(tmp_path, retrained):
    run, provenance = planned(tmp_path), read_json(RECORDED / "open-mini" / "provenance.json")
    provenance["jobs"]["corpus"]["finished"] = "earlier"  # a later run that added cells built it again
    if retrained:
        provenance["jobs"]["train.sfl.amr.1"]["finished"] = "later"
    for name, record in provenance["jobs"].items():
        write_json(run.folder / layout.record(name), record)
    assert ("Nothing was trained" in Check(run, None, 0).table(Verdict([], [])).markdown()) != retrained


def test_a_check_needs_recorded_results_other_than_the_runs_own(tmp_path, monkeypatch):
    run = planned(tmp_path, "demo")
    run.folder.mkdir()
    for chosen, words in [(None, "no recorded results in"), (run.folder, "against itself")]:
        with pytest.raises(UserError, match=words):
            Check(run, chosen, None)
    monkeypatch.setattr(driver, "RECORDED", tmp_path / "site-packages" / "results")
    with pytest.raises(UserError, match="an installed copy"):
        Check(planned(tmp_path), None, None)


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


DEMO = Experiment("demo", "small", Recipe.resolve())
ABLATIONS = special_labels(-0.1, 0, corpus="demo").model_copy(update={"seeds": 3})


def demo_run(folder):
    return TableReproduction("table3", DEMO, folder)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("ablations.tex", "is in use"),
        ("scores.json", "no recorded results of this paper"),
        ("work/lock", "is a run folder"),
    ],
)
def test_a_folder_that_is_not_a_record_is_refused(tmp_path, name, words):
    write_json(tmp_path / name, {})
    with pytest.raises(UserError, match=words):
        require_recordable(tmp_path, demo_run(tmp_path / "run"))


@pytest.mark.parametrize("name", ["table3.json", "ablations.json"])
@pytest.mark.parametrize(("corpus", "size"), [("open", "small"), ("demo", "paper")])
def test_a_record_of_another_corpus_or_size_is_refused_before_the_run(tmp_path, name, corpus, size):
    write_json(tmp_path / name, {"corpus": corpus, "size": size})
    with pytest.raises(UserError, match=f"the {corpus} corpus, size {size}"):
        require_recordable(tmp_path, demo_run(tmp_path / "run"))


def test_a_new_folder_an_empty_one_and_a_record_are_taken_but_not_the_runs_own(tmp_path):
    run = tmp_path / "run"
    require_recordable(tmp_path / "new", demo_run(run))
    for name in (".gitkeep", "table3.json", "notes.md"):
        write_json(tmp_path / name, {"corpus": "demo", "size": "small"})
        require_recordable(tmp_path, demo_run(run))
    with pytest.raises(UserError, match="is a run folder"):
        require_recordable(run, demo_run(tmp_path / "." / "run"))


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (ABLATIONS.model_copy(update={"results": []}), "lacks: special-labels psd"),
        (ABLATIONS.model_copy(update={"seeds": 1}), "over 3 seeds"),
    ],
)
def test_recorded_ablations_give_way_only_to_as_much_of_the_same(tmp_path, new, words):
    write_json(tmp_path / "ablations.json", ABLATIONS.model_dump())
    require_no_lost_ablations(tmp_path, ABLATIONS)
    with pytest.raises(UserError, match=words):
        require_no_lost_ablations(tmp_path, new)


def test_a_run_records_no_stray_ablations_and_nothing_over_a_fuller_record(tmp_path):
    folder, kept = tmp_path / "run", tmp_path / "kept"
    run = demo_run(folder)
    write_results(folder, ["sfl", "bert-sfl"], ["dm"])
    write_json(folder / "ablations.json", special_labels(-0.1, 0, corpus="open").model_dump())
    for name in ("provenance.json", "corpus.json"):
        write_json(folder / name, {})
    run.record(Results(folder), kept)
    before = stamps(kept)
    assert "table3.md" in before and "ablations.json" not in before

    write_results(folder, ["sfl"], ["dm"])
    with pytest.raises(UserError, match="lacks: bert-sfl dm"):
        run.record(Results(folder), kept)
    assert stamps(kept) == before


def test_a_licensed_record_spells_out_no_test_text_and_its_tables_can_be_rebuilt(tmp_path):
    folder, kept, variants = tmp_path / "run", tmp_path / "kept", ["sfl", "sfl-ensemble"]
    run = TableReproduction("table3", Experiment("mrp2019", "small", DEMO.recipe), folder)
    system = write_results(folder, variants, corpus="mrp2019")
    for name in ("provenance.json", "corpus.json"):
        write_json(folder / name, {})
    results = Results(folder)
    results.gold = demo_gold()
    write_documents(results)
    write_mrp(kept / layout.predictions("sfl"), system)  # as an earlier release recorded it

    run.record(results, kept)
    assert not list(kept.rglob("*.mrp*"))
    labels = {node.label for graph in system for node in graph.nodes if node.label}
    assert not {*labels, *(graph.id for graph in system)} & set((kept / "counts.json").read_text().split('"'))
    for path in kept.glob("*.*"):
        assert not [graph.text for graph in results.gold if graph.text in path.read_text()]

    documents = ["table1.md", "table2.md", "table2.json", "table3.md", "table3.json", "audit.md"]
    for name in set(documents) - {"table3.json"}:
        (kept / name).unlink()
    write_documents(kept)
    for name in documents:
        assert (kept / name).read_text() == (folder / name).read_text()
    assert Results(kept).table3.comparisons["sfl"]["dm"].interval

    counts = read_json(kept / "counts.json")
    counts["sfl"]["mrp"]["dm"]["graphs"].popitem()
    write_json(kept / "counts.json", counts)
    with pytest.raises(UserError, match=r"counts\.json does not have the scores"):
        write_documents(kept)


class WithoutJobs(TableReproduction):
    def targets(self):
        return []

    def gather(self, jobs, command):
        return None

    def summary(self, outcome):
        return []


def test_a_second_command_waits_until_the_first_has_recorded(tmp_path):
    class Probing(WithoutJobs):
        def record(self, outcome, destination):
            with pytest.raises(TimeoutError), locked_folder(destination, ".lock", wait=False):
                pass
            write_json(destination / "table3.json", {})

    run = Probing("table3", DEMO, tmp_path / "run")
    assert reproduce(lambda _: run, Options(Execution(), record=tmp_path / "kept"), Console())
    assert list(stamps(tmp_path / "kept")) == ["table3.json"]


def test_a_record_of_another_size_that_appears_during_the_run_is_kept(tmp_path):
    class Overtaken(WithoutJobs):
        def gather(self, jobs, command):
            write_json(tmp_path / "kept" / "ablations.json", {"corpus": "demo", "size": "paper"})

    run = Overtaken("table3", Experiment.prepare("demo", "small", None, download=False), tmp_path / "run")
    with pytest.raises(UserError, match="holds results of the demo corpus, size paper"):
        reproduce(lambda _: run, Options(Execution(), record=tmp_path / "kept"), Console())
    assert list(stamps(tmp_path / "kept")) == ["ablations.json"]
