"""Tables 1 to 3 as a function of a results folder."""

import io
import shutil
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
from rich.console import Console
from typer.testing import CliRunner

from hitachi_mrp.cli.main import app
from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.store import Contents
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json, read_text, write_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.reproduction.driver import RECORDED
from hitachi_mrp.reproduction.hitachi import published, results
from hitachi_mrp.reproduction.hitachi.comparability import TRAINING_GRAPHS, RunComparability, _is_original
from hitachi_mrp.reproduction.hitachi.documents import DERIVED, screen, tables, write_documents
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.results import Results
from hitachi_mrp.reproduction.hitachi.variants import ROWS, VARIANTS
from hitachi_mrp.reproduction.report.table import format_score
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.scoring.metrics import own_counts
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.scoring.score import Counts
from tests.pretrained import write_tiny_elmo
from tests.reproduction.recorded import demo_gold, special_labels, table_of, write_results

OFFICIAL = RunComparability(official_test_set=True, official_training_data=True)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = Results(tmp_path_factory.mktemp("whole"))
    write_results(folder.folder)
    write_documents(folder)
    return folder


def printed(*shown):
    console = Console(file=io.StringIO(), width=80)
    for each in shown:
        each.print(console)
    return console.file.getvalue().splitlines()


def variation(whole, **changes):
    """The documents of the same predictions, from a run with other facts."""
    other = whole.copied_to(whole.folder)
    other.table3 = table_of(whole.table3.rows, **changes)
    return {document.name: document for document in tables(other)}


def test_table_2_has_each_type_and_the_frameworks_own_metric(whole):
    gold, system = demo_gold(), whole.predictions("sfl-ensemble")
    ours, scores = read_json(whole.folder / "table2.json")["reproduced"], score_mrp(gold, system)
    assert list(ours["amr"]) == ["tops", "labels", "properties", "edges", "all", "specific"]
    assert 0 < ours["eds"]["edges"] == scores["eds"].counts["edges"].f < 1
    assert (
        ours["eds"]["specific"]
        == sum(own_counts("eds", gold, system).values(), Counts()).f
        != ours["eds"]["all"]
    )
    assert ours["average"]["anchors"] == pytest.approx(4 / 5)  # AMR has none, and the rest are right


def test_a_comparison_across_test_sets_has_an_interval_and_no_difference(whole):
    ones, threes = (read_json(whole.folder / f"table{n}.json")["comparisons"] for n in (1, 3))
    assert ones == threes
    for column, each in ones["sfl-ensemble"].items():
        assert each["published"] == published.table3()["sfl-ensemble"][column]
        assert each["difference"] is None
        assert each["interval"][0] < each["reproduced"] < each["interval"][1]
        assert not any(each["comparability"].values())


def test_on_lpps_the_ensemble_is_compared_with_the_lpps_rows_and_has_no_rank(whole):
    one, two, three = variation(whole, corpus="open").values()
    assert one.data.comparisons["sfl-ensemble"]["dm"].published == 0.8939
    assert two.data.comparisons["ucca"]["specific"].published == 0.5024
    assert [each.tables[1].sections[0][-1][-1] for each in (one, two, three)] == ["partly"] * 3
    dm = three.data.comparisons["sfl-ensemble"]["dm"]
    assert dm == one.data.comparisons["sfl-ensemble"]["dm"] and dm.difference == dm.reproduced - 0.8939
    assert (one.data.ranks, three.data.ranks) == ({}, {})
    assert "no rank, as they are not on the whole evaluation set" in one.tables[0].markdown()
    for document in (one, two, three):
        assert any("official scorer's search" in note for each in document.tables for note in each.notes)


def test_tables_1_and_2_say_what_a_score_on_lpps_hides(whole):
    caveats = {"dm": "Its own split.", "amr": "In-domain data."}
    for document in [*variation(whole, corpus="open", caveats=caveats).values()][:2]:
        notes = " ".join(document.tables[0].notes)
        assert "no PSD frames" in notes and "In-domain data." in notes and "own split" not in notes
    assert "PSD frames" not in read_text(whole.folder / "table1.md")


