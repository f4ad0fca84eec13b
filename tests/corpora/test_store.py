import shutil

import pytest

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.store import CorpusStore, own_test
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.text.sentence import Example, Sentence
from tests.builders import spelt_out


def example(text, *frameworks):
    return Example(Sentence(text, text, ()), {name: Graph(text, name, text) for name in frameworks})


def saved(folder, corpus):
    CorpusStore(folder).save(corpus)
    return CorpusStore(folder)


@pytest.fixture
def store(tmp_path):
    train = [
        example("a\n\r\u2028", "eds", "dm"),
        example("b", "ucca"),
        example("c", "dm"),
        example("d", "eds"),
    ]
    parts = train, [example("e", "eds")], [example("f", "eds")], [example("g", "eds")]
    extras = {"own_tests": {"far": [example("h", "amr")]}, "valency": {"nap": {"f1": ["ACT"]}}}
    return saved(tmp_path / "corpus", Corpus(*parts, semi={"_nap_v_1": ["v:e-i"]}, **extras))


def test_a_saved_corpus_is_read_back_unchanged(tmp_path):
    corpus = Corpus(*map(demo_examples, ["train", "stopping", "tuning", "test"]))
    store = saved(tmp_path / "corpus", corpus)
    for part, examples in corpus.parts.items():
        assert spelt_out(store.examples(part, *FRAMEWORKS)) == spelt_out(examples)


def test_training_gets_its_frameworks_sentences_and_reads_no_test_part(store):
    for part in ("tuning", "test", own_test("far")):
        shutil.rmtree(store.folder / part)
    assert store.for_training("eds", also=["dm"]) == Corpus(
        [example("a\n\r\u2028", "eds", "dm"), example("d", "eds")],
        [example("e", "eds")],
        [],
        [],
        semi={"_nap_v_1": ["v:e-i"]},
        valency={"nap": {"f1": ["ACT"]}},
    )


def test_the_sentences_of_all_parts_get_features(store):
    assert "".join(sentence.text[0] for sentence in store.sentences()) == "abcdefgh"
    assert store.contents.graphs["train"] == {"dm": 2, "psd": 0, "eds": 2, "ucca": 1, "amr": 0}


def test_a_sixth_framework_is_stored_like_the_five_and_an_absent_one_is_empty(tmp_path):
    examples = [example("Owls", "dm", "toy"), example("Wrens", "toy")]
    store = saved(tmp_path / "corpus", Corpus(examples, [], [], []))
    assert store.for_training("toy", also=["dm"]).train == examples
    assert (store.contents.graphs["train"]["toy"], store.contents.graphs["test"]["toy"]) == (2, 0)
    assert store.examples("train", "drg") == []
