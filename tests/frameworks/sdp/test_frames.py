import numpy as np
import pytest

from hitachi_mrp.corpora.sdp_nodes import dm_node, psd_node
from hitachi_mrp.frameworks.sdp.frames import (
    NO_ARGUMENT,
    FrameLexicon,
    ValencyFrame,
    ValencyLexicon,
    split_frame,
)
from hitachi_mrp.frameworks.sdp.preprocess import AlignedGraph
from hitachi_mrp.graphs.graph import Node
from tests.builders import sentence

SEMI = {"_parse_n_1": ["n:x"], "_parse_v_1": ["v:e-i-p"], "_hum_v_along": ["v_along:e-i"], "neg": ["neg:e-h"]}
TRAINING = [("cat", "n:x"), ("eat", "v:e-i-p"), ("red", "a:e-p")]


def choose(lexicon, lemma, types, arguments=None):
    """Choose from probabilities by name. With no `arguments`, every argument is as likely as any other."""
    slots = np.ones((4, len(lexicon.arguments)))
    for slot, probabilities in enumerate(arguments or []):
        slots[slot] = [probabilities.get(name, 0) for name in lexicon.arguments]
    return lexicon.choose(lemma, np.array([types.get(name, 0) for name in lexicon.types]), slots)


def test_a_frame_splits_into_its_type_and_second_to_fifth_arguments():
    assert split_frame("named:x-c") == ("named", ["c", NO_ARGUMENT, NO_ARGUMENT, NO_ARGUMENT])
    assert split_frame("v_on-to:e-i-p-h-u-x") == ("v_on-to", ["i", "p", "h", "u"])


def test_parse_can_only_be_a_noun_or_a_verb():
    lexicon = FrameLexicon.collect(TRAINING, SEMI)
    assert choose(lexicon, "parse", {"a": 0.9, "n": 0.06, "v": 0.04}) == "n:x"
    assert choose(lexicon, "parse", {"a": 0.9, "n": 0.04, "v": 0.06}) == "v:e-i-p"


def test_the_training_graphs_add_to_the_semi():
    lexicon = FrameLexicon.collect([*TRAINING, ("parse", "a:e-p")], SEMI)
    assert choose(lexicon, "parse", {"a": 0.9, "n": 0.1}) == "a:e-p"
    assert choose(lexicon, "parse", {"a": 0.1, "n": 0.9}) == "n:x"  # 0.1 × (1 + 3/4) < 0.9 × 2/4


def test_a_frame_that_only_the_semi_has_can_be_chosen():
    lexicon = FrameLexicon.collect(TRAINING, {"_nap_n_1": ["n:x"], "_nap_v_1": ["v:e-i"]})
    assert choose(lexicon, "nap", {"n": 0.1, "v": 0.9}) == "v:e-i"


def test_type_and_argument_probabilities_multiply():
    lexicon = FrameLexicon.collect(TRAINING, SEMI)
    arguments = [{"i": 0.5, NO_ARGUMENT: 0.5}, {"p": 0.2, NO_ARGUMENT: 0.8}]
    assert choose(lexicon, "parse", {"v": 0.7, "n": 0.3}, arguments) == "n:x"  # 0.07 against 0.12


@pytest.mark.parametrize(("verb", "frame"), [(0.7, "n:x"), (0.8, "v:e-i")])
def test_likelihood_is_scaled_by_frequency(verb, frame):
    lexicon = FrameLexicon.collect([("fly", "n:x")] * 3 + [("fly", "v:e-i")], {})
    # The scales are 3 + 4/4 and 1 + 2/4, so the verb needs more than 8/11.
    assert choose(lexicon, "fly", {"n": 1 - verb, "v": verb}) == frame


def test_frequency_settles_the_first_argument():
    lexicon = FrameLexicon.collect([("all", "q:i-h-h"), ("all", "q:x-h-h"), ("all", "q:x-h-h")], {})
    assert choose(lexicon, "all", {"q": 1}) == "q:x-h-h"


@pytest.mark.parametrize("lemma", ["blorf", "Parse", "hum"])
def test_a_lemma_with_no_frame_that_the_classes_express_may_have_any(lemma):
    assert choose(FrameLexicon.collect(TRAINING, SEMI), lemma, {"a": 0.9, "n": 0.1}) == "a:e-p"


def test_a_psd_frame_requires_the_arguments_that_it_always_has():
    def use(*labels):
        node = Node(0, "give", [("pos", "VBD"), ("frame", "give-f1")])
        arcs = {(1, target): label for target, label in enumerate(labels, start=2)}
        return AlignedGraph(sentence("gave|VBD|give a b c"), {1: node}, arcs)

    lexicon = ValencyLexicon.collect([use("ACT-arg", "PAT-arg", "TWHEN"), use("PAT-arg", "TWHEN")])
    assert lexicon.frames == {"give/VB": [ValencyFrame(id="give-f1", frequency=2, required=["PAT"])]}


@pytest.mark.parametrize(
    ("tag", "edges", "frame"),
    [
        ("VBZ", ["ACT-arg", "PAT-arg"], "transitive"),  # two fit, and it is the more frequent
        ("VBD", ["ACT-arg"], "intransitive"),
        ("VB", ["ACT-arg", "LOC"], "located"),  # as frequent as the intransitive, and requires more
        ("VB", [], "transitive"),  # none fits
        ("NN", ["ACT-arg"], None),
    ],
)
def test_the_most_frequent_psd_frame_with_its_required_arguments(tag, edges, frame):
    frames = [
        ValencyFrame(id="intransitive", frequency=2, required=["ACT"]),
        ValencyFrame(id="located", frequency=2, required=["ACT", "LOC"]),
        ValencyFrame(id="transitive", frequency=5, required=["ACT", "PAT"]),
    ]
    assert ValencyLexicon(frames={"stand/VB": frames}).choose("stand", tag, edges) == frame


@pytest.mark.parametrize(
    ("word", "label"),
    [
        ("(|-LRB-", "#Bracket"),
        ("Themselves|PRP", "#PersPron"),
        ("your|PRP$", "#PersPron"),
        ("mine|PRP", "#PersPron"),
        ("mine|NN", "mine"),
        ("US|NNP|US", "us"),
        ("'s|PRP|us", "#PersPron"),
        ("'s|VBZ|be", "be"),
        ("n't|RB|not", "#Neg"),
        (";|:", "#Semicolon"),
        ("geese|NNS|goose", "goose"),
    ],
)
def test_psd_labels(word, label):
    assert psd_node(0, sentence(word).tokens[0], None).label == label


@pytest.mark.parametrize(
    ("word", "label"),
    [
        ("geese|NNS|goose", "goose"),
        ("Them|PRP|they", "them"),
        ("taller|JJR|tall", "taller"),
        ("was|VBD|be", "was"),
    ],
)
def test_dm_labels(word, label):
    assert dm_node(0, sentence(word).tokens[0], None).label == label


def test_to_is_tagged_as_in_the_penn_treebank():
    assert [dm_node(0, token, None).get("pos") for token in sentence("to|IN at|IN").tokens] == ["TO", "IN"]
