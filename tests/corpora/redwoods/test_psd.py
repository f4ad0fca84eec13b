"""PSD from DM by rule. The expected graphs follow the Prague guidelines."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitachi_mrp.corpora import splits
from hitachi_mrp.corpora.redwoods.psd import derive_psd
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.frameworks.sdp.codec import PsdCodec
from hitachi_mrp.frameworks.sdp.preprocess import align
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.text.sentence import Example
from tests.builders import sentence

# Each word as `form|tag|lemma`, with the frame that it has where it is a DM node.
VOCABULARY = {
    **{f"{form}|PRP": "pron:x" for form in ("I", "you", "she", "him", "it")},
    **{f"{form}|NN": "n:x" for form in ("fox", "hen", "baker", "bread", "barn", "night")},
    **{f"{form}|NNP": "named:x-c" for form in ("Ada", "Byron")},
    **{f"{form}|JJ": "a:e-p" for form in ("old", "happy")},
    **{f"{form}|IN": "p:e-u-i" for form in ("in", "at")},
    **{f"{form}|DT": "q:i-h-h" for form in ("the", "this")},
    **{f"{mark}|{mark}": "" for mark in ',;"?'},
    "next|JJ": "q:i-h-h",
    "her|PRP$": "q:i-h-h",
    "days|NNS|day": "n:x",
    "older|JJR|old": "a:e-i",
    "slept|VBD|sleep": "v:e-i",
    "sang|VBD|sing": "v:e-i",
    "sing|VB": "v:e-i",
    "singing|VBG|sing": "v:e-i",
    "go|VB": "v:e-i",
    "look|VB": "v:e-i",
    "saw|VBD|see": "v:e-i-p",
    "eaten|VBN|eat": "v:e-i-p",
    "gave|VBD|give": "v:e-i-i-i",
    "said|VBD|say": "v_to:e-i-h-i",
    "told|VBD|tell": "v:e-i-i-h",
    "made|VBD|make": "v_cause:e-i-h",
    "began|VBD|begin": "v:e-h",
    "seems|VBZ|seem": "v_to:e-i-h",
    "is|VBZ|be": "v_there:e-i",
    "was|VBD|be": "",
    "can|MD": "v_modal:e-h",
    "not|RB": "neg:e-h",
    "very|RB": "x:e-u",
    "softly|RB": "a:e-e",
    "perhaps|RB": "a:e-h",
    "more|RBR": "comp:e-u-u",
    "later|RB": "time_n:x",
    "where|WRB": "place_n:x",
    "what|WP": "thing:x",
    "because|IN": "x:e-h-h",
    "so|CC": "x:e-h-h",
    "but|CC": "c:i-i-i",
    **dict.fromkeys(["and|CC", "or|CC", "who|WP", "to|TO", "by|IN", "than|IN", "there|EX", "oh|UH"], ""),
}
ENTRIES = {entry.partition("|")[0]: entry for entry in VOCABULARY}

# The text, its DM graph and its PSD graph. `^word` is a top.
CASES = {
    "modifiers": (
        "this very old fox sang softly",
        "^sang, this BV fox, very ARG1 old, old ARG1 fox, sang ARG1 fox, softly ARG1 sang",
        "^sang, fox RSTR this, old EXT very, fox RSTR old, sang ACT-arg fox, sang MANN softly",
    ),
    "prepositions": (
        "she slept in her barn at night",
        "^slept, slept ARG1 she, in ARG1 slept, in ARG2 barn, her poss barn, at ARG1 slept, at ARG2 night",
        "^slept, slept ACT-arg she, slept LOC barn, barn APP her, slept TWHEN night",
    ),
    "imperative with a governed preposition": (
        "look at the hen",
        "^look, at ARG1 look, at ARG2 hen, the BV hen",
        "^look, look PAT-arg hen",
    ),
    "a determiner that DM makes a modifier": (
        "she sang next night",
        "^sang, sang ARG1 she, next ARG1 night, night loc sang",
        "^sang, sang ACT-arg she, sang TWHEN night, night RSTR next",
    ),
    "modal, negation and sentence adverb": (
        "perhaps I can not sing",
        "^perhaps, perhaps ARG1 not, not neg can, can ARG1 sing, sing ARG1 I",
        "^sing, sing MOD perhaps, sing RHEM not, sing ACT-arg I",
    ),
    "copula": (
        "she was not very happy",
        "^not, not neg happy, happy ARG1 she, very ARG1 happy",
        "^was, was ACT-arg she, was PAT-arg happy, was RHEM not, happy EXT very",
    ),
    "question": ("where was she ?", "^where, where loc she", "^was, was LOC-arg where, was ACT-arg she"),
    "existential": (
        "there is bread in the barn",
        "^is, is ARG1 bread, in ARG1 bread, in ARG2 barn",
        "^is, is ACT-arg bread, is LOC barn",
    ),
    "passive": (
        "the hen was eaten by the fox",
        "^eaten, eaten ARG1 fox, eaten ARG2 hen",
        "^eaten, eaten ACT-arg fox, eaten PAT-arg hen",
    ),
    "two objects": (
        "she gave him bread",
        "^gave, gave ARG1 she, gave ARG2 bread, gave ARG3 him",
        "^gave, gave ACT-arg she, gave PAT-arg bread, gave ADDR-arg him",
    ),
    "control": (
        "she told him to go",
        "^told, told ARG1 she, told ARG2 him, told ARG3 go, go ARG1 him",
        "^told, told ACT-arg she, told ADDR-arg him, told PAT-arg go, go ACT-arg him",
    ),
    "phase verb": (
        "she began to sing",
        "^began, began ARG1 sing, sing ARG1 she",
        "^began, began ACT-arg she, began PAT-arg sing, sing ACT-arg she",
    ),
    "raising": (
        "she seems to sing",
        "^seems, seems ARG2 sing, sing ARG1 she",
        "^seems, seems ACT-arg sing, sing ACT-arg she",
    ),
    "small clause": (
        "it made him happy",
        "^made, made ARG1 it, made ARG2 happy, happy ARG1 him",
        "^made, made ACT-arg it, made PAT-arg him, made EFF-arg happy",
    ),
    "subordinator": (
        "I sang because she slept",
        "^because, because ARG1 sang, because ARG2 slept, sang ARG1 I, slept ARG1 she",
        "^sang, sang CAUS slept, sang ACT-arg I, slept ACT-arg she",
    ),
    "participle": (
        "she slept , singing",
        "^singing, singing subord slept, slept ARG1 she",
        "^slept, slept ACT-arg she, slept COMPL singing, singing ACT-arg she",
    ),
    "relative clause": (
        "the baker who sang slept",
        "^slept, slept ARG1 baker, sang ARG1 baker",
        "^slept, slept ACT-arg baker, baker RSTR sang, sang ACT-arg who",
    ),
    "relative clause without a pronoun": (
        "the fox I saw slept",
        "^slept, slept ARG1 fox, saw ARG1 I, saw ARG2 fox",
        "^slept, slept ACT-arg fox, fox RSTR saw, saw ACT-arg I",
    ),
    "free relative": (
        "I saw what she gave",
        "^saw, saw ARG1 I, saw ARG2 what, gave ARG1 she, gave ARG2 what",
        "^saw, saw ACT-arg I, saw PAT-arg gave, gave ACT-arg she, gave PAT-arg what",
    ),
    "list": (
        "I saw her fox , hen or barn",
        "^saw, saw ARG1 I, saw ARG2 fox, her poss fox, fox conj hen, hen _or_c barn",
        "^saw, saw ACT-arg I, saw PAT-arg fox, saw PAT-arg hen, saw PAT-arg barn, fox APP her, hen APP her, "
        "barn APP her, or DISJ.member fox, or DISJ.member hen, or DISJ.member barn",
    ),
    "shared copula": (
        "she was old and happy",
        "^old, old ARG1 she, happy ARG1 she, old _and_c happy",
        "^was, was ACT-arg she, was PAT-arg old, was PAT-arg happy, "
        "and CONJ.member old, and CONJ.member happy",
    ),
    "punctuation as coordinator": (
        "I sang ; she slept",
        "^sang, sang conj slept, sang ARG1 I, slept ARG1 she",
        "^sang, ^slept, ; CONJ.member sang, ; CONJ.member slept, sang ACT-arg I, slept ACT-arg she",
    ),
    "consequence": (
        "I sang so she slept",
        "^so, so ARG1 sang, so ARG2 slept, sang ARG1 I, slept ARG1 she",
        "^sang, ^slept, so CSQ.member sang, so CSQ.member slept, sang ACT-arg I, slept ACT-arg she",
    ),
    "name and apposition": (
        "I saw Ada Byron , the baker",
        "^saw, saw ARG1 I, saw ARG2 Byron, Ada compound Byron, baker appos Byron",
        "^saw, saw ACT-arg I, saw PAT-arg Byron, saw PAT-arg baker, Byron NE Ada, "
        ", APPS.member Byron, , APPS.member baker",
    ),
    "speech": (
        '" oh , but you sang , Ada , " she said',
        "^said, said ARG1 she, said ARG2 but, but ARG2 sang, sang ARG1 you",
        "^said, said ACT-arg she, said EFF-arg sang, sang PARTL oh, sang PREC but, sang ACT-arg you, "
        "sang VOCAT Ada",
    ),
    "comparative": (
        "she sang more softly than you",
        "^sang, sang ARG1 she, softly ARG1 sang, more comp softly, more than you",
        "^sang, sang ACT-arg she, sang MANN softly, softly CPR you",
    ),
    "difference in time": (
        "she sang days later",
        "^sang, sang ARG1 she, days loc sang, later loc days",
        "^sang, sang ACT-arg she, sang TWHEN later, later DIFF days",
    ),
    "fragment without a top": ("in the old barn", "in ARG2 barn, old ARG1 barn", "^barn, barn RSTR old"),
}


def dm_graph(forms, tops, edges):
    """A sentence from the vocabulary, and a graph over the indices of its tokens."""
    words = sentence(" ".join(ENTRIES[form] for form in forms))
    nodes = [
        Node(index, forms[index], [("frame", VOCABULARY[ENTRIES[forms[index]]])], [words.tokens[index].span])
        for index in sorted({*tops, *(end for edge in edges for end in edge[:2])})
    ]
    return Graph("s", "dm", words.text, tops, nodes, [Edge(*edge) for edge in edges]), words


def derived(text, dm):
    forms, items = text.split(), [item.split() for item in dm.split(", ")]
    tops = [forms.index(item[0][1:]) for item in items if len(item) == 1]
    edges = [(forms.index(item[0]), forms.index(item[2]), item[1]) for item in items if len(item) == 3]
    return derive_psd(*dm_graph(forms, tops, edges))


@pytest.mark.parametrize(("text", "dm", "psd"), CASES.values(), ids=CASES)
def test_a_construction_gets_its_functors(text, dm, psd):
    graph, forms = derived(text, dm), text.split()
    found = [f"^{forms[top]}" for top in graph.tops]
    found += [f"{forms[edge.source]} {edge.label} {forms[edge.target]}" for edge in graph.edges]
    assert sorted(found) == sorted(re.split(r"(?<=\S), ", psd))


def test_nodes_are_content_words_with_psd_labels_and_no_frames():
    graph = derived("she can not sing", "^not, not neg can, can ARG1 sing, sing ARG1 she")
    assert [(node.label, node.properties, node.anchors) for node in graph.nodes] == [
        ("#PersPron", [("pos", "PRP")], [(0, 3)]),
        ("#Neg", [("pos", "RB")], [(8, 11)]),
        ("sing", [("pos", "VB")], [(12, 16)]),
    ]


@st.composite
def arbitrary_dm(draw):
    forms = draw(st.lists(st.sampled_from(sorted(ENTRIES)), max_size=8))
    if not forms:
        return dm_graph([], [], [])
    index = st.integers(0, len(forms) - 1)
    labels = "ARG1 ARG1 ARG2 ARG2 ARG3 BV _and_c conj appos compound loc mwe neg part poss subord comp than"
    edges = draw(st.lists(st.tuples(index, index, st.sampled_from(labels.split())), max_size=12, unique=True))
    return dm_graph(forms, draw(st.lists(index, max_size=2, unique=True)), edges)


@settings(max_examples=300)
@given(arbitrary_dm())
def test_any_dm_graph_gives_a_well_formed_graph_that_the_codec_keeps(case):
    dm, words = case
    graph = derive_psd(dm, words)
    assert problems(graph) == []
    example = Example(words, {"psd": graph})
    assert PsdCodec.fit([example], Lexicons()).round_trip(example) == graph


def test_the_rules_agree_with_the_samples_training_graphs(sample):
    def edges(example, graph):
        arcs = align(example.sentence, graph).arcs
        return {(example.sentence.id, pair, label) for pair, label in arcs.items() if label}

    gold, system = set(), set()
    for example in splits.split(sample, splits.SAMPLE)[0]:
        gold |= edges(example, example.graphs["psd"])
        system |= edges(example, derive_psd(example.graphs["dm"], example.sentence))
    assert 2 * len(gold & system) / (len(gold) + len(system)) > 0.78
