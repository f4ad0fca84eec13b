from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.corpora.corpus import SUPPLIED, training_terms


def test_only_the_treebanks_that_a_model_learns_from_are_named():
    sources = {
        "amr-wiser": {"train": 9, "test": 0},
        "redwoods-added-1-mine": {"train": 2},
        "wsj21": {"train": 0, "test": 5},
        "english-wiki": {"used": {"train": 3}},
        "english-20k": {"used": {"train": 0, "test": 3}},
    }
    assert training_terms({"sources": sources}) == {
        "amr-wiser": "Apache-2.0",
        "redwoods-added-1-mine": SUPPLIED,
        "english-wiki": "CC BY-SA 3.0",
    }


def test_a_corpus_of_one_treebank_names_it():
    assert list(training_terms(CORPORA["demo"].build().report)) == ["demo"]
