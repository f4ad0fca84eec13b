import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.penman import decode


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
