"""The recorded results are what they say they are."""

import json
import shutil

import pytest

from hitachi_mrp.corpora.semeval.build import english_20k
from hitachi_mrp.files import PACKAGE, read_json, read_text
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.gcn_sem.report import documents
from hitachi_mrp.reproduction.gcn_sem.scores import Scores
from hitachi_mrp.reproduction.hitachi.ablations.tables import ablation_tables
from hitachi_mrp.reproduction.hitachi.audit.document import audit
from hitachi_mrp.reproduction.hitachi.convergence import unconverged
from hitachi_mrp.reproduction.hitachi.documents import DERIVED, write_documents
from hitachi_mrp.reproduction.hitachi.results import Results, Table3
from hitachi_mrp.reproduction.hitachi.table3 import best_variants, table3_tables
from hitachi_mrp.reproduction.hitachi.variants import VARIANTS
from hitachi_mrp.reproduction.report.table import markdown
from hitachi_mrp.scoring.semeval import score_semeval

RESULTS = PACKAGE.parent / "results"
ABLATIONS = ["open-ablations", "open-ablations-features"]
TABLES = {
    path.parent.name: Table3.model_validate(read_json(path)) for path in sorted(RESULTS.glob("*/table3.json"))
}


def substance(path):
    """A file's text, without a float's last digits, which a library's version can change."""
    text = read_text(path)
    return json.loads(text, parse_float=lambda x: round(float(x), 9)) if path.suffix == ".json" else text


def test_the_results_take_at_most_8_megabytes_and_their_predictions_are_compressed():
    rebuilt = {".html", ".png"}  # .gitignore keeps these out
    files = [path for path in RESULTS.rglob("*") if path.is_file() and path.suffix not in rebuilt]
    assert sum(path.stat().st_size for path in files) <= 8_000_000
    assert {path.suffix for path in files if path.parent.name == "predictions"} == {".gz"}


@pytest.mark.slow
@pytest.mark.parametrize("corpus", TABLES)
def test_every_document_is_derived_from_the_recorded_predictions(shared, tmp_path, corpus):
    copy = Results(shutil.copytree(RESULTS / corpus, tmp_path / corpus))
    write_documents(copy)
    assert {
        variant: {name: score.all.f for name, score in copy.scores(variant).items()}
        for variant in copy.variants
    } == TABLES[corpus].rows
    assert {graph.text for variant in copy.variants for graph in copy.predictions(variant)} == {None}
    for name in (*DERIVED, "table3.json"):
        recorded, rebuilt = RESULTS / corpus / name, copy.folder / name
        if name != "report.html":  # which is not recorded
            assert recorded.exists() == rebuilt.exists(), name
            assert not recorded.exists() or substance(recorded) == substance(rebuilt), name


@pytest.mark.parametrize("corpus", TABLES)
def test_the_markdown_table_is_the_json_one(corpus):
    assert read_text(RESULTS / corpus / "table3.md") == markdown(table3_tables(TABLES[corpus]))


@pytest.mark.parametrize("corpus", TABLES)
def test_the_best_variants_are_those_of_the_validation_scores(corpus):
    assert TABLES[corpus].best == best_variants(TABLES[corpus].validation) != {}


@pytest.mark.parametrize("folder", ABLATIONS)
def test_the_recorded_audit_follows_from_converged_ablations_over_three_seeds(folder):
    results = Results(RESULTS / folder)
    assert read_text(results.folder / "audit.md") == audit(results).markdown()
    assert read_text(results.folder / "ablations.md") == markdown(ablation_tables(results.ablations))
    assert results.ablations.seeds == 3
    assert [each.name for each in results.ablations.results if each.unconverged != {}] == []


def test_the_records_have_every_ablation_but_elmo():
    records = [Results(RESULTS / folder).ablations for folder in ABLATIONS]
    run = {(each.name, each.framework) for record in records for each in record.results}
    left = {(each.name, each.framework) for record in records for each in record.not_run} - run
    assert {name for name, _ in left} == {"elmo"}


def test_the_open_corpus_has_all_five_variants_and_dm_reaches_90_with_bert():
    assert TABLES["open"].averages.keys() == VARIANTS.keys()
    assert TABLES["open"].evaluation_set["bert-sfl"]["dm"]["sdp"] >= 0.90


def test_every_small_training_on_the_open_corpus_has_converged():
    jobs = Results(RESULTS / "open").provenance["jobs"]
    kept = [(name.removeprefix("train."), each) for name, job in jobs.items() for each in job.get("best", ())]
    assert kept and [why for pair in kept if (why := unconverged(jobs, *pair))] == []


def test_the_default_run_is_a_real_result():
    table = TABLES["open-mini"]
    assert len(table.averages) == 5 and max(table.averages.values()) >= 0.70
    assert all(row[name] > table.baseline[name] for row in table.rows.values() for name in ("dm", "psd"))


def test_gcn_sems_tables_are_those_of_its_scores():
    folder = RESULTS / "gcn-sem"
    for document in documents(Scores.read(folder)):
        assert read_text(folder / f"{document.name}.md") == markdown(document.tables)
        assert read_json(folder / f"{document.name}.json") == document.data.model_dump(mode="json")


@pytest.mark.slow
def test_gcn_sems_score_is_that_of_its_recorded_predictions(shared):
    system = read_mrp(RESULTS / "gcn-sem" / "predictions" / "gcn-sem.english-20k.mrp.gz")
    assert {graph.text for graph in system} == {None}
    row = read_json(RESULTS / "gcn-sem" / "table1.json")["rows"]["english-20k"]
    assert score_semeval(english_20k().parts[-1], system).total("labeled primary").f == row["labeled"]["f"]
