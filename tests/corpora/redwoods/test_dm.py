"""DM from EDS, on invented sentences and a small rule file of our own, and on the public sample."""

from collections.abc import Iterable, Mapping

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.corpora.lexicons import load_semi
from hitachi_mrp.corpora.redwoods.dm import derive_dm
from hitachi_mrp.corpora.redwoods.dm_config import DmConfig, read_dm_config
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs import mrp
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.scoring.mrp import MrpScore, score_mrp
from hitachi_mrp.text.sentence import Example, Sentence, Token
from tests.builders import sentence

RULES = """
[lexical]  ; what may be a token
/^_/
/^(pron|named|neg|place_n|generic_entity)$/
[transparent]
/^(nominalization|comp_equal)$/ ARG1
[relational]
/_c$/ L-HNDL R-HNDL
/_c$/ L-INDEX R-INDEX
/^(compound|poss|loc_nonsp|of_p)$/ ARG2 ARG1
/^(neg|comp|comp_equal)$/ ARG0 ARG1
/^comp(_equal)?$/ ARG0 ARG2 than
[redundant]
/_c$/ R-HNDL R-INDEX
[roles]
/^R-/ ARG2
[predicates]
loc_nonsp loc
"""
SEMI = {
    "_bake_v_1": ["v:e-i-p", "v:e-i"],
    "_hope_v_1": ["v:e-u-p"],
    "_urge_v_1": ["v:e-i-p-h", "v:e-i-i-h"],
    "_tall_a_1": ["a:e-i", "a:e-p"],
    "_be_v_id": ["v_id:e-p-i"],
    "_in_p_temp": ["p_temp:e-u-u"],
    "pron": ["pron:x"],
}


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "dm.cfg"
    path.write_text(RULES)
    return read_dm_config(path)


@pytest.fixture
def derive(config):
    """An EDS is `predicate first-last ROLE=node ...; ...`, by token and node numbers. Node 0 is the top."""

    def run(tagged, nodes, text=None, variables=None):
        words = sentence(tagged, text)
        eds = Graph("s", "eds", words.text, [0])
        for number, (label, place, *arguments) in enumerate(map(str.split, nodes.split(";"))):
            under = [words.tokens[int(index)] for index in place.split("-")]
            constant = [("carg", under[0].form)] if label == "named" else []
            eds.nodes.append(Node(number, label, constant, [(under[0].start, under[-1].end)]))
            eds.edges += [Edge(number, int(each.split("=")[1]), each.split("=")[0]) for each in arguments]
        return derive_dm(eds, words, config, SEMI, variables)

    return run


def edges(graph):
    return {(edge.source, edge.label, edge.target) for edge in graph.edges}


def names(graph):
    return {node.id: f"{node.label} {node.get('frame')}" for node in graph.nodes}


def test_lexical_predicates_become_tokens_without_their_punctuation(derive):
    graph = derive(
        "Ada|NNP baked|VBD the|DT pies|NNS .|.",
        "_bake_v_1 1 ARG1=1 ARG2=4; named 0; proper_q 0 BV=1; _the_q 2 BV=4; _pie_n_1 3-4",
        "Ada baked the pies.",
    )
    assert names(graph) == {0: "Ada named:x-c", 1: "bake v:e-i-p", 2: "the q:i-h-h", 3: "pie n:x"}
    assert edges(graph) == {(1, "ARG1", 0), (1, "ARG2", 3), (2, "BV", 3)}
    assert (graph.tops, graph.nodes[3].anchors, graph.nodes[3].get("pos")) == ([1], [(14, 18)], "NNS")


def test_a_conjunction_is_an_edge_and_its_first_conjunct_stands_for_it(derive):
    graph = derive(
        "sing and never dance",
        "_and_c 1 L-INDEX=1 R-HNDL=2 R-INDEX=3; _sing_v_1 0; _never_a_1 2 ARG1=3; _dance_v_1 3",
    )
    assert (graph.tops, edges(graph)) == ([0], {(0, "_and_c", 2), (2, "ARG1", 3)})


def test_a_conjunction_with_one_conjunct_is_a_token(derive):
    graph = derive("But sing", "_but_c 0 R-HNDL=1 R-INDEX=1; _sing_v_1 1")
    assert (names(graph)[0], edges(graph)) == ("but c:i-i-i", {(0, "ARG2", 1)})


def test_a_transparent_predicate_passes_its_edges_on(derive):
    graph = derive("baking helps", "_help_v_1 1 ARG1=1; nominalization 0-1 ARG1=2; _bake_v_1 0")
    assert edges(graph) == {(1, "ARG1", 0)}


def test_as_in_a_comparison_is_merged_with_its_adjective(derive):
    graph = derive("as tall as Ada", "_tall_a_1 1; comp_equal 0 ARG1=0 ARG2=2; named 3")
    assert edges(graph) == {(1, "than", 3)}


