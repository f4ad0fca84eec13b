import penman as library
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs import penman
from hitachi_mrp.graphs.entries import Options
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.penman import decode
from tests.graphs.notations import isomorphic, mistakes, only_graph, strings, words


def test_constants_become_properties_and_wiki_is_dropped():
    text = '(s / sing-01 :polarity - :ARG0 (p / person :wiki - :name (n / name :op1 "p" :op2 2.50)))'
    assert decode(text, "1", "A text.") == Graph(
        "1",
        "amr",
        "A text.",
        tops=[0],
        nodes=[
            Node(0, "sing-01", [("polarity", "-")]),
            Node(1, "person"),
            Node(2, "name", [("op1", "p"), ("op2", "2.50")]),
        ],
        edges=[Edge(0, 1, "ARG0"), Edge(1, 2, "name")],
    )


def test_a_variable_can_be_used_before_its_node():
    graph = decode("(w / want-01 :ARG0 c :ARG1 (s / sleep-01 :ARG0 (c / cat)))", "1", None)
    assert graph.edges == [Edge(0, 2, "ARG0"), Edge(0, 1, "ARG1"), Edge(1, 2, "ARG0")]


def test_a_concept_that_is_spelled_like_a_variable_is_no_edge():
    graph = decode("(i / i)", "1", None)
    assert (graph.nodes, graph.edges) == ([Node(0, "i")], [])


@pytest.mark.parametrize(
    ("role", "normal"),
    [("ARG0", None), ("ARG0-of", "ARG0"), ("mod", "domain"), ("domain", None), ("prep-on-behalf-of", None)],
)
def test_an_inverse_role_keeps_its_direction_and_names_its_normal(role, normal):
    assert decode(f"(a / cat :{role} (b / dog))", "1", None).edges == [Edge(0, 1, role, normal)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not PENMAN"),
        ("(c / cat", "not PENMAN"),
        ("(c / cat :mod (c / small))", "one variable to two nodes"),
        ("(c / cat :mod)", "nothing after :mod"),
        ("(c)", "without a concept"),
    ],
)
def test_bad_notation_is_refused(text, cause):
    with pytest.raises(UserError, match=f"graph 7 .*{cause}"):
        decode(text, "7", None)


def flat(graph):
    return " ".join(penman.encode(graph).split())


@pytest.mark.parametrize(
    "text",
    [
        "# A release (1 of 2)\n\n# ::id a ::date today\n# ::snt Cats :) nap\n(c / cat)\n\n(d / dog)\n# end\n",
        "# ::id a\n\n# ::snt Cats :) nap\n\n(c /\n\n  # (a remark\n  cat)\n\n\n(d / dog)",
        "  #::snt Cats :) nap\n  # ::id a \n(c / cat) # a remark\n\n(d / dog)",
    ],
    ids=["header", "blank lines", "indented"],
)
def test_metadata_gives_the_id_and_the_text(text):
    read = [(each.graph.id, each.graph.text, each.graph.nodes[0].label) for each in penman.scan(text)]
    assert read == [("a", "Cats :) nap", "cat"), ("2", None, "dog")]


def test_what_is_left_out_is_noted():
    (entry,) = penman.scan('# ::date today\n(c / cat~e.1 :wiki - :mod~2 (b / big) :value "a~1"~e.3,4)')
    assert entry.graph.nodes == [Node(0, "cat", [("value", "a~1")]), Node(1, "big")]
    assert entry.graph.edges == [Edge(0, 1, "mod", "domain")]
    assert {note.split()[2] for note in entry.notes} == {"metadata", "alignments", ":wiki,"}


@pytest.mark.parametrize(
    ("broken", "line"),
    [
        ("# ::id b\n(c / cat\n  :mod (s / small)", 5),
        ("(c / cat\n  small)", 4),
        ('(c / cat :value "open)', 3),
        ("stray words", 3),
        (")", 3),
        ("# ::id b\n# ::snt No graph follows.", 3),
    ],
)
def test_a_broken_graph_is_named_and_hides_no_other(broken, line):
    text = f"(a / ant)\n\n{broken}\n\n# ::id z\n(z / zebra)\n"
    assert [at for at, _ in mistakes(penman, text)] == [line]
    assert [entry.graph.nodes[0].label for entry in penman.scan(text) if entry.graph] == ["ant", "zebra"]


def test_names_are_quoted_and_numbers_and_signs_are_not():
    nodes = [
        Node(0, "nap-01", [("polarity", "-"), ("quant", 2), ("value", "n2")]),
        Node(1, "name", [("op1", "7")]),
    ]
    assert flat(Graph("s", "amr", "No.", [0], nodes, [Edge(0, 1, "name")])) == (
        '# ::id s # ::snt No. (n / nap-01 :polarity - :quant 2 :value "n2" :name (n2 / name :op1 "7"))'
    )


@pytest.mark.parametrize(
    ("role", "turned"),
    [("ARG0", "ARG0-of"), ("ARG0-of", "ARG0"), ("mod", "domain"), ("prep-out-of", "prep-out-of-of")],
)
def test_an_edge_into_the_top_is_turned_round(role, turned):
    graph = Graph("s", "amr", None, [0], [Node(0, "cat"), Node(1, "dog")], [Edge(1, 0, role)])
    assert flat(graph) == f"# ::id s (c / cat :{turned} (d / dog))"


def test_an_empty_graph_survives():
    assert only_graph(penman, penman.encode(Graph("s", "amr", ""))) == Graph("s", "amr", "")


@pytest.mark.parametrize(
    ("tops", "cause"), [([], "0 tops"), ([0, 1], "2 tops"), ([0], "node 1 is not connected")]
)
def test_a_graph_that_is_not_rooted_is_refused(tops, cause):
    with pytest.raises(UserError, match=cause):
        penman.encode(Graph("s", "amr", None, tops, [Node(0, "cat"), Node(1, "dog")]))


