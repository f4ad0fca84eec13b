import gzip
import shutil

import pytest

from hitachi_mrp.corpora import leakage
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.open import amr, build
from hitachi_mrp.corpora.open.redwoods import Redwoods
from hitachi_mrp.corpora.redwoods.dm_config import read_dm_config
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.corpora.splits import divide
from hitachi_mrp.corpora.treebank import Treebank
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Graph
from tests.builders import sentence


def examples(framework, *texts):
    return [Example(sentence(text, id=text), {framework: Graph(text, framework, text)}) for text in texts]


def texts(part):
    return [example.sentence.text for example in part]


def treebanks():
    birds = Treebank(
        "birds",
        train=examples("amr", "Owls do n't sing .", "Wrens nest", "Bats fly !", "Crows caw", "Owls sing"),
        stopping=examples("amr", "owls don't sing", "Larks rise"),
        test=examples("amr", "Swifts sleep"),
    )
    beasts = Treebank(
        "beasts",
        train=examples("ucca", "SWIFTS SLEEP.", "Larks rise.", "Voles dig"),
        tuning=examples("ucca", "Crows caw", "Swifts - sleep"),
        test=examples("ucca", "Bats fly"),
    )
    return [birds, beasts]


def test_a_test_sentence_leaves_the_other_data_of_every_framework_however_it_is_written():
    corpus = build.merge(treebanks(), examples("dm", "“Owls don’t sing.”"))
    assert texts(corpus.train) == ["Wrens nest", "Owls sing", "Voles dig"]
    assert (texts(corpus.stopping), texts(corpus.tuning)) == (["Larks rise"], ["Crows caw"])
    assert {name: texts(part) for name, part in corpus.own_tests.items()} == {
        "birds": ["Swifts sleep"],
        "beasts": ["Bats fly"],
    }
    assert {name: facts["removed"] for name, facts in corpus.report["sources"].items()} == {
        "birds": {leakage.IN_MAIN_TEST: 2, leakage.IN_OWN_TEST: 1, leakage.IN_VALIDATION: 1},
        "beasts": {leakage.IN_OWN_TEST: 2, leakage.IN_VALIDATION: 1},
    }


@pytest.mark.parametrize(("main_test", "named"), [("Wrens nest.", "Wrens nest"), ("Eels swim", "Bats fly !")])
def test_the_build_fails_if_a_test_sentence_remains(monkeypatch, main_test, named):
    monkeypatch.setattr(build, "remove_leaks", lambda *_: None)
    with pytest.raises(UserError, match=f"{named} has the words of the test sentence"):
        build.merge(treebanks(), examples("dm", main_test))


def test_a_development_split_is_divided_whatever_its_order():
    development = examples("amr", *(f"Sentence {number}" for number in range(20)))
    stopping, tuning = divide(development, 0.25)
    assert (len(stopping), sorted(texts(stopping + tuning))) == (5, sorted(texts(development)))
    assert divide(development[::-1], 0.25) == (stopping, tuning)


@pytest.mark.parametrize(
    ("tokenised", "raw"),
    [
        ("I 'm sure they ca n't .", "I'm sure they can't ."),
        ("There ' s a well - fed owl , isn ' t there ?", "There's a well-fed owl , isn't there ?"),
        ("Owls -- ' mice ' too", "Owls -- ' mice ' too"),
    ],
)
def test_tokenised_text_is_joined_where_the_tokeniser_needs_it(tokenised, raw):
    assert amr.rejoined(tokenised) == raw


@pytest.fixture
def added(shared, tmp_path):
    """Reads a user's profile, made of a pinned one's first items."""
    pinned = {
        part: fetch(source(f"redwoods-hike-{part}")) for part in ("relations", "item", "parse", "result")
    }
    folder = tmp_path / "my walks"
    folder.mkdir()
    for path in pinned.values():
        shutil.copyfile(path, folder / path.name)
    items = gzip.decompress(pinned["item"].read_bytes()).splitlines(keepends=True)

    def read(*numbers):
        (folder / "item.gz").write_bytes(gzip.compress(b"".join(items[number] for number in numbers)))
        return Redwoods({}, read_dm_config(fetch(source("dm-config")))).added(folder, 2)

    return read


def test_a_users_profile_is_all_for_training_under_ids_of_its_own(added):
    treebank = added(0, 1, 2)
    assert [len(part) for part in treebank.parts.values()] == [3, 0, 0, 0]
    for example in treebank.train:
        assert example.sentence.id.startswith("added-2/my walks/")
        assert {name: graph.id for name, graph in example.graphs.items()} == dict.fromkeys(
            ["dm", "eds"], example.sentence.id
        )


@pytest.mark.parametrize(("numbers", "cause"), [((), "no usable item"), ((0, 0), "one i-id to two items")])
def test_an_unusable_profile_is_refused(added, numbers, cause):
    with pytest.raises(UserError, match=cause):
        added(*numbers)


@pytest.mark.slow
def test_the_real_build_has_the_known_sizes_removals_and_agreement(shared):
    corpus = build.build_open()
    sources, conversions = corpus.report["sources"], corpus.report["conversions"]
    assert sources["amr-little-prince"]["removed"][leakage.IN_MAIN_TEST] == 102
    assert [sources[name]["test"] for name in ("ucca-ewt", "amr-little-prince", "amr-qald-9")] == [
        535,
        143,
        150,
    ]
    assert sources["redwoods"]["train"] > 15_000 and sources["ucca-wiki"]["train"] > 4_000
    assert conversions["eds-to-dm"]["f"] >= 0.97 and conversions["redwoods-to-eds"]["f"] >= 0.90
    assert conversions["redwoods-to-eds"]["n"] >= 85
    ids = [example.sentence.id for part in corpus.parts.values() for example in part]
    assert len(set(ids)) == len(ids) and not any(name.startswith("wsj00/") for name in ids)
    assert sum("psd" in example.graphs for example in corpus.train) == 73
    assert [sum("psd" in e.graphs for e in part) for part in (corpus.stopping, corpus.tuning)] == [8, 8]
