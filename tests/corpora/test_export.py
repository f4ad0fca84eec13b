"""`hitachi-mrp corpus`."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from hitachi_mrp.cli.main import app
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.text.sentence import Example
from tests.corpora.edits import edit


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))


def corpus(*arguments):
    return CliRunner().invoke(app, ["corpus", *map(str, arguments)], catch_exceptions=False)


def renamed(prefix, *frameworks):
    example = demo_examples("train")[0]
    return Example(example.sentence, {n: replace(example.graphs[n], id=f"{prefix}1") for n in frameworks})


@pytest.fixture
def builds(monkeypatch):
    """Makes `open` a miniature, and counts how often it is built."""
    calls = []

    def build(*_):
        calls.append(1)
        train = [renamed("wsj01/", "dm", "psd"), renamed("silver/", "amr"), renamed("2000", "psd", "amr")]
        tests = {name: [renamed(f"{name}/", "dm")] for name in ("wsj21", "bcs")}
        return Corpus(train, [], [], [], own_tests=tests, extra=[renamed("hike/", "eds")])

    monkeypatch.setitem(CORPORA, "open", replace(CORPORA["open"], builder=build, downloads=(), taggers=()))
    return calls


def lines(*arguments):
    return [json.loads(line) for line in corpus("open", *arguments).stdout.splitlines()]


@pytest.mark.parametrize(("part", "stored"), [("test", ["test"]), ("validation", ["stopping", "tuning"])])
def test_a_part_reads_back_as_the_graphs_of_the_corpus(tmp_path, part, stored):
    corpus("demo", "--part", part, "--output", tmp_path / "part.mrp")
    examples = [example for name in stored for example in demo_examples(name)]
    assert read_mrp(tmp_path / "part.mrp") == [each.graphs[name] for name in FRAMEWORKS for each in examples]


def test_derived_and_silver_graphs_say_so_and_gold_ones_do_not(builds):
    written = lines("--framework", "psd", "--framework", "amr")
    assert [(each["id"], each.get("provenance")) for each in written] == [
        ("wsj01/1", "derived by rule from DM"),
        ("20001", None),
        ("silver/1", "silver: a parser's output"),
        ("20001", None),
    ]


def test_one_build_serves_every_part(builds):
    parts = ("evaluation", "wsj21", "test-bcs", "extra")
    assert [[each["id"] for each in lines("--part", part)] for part in parts] == [
        ["wsj21/1", "bcs/1"],
        ["wsj21/1"],
        ["bcs/1"],
        ["hike/1"],
    ]
    assert builds == [1]


def test_a_change_to_the_code_builds_it_again(builds, monkeypatch):
    lines()
    edit(monkeypatch, "redwoods/dm.py")
    lines()
    assert builds == [1, 1]


def test_an_unknown_part_is_refused_before_the_build(builds):
    with pytest.raises(UserError, match=r"no part `dev`\. Its parts are train, .*wsj21"):
        corpus("open", "--part", "dev")
    assert builds == []


def test_a_part_without_the_framework_leaves_the_output_as_it_was(builds, tmp_path):
    (output := tmp_path / "mine.mrp").write_text("mine")
    with pytest.raises(UserError, match="has no psd graphs"):
        corpus("open", "--part", "evaluation", "--framework", "psd", "--output", output)
    assert output.read_text() == "mine"