def test_a_possessive_pronoun_is_a_determiner(derive):
    graph = derive("my pie", "_pie_n_1 1; def_explicit_q 0 BV=0; poss 0 ARG1=0 ARG2=3; pron 0")
    assert (names(graph)[0], edges(graph)) == ("my q:i-h-h", {(0, "poss", 1)})


def test_a_word_with_several_predicates_takes_the_frame_of_its_key(derive):
    graph = derive("bake here", "_bake_v_1 0; loc_nonsp 1 ARG1=0 ARG2=2; place_n 1; _here_a_1 1 ARG1=2")
    assert (names(graph)[1], edges(graph)) == ("here place_n:x", {(1, "loc", 0)})


def test_the_halves_of_a_negated_modal_share_out_its_predicates(derive):
    graph = derive("ca n't bake", "neg 0-1 ARG1=1; _can_v_modal 0-1 ARG1=2; _bake_v_1 2", "can't bake")
    assert (graph.tops, edges(graph)) == ([1], {(1, "neg", 0), (0, "ARG1", 2)})
    assert names(graph)[0] == names(graph)[1] == "can’t neg:e-h"


def test_a_negated_copula_keeps_its_frame(derive):
    graph = derive("is n't Ada", "neg 0-1 ARG1=1; _be_v_id 0-1 ARG2=2; named 2", "isn't Ada")
    assert names(graph)[0] == names(graph)[1] == "isn’t v_id:e-p-i"


@pytest.mark.parametrize(
    ("tagged", "nodes", "expected"),
    [
        ("bake pies", "_bake_v_1 0 ARG1=1 ARG2=2; pron 0-1; _pie_n_1 1", {(0, "ARG2", 1)}),
        ("do n't bake", "neg 0-1 ARG1=1; _bake_v_1 2 ARG1=2; pron 0-1", {(1, "neg", 2)}),
        ("do n't you bake", "neg 0-2 ARG1=1; _bake_v_1 3 ARG1=2; pron 0-2", {(1, "neg", 3), (3, "ARG1", 2)}),
    ],
)
def test_the_subject_of_a_command_is_a_node_only_if_it_is_spoken(derive, tagged, nodes, expected):
    graph = derive(tagged, nodes)
    assert edges(graph) == expected
    assert set(names(graph)) == {end for source, _, target in expected for end in (source, target)}


def test_a_multiword_predicate_hangs_from_its_last_token(derive):
    graph = derive("bake in front of Ada", "_bake_v_1 0; _in+front+of_p 1-3 ARG1=0 ARG2=2; named 4")
    assert edges(graph) == {(3, "mwe", 1), (3, "mwe", 2), (3, "ARG1", 0), (3, "ARG2", 4)}
    assert {names(graph)[index] for index in (1, 2, 3)} == {"in+front+of p:e-u-i"}


def test_a_hyphenated_token_is_its_last_predicate(derive):
    graph = derive(
        "oven-baked pies",
        "_pie_n_1 1; _oven_n_1 0; _bake_v_1 0 ARG2=0; compound 0 ARG1=2 ARG2=1; udef_q 0-1 BV=0",
    )
    assert (names(graph)[0], edges(graph)) == ("bake v:e-i-p", {(0, "ARG2", 1)})


def test_a_predicate_that_no_rule_names_is_dropped_with_its_edges(derive):
    graph = derive("Ada , bake", "_bake_v_1 2; addressee 0-1 ARG1=2 ARG2=0; named 0-1")
    assert (set(names(graph)), graph.edges) == ({2}, [])


@pytest.mark.parametrize(
    ("nodes", "variables", "frame"),
    [
        ("_bake_v_1 0", None, "v:e-i"),
        ("_bake_v_1 0", {0: {"ARG0": "e", "ARG1": "i", "ARG2": "p"}}, "v:e-i-p"),
        ("_hope_v_1 0 ARG2=1; _bake_v_1 1", None, "v:e-i-h"),
        ("_urge_v_1 0 ARG2=1 ARG3=2; pron 1; _bake_v_1 2 ARG1=1; pronoun_q 1 BV=1", None, "v:e-i-i-h"),
        ("_urge_v_1 0 ARG2=1 ARG3=2; pron 1; _on_p 2 ARG1=1; pronoun_q 1 BV=1", None, "v:e-i-p-h"),
        ("_tall_a_1 0 ARG1=1; pron 1; pronoun_q 1 BV=1", None, "a:e-p"),
        ("_tall_a_1 0 ARG1=1; pron 1; pronoun_q 1 BV=1; comp 0 ARG1=0", None, "a:e-i"),
        ("_tall_a_1 0 ARG1=1; _bake_v_1 1", {0: {"ARG1": "e"}}, "a:e-e"),
        ("_tall_a_1 0 ARG1=1; _bake_v_1 1", {0: {"ARG1": "h"}}, "a:e-h"),
        ("_in_p_temp 0 ARG1=1 ARG2=2; _bake_v_1 1; pron 2", None, "p:e-u-i"),
        ("_glorp_v_unknown 0", None, "v:e-i-p"),
        ("_that_q_dem 0 BV=1; generic_entity 0", None, "x:x"),
    ],
)
def test_the_frame_fits_the_arguments(derive, nodes, variables, frame):
    graph = derive("a b c", nodes, variables=variables)
    assert graph.nodes[0].get("frame") == frame


