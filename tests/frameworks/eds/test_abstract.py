"""Section 5, step (ii), by the rules alone."""

import pytest

from tests.frameworks.eds.builders import convert, labels, top, triples


def test_figure_2():
    graph = convert(
        "I|PRP|pron:x *like|VBP|v:e-i-p chicken|NN|n:x , pork|NN|n:x and beef|NN|n:x",
        "1 ARG1 0, 1 ARG2 2, 2 conj 4, 4 _and_c 6",
    )
    assert top(graph) == "_like_v_1"
    assert triples(graph) == [
        "_and_c L-INDEX _pork_n_1",
        "_and_c R-INDEX _beef_n_1",
        "_like_v_1 ARG1 pron",
        "_like_v_1 ARG2 implicit_conj",
        "implicit_conj L-INDEX _chicken_n_1",
        "implicit_conj R-INDEX _and_c",
        "pronoun_q BV pron",
        "udef_q BV _and_c",
        "udef_q BV _beef_n_1",
        "udef_q BV _chicken_n_1",
        "udef_q BV _pork_n_1",
        "udef_q BV implicit_conj",
    ]


def test_coordinated_verbs_are_joined_by_handle_and_take_the_top():
    graph = convert("*sang|VBD|v:e-i|sing or danced|VBD|v:e-i|dance", "0 _or_c 2")
    assert triples(graph) == ["_or_c L-HNDL _sing_v_1", "_or_c R-HNDL _dance_v_1"]
    assert top(graph) == "_or_c"


def test_one_determiner_binds_a_coordination_and_two_bind_its_conjuncts():
    shared = convert("the|DT|q:i-h-h cup|NN|n:x and jug|NN|n:x", "0 BV 1, 1 _and_c 3")
    assert "_the_q BV _and_c" in triples(shared)
    separate = convert("the|DT|q:i-h-h cup|NN|n:x and a|DT|q:i-h-h jug|NN|n:x", "0 BV 1, 1 _and_c 4, 3 BV 4")
    assert {"_the_q BV _cup_n_1", "_a_q BV _jug_n_1", "udef_q BV _and_c"} <= set(triples(separate))


def test_opening_conjunction_has_only_a_right_handle():
    assert triples(convert("*But|CC|c:i-i-i sang|VBD|v:e-i|sing", "0 ARG2 1")) == ["_but_c R-HNDL _sing_v_1"]


@pytest.mark.parametrize(
    ("edge", "predicate", "quantifier"),
    [
        ("compound", "compound", "udef_q"),
        ("appos", "appos", "udef_q"),
        ("loc", "loc_nonsp", "udef_q"),
        ("measure", "measure", "udef_q"),
        ("of", "of_p", "udef_q"),
        ("poss", "poss", "def_explicit_q"),
    ],
)
def test_relational_edge_becomes_a_node(edge, predicate, quantifier):
    graph = convert("Ada|NNP|named:x-c hat|NN|n:x *fell|VBD|v:e-i|fall", f"0 {edge} 1, 2 ARG1 1")
    assert set(triples(graph)) == {
        f"{predicate} ARG1 _hat_n_1",
        f"{predicate} ARG2 named",
        f"{quantifier} BV _hat_n_1",
        "proper_q BV named",
        "_fall_v_1 ARG1 _hat_n_1",
    }


def test_subordination_takes_the_top():
    graph = convert("*Smiling|VBG|v:e-i|smile , left|VBD|v:e-i|leave", "0 subord 2")
    assert triples(graph) == ["subord ARG1 _leave_v_1", "subord ARG2 _smile_v_1"]
    assert top(graph) == "subord"


def test_comparative_takes_the_standard_and_the_degree_word():
    graph = convert("far|RB|x:e-u *taller|JJR|a:e-i|tall than Ada|NNP|named:x-c", "0 ARG1 1, 1 than 3")
    assert triples(graph) == [
        "_far_x ARG1 comp",
        "comp ARG1 _tall_a_1",
        "comp ARG2 named",
        "proper_q BV named",
    ]
    assert top(graph) == "_tall_a_1"


def test_degree_word_is_named_by_its_edge():
    assert triples(convert("less|RBR|a:e-e *tall|JJ|a:e-p", "0 comp_less 1")) == ["comp_less ARG1 _tall_a_1"]


def test_superlative_without_a_noun_describes_a_generic_entity():
    graph = convert("the|DT|q:i-h-h tallest|JJS|a:e-i|tall *won|VBD|v:e-i|win", "0 BV 1, 2 ARG1 1")
    assert triples(graph) == [
        "_tall_a_1 ARG1 generic_entity",
        "_the_q BV generic_entity",
        "_win_v_1 ARG1 generic_entity",
        "superl ARG1 _tall_a_1",
    ]


def test_gerund_is_nominalised_but_its_adverb_stays_on_the_verb():
    graph = convert("*by|IN|p:e-u-i singing|VBG|v:e-i|sing well|RB|a:e-e", "0 ARG2 1, 2 ARG1 1")
    assert triples(graph) == [
        "_by_p ARG2 nominalization",
        "_well_a_1 ARG1 _sing_v_1",
        "nominalization ARG1 _sing_v_1",
        "udef_q BV nominalization",
    ]


def test_partitive():
    graph = convert("some|DT|q:i-h-h of us|PRP|pron:x *sang|VBD|v:e-i|sing", "0 part 2, 3 ARG1 0")
    assert triples(graph) == [
        "_sing_v_1 ARG1 part_of",
        "_some_q BV part_of",
        "part_of ARG1 pron",
        "pronoun_q BV pron",
    ]


def test_imperative_has_a_subject_and_an_infinitive_has_none():
    assert triples(convert("*Sing|VB|v:e-i !")) == ["_sing_v_1 ARG1 pron", "pronoun_q BV pron"]
    assert labels(convert("to *sing|VB|v:e-i")) == ["_sing_v_1"]


def test_fragment_hangs_from_unknown():
    graph = convert("*Rain|NN|n:x")
    assert triples(graph) == ["udef_q BV _rain_n_1", "unknown ARG _rain_n_1"]
    assert top(graph) == "unknown"


def test_lone_interjection_comments_on_an_unknown():
    assert triples(convert("*Yes|UH|a:e-h !")) == ["_yes_a_1 ARG1 unknown"]


def test_without_a_dm_top_the_main_verb_is_the_top():
    assert (
        top(convert("Ada|NNP|named:x-c tried|VBD|v:e-i-h|try to sing|VB|v:e-i", "1 ARG2 3, 3 ARG1 0"))
        == "_try_v_1"
    )