@st.composite
def connected_graphs(draw):
    size = draw(st.integers(1, 6))
    properties = st.lists(st.tuples(st.sampled_from(["op1", "polarity", "mode"]), strings), max_size=2)
    nodes = [Node(at, draw(strings), draw(properties)) for at in range(size)]
    ends = [draw(st.permutations([at, draw(st.integers(0, at - 1))])) for at in range(1, size)]
    ends += draw(st.lists(st.tuples(*[st.integers(0, size - 1)] * 2), max_size=3))
    roles = st.sampled_from(["ARG0", "ARG1-of", "mod", "domain", "prep-out-of", "instance", "кто"])
    edges = [Edge(*pair, role := draw(roles), penman.normal_role(role)) for pair in ends]
    text = " ".join(draw(st.lists(words | st.just("x ::id\u2028y"), max_size=4)))
    return Graph("s.1", "amr", text, [draw(st.integers(0, size - 1))], nodes, edges)


@given(connected_graphs())
def test_any_connected_graph_survives_writing_and_reading(graph):
    notation = penman.encode(graph)
    copy = only_graph(penman, notation)
    assert (copy.id, copy.text) == (graph.id, graph.text)
    assert isomorphic(copy, graph)
    (tree,) = library.iterparse(notation.split("\n"))
    assert len(tree.nodes()) == len(graph.nodes)


def read(text, **options):
    return list(penman.scan(text, Options(**options)))


@pytest.mark.parametrize(
    "text",
    [
        '(n / name # a remark (\n  :op1 "New # York" :mod n) # done',
        '(n\xa0/\u3000name\u2003:op1 "New # York"\xa0:mod\u200b n\xa0)',
        "(n / name :op1 “New # York” :mod n)",
        "(n / name :op1 „New # York“ :mod n)",
        '# title\n\ufeff(n / name\n:op1 "New # York"\n:mod n)',
    ],
    ids=["comments", "odd spaces", "curly quotes", "German quotes", "joined files"],
)
def test_what_editors_do_to_a_graph_changes_nothing(text):
    assert only_graph(penman, text) == only_graph(penman, '(n / name :op1 "New # York" :mod n)')


def test_a_string_keeps_its_odd_spaces_and_quotes():
    assert only_graph(penman, '(n / name :op1 "“a\xa0b”")').nodes[0].get("op1") == "“a\xa0b”"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("(a / ant)\n(b / bee)\n(c / cat) (d / dog)", [None] * 4),
        ("(a / ant)\n(b / bee)\n\n(c / cat)", [2, None]),
        ("# ::id 1\n(a / ant) (b / bee)", [2]),
        ("(a / ant)\n  :mod (b / big))\n\n(c / cat)", [2, None]),
        ("(a / ant))\n(b / bee\n(c / cat)", [1, 2, None]),
        ("(a / ant)\n\nNone\n\nNone\n\n(c / cat)", [None, 3, 5, None]),
        ("# ::snt A\n(a / ant)\nNone\n# ::snt C\n# ::snt D\n(d / dog)", [None, 3, 4, None]),
        ("(a / ant :mod\n(b / bee)\n(c / cat :mod\n(d / dog)", [1, None, 3, None]),
        ("(a / ant :mod\n(b / big)\n:quant\n(m / many))", [None]),
    ],
    ids=[
        "a graph a line",
        "two roots",
        "one id",
        "closed early",
        "unbalanced",
        "failures",
        "no blank lines",
        "cut off",
        "flush left",
    ],
)
def test_each_graph_is_one_entry_however_it_is_broken(text, lines):
    assert [None if entry.graph else entry.line for entry in read(text)] == lines


def test_a_broken_graph_keeps_its_id_and_text():
    one, other = read("# ::id a\n# ::snt Ants.\n(a / ant\n\n# ::tok Bees .\n(b / bee")
    assert (one.id, one.has_id, one.text, one.is_joined, one.framework) == ("a", True, "Ants.", False, "amr")
    assert (other.id, other.has_id, other.text, other.is_joined) == ("2", False, "Bees .", True)


@pytest.mark.parametrize(
    ("branch", "is_fault"),
    [
        (":ARG0 c2", True),
        (":ARG1-of x", True),
        (":poss vv3", True),
        (":poss var12", True),
        (":time s2t3", True),
        (":ARG0 cat", True),
        (":ARG2 -", False),
        (':ARG0 "c2"', False),
        (":li a", False),
        (":mode imperative", False),
    ],
)
def test_an_undefined_variable_is_a_fault_of_a_graph_that_is_still_read(branch, is_fault):
    (entry,) = read(f"(n / nap-01 {branch})")
    assert (bool(entry.problems), bool(entry.notes), len(entry.graph.nodes[0].properties)) == (
        is_fault,
        is_fault,
        1,
    )


def test_the_root_token_of_a_transition_based_parser_is_no_word():
    assert read("# ::tok Ants nap . <ROOT>\n(a / ant)")[0].text == "Ants nap ."


def test_wiki_can_be_kept():
    (entry,) = read('(c / city :wiki "Turku")', keep_wiki=True)
    assert (entry.graph.nodes[0].properties, entry.notes) == ([("wiki", "Turku")], [])


def test_amr_and_eds_are_told_apart_graph_by_graph():
    text = "(e2 / _rain_v_1)\n\n(r / rain-01)\n\n(x / pron :BV-of (q / pronoun_q))"
    assert [entry.framework for entry in read(text, framework="amr")] == ["eds", "amr", "eds"]
    assert [read("(x / thing)", framework=name)[0].framework for name in ("", "eds")] == ["amr", "eds"]
