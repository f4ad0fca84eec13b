import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.errors import UserError
from hitachi_mrp.text.anchoring import anchor
from hitachi_mrp.text.tagger import token_spans


def found(text, forms, given=()):
    return [text[start:end] for start, end in anchor(text, forms.split(), given)]


@pytest.mark.parametrize(
    ("text", "forms", "expected"),
    [
        ("Wait... go", "Wait … go", "Wait|...|go"),
        ("Wait… go", "Wait ... go", "Wait|…|go"),
        ("Wait . . . go", "Wait … go", "Wait|. . .|go"),
        ("Wait....", "Wait … .", "Wait|...|."),
        ('"Go," he said', "“ Go , ” he said", '"|Go|,|"|he|said'),
        ("“Don’t”", "`` Do n't ''", "“|Do|n’t|”"),
        ("``Go''", '" Go "', "``|Go|''"),
        ("\"'Go'\"", "“ ‘ Go ’ ”", "\"|'|Go|'|\""),
        ("red--blue—green", "red – blue -- green", "red|--|blue|—|green"),
        ('a "big"-ish one', "a “ big ” - ish one", 'a|"|big|"|-|ish|one'),
        ('he said--"no"', "he said – “ no ”", 'he|said|--|"|no|"'),
        ("(a)", "-LRB- a -RRB-", "(|a|)"),
        ("-LRB- a", "-LRB- a", "-LRB-|a"),
        ("at Kiln Inc.", "at Kiln Inc. .", "at|Kiln|Inc.|."),
        ("cafe\u0301 ﬁne", "Café fine", "cafe\u0301|ﬁne"),
        ("雪が 降る。", "雪 が 降る 。", "雪|が|降る|。"),
        ("हिन्दी भाषा", "हिन्दी भाषा", "हिन्दी|भाषा"),
    ],
)
def test_respelled_tokens_are_found(text, forms, expected):
    assert found(text, forms) == expected.split("|")


def test_given_anchors_stand_only_if_they_fit():
    assert anchor("a ! ! b", ["a", "!", "b"], [(0, 1), (4, 5), (6, 7)]) == [(0, 1), (4, 5), (6, 7)]
    for wrong in ([(0, 2), None], [(0, 2), (3, 9)], [(50, 52), (53, 55)], [(0, 2), (4, 5)], [(3, 5), (0, 2)]):
        assert found("we go", "we go", wrong) == ["we", "go"]


def test_a_respelled_word_needs_anchors():
    assert found("salt & oil", "salt and oil", [(0, 4), (5, 6), (7, 10)]) == ["salt", "&", "oil"]
    with pytest.raises(UserError, match="the tokens have 'and' where the text has 'oil'"):
        found("salt & oil", "salt and oil")


@pytest.mark.parametrize("forms", ["we", "we go on", "he is", ""])
def test_the_tokens_of_another_text_are_refused(forms):
    with pytest.raises(UserError, match="where the text has"):
        found("we go", forms, [(0, 2), (3, 5)][: len(forms.split())])


@given(st.text("ab é.,'\"-/()…—’“雪\t") | st.text())
def test_unchanged_tokens_are_found_where_they_were(text):
    spans = token_spans(text)
    assert anchor(text, [text[start:end] for start, end in spans]) == spans


MARKS = st.lists(st.sampled_from([*".,'\"-()…—’“`", "--", "...", "''"]), max_size=6)


@given(MARKS, MARKS, MARKS, MARKS)
def test_any_punctuation_gets_anchors_in_order_and_words_keep_theirs(a, b, c, d):
    text, forms = f"{''.join(a)}owl{''.join(b)}", [*c, "owl", *d]
    spans = anchor(text, forms)
    assert all(0 <= start < end <= len(text) for start, end in spans) and spans == sorted(spans)
    assert text[slice(*spans[len(c)])] == "owl"
