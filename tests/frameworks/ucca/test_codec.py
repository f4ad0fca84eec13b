import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from hitachi_mrp.frameworks.arcs import Arcs, ArcScores
from hitachi_mrp.frameworks.codec import Lexicons, UnusableGraphError
from hitachi_mrp.frameworks.ucca.codec import UccaCodec, UccaScores, UccaTargets
from hitachi_mrp.frameworks.ucca.preprocess import interleave
from hitachi_mrp.graphs import mrp
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.text.sentence import Example
from tests.builders import sentence

LABELS = ["CT", "A", "P"]


def example(words, units, edges, text=None):
    """`units` lists each node's tokens, and node 0 is the top. A label with a star is remote."""
    words = sentence(words, text)
    nodes = [Node(id, anchors=[words.tokens[index].span for index in unit]) for id, unit in enumerate(units)]
    edges = [
        Edge(source, target, label.rstrip("*"), attributes=[("remote", True)] if "*" in label else [])
        for source, target, label in edges
    ]
    return Example(words, {"ucca": Graph("s", "ucca", words.text, [0], nodes, edges)})


def john():
    units = [[], [0], [], [1], [2], [3]]
    edges = [(0, 1, "A"), (0, 2, "P"), (2, 3, "C"), (2, 4, "A"), (2, 5, "C")]
    return example("John gave everything up", units, edges)


def encoded(case):
    """The pointers, and the primary and remote edges by name."""
    codec = UccaCodec.fit([case], Lexicons())
    targets = codec.encode(case)
    return targets.pointers, targets.primary.edges(codec.edge_labels), targets.remote.edges(codec.edge_labels)


def round_trip(case):
    codec = UccaCodec.fit([case], Lexicons())
    return UccaCodec.model_validate_json(codec.model_dump_json()).round_trip(case)


def predicted(words, pointers, primary, remote=None):
    size = 1 + len(words.split()) + len(pointers)
    arcs = [Arcs.from_names(size, names, LABELS) for names in (primary, remote or {})]
    return UccaCodec(edge_labels=LABELS).certain(UccaTargets(pointers, *arcs))


def decoded(words, scores):
    return UccaCodec(edge_labels=LABELS).decode(sentence(words), scores)


def test_equation_21():
    assert interleave(4, (1, 2)) == [0, None, 1, None, 2, 3, 4]
    assert encoded(john()) == ((1, 2), [(1, 2, "A"), (1, 3, "P"), (3, 4, "C"), (3, 5, "A"), (3, 6, "C")], [])
    assert UccaCodec.fit([john()], Lexicons()).encode(john()).primary.tops == [1]
    assert round_trip(john()) == john().graphs["ucca"]


def test_pointers_may_come_in_any_order():
    assert interleave(2, (2, 1, 2)) == [0, None, 1, None, None, 2]


def test_the_papers_exclamation_marks_are_merged_by_ct_edges_from_the_leftmost():
    edges = [(0, 1, "D"), (0, 2, "A"), (0, 3, "R"), (0, 4, "S"), (0, 5, "U")]
    units = [[], [0], [1], [2], [3], []]
    case = example("no feathers in stock ! ! ! !", units, edges, text="no feathers in stock!!!!")
    case.graphs["ucca"].nodes[5].anchors = [(20, 24)]
    assert encoded(case)[1][-4:] == [(1, 6, "U"), (6, 7, "CT"), (6, 8, "CT"), (6, 9, "CT")]
    assert [node.anchors for node in round_trip(case).nodes[5:]] == [[(20, 21), (21, 22), (22, 23), (23, 24)]]


def test_of_units_that_start_together_the_outer_comes_first():
    edges = [(0, 2, "H"), (2, 1, "A"), (1, 3, "E"), (1, 4, "C"), (2, 5, "P")]
    case = example("old dogs nap", [[], [], [], [0], [1], [2]], edges)
    assert encoded(case) == ((1, 1, 1), [(1, 2, "H"), (2, 3, "A"), (2, 6, "P"), (3, 4, "E"), (3, 5, "C")], [])


def test_a_remote_edge_keeps_its_label_and_does_not_move_the_start_of_a_span():
    edges = [(0, 1, "A"), (0, 2, "P"), (0, 3, "H"), (3, 4, "P"), (3, 1, "A*")]
    case = example("Ada left smiling", [[], [0], [1], [], [2]], edges)
    pointers, _, remote = encoded(case)
    assert (pointers, remote) == ((1, 3), [(4, 2, "A")])
    assert round_trip(case) == case.graphs["ucca"]


def test_parallel_edges_share_a_joined_label():
    case = example("bakers", [[], [0]], [(0, 1, "A"), (0, 1, "P")])
    assert encoded(case)[1] == [(1, 2, "A+P")]
    assert round_trip(case) == case.graphs["ucca"]


def test_a_discontinuous_terminal_with_a_child():
    case = example("Leeds , England", [[], [0, 2], [1]], [(0, 1, "A"), (1, 2, "U")])
    assert encoded(case)[1] == [(1, 2, "A"), (2, 3, "U"), (2, 4, "CT")]
    assert round_trip(case) == case.graphs["ucca"]


