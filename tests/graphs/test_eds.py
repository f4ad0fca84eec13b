from dataclasses import replace

import pytest
from delphin.codecs import eds as library
from delphin.codecs import edsjson, edspenman
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.graphs import eds, penman
from hitachi_mrp.graphs.conversion import losses
from hitachi_mrp.graphs.formats import FORMATS, read_graphs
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


@pytest.mark.parametrize(
    "text",
    [
        f"# My graphs {{draft}}\n\n{NOTATION}# the end\n",
        NOTATION.replace("#7\n", "#7\n# Zoë naps.\n"),
        NOTATION.replace("[]\n", "[] # a name\n  # a verb\n").replace("\n}", "\n} # done"),
        f";;; exported\n{NOTATION}",
        f"#note\n\ufeff{NOTATION}",
    ],
)
def test_comments_are_skipped(text):
    assert only_graph(eds, text) == GRAPH


@pytest.mark.parametrize(
    "predicate", ["_9:15/cd_u_unknown", "_1,5/cd_u_unknown", "_[sic](a)/nn_u_unknown", "_a:b_n_1"]
)
def test_an_unknown_word_can_hold_the_marks_of_the_notation(predicate):
    graph = only_graph(eds, NOTATION.replace("_nap_v_1", predicate))
    assert (graph.nodes[1], graph.edges) == (Node(1, predicate, [], [(4, 9)]), GRAPH.edges)


def test_pydelphins_penman_has_unknown_words_without_quotes():
    notation = '{e2: e2:_glorp/vb_u_unknown<0:5>[ARG1 x] x:named<6:9>("/ _a/b_u_unknown")[]}'
    written = edspenman.dumps(library.loads(notation))
    assert isomorphic(only_graph(penman, written), only_graph(eds, notation))


RICH = """{e2: _1:proper_q<0:3>[BV x]
 x:named<0:3>("Zoë"){x PERS 3, NUM sg}[] e2:_nap_v_1<4:9>{e TENSE pres, PERF -}[ARG1 x] e3:neg[ARG1 e2]}"""


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(("name", "codec"), [("penman", edspenman), ("eds-json", edsjson)])
def test_pydelphins_other_notations_are_read_and_written(tmp_path, name, codec, indent):
    graph = only_graph(eds, RICH)
    (tmp_path / "in.txt").write_text(codec.dumps(library.loads(RICH) * 2, indent=indent), encoding="utf-8")
    copies = read_graphs(tmp_path / "in.txt")
    assert [(copy.framework, isomorphic(copy, graph)) for copy in copies] == [("eds", True)] * 2
    (structure,) = codec.loads(FORMATS[name].dumps([FORMATS[name].encode(graph)]))
    for node in structure.nodes:
        node.type = "u" if node.properties else None  # the native notation needs one
    assert isomorphic(only_graph(eds, library.encode(structure)), graph)


@given(graphs(strings))
def test_any_graph_survives_json(graph):
    assert only_graph(FORMATS["eds-json"], eds.encode_json(graph)) == replace(
        graph, edges=sorted(graph.edges, key=lambda edge: edge.source)
    )


@given(graphs(strings))
def test_any_connected_graph_survives_penman(graph):
    top = graph.add_node("_and_c")
    graph.tops = [top.id]
    graph.edges += [Edge(node.id, top.id, "R-HNDL") for node in graph.nodes[:-1]]
    assert isomorphic(only_graph(penman, penman.encode(graph)), graph)