PREDICATES = [*SEMI, "_and_c", "neg", "comp", "comp_equal", "nominalization", "poss", "named", "_", "", "_x/"]
ROLES = ["ARG1", "ARG2", "ARG3", "ARG4", "BV", "L-HNDL", "L-INDEX", "R-HNDL", "R-INDEX"]
NUMBERS = st.integers(0, 5)


@given(
    st.lists(st.sampled_from(["do", "n't", "you", "a-b", ",", "%"]), max_size=5),
    st.lists(st.tuples(st.sampled_from(PREDICATES), NUMBERS, NUMBERS), min_size=6, max_size=6),
    st.lists(st.tuples(NUMBERS, NUMBERS, st.sampled_from(ROLES)), max_size=15),
    st.dictionaries(NUMBERS, st.dictionaries(st.sampled_from(ROLES), st.sampled_from("exhipuq"))),
)
def test_any_eds_gives_a_well_formed_graph(config, forms, nodes, arcs, variables):
    words = sentence(" ".join(forms))
    eds = Graph("s", "eds", words.text, [0], edges=[Edge(*arc) for arc in arcs])
    for label, start, length in nodes:
        eds.add_node(label, anchors=[(2 * start, 2 * (start + length) + 1)])
    graph = derive_dm(eds, words, config, SEMI, variables)
    assert mrp.decode(mrp.encode(graph)) == graph
    ends = {end for edge in graph.edges for end in (edge.source, edge.target)}
    assert [node.id for node in graph.nodes] == sorted(ends | set(graph.tops))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[lexical]\npron ARG1", "line 2: not a rule"),
        ("pron", "line 1: not a rule"),
        ("[lexical]\n/(/", "line 2: bad regular expression"),
        ("", r"no \[lexical\] rules"),
    ],
)
def test_a_bad_rule_file_is_refused(tmp_path, text, cause):
    (tmp_path / "dm.cfg").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_dm_config(tmp_path / "dm.cfg")


@pytest.mark.slow
def test_the_samples_gold_eds_gives_its_gold_dm(shared, sample):
    (path,) = (shared / "corpora").glob("delph-in/erg/*/etc/dm.cfg")
    arguments = sample, read_dm_config(path), load_semi()
    given_tokens, tagged = agreement_with_gold_tokens(*arguments), agreement_with_companion(*arguments)
    assert given_tokens.counts["edges"].f > 0.99
    assert given_tokens.all.f > tagged.all.f > 0.97


def agreement_with_companion(
    examples: Iterable[Example], config: DmConfig, semi: Mapping[str, list[str]]
) -> MrpScore:
    """The score with the companion's tokens and tags, whose errors count against it."""
    paired = _paired(examples)
    derived = [derive_dm(each.graphs["eds"], each.sentence, config, semi) for each in paired]
    return score_mrp([each.graphs["dm"] for each in paired], derived)["dm"]


def agreement_with_gold_tokens(
    examples: Iterable[Example], config: DmConfig, semi: Mapping[str, list[str]]
) -> MrpScore:
    """The score given the span and tag of each token that is a gold node. No gold label is given."""
    retagged = [Example(_gold_tokens(each), each.graphs) for each in _paired(examples)]
    return agreement_with_companion(retagged, config, semi)


def _paired(examples: Iterable[Example]) -> list[Example]:
    return [each for each in examples if "dm" in each.graphs and "eds" in each.graphs]


def _gold_tokens(example: Example) -> Sentence:
    sentence, nodes = example.sentence, example.graphs["dm"].nodes
    replaced = set(sentence.tokens_under(span for node in nodes for span in node.anchors))
    tokens = [token for index, token in enumerate(sentence.tokens) if index not in replaced]
    for node in nodes:
        start, end = node.anchors[0]
        form = sentence.text[start:end].replace("’", "'")
        tokens.append(Token(form, form, "X", node.get("pos") or "", start, end))
    return Sentence(sentence.id, sentence.text, tuple(sorted(tokens, key=lambda token: token.span)))
