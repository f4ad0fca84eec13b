from itertools import pairwise

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.training import Example

from hitachi_mrp.text import tagger
from hitachi_mrp.text.spacy_models import tagger_folder
from hitachi_mrp.text.tagger import annotate, parse, token_spans, tokenise


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don't wake Ann's dogs' keeper.", "Do n't wake Ann 's dogs ' keeper ."),
        ("I cannot; I’m late.", "I can not ; I ’m late ."),
        ("They wed with no id", "They wed with no id"),
        ("a well-worn and/or 3-inch nail", "a well-worn and/or 3-inch nail"),
        ("It costs $3.50 (10%), or 1,200 yen.", "It costs $ 3.50 ( 10 % ) , or 1,200 yen ."),
        ("Mr. Oda left at 3:30 p.m. today.", "Mr. Oda left at 3:30 p.m. today ."),
        ("“Go,” she said—twice--or more…then...", "“ Go , ” she said — twice -- or more … then ..."),
        ("red,green;blue.Then", "red , green ; blue . Then"),
        ('She said "Kiln Inc."', 'She said " Kiln Inc . "'),
        (" spaced\tout\u00a0 words \n", "spaced out words"),
        ("", ""),
    ],
)
def test_tokens_are_in_the_penn_treebanks_style(text, tokens):
    assert [text[start:end] for start, end in token_spans(text)] == tokens.split()


@given(st.text() | st.text("ab A.,'\"-/()…—’ \t"))
def test_tokens_are_in_order_and_cover_all_but_the_spaces(text):
    spans = token_spans(text)
    assert all(start < end for start, end in spans)
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))
    assert "".join(text[start:end] for start, end in spans) == "".join(text.split())


@pytest.mark.usefixtures("sample")  # where the sample can be had, so can the real tagger
class TestTagging:
    def test_forms_are_plain_and_offsets_index_the_original(self):
        text = "“Wait…  it’s hot”"
        (sentence,) = annotate({"a": text})
        assert (sentence.id, sentence.text) == ("a", text)
        assert [token.form for token in sentence.tokens] == ['"', "Wait", "...", "it", "'s", "hot", '"']
        spans = [(0, 1), (1, 5), (5, 6), (8, 10), (10, 12), (13, 16), (16, 17)]
        assert [token.span for token in sentence.tokens] == spans

    def test_lemmas_tags_and_entities(self):
        (sentence,) = annotate({"a": "Maria Lopez painted two boats in Lisbon."})
        painted = sentence.tokens[2]
        assert (painted.lemma, painted.upos, painted.xpos, painted.entity) == ("paint", "VERB", "VBD", "O")
        assert [token.entity for token in sentence.tokens[:2]] == ["B-PERSON", "I-PERSON"]

    def test_a_blank_text_has_no_tokens(self):
        assert [sentence.tokens for sentence in annotate({"a": "", "b": " "})] == [(), ()]


def test_the_tagger_gives_what_the_whole_spacy_model_does(sample, monkeypatch):
    texts = [tokenise(example.sentence.id, example.sentence.text) for example in sample]
    ours = parse(texts)
    monkeypatch.setattr("hitachi_mrp.text.tagger._tagger", lambda: spacy.load(tagger_folder()))
    assert ours == parse(texts)


def test_a_learnt_lemmatizer_is_loaded_with_the_strings_that_it_needs(tmp_path, monkeypatch):
    model = spacy.blank("de")
    model.add_pipe("tagger")
    model.add_pipe("trainable_lemmatizer", config={"min_tree_freq": 1})
    model.initialize(
        lambda: [Example.from_dict(model.make_doc("jagt"), {"tags": ["VVFIN"], "lemmas": ["jagen"]})]
    )
    model.to_disk(tmp_path)
    monkeypatch.setattr(tagger, "tagger_folder", lambda _: tmp_path)
    monkeypatch.setattr(tagger, "_model", tagger._model.__wrapped__)
    [token] = parse([tokenise("a", "sagt", "de")], "de")[0].tokens
    assert (token.xpos, token.lemma) == ("VVFIN", "sagen")


def test_the_samples_anchors_index_the_text_that_was_tagged(sample):
    anchored = [(e, graph) for e in sample for name, graph in e.graphs.items() if name != "amr"]
    assert len(anchored) > 3 * 89
    assert [graph.id for example, graph in anchored if graph.text != example.sentence.text] == []


@pytest.mark.parametrize("framework", ["dm", "psd"])
def test_tokens_match_the_samples_anchors(sample, framework):
    matches = [
        node.anchors[0] in {token.span for token in example.sentence.tokens}
        for example in sample
        for node in example.graphs[framework].nodes
    ]
    assert sum(matches) / len(matches) > 0.98