@pytest.mark.parametrize(
    ("anchors", "reason"),
    [
        ([(0, 2)], "tokenisation differs"),
        ([(90, 99)], "tokenisation differs"),
        ([(0, 9)], "share a token"),
        ([], "covers no token"),
    ],
)
def test_a_graph_that_does_not_fit_the_tokens_is_discarded(anchors, reason):
    broken = john()
    broken.graphs["ucca"].nodes[1].anchors = anchors
    codec = UccaCodec.fit([john(), broken], Lexicons())
    with pytest.raises(UnusableGraphError, match=reason):
        codec.encode(broken)
    assert codec.round_trip(broken).nodes == []


@pytest.mark.parametrize("label", ["CT", "A+P"])
def test_a_gold_label_cannot_pass_for_a_virtual_one(label):
    with pytest.raises(UnusableGraphError, match="reserved"):
        encoded(example("hi", [[], [0]], [(0, 1, label)]))


def test_an_edgeless_non_terminal_is_discarded_unless_it_is_a_top_but_tokens_stay():
    graph = decoded("a b", predicted("a b", (1, 2), {(0, 1): None}))
    assert graph.tops == [0]
    assert [node.anchors for node in graph.nodes] == [[], [(0, 1)], [(2, 3)]]


def test_a_chain_of_ct_edges_is_one_unit_that_inherits_its_tokens_edges():
    arcs = {(2, 3): "CT", (3, 4): "CT", (2, 4): "P", (1, 3): "A", (1, 4): "P"}
    graph = decoded("a b c", predicted("a b c", (1,), arcs))
    assert [node.anchors for node in graph.nodes] == [[], [(0, 1), (2, 3), (4, 5)]]
    assert graph.edges == [Edge(0, 1, "A")]


def test_ct_from_a_non_terminal_or_on_a_remote_edge_gives_way_to_the_next_label():
    scores = predicted("a b", (1,), {(1, 2): "CT"}, {(2, 3): "CT"})
    scores.primary.labels[1, 2] = [0.6, 0.1, 0.3]
    scores.remote.labels[2, 3] = [0.6, 0.3, 0.1]
    assert decoded("a b", scores).edges == [Edge(0, 1, "P"), Edge(1, 2, "A", attributes=[("remote", True)])]


def member(pointers, probability):
    size = 3 + len(pointers)
    primary = ArcScores(np.full((size, size), probability), np.full((size, size, 3), probability))
    return UccaScores(pointers, primary, ArcScores(primary.edges / 2, primary.labels))


def test_the_vote_averages_only_the_members_with_the_most_popular_pointers():
    vote = UccaCodec(edge_labels=LABELS).combine([member((2,), 1.0), member((1,), 0.25), member((1,), 0.75)])
    assert vote.pointers == (1,)
    assert (vote.primary.edges == 0.5).all() and (vote.primary.labels[0, 1] == 0.5).all()
    assert (vote.remote.edges == 0.25).all()


def test_a_tied_vote_goes_to_the_earliest_member():
    members = [member(pointers, 1.0) for pointers in [(2,), (1, 1), (1, 1), (2,)]]
    assert UccaCodec(edge_labels=LABELS).combine(members).pointers == (2,)


@given(data=st.data(), labels=st.sampled_from([["CT"], ["CT", "A", "A+P"]]))
def test_any_scores_decode_to_a_well_formed_graph(data, labels):
    words = sentence(" ".join(data.draw(st.lists(st.sampled_from(["go", "CT", "<ROOT>", "+"]), max_size=5))))
    count = len(words.tokens)
    pointers = tuple(data.draw(st.lists(st.integers(1, count), max_size=4))) if count else ()
    size = 1 + count + len(pointers)

    def draw(*shape):
        elements = st.floats(0, 1, width=32) | st.just(np.nan)
        return data.draw(arrays(np.float32, (size, size, *shape), elements=elements))

    scores = UccaScores(pointers, ArcScores(draw(), draw(len(labels))), ArcScores(draw(), draw(len(labels))))
    graph = UccaCodec(edge_labels=labels).decode(words, scores)

    assert mrp.decode(mrp.encode(graph)) == graph
    assert sorted(span for node in graph.nodes for span in node.anchors) == [
        each.span for each in words.tokens
    ]
    edges = [(edge.source, edge.target, edge.label, edge.is_remote) for edge in graph.edges]
    assert len(set(edges)) == len(edges)
    assert all(source != target and label in ("A", "P") for source, target, label, _ in edges)


@given(data=st.data(), count=st.integers(1, 7))
def test_any_tree_survives_the_round_trip(data, count):
    """The trees can be discontinuous, and can have chains of units over one span."""
    parents = [data.draw(st.integers(0, unit)) for unit in range(data.draw(st.integers(0, 3)))]
    inner = len(parents) + 1
    homes = [*range(inner), *data.draw(st.lists(st.integers(0, inner - 1), min_size=count, max_size=count))]
    parents += data.draw(st.permutations(homes))  # so every unit has a token
    edges = [(parent, child, f"E{child}") for child, parent in enumerate(parents, start=1)]
    case = example(" ".join("w" * len(homes)), [[]] * inner + [[index] for index in range(len(homes))], edges)

    def described(graph):
        names = {graph.tops[0]: "top"} | {edge.target: edge.label for edge in graph.edges}
        anchors = {names[node.id]: node.anchors for node in graph.nodes}
        return anchors, {edge.label: names[edge.source] for edge in graph.edges}

    assert described(round_trip(case)) == described(case.graphs["ucca"])
    assert list(encoded(case)[0]) == sorted(encoded(case)[0])