def test_the_official_data_gives_ranks_and_the_papers_size_makes_it_comparable(whole):
    one, _, three = variation(whole, corpus="mrp2019", comparability=OFFICIAL).values()
    dm = one.data.reproduced["dm"]
    assert one.data.ranks["dm"] == three.data.ranks["sfl-ensemble"]["dm"] == published.rank("dm", dm)
    assert one.tables[0].sections[-1][0][2] == f"{format_score(dm)} /{published.rank('dm', dm)}"
    full = OFFICIAL.model_copy(update={"paper_settings": True, "glove": True, "original_elmo": True})
    assert [each.with_published().word for each in (OFFICIAL, full)] == ["partly", "yes"]
    assert full.with_published(with_bert=True).word == "partly"
    assert full.model_copy(update={"bert_large": True}).with_published(with_bert=True).word == "yes"
    assert "training data" in RunComparability(official_test_set=True).why_no_ranks


def test_a_rank_is_among_the_other_teams():
    assert [published.rank("psd", score) for score in (0.95, 0.9121, 0.9119, 0.9118, 0)] == [1, 2, 2, 3, 12]


def test_comparability_follows_the_data_and_the_settings(tmp_path):
    none = dict.fromkeys(FRAMEWORKS, 0)
    graphs = {"train": TRAINING_GRAPHS, "stopping": none, "tuning": none}
    release = Contents(sentences={"test": 6288, "unscored": 0}, graphs=graphs, own_tests=[], report={})
    paper = Experiment("mrp2019", "paper", Recipe.resolve([Overlay(seed=7)]))
    assert RunComparability.of(paper, release) == OFFICIAL.model_copy(
        update={"paper_settings": True, "bert_large": True}
    )
    write_tiny_elmo(tmp_path / "elmo")
    features = {"elmo": str(tmp_path / "elmo"), "glove": "spacy", "bert": f"{paper.recipe.features.bert}:8"}
    changed = Recipe.resolve([Overlay(all={"epochs": 1}, **features)])
    part = {
        "sentences": {"test": 6288, "unscored": 1},
        "graphs": graphs | {"train": TRAINING_GRAPHS | {"amr": 9}},
    }
    assert (
        RunComparability.of(replace(paper, recipe=changed), release.model_copy(update=part))
        == RunComparability()
    )


@pytest.mark.parametrize("corpus", CORPORA)
def test_each_table_ends_on_one_screen_of_80_columns_without_breaking_a_row(whole, corpus):
    """With all that can lengthen it."""
    scores, lengthy = {"dm": {"sdp": 0.9}, "eds": {"edm": 0.8, "mrp": 0.8}}, "A long reason. " * 50
    facts = {
        "corpus": corpus,
        "derived_psd": CORPORA[corpus].derives_psd,
        "why_demo": lengthy if corpus == "demo" else None,
    }
    documents = variation(whole, **facts)
    table = documents["table3"].data.model_copy(
        update={
            "rows": dict.fromkeys(ROWS, whole.table3.rows["sfl-ensemble"]),
            "not_run": {"bert-mtl": lengthy},
            "evaluation_set": dict.fromkeys(ROWS, scores) if corpus == "open" else {},
        }
    )
    for document in documents.values():
        shown = screen(document, table, Path("runs", f"{corpus}-small"))
        assert len(printed(*shown)) <= 45, document.name
        for each in shown:
            lines = [line for line in printed(replace(each, title="", notes=[])) if line.strip(" ─")]
            heading = 2 if "PSD (derived)" in each.header else 1
            assert len(lines) == heading + sum(map(len, each.sections)), each.title


@pytest.mark.parametrize(
    ("corpus", "published_under"),
    [("demo", []), ("open-mini", ["SFL (ensemble)"]), ("mrp2019", list(VARIANTS.values()))],
)
def test_the_screen_has_a_published_row_only_under_a_row_of_the_same_test_set(whole, corpus, published_under):
    document = variation(whole, corpus=corpus)["table3"]
    [each] = screen(document, document.data, Path("runs/mine"))
    rows = each.sections[0]
    assert [above[0] for above, row in pairwise(rows) if "published" in row[0]] == published_under
    assert (["  published", "(.7618)", "(.8939)"] in [row[:3] for row in rows]) == (corpus == "open-mini")
    assert "runs/mine/report.html" in each.notes[-1] and "results/" in each.notes[-1]


