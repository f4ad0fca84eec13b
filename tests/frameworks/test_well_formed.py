"""Whatever the scores, decoding for users gives a valid graph."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.frameworks.amr.codec import AmrScores
from hitachi_mrp.frameworks.arcs import Arcs, ArcScores
from hitachi_mrp.frameworks.eds.codec import EdsScores
from hitachi_mrp.frameworks.sdp.codec import SdpScores
from hitachi_mrp.frameworks.sdp.frames import ARGUMENT_SLOTS
from hitachi_mrp.frameworks.ucca.codec import UccaCodec, UccaScores
from hitachi_mrp.graphs import mrp, penman
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.text.sentence import Sentence, Token
from tests.builders import sentence
from tests.networks import demo_codec, demo_corpus

RESERVED = ["<ROOT>", "<UNK>", "<NUM>", "[SEP]", "CT", "PERSON.0", "DATE-ENTITY.0", "amr-empty", "name", "_"]
AWKWARD = [
    '"',
    '""',
    '"a b"',
    "a:b",
    "a/b",
    "(",
    "-",
    "+",
    "3",
    "1e999",
    "nan",
    "#",
    "~e.1",
    "\\",
    "雪",
    "\u200b",
]
TOKENS = [token for example in demo_corpus().train for token in example.sentence.tokens]
tokens = st.sampled_from(TOKENS) | st.builds(
    lambda token, form: replace(token, form=form, lemma=form),
    st.sampled_from(TOKENS),
    st.sampled_from(RESERVED + AWKWARD),
)


@st.composite
def sentences(draw):
    """Some neighbours share a span, as the words of a multiword token can."""
    text, placed = "", list[Token]()
    for token in draw(st.lists(tokens, max_size=9)):
        if placed and draw(st.integers(0, 9)) == 9:
            placed.append(replace(token, start=placed[-1].start, end=placed[-1].end))
        else:
            placed.append(replace(token, start=len(text), end=len(text) + len(token.form)))
            text += token.form + " "
    return Sentence("s", text, tuple(placed))


@st.composite
def probabilities(draw):
    """A source of arrays that are dense, sparse, tied, saturated or not numbers."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    power = draw(st.sampled_from([1, 4, 12, 0.1, 1000]))
    pool = draw(st.sampled_from([None, None, None, [0.0], [1.0], [0.5], [0.0, 0.0, 1.0], [np.nan, 0.1, 0.9]]))
    return lambda *shape: random.choice(pool, shape) if pool else random.random(shape) ** power


def arc_scores(draw, size, codec):
    return ArcScores(draw(size, size), draw(size, size, len(codec.edge_labels)))


def sdp_graph(framework, one, draw):
    codec, size = demo_codec(framework), len(one.tokens) + 1
    scores = SdpScores(arc_scores(draw, size, codec))
    if framework == "dm":
        scores.frame_types = draw(size, len(codec.frame_types))
        scores.frame_arguments = draw(size, ARGUMENT_SLOTS, len(codec.frame_arguments))
    return codec.decode_well_formed(one, scores)


def assert_valid(graph, one):
    assert problems(graph) == []
    assert (graph.id, graph.text) == (one.id, one.text)
    assert mrp.decode(mrp.encode(graph)) == graph


@pytest.mark.parametrize("framework", ["dm", "psd"])
@given(sentences(), probabilities())
def test_dm_and_psd(framework, one, draw):
    assert_valid(sdp_graph(framework, one, draw), one)


@given(sentences(), probabilities(), st.data())
def test_eds(one, draw, data):
    codec, index = demo_codec("eds"), st.integers(0, max(len(one.tokens) - 1, 0))
    draft = codec.draft(one, sdp_graph("dm", one, draw))
    spans = [data.draw(st.tuples(index, index)) for _ in draft.queries]
    assert_valid(codec.decode_well_formed(one, EdsScores(draft, spans)), one)


@given(sentences(), probabilities(), st.data())
def test_ucca(one, draw, data):
    codec = data.draw(st.sampled_from([demo_codec("ucca"), *(UccaCodec(edge_labels=x) for x in FEW_LABELS)]))
    pointers = sorted(data.draw(st.lists(st.integers(1, len(one.tokens)), max_size=12))) if one.tokens else []
    size = 1 + len(one.tokens) + len(pointers)
    scores = UccaScores(tuple(pointers), arc_scores(draw, size, codec), arc_scores(draw, size, codec))
    graph = codec.decode_well_formed(one, scores)
    assert_valid(graph, one)
    assert sorted(span for node in graph.nodes for span in node.anchors) == [t.span for t in one.tokens]
    assert "CT" not in {edge.label for edge in graph.edges}


