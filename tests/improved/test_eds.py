"""Predicted DM with one error gives the same EDS graph as the right DM."""

import pytest

from hitachi_mrp.improved.eds import ImprovedEdsCodec
from tests.frameworks.eds.builders import anchored, convert, example, labels, repairing, top, triples

CATS, SANG = "cats|NNS|n:x|cat", "sang|VBD|v:e-i|sing"


def repaired(words, edges):
    return convert(words, edges, codec=repairing())


def outline(words, edges):
    graph = repaired(words, edges)
    return top(graph), anchored(graph), triples(graph)


@pytest.mark.parametrize(
    ("words", "kept", "lost"),
    [
        (f"the|DT|q:i-h-h {CATS} *{SANG}", "2 ARG1 1", "0 BV 1"),
        (f"my|PRP$|q:i-h-h {CATS} *{SANG}", "2 ARG1 1", "0 poss 1"),
        (f"old|JJ|a:e-p {CATS} *{SANG}", "2 ARG1 1", "0 ARG1 1"),
        (f"{CATS} *{SANG}", "", "1 ARG1 0"),
        (f"*fed|VBD|v:e-i-p|feed farm|NN|n:x {CATS}", "1 compound 2", "0 ARG2 2"),
        (f"*{SANG} for|IN|p:e-u-i {CATS}", "", "1 ARG1 0, 1 ARG2 2"),
        (f"{CATS} and the|DT|q:i-h-h dog|NN|n:x *{SANG}", "2 BV 3, 4 ARG1 0", "0 _and_c 3"),
        (f"{CATS} *{SANG} but we|PRP|pron:x left|VBD|v:e-i|leave", "1 ARG1 0, 4 ARG1 3", "1 _but_c 4"),
    ],
)
def test_lost_edge_is_restored(words, kept, lost):
    assert outline(words, kept) == outline(words, f"{kept},{lost}")


def test_implicit_coordination_takes_the_name_of_its_conjunction():
    assert "_or_c L-INDEX _cat_n_1" in triples(repaired(f"*{CATS} or dogs|NNS|n:x|dog", "0 conj 2"))


def test_relational_noun_takes_the_object_of_its_preposition():
    wrong = outline(f"*box|NN|n_of:x-i of|IN|p:e-x-i {CATS}", "1 ARG1 0, 1 ARG2 2")
    assert wrong == outline(f"*box|NN|n_of:x-i of {CATS}", "0 ARG1 2")


def test_copula_without_arguments_hands_on_the_top():
    wrong = outline(f"{CATS} *are|VBP|v_id:e-p-i|be old|JJ|a:e-p", "2 ARG1 0")
    assert wrong == outline(f"{CATS} are *old|JJ|a:e-p", "2 ARG1 0")


def test_top_moves_to_the_word_that_has_scope_over_it():
    assert top(repaired(f"*{SANG} if|IN|x:e-h-h asked|VBN|v:e-i|ask", "1 ARG1 0, 1 ARG2 2")) == "_if_x"
    assert top(repaired(f"*{SANG} well|RB|a:e-e", "1 ARG1 0")) == "_sing_v_1"


def test_a_usual_expression_is_one_word_without_its_mwe_edge():
    joined = example("of|IN|a:e-h *course|NN|a:e-h", "1 mwe 0", "*_of+course_a_1@0-1", "")
    apart = example("of|IN|p:e-x-i *course|NN|n:x", "0 ARG2 1", "_of_p@0 *_course_n_1@1", "0 ARG2 1")
    words = "of|IN *course|NN|n:x"
    assert anchored(convert(words, codec=repairing(joined))) == [("_of+course_a_1", "of course")]
    assert "_course_n_1" in labels(convert(words, codec=repairing(joined, apart)))


def test_a_codec_saved_without_expressions_loads():
    saved = repairing().model_dump()
    del saved["lexicon"]["expressions"]
    assert ImprovedEdsCodec.model_validate(saved).lexicon.expressions == {}