def test_report_rebuilds_a_partial_folder_and_scores_each_file_once(tmp_path, monkeypatch):
    write_results(tmp_path, ["sfl", "sfl-ensemble"], ["dm"])
    (tmp_path / "table3.json").write_bytes(b"\xef\xbb\xbf" + (tmp_path / "table3.json").read_bytes())
    scored = []
    scorer = results.score_as_published
    monkeypatch.setattr(
        results, "score_as_published", lambda *sides: scored.append(sides[1]) or scorer(*sides)
    )
    output = CliRunner().invoke(app, ["reproduce", "report", str(tmp_path)], catch_exceptions=False).stdout
    assert sum(map(bool, scored)) == 2
    assert output.count("untestable here") == 5
    assert list(read_json(tmp_path / "table1.json")["reproduced"]) == ["dm"]


def test_documents_go_with_their_inputs(whole, tmp_path):
    def written():
        write_documents(tmp_path)
        return {path.stem for path in tmp_path.iterdir() if path.name in DERIVED} - {"report"}

    shutil.copytree(whole.folder, tmp_path, dirs_exist_ok=True)
    write_json(tmp_path / "ablations.json", special_labels(-0.1, 0).model_dump())
    (tmp_path / layout.predictions("sfl-ensemble")).unlink()
    write_results(tmp_path, ["sfl"], ["dm"])
    assert written() == {"table3", "ablations", "audit"}
    assert "are of another run, on the open corpus" in read_text(tmp_path / "report.html")
    (tmp_path / "table3.json").unlink()
    assert written() == {"ablations", "audit"}
    (tmp_path / "ablations.json").unlink()
    with pytest.raises(UserError, match="has no results"):
        written()


def test_without_gold_graphs_the_stated_scores_have_no_interval(tmp_path):
    write_results(tmp_path, frameworks=["dm"], corpus="mrp2019")
    write_documents(tmp_path)
    each = read_json(tmp_path / "table1.json")["comparisons"]["sfl-ensemble"]["dm"]
    assert each["reproduced"] > 0 and each["interval"] is None
    write_json(tmp_path / "table3.json", table_of({}, "mrp2019").model_dump())
    write_documents(tmp_path)
    assert "not scored, as no gold graphs were found" in read_text(tmp_path / "table2.md")


def test_intervals_that_cannot_be_computed_again_are_kept(whole, tmp_path):
    write_json(tmp_path / "table3.json", read_json(whole.folder / "table3.json") | {"corpus": "mrp2019"})
    with pytest.raises(UserError, match="has no gold graphs"):
        write_documents(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["table3.json"]


def test_a_folder_without_its_predictions_keeps_its_documents(whole, tmp_path):
    shutil.copytree(whole.folder, tmp_path, ignore=shutil.ignore_patterns("predictions"), dirs_exist_ok=True)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(UserError, match=r"has no predictions/sfl-ensemble\.mrp"):
        write_documents(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("key", ["seed", "jobs", "hardware", "commit", "versions"])
def test_a_provenance_that_lacks_a_key_is_refused_and_costs_no_document(tmp_path, key):
    write_results(tmp_path, frameworks=["dm"])
    provenance = read_json(RECORDED / "open-mini" / "provenance.json")
    del provenance[key]
    write_json(tmp_path / "provenance.json", provenance)
    (tmp_path / "report.html").touch()
    with pytest.raises(UserError, match=f"provenance.json: {key}: Field required"):
        write_documents(tmp_path)
    assert (tmp_path / "report.html").exists()


def test_predictions_that_are_not_the_tables_are_refused(tmp_path):
    system = write_results(tmp_path, frameworks=["dm"])
    write_mrp(tmp_path / layout.predictions("sfl-ensemble"), system[1:])
    with pytest.raises(UserError, match="does not have the scores in table3"):
        write_documents(tmp_path)


@pytest.mark.parametrize(("trained_on", "expected"), [(None, True), ("128,000 tokens", False)])
def test_an_elmo_that_was_trained_here_is_not_the_original_even_at_its_size(trained_on, expected):
    assert _is_original(SimpleNamespace(shape=(3, 1024), trained_on=trained_on)) == expected
