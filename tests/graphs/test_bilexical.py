import random

import pytest

from hitachi_mrp.corpora.demo import _ucca
from hitachi_mrp.graphs.bilexical import (
    PRIORITY,
    Dependency,
    Remote,
    from_dependencies,
    to_dependencies,
    to_remotes,
)
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.tokens import joined_spans
from hitachi_mrp.graphs.validation import problems
from tests.builders import sentence
from tests.graphs.notations import chain, isomorphic


def graph_of(text, notation):
    """In the demo corpus's notation."""
    return _ucca(notation, sentence(text))


def dependencies_of(notation):
    """`2:A 0:H`, as in CoNLL-U."""
    pairs = (item.split(":") for item in notation.split())
    return [Dependency(int(head) - 1 if int(head) else None, label) for head, label in pairs]


def rebuilt(text, dependencies, remotes=()):
    return from_dependencies("7", text, joined_spans(text.split()), dependencies, remotes)


@pytest.mark.parametrize(
    ("text", "notation", "dependencies", "back"),
    [
        ("Ann naps .", "H[A:Ann P:naps U:.]", "2:A 0:H 2:U", None),
        ("Ann Lee naps", "H[A:Ann+Lee P:naps]", "3:A 1:Terminal 0:H", None),
        ("see tea and jam", "H[P:see A[C:tea N:and C:jam]]", "0:H 1:A 2:N 2:C", None),
        ("Ann glad", "H[A:Ann S:glad]", "2:A 0:H", "H[A:Ann P:glad]"),
        ("Ann has left", "H[A:Ann P[F:has C:left]]", "3:A 3:F 0:H", "H[A:Ann F:has P:left]"),
        ("if wet stay", "L:if H:wet H:stay", "3:L 0:H 2:H", "H[L:if H:wet] H:stay"),
        (
            "Ann naps and Bo reads",
            "H[A:Ann P:naps] L:and H[A:Bo P:reads]",
            "2:A 0:H 5:L 5:A 2:H",
            "H[A:Ann H:naps L:and] H[A:Bo P:reads]",
        ),
    ],
)
def test_the_scheme_and_what_it_loses(text, notation, dependencies, back):
    found = to_dependencies(graph_of(text, notation), joined_spans(text.split()))
    assert found == dependencies_of(dependencies)
    assert isomorphic(rebuilt(text, found), graph_of(text, back or notation))


def test_the_head_is_the_leftmost_of_equals_in_any_order_of_edges():
    graph = graph_of("tea and jam", "H[C:jam N:and C:tea]")
    assert to_dependencies(graph, joined_spans(["tea", "and", "jam"])) == dependencies_of("0:H 1:N 1:C")


def test_a_remote_edge_is_kept_only_to_the_highest_unit_of_a_token():
    text = "Ann likes hot tea"
    graph = graph_of(text, "H[A:Ann P:likes A[E[S:hot A*tea D*Ann] C:tea]]")
    spans = joined_spans(text.split())
    assert to_remotes(graph, spans) == [Remote(2, 0, "D")]
    back = rebuilt(text, to_dependencies(graph, spans), to_remotes(graph, spans))
    remote = [edge for edge in back.edges if edge.is_remote]
    assert [(back.nodes[edge.source].anchors, back.nodes[edge.target].anchors) for edge in remote] == [
        ([spans[2]], [spans[0]])
    ]


def test_tokens_outside_the_graph_depend_on_the_root():
    spans = joined_spans(["oh", "go", "!"])
    assert to_dependencies(graph_of("oh go !", "H:go"), spans) == dependencies_of("2:F 0:H 2:U")
    assert to_dependencies(Graph("7", "ucca", "oh go !"), spans) == dependencies_of("0:H 1:F 1:U")


def test_a_cyclic_or_deep_graph_still_gives_a_tree():
    nodes = [Node(0, anchors=[(0, 1)]), Node(1, anchors=[(2, 3)]), Node(2)]
    ring = Graph("7", "ucca", "a b", [2], nodes, [Edge(2, 0, "H"), Edge(0, 1, "A"), Edge(1, 2, "C")])
    assert to_dependencies(ring, [(0, 1), (2, 3)]) == dependencies_of("2:Terminal 0:H")
    assert to_dependencies(chain("ucca", 3000), [(0, 4)]) == dependencies_of("0:A")


@pytest.mark.parametrize(
    ("dependencies", "notation"),
    [
        ("2:A 1:E 0:H", "E[A:a P:b] H:c"),
        ("1:A 2:Terminal 9:U", "A:a H:b U:c"),
        ("0:H 1:Terminal 2:A", "H[P:a+b A:c]"),
        ("0:H 1:U 2:E", "H[C:a U:b E:c]"),
    ],
)
def test_what_is_no_tree_of_units_is_mended(dependencies, notation):
    assert isomorphic(rebuilt("a b c", dependencies_of(dependencies)), graph_of("a b c", notation))


@pytest.mark.parametrize("seed", range(4))
def test_any_dependencies_give_a_valid_graph_with_each_token_once(seed):
    draw = random.Random(seed)
    for size in [*range(9)] * 30 + [60, 500]:
        labels = draw.choice(
            [[*PRIORITY, "", "<UNK>"], ["H", "L", "U", "Terminal", "A"], ["Terminal"], ["U"]]
        )
        heads = [None, *range(-1, size + 1)]
        dependencies = [Dependency(draw.choice(heads), draw.choice(labels)) for _ in range(size)]
        remotes = [
            Remote(draw.randint(0, size), draw.randint(0, size), draw.choice(labels)) for _ in range(3)
        ]
        graph = rebuilt(" ".join("w" * size), dependencies, remotes)
        assert problems(graph) == []
        assert sorted(span for node in graph.nodes for span in node.anchors) == joined_spans("w" * size)


@pytest.mark.parametrize("label", ["A", "Terminal", "U", "L"])
def test_a_ring_longer_than_the_stack_is_cut(label):
    ring = [Dependency((token + 1) % 1500, label) for token in range(1500)]
    assert problems(rebuilt(" ".join("w" * 1500), ring)) == []
