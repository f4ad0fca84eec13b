import pytest

from hitachi_mrp.encoder.vocabulary import NUM, ROOT, UNK, Vocabularies, Vocabulary
from tests.builders import sentence

SPECIAL = {UNK, NUM, ROOT}


def test_a_word_seen_less_than_four_times_is_unknown():
    vocabulary = Vocabulary.fit(["owl"] * 4 + ["vole"] * 3, min_count=4)
    assert vocabulary.id("owl") not in SPECIAL
    assert vocabulary.id("vole") == vocabulary.id("heron") == UNK


def test_case_is_ignored_in_counting_and_in_looking_up():
    vocabulary = Vocabulary.fit(["Owl", "owl", "OWL"], min_count=3)
    assert vocabulary.id("oWl") == vocabulary.id("owl") != UNK


@pytest.mark.parametrize("word", ["7", "-3.5", ".5", "1e6", "Infinity"])
def test_whatever_float_accepts_is_a_number_however_often_it_is_seen(word):
    assert Vocabulary.fit([word] * 9).id(word) == Vocabulary.fit([]).id(word) == NUM


@pytest.mark.parametrize("word", ["1,000", "seven", "3rd", "1/2", "."])
def test_other_numerals_are_words(word):
    assert Vocabulary.fit([word]).id(word) not in SPECIAL


def test_the_spelling_of_a_special_token_is_an_ordinary_word():
    words = ["<ROOT>", "<NUM>", "<UNK>"]
    assert {Vocabulary.fit([]).id(word) for word in words} == {UNK}
    vocabulary = Vocabulary.fit(words)
    assert {vocabulary.id(word) for word in words} == set(range(len(vocabulary))) - SPECIAL


def test_ids_do_not_depend_on_the_order_of_the_words():
    assert Vocabulary.fit(["vole", "owl"]).id("owl") == Vocabulary.fit(["owl", "vole"]).id("owl")


def test_the_cutoff_is_for_surfaces_and_lemmas_only():
    known = Vocabularies.fit([sentence("hunts|VBZ|hunt hunted|VBD|hunt Ada|NNP|Ada|B-PERSON")], 2, {})
    assert known.form.entries == []
    assert known.lemma.entries == ["hunt"]
    assert known.xpos.entries == ["nnp", "vbd", "vbz"]
    assert known.entity.entries == ["b-person", "o"]


def test_node_labels_join_the_lemmas_and_a_copied_one_is_not_counted_twice():
    known = Vocabularies.fit([sentence("owl")], 2, {"possible": 2, "owl": 1})
    assert known.lemma.entries == ["possible"]
