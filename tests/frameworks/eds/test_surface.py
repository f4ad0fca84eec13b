"""Section 5, step (i)."""

import pytest

from tests.frameworks.eds.builders import anchored, convert, labels, triples

SEMI = {
    "_carry_v_1": ["v:e-i-p"],
    "_carry_v_2": ["v:e-h"],
    "_carry_v_on": ["v_on:e-i"],
    "_happy_a_with": ["a_with:e-p-i"],
    "_in_p": ["p:e-u-u"],
    "_in_p_temp": ["p_temp:e-u-i"],
    "_once_x_deg": ["x_deg:e-u"],
    "_once_x_subord": ["x_subord:e-h-h"],
    "_dry_v_1": ["v:e-i-p"],
    "_sun_n_1": ["n:x"],
    "_mile_n_1": ["n:x"],
}


@pytest.mark.parametrize(
    ("word", "label"),
    [
        ("carried|VBD|v:e-i-p|carry", "_carry_v_1"),
        ("carried|VBD|v:e-h|carry", "_carry_v_2"),
        ("carried|VBD|v_on:e-i|carry", "_carry_v_on"),
        ("happily|RB|a_with:e-e", "_happy_a_with"),
        ("once|IN|x:e-h-h", "_once_x_subord"),
        ("once|RB|x:e-u", "_once_x_deg"),
        ("in|IN|p:e-u-i", "_in_p"),
        ("glorped|VBD|v:e-i|glorp", "_glorp_v_unknown"),
        ("an|DT|q:i-h-h", "_a_q"),
        ("carried|VBD|a:e-p|carry", "_carry_v_1"),  # a wrong frame yields to the tag
    ],
)
def test_label_comes_from_lemma_frame_and_semi(word, label):
    assert labels(convert(word, semi=SEMI)) == [label]


def test_without_a_semi_a_word_has_its_first_sense():
    assert labels(convert("glorped|VBD|v:e-i|glorp")) == ["_glorp_v_1"]


def test_preposition_before_a_date_is_temporal():
    assert "_in_p_temp ARG2 mofy" in triples(convert("in|IN|p:e-u-i May|NNP|mofy:x-c", "0 ARG2 1", semi=SEMI))


@pytest.mark.parametrize(
    ("word", "label", "constant"),
    [
        ("Ada|NNP|named:x-c", "named", "Ada"),
        ("Q.|NNP|named:x-c", "named", "Q"),
        ("Twelve|CD|card:i-i-c", "card", "12"),
        ("3rd|JJ|ord:i-i-c", "ord", "3"),
        ("Thursday|NNP|dofw:x-c", "dofw", "Thu"),
    ],
)
def test_constant_argument(word, label, constant):
    assert [(node.label, node.get("carg")) for node in convert(word).nodes if node.properties] == [
        (label, constant)
    ]


def test_multiword_expression_is_one_node():
    graph = convert("next|JJ|p:e-u-i to|TO|p:e-u-i Ada|NNP|named:x-c", "1 mwe 0, 1 ARG2 2")
    assert anchored(graph) == [("_next+to_p", "next to"), ("named", "Ada"), ("proper_q", "Ada")]
    assert triples(graph) == ["_next+to_p ARG2 named", "proper_q BV named"]


def test_contraction_is_a_modal_and_a_negation_on_one_anchor():
    graph = convert("ca|MD|neg:e-h *n't|RB|neg:e-h swim|VB|v:e-i", "1 neg 0, 0 ARG1 2", text="can't swim")
    assert anchored(graph) == [("_can_v_modal", "can't"), ("_swim_v_1", "swim"), ("neg", "can't")]
    assert triples(graph) == ["_can_v_modal ARG1 _swim_v_1", "neg ARG1 _can_v_modal"]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("she|PRP|pron:x", ["_sing_v_1 ARG1 pron", "pronoun_q BV pron"]),
        ("nobody|NN|n:x", ["_no_q BV person", "_sing_v_1 ARG1 person"]),
        ("what|WP|q:i-h-h", ["_sing_v_1 ARG1 thing", "free_relative_q BV thing"]),
        ("who|WP|person:x", ["_sing_v_1 ARG1 person", "which_q BV person"]),
        ("those|DT|x:x", ["_sing_v_1 ARG1 generic_entity", "_those_q_dem BV generic_entity"]),
    ],
)
def test_word_that_brings_its_own_quantifier(word, expected):
    assert triples(convert(f"{word} *sang|VBD|v:e-i|sing", "1 ARG1 0")) == expected


@pytest.mark.parametrize(("frame", "edge"), [("place_n:x", "loc"), ("a:e-e", "ARG1")])
def test_here_is_a_place_even_if_parsed_as_a_plain_adverb(frame, edge):
    graph = convert(f"*sang|VBD|v:e-i|sing here|RB|{frame}", f"1 {edge} 0")
    assert triples(graph) == [
        "_here_a_1 ARG1 place_n",
        "def_implicit_q BV place_n",
        "loc_nonsp ARG1 _sing_v_1",
        "loc_nonsp ARG2 place_n",
    ]
    assert ("loc_nonsp", "here") in anchored(graph)


def test_possessive_pronoun_is_four_nodes_on_one_token():
    graph = convert("my|PRP$|q:i-h-h hat|NN|n:x *fell|VBD|v:e-i|fall", "0 poss 1, 2 ARG1 1")
    assert [label for label, text in anchored(graph) if text == "my"] == [
        "def_explicit_q",
        "poss",
        "pron",
        "pronoun_q",
    ]
    assert triples(graph) == [
        "_fall_v_1 ARG1 _hat_n_1",
        "def_explicit_q BV _hat_n_1",
        "poss ARG1 _hat_n_1",
        "poss ARG2 pron",
        "pronoun_q BV pron",
    ]


def test_hyphenated_word_regains_its_first_half():
    graph = convert("sun-drying|JJ|v:e-i-p", semi=SEMI)
    assert triples(graph) == ["compound ARG1 _dry_v_1", "compound ARG2 _sun_n_1", "udef_q BV _sun_n_1"]
    assert "card ARG1 _mile_n_1" in triples(convert("ten-mile|JJ|n:x", semi=SEMI))
