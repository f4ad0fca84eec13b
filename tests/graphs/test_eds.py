import pytest
from delphin.codecs import eds as library
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.graphs import eds
from hitachi_mrp.graphs.conversion import losses
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from tests.graphs.notations import isomorphic, mistakes, only_graph, strings

NOTATION = '#7\n{e2:\n x4:named<0:3>("Zoë {}")[]\n e2:_nap_v_1<4:9>[ARG1 x4]\n}\n'
NODES = [Node(0, "named", [("carg", "Zoë {}")], [(0, 3)]), Node(1, "_nap_v_1", [], [(4, 9)])]
GRAPH = Graph("7", "eds", None, [1], NODES, [Edge(1, 0, "ARG1")])


@pytest.mark.parametrize("text", [NOTATION, NOTATION.replace("\n", " "), NOTATION.replace("\n", "\n\n")])
def test_a_constant_argument_becomes_a_property(text):
    assert only_graph(eds, text) == GRAPH


def test_graphs_without_an_identifier_are_numbered():
    assert [entry.graph.id for entry in eds.scan("{e: e:rain<0:4>[]} {}\n{e: e:snow[]}")] == ["1", "2", "3"]


def test_variable_properties_are_kept_and_the_rest_is_noted():
    (entry,) = eds.scan("{e: e:Rain<@3>{e TENSE past}[]}")
    assert entry.graph.nodes == [Node(0, "rain", [("TENSE", "past")])]
    assert len(entry.notes) == 3


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("]\n}", "]", 1, "incomplete"),
        ("[ARG1 x4]", "[ARG1]", 4, "not EDS"),
        ("ARG1 x4", "ARG1 x5", 1, "x5, which is no node"),
        ("{e2", "{e3", 1, "e3, which is no node"),
        ("ARG1 x4", "ARG1 x4, ARG1 e2", 1, "the same role twice"),
        (" x4:", " e2:", 1, "one identifier to two nodes"),
        (NOTATION, "#7\n", 1, "incomplete"),
        (NOTATION, "#7\n{e2:", 1, "incomplete"),
        (NOTATION, "stray words", 1, "not EDS"),
    ],
)
def test_a_broken_graph_is_named_and_hides_no_other(old, new, line, cause):
    text = f"{NOTATION.replace(old, new)}\n{NOTATION}"
    ((at, problem),) = mistakes(eds, text)
    assert at == line
    assert cause in problem
    assert [entry.graph for entry in eds.scan(text)] == [None, GRAPH]


@st.composite
def graphs(draw, labels):
    size = draw(st.integers(1, 5))
    ids = st.integers(0, size - 1)
    cargs = st.lists(st.tuples(st.just("carg"), strings), max_size=1)
    nodes = [Node(at, draw(labels), draw(cargs), [(draw(ids), 9)]) for at in range(size)]
    slots = draw(st.lists(st.tuples(ids, st.sampled_from(["ARG1", "BV", "L-INDEX"])), unique=True))
    edges = [Edge(source, draw(ids), role) for source, role in slots]
    return Graph("s.1", "eds", None, draw(st.lists(ids, max_size=1)), nodes, edges)


@given(graphs(st.sampled_from(["_and/or_c", '_"_n_1', "_猫_n_1", "_кошка_n", "udef_q", "_1", "_a+b_p"])))
def test_any_graph_of_predicates_survives_writing_and_reading(graph):
    assert isomorphic(only_graph(eds, eds.encode(graph)), graph)


@given(graphs(strings))
def test_a_label_that_is_no_predicate_changes_alone_and_is_reported(graph):
    copy = only_graph(eds, eds.encode(graph))
    changed = [node.label for node in copy.nodes] != [node.label for node in graph.nodes]
    assert losses(graph, copy) == ["some labels"] * changed


def test_pydelphin_reads_the_output():
    (structure,) = library.loads(eds.encode(GRAPH))
    assert (structure.identifier, structure[structure.top].predicate) == ("7", "_nap_v_1")