FEW_LABELS = [["CT"], ["CT", "A+P"]]


@given(sentences(), probabilities(), st.data())
def test_amr(one, draw, data):
    codec = demo_codec("amr")
    copied = [label for label in codec.copy_labels(one) if label is not None]
    choices = st.sampled_from(sorted(codec.node_counts)) | st.sampled_from([*copied, "-", '"a b"'])
    labels = tuple(data.draw(st.lists(choices, max_size=10)))
    size = len(labels)
    antecedents = tuple(data.draw(st.none() | st.integers(0, n - 1)) if n else None for n in range(size))
    scores = AmrScores(labels, antecedents, draw(size, size), draw(size, size, len(codec.edge_labels)))
    graph = codec.decode(one, scores)
    assert_valid(graph, one)
    written = penman.decode(penman.encode(graph), one.id, one.text)
    assert sorted(node.label for node in written.nodes) == sorted(node.label for node in graph.nodes)


def test_where_the_paper_gives_a_valid_ucca_graph_the_tree_is_that_graph():
    codec = demo_codec("ucca")
    for example in demo_corpus().train:
        scores = codec.certain(codec.encode(example))
        assert codec.decode_well_formed(example.sentence, scores) == codec.decode(example.sentence, scores)


def ucca_scores(size, pointers, primary, remote=()):
    """From `{(source, target): (probability, label)}`, where the labels are CT, A and P."""
    layers = []
    for arcs in (primary, dict(remote)):
        names = {pair: label for pair, (_, label) in arcs.items()}
        layers.append(ArcScores.certain(Arcs.from_names(size, names, CODEC.edge_labels), 3))
        for pair, (probability, _) in arcs.items():
            layers[-1].edges[pair] = probability
    return UccaScores(pointers, *layers)


CODEC = UccaCodec(edge_labels=["CT", "A", "P"])


def edges(graph):
    return [(edge.source, edge.label + "*" * edge.is_remote, edge.target) for edge in graph.edges]


def test_a_weaker_top_a_second_parent_and_a_childless_unit_give_way():
    # <ROOT> • • Owls hunt
    tops = {(0, 1): (0.9, None), (0, 2): (0.8, None)}
    arcs = {(1, 2): (0.6, "A"), (1, 3): (0.7, "A"), (2, 3): (0.6, "P"), (1, 4): (0.3, "P")}
    scores = ucca_scores(5, (1, 1), tops | arcs)
    graph = CODEC.decode_well_formed(sentence("Owls hunt"), scores)
    assert (graph.tops, edges(graph)) == ([0], [(0, "A", 1), (0, "P", 2)])
    assert len(CODEC.decode(sentence("Owls hunt"), scores).tops) == 2


def test_the_weaker_remote_edge_of_a_cycle_through_a_compound_is_dropped():
    # <ROOT> • Barn owls hunt
    primary = {(0, 1): (1, None), (1, 2): (1, "A"), (2, 3): (1, "CT"), (1, 4): (1, "P")}
    scores = ucca_scores(5, (1,), primary, {(2, 4): (0.6, "A"), (4, 3): (0.8, "A"), (4, 1): (0.9, "A")})
    graph = CODEC.decode_well_formed(sentence("Barn owls hunt"), scores)
    assert edges(graph) == [(0, "A", 1), (0, "P", 2), (2, "A*", 1)]


def test_without_any_arc_the_likeliest_word_is_the_top():
    codec, one = demo_codec("psd"), sentence("Owls hunt !")
    scores = SdpScores(ArcScores(np.zeros((4, 4)), np.ones((4, 4, len(codec.edge_labels)))))
    scores.arcs.edges[0] = [0.4, 0.1, 0.2, 0.3]
    graph = codec.decode_well_formed(one, scores)
    assert (graph.tops, [node.label for node in graph.nodes]) == ([1], ["hunt"])
    assert codec.decode(one, scores).nodes == []


def test_without_any_predicate_eds_has_one_node_over_the_text():
    codec, one = demo_codec("eds"), sentence("Owls hunt")
    graph = codec.decode_well_formed(one, EdsScores(codec.draft(one, Graph("s", "dm")), []))
    assert (graph.tops, [(node.label, node.anchors) for node in graph.nodes]) == (
        [0],
        [("unknown", [(0, 9)])],
    )
