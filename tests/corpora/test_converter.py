"""The workers and the sentence cache, under a cheap conversion."""

import os
import sqlite3
from contextlib import closing

import pytest

from hitachi_mrp.corpora import converter
from hitachi_mrp.corpora.converter import Converter, SentenceCache
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.workers import Workers, ordered_map
from tests.builders import spelt_out
from tests.corpora.edits import edit

TEXTS = ["Owls", "Wrens", "Larks"]
MANY = [f"Owl {number}" for number in range(converter.CHUNK * 2)]  # whole chunks, and more than FEW
converted = []


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))


def graph(text):
    if text.startswith("!"):
        raise UserError(text)
    properties = [("a", True), ("b", 1), ("c", 1.0), ("d", "1")]
    return Graph("", "amr", text, [0], [Node(0, text, properties, [(0, 1)])])


def graphs(texts):
    converted.extend(texts)
    return list(map(graph, texts))


def build(texts=TEXTS, processes=1, **options):
    """Checks the result, and returns the texts that this process had to convert."""
    converted.clear()
    with Workers(processes) as workers:
        result = Converter(workers, SentenceCache()).map(graphs, texts, Graph, **options)
    assert spelt_out(result) == spelt_out(list(map(graph, texts)))
    return list(converted)


def execute(statement):
    with closing(sqlite3.connect(SentenceCache().path)) as database, database:
        database.execute(statement)


def test_a_second_build_converts_only_what_is_new():
    assert build() == TEXTS
    assert build(["Bats", "Larks", "Bats", "Owls"]) == ["Bats"]


def test_workers_give_the_same_and_fill_the_cache():
    build(MANY[::7])
    assert build(MANY, processes=3) == []
    assert build(MANY) == []


def test_equal_inputs_give_separate_objects():
    one, other = Converter().map(graphs, ["Owls", "Owls"], Graph)
    assert one == other and one.nodes is not other.nodes


def test_the_first_error_arrives_and_the_work_before_it_is_kept():
    with pytest.raises(UserError, match=r"^!first"):
        build([*MANY, "!first", *(text.upper() for text in MANY), "!second"], processes=2)
    assert build(MANY) == []


def test_other_given_data_converts_again():
    build(given="a")
    assert (build(given="b"), build(given="a")) == (TEXTS, [])


def test_what_is_not_kept_is_converted_again():
    assert build(keep=False) == build() == TEXTS


@pytest.mark.parametrize(
    "name",
    [
        *("redwoods/dm.py", "psd/heads.py", "ucca/guidelines.py", "text/tagger.py", "text/spacy_models.py"),
        *("ucca_xml.py", "redwoods.yaml", "derived_psd.yaml", "psd_labels.yaml", "ucca_guidelines.yaml"),
    ],
)
def test_an_edit_converts_again(monkeypatch, name):
    build()
    edit(monkeypatch, name)
    assert build() == TEXTS


def test_a_librarys_new_version_converts_again_and_few_files_are_kept(monkeypatch):
    paths = []
    for number in range(5):
        monkeypatch.setattr(converter, "version", lambda _, number=number: str(number))
        assert build() == TEXTS
        paths.append(SentenceCache().path)
        os.utime(paths[-1], (number, number))
    assert set(paths[0].parent.iterdir()) == set(paths[-converter.VERSIONS_KEPT :])


def test_a_process_whose_files_were_edited_writes_nothing(monkeypatch):
    monkeypatch.setattr(converter, "_edit_times", list)
    assert build() == build() == TEXTS


@pytest.mark.parametrize(
    "entry", ["NULL", "'text'", "substr(entry, 1, 30)", "(SELECT entry FROM entries WHERE rowid = 1)"]
)
def test_a_damaged_entry_is_made_again(entry):
    build()
    execute(f"UPDATE entries SET entry = {entry} WHERE rowid = 2")
    assert (build(), build()) == (["Wrens"], [])


@pytest.mark.parametrize("kept", [0, 50, 5000])
def test_a_damaged_file_is_begun_again(kept):
    build(MANY)
    path = SentenceCache().path
    path.write_bytes(path.read_bytes()[:kept] + b"\xfe" * 9000)
    assert (build(MANY), build(MANY)) == (MANY, [])


def test_a_cache_that_cannot_be_made_is_reported_once(tmp_path, capsys):
    (tmp_path / "cache").write_text("a file")
    assert build(MANY) == MANY
    assert capsys.readouterr().err.count("without the sentence cache") == 1


def test_a_locked_cache_is_left_alone(monkeypatch, capsys):
    build()
    monkeypatch.setattr(converter, "_LOCK_SECONDS", 0)
    with closing(sqlite3.connect(SentenceCache().path)) as database:
        database.execute("BEGIN EXCLUSIVE")
        assert build() == TEXTS
    assert "locked" in capsys.readouterr().err
    assert build() == []


def test_builds_can_share_the_cache_at_once():
    assert any(list(ordered_map(build, [MANY, MANY[::-1], MANY[::2]], 3)))
    assert build(MANY) == []
