"""`--record` loses neither recorded results nor a user's own files."""

import pytest

from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, write_json
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.reproduction.hitachi.documents import write_documents
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.hitachi.run import Run
from hitachi_mrp.reproduction.recording import require_no_loss, require_recordable
from hitachi_mrp.reproduction.workflow import layout
from tests.reproduction.recorded import demo_gold, special_labels, table_of, write_results
from tests.reproduction.users import stamps

DEMO = Experiment("demo", "small", Recipe.resolve())
CELLS = {"sfl": {"dm": 0.5, "psd": 0.5}}
ABLATIONS = special_labels(-0.1, 0, corpus="demo").model_copy(update={"seeds": 3})


@pytest.mark.parametrize(
    ("name", "words"),
    [("ablations.tex", "is in use"), ("scores.json", "the other paper"), ("work/lock", "is a run folder")],
)
def test_a_folder_that_is_not_a_record_is_refused(tmp_path, name, words):
    write_json(tmp_path / name, {})
    with pytest.raises(UserError, match=words):
        require_recordable(tmp_path, tmp_path / "run", DEMO)


@pytest.mark.parametrize("name", ["table3.json", "ablations.json"])
@pytest.mark.parametrize(("corpus", "size"), [("open", "small"), ("demo", "paper")])
def test_a_record_of_another_corpus_or_size_is_refused_before_the_run(tmp_path, name, corpus, size):
    write_json(tmp_path / name, {"corpus": corpus, "size": size})
    with pytest.raises(UserError, match=f"the {corpus} corpus, size {size}"):
        require_recordable(tmp_path, tmp_path / "run", DEMO)


def test_a_new_folder_an_empty_one_and_a_record_are_taken_but_not_the_runs_own(tmp_path):
    run = tmp_path / "run"
    require_recordable(tmp_path / "new", run, DEMO)
    for name in (".gitkeep", "table3.json", "notes.md"):
        write_json(tmp_path / name, {"corpus": "demo", "size": "small"})
        require_recordable(tmp_path, run, DEMO)
    with pytest.raises(UserError, match="is a run folder"):
        require_recordable(run, tmp_path / "." / "run", DEMO)


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (table_of({"sfl": {"dm": 0.9}, "sfl-ensemble": {"psd": 0.9}}), r"lacks: sfl psd\."),
        (table_of(CELLS, "sample"), "the demo corpus, size small"),
        (ABLATIONS.model_copy(update={"size": "paper"}), "the demo corpus, size small"),
        (ABLATIONS.model_copy(update={"results": []}), "lacks: special-labels psd"),
        (ABLATIONS.model_copy(update={"seeds": 1}), "over 3 seeds"),
    ],
)
def test_a_record_gives_way_only_to_as_much_of_the_same(tmp_path, new, words):
    write_json(tmp_path / "table3.json", table_of(CELLS).model_dump())
    write_json(tmp_path / "ablations.json", ABLATIONS.model_dump())
    require_no_loss(tmp_path, table_of(CELLS | {"improved": {"dm": 0.1}}))
    require_no_loss(tmp_path, ABLATIONS)
    with pytest.raises(UserError, match=words):
        require_no_loss(tmp_path, new)


def test_a_run_records_no_stray_ablations_and_nothing_over_a_fuller_record(tmp_path):
    folder, kept = tmp_path / "run", tmp_path / "kept"
    run = Run(DEMO, folder)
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
    run = Run(Experiment("mrp2019", "small", DEMO.recipe), folder)
    system = write_results(folder, variants, corpus="mrp2019")
    for name in ("provenance.json", "corpus.json"):
        write_json(folder / name, {})
    results = Results(folder)
    results.gold = demo_gold()
    write_documents(results)
    write_mrp(kept / layout.predictions("sfl"), system)  # as an earlier release recorded it

    run.record(results, kept)
    assert not list(kept.rglob("*.mrp"))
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
