import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs import conllu, sdp
from hitachi_mrp.graphs.entries import Options
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.tokens import with_text
from tests.graphs.notations import isomorphic, mistakes, only_graph, sentences, words

TABLE = """#7
1 Cats cat NNS - - n:x ARG1
2 do _ _ - - _ _
3 nap nap VB + + v:e-i _
""".replace(" ", "\t")
NODES = [
    Node(0, "cat", [("pos", "NNS"), ("frame", "n:x")], [(0, 4)]),
    Node(2, "nap", [("pos", "VB"), ("frame", "v:e-i")], [(8, 11)]),
]
GRAPH = Graph("7", "dm", "Cats do nap", [2], NODES, [Edge(2, 0, "ARG1")])


@pytest.mark.parametrize("text", [TABLE, f"#SDP 2015\n{TABLE}\n", TABLE.replace("\n", "\t\n \n")])
def test_a_word_without_edges_is_no_node(text):
    assert only_graph(sdp, text) == GRAPH


def test_a_graph_is_written_as_its_table():
    assert sdp.encode(GRAPH) == TABLE


@pytest.mark.parametrize(("label", "framework"), [("BV", "dm"), ("ACT-arg", "psd"), ("verb_ARG1", "")])
def test_the_labels_show_the_framework(label, framework):
    assert only_graph(sdp, TABLE.replace("ARG1", label)).framework == framework


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("\tARG1", "", 2, "7 tab-separated columns, not 8"),
        ("2\tdo", "5\tdo", 3, "token 2 has the ID `5`"),
        ("VB\t+", "VB\tyes", 4, "must be + or -"),
        ("\tdo", "\t", 3, "column 2 is empty"),
    ],
)
def test_a_mistake_names_its_row(old, new, line, cause):
    ((at, problem),) = mistakes(sdp, TABLE.replace(old, new) + "\n" + TABLE)
    assert at == line
    assert cause in problem


@pytest.mark.parametrize(
    ("text", "anchors", "cause"),
    [
        (None, [(5, 8)], "give --text"),
        ("Cats nap", [], "node 1 has no anchors"),
        ("Cats nap", [(3, 8)], "overlaps"),
        ("Cats nap", [(5, 9)], "not a word of the text"),
    ],
)
def test_a_node_must_be_a_token(text, anchors, cause):
    with pytest.raises(UserError, match=cause):
        sdp.encode(Graph("7", "dm", text, nodes=[NODES[0], Node(1, "nap", anchors=anchors)]))


@st.composite
def graphs(draw):
    text, spans = draw(sentences())
    values = words.filter(lambda word: word != "_")
    nodes = [
        Node(
            at,
            draw(values),
            [(name, draw(values)) for name in ("pos", "frame")[: draw(st.integers(0, 2))]],
            [span],
        )
        for at, span in enumerate(spans)
        if at == 0 or draw(st.booleans())
    ]
    ids = st.sampled_from([node.id for node in nodes])
    edges = [Edge(*ends, draw(values)) for ends in draw(st.lists(st.tuples(ids, ids), unique=True))]
    return Graph(draw(words), "dm", text, draw(st.lists(ids, unique=True)), nodes, edges)


@given(graphs())
def test_any_graph_over_tokens_survives_writing_and_reading(graph):
    copy = with_text(only_graph(sdp, sdp.encode(graph)), graph.text)
    assert copy.id == graph.id
    assert isomorphic(copy, graph)


@pytest.mark.parametrize(
    "text",
    [
        TABLE.replace("#7\n", "#7\n# Cats do nap\n"),
        f"# Run 2 of my parser\n#draft\n{TABLE}\n# the end\n",
        TABLE.replace("2\tdo", "# an auxiliary\n2\tdo"),
        TABLE.replace("#7", "# sent_id = 7"),
        TABLE.replace("\t", "   "),
        f"#SDP 2015\n\ufeff#SDP 2015\n{TABLE}",
    ],
)
def test_comments_and_spaces_change_nothing(text):
    assert only_graph(sdp, text) == GRAPH


def test_a_graph_may_lack_its_id_or_its_rows():
    rows = TABLE.removeprefix("#7\n")
    entries = list(sdp.scan(f"{rows}\n{rows}#6\n\n{TABLE}"))
    found = [(entry.id, entry.has_id, len(entry.graph.nodes)) for entry in entries]
    assert found == [("1", False, 2), ("2", False, 2), ("6", True, 0), ("7", True, 2)]


def test_the_format_of_2014_has_no_frames():
    graph = only_graph(sdp, "#7\n1 Cats cat NNS - - ARG1\n2 nap nap VB + + _\n".replace(" ", "\t"))
    assert ([node.properties for node in graph.nodes], graph.edges) == (
        [[("pos", "NNS")], [("pos", "VB")]],
        [Edge(1, 0, "ARG1")],
    )


def test_a_word_that_is_spelled_like_a_label_shows_no_framework():
    assert only_graph(sdp, TABLE.replace("ARG1", "ACT-arg").replace("Cats", "BV")).framework == "psd"


@pytest.mark.parametrize(
    ("options", "framework", "notes"),
    [(Options("psd"), "psd", 1), (Options(default_framework="psd"), "dm", 0)],
)
def test_only_a_named_framework_overrules_the_labels(options, framework, notes):
    (entry,) = sdp.scan(TABLE, options)
    assert (entry.graph.framework, len(entry.notes)) == (framework, notes)


@given(graphs(), st.sampled_from(["dm", "psd", "pas"]))
def test_any_graph_over_tokens_survives_conllu(graph, framework):
    graph.framework = framework
    copy = with_text(only_graph(conllu, conllu.encode(graph)), graph.text)
    assert (copy.id, copy.framework) == (graph.id, framework)
    assert isomorphic(copy, graph)


def test_the_first_graphs_show_the_framework_of_the_rest(monkeypatch):
    monkeypatch.setattr(sdp, "_SURVEYED", 1)
    text = "#1\n1\tgo\tgo\tVB\t+\t+\t_\tACT-arg\n\n#2\n1\tgo\tgo\tVB\t+\t-\t_\n"
    assert [entry.graph.framework for entry in sdp.scan(text)] == ["psd", "psd"]
