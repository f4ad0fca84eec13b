"""Section 7.1's conversion to a tree, and section 7.3's spanning tree."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.frameworks.amr.tree import TreeNode, from_tree, to_tree
from hitachi_mrp.frameworks.arcs import maximum_spanning_tree
from hitachi_mrp.graphs.graph import Edge, Graph
from tests.frameworks.amr.builders import amr, content


def rebuilt(tree):
    graph = Graph("s", "amr")
    from_tree([TreeNode(*node) for node in tree], graph)
    return graph


@pytest.mark.parametrize(
    ("notation", "tree"),
    [
        (
            "(s / see :time (n / now) :ARG0 (c / cat :mod (r / red) :mod (b / big)))",
            [("see",), ("cat", 0, "ARG0"), ("big", 1, "mod"), ("red", 1, "mod"), ("now", 0, "time")],
        ),
        ("(a / and :op10 (x / ant) :op2 (y / bee))", [("and",), ("bee", 0, "op2"), ("ant", 0, "op10")]),
        (
            "(w / want :ARG1 (g / go :ARG0 (c / cat :quant 2)) :ARG0 c)",
            [("want",), ("cat", 0, "ARG0"), ("2", 1, "quant"), ("go", 0, "ARG1"), ("cat", 3, "ARG0", 1)],
        ),
        ("(s / see :ARG0 (c / cat) :ARG1 (d / cat))", [("see",), ("cat", 0, "ARG0"), ("cat", 0, "ARG1")]),
        (
            "(c / cat :ARG0-of (l / lick :ARG1 c))",
            [("cat",), ("lick", 0, "ARG0-of"), ("cat", 1, "ARG1", 0)],
        ),
        (
            "(g / go :polarity - :mode imperative :ARG1 (f / fast :polarity -))",
            [
                ("go",),
                ("fast", 0, "ARG1"),
                ("-", 1, "polarity"),
                ('"imperative"', 0, "mode"),
                ("-", 0, "polarity"),
            ],
        ),
    ],
    ids=["pre-order", "numbered roles", "reentrancy", "namesakes", "cycle", "properties"],
)
def test_tree_and_its_inverse(notation, tree):
    assert to_tree(amr(notation)) == [TreeNode(*node) for node in tree]
    assert content(rebuilt(tree)) == content(amr(notation))


def test_the_tree_does_not_depend_on_the_order_of_the_edges():
    graph = amr("(s / see :ARG1 (d / dog :poss (c / cat)) :ARG0 c :mod (a / also) :mod (j / just))")
    tree = to_tree(graph)
    graph.edges.reverse()
    assert to_tree(graph) == tree


@pytest.mark.parametrize(
    ("role", "inverse"), [("ARG0", "ARG0-of"), ("part-of", "part"), ("domain", "mod"), ("mod", "domain")]
)
def test_an_edge_towards_the_top_is_inverted(role, inverse):
    graph = amr("(c / cat)")
    graph.edges.append(Edge(graph.add_node("other").id, 0, role))
    assert to_tree(graph) == [TreeNode("cat"), TreeNode("other", 0, inverse)]


@pytest.mark.parametrize(
    ("role", "normal"),
    [
        ("ARG1-of", "ARG1"),
        ("mod", "domain"),
        ("consist-of", "consist"),
        ("ARG1", None),
        ("prep-out-of", None),
    ],
)
def test_inverted_edges_carry_their_normal_role(role, normal):
    assert rebuilt([("cat",), ("dog", 0, role)]).edges == [Edge(0, 1, role, normal)]


def test_merging_replicas_leaves_no_loop_and_no_duplicate():
    tree = [
        ("see",),
        ("cat", 0, "ARG0"),
        ("cat", 0, "ARG0", 1),
        ("see", 1, "ARG0-of", 0),
        ("cat", 1, "mod", 1),
        ("2", 1, "quant"),
        ("2", 2, "quant"),
    ]
    assert content(rebuilt(tree)) == content(amr("(s / see :ARG0 (c / cat :quant 2))"))


def test_a_cycle_of_best_parents_is_broken_where_it_costs_least():
    # 1 and 2 prefer each other. Entering at 1 gives 5 + 8; at 2, the root's heavier edge, only 6 + 6.
    weights = np.array([[0, 5, 6], [0, 0, 8], [0, 6, 0]])
    assert maximum_spanning_tree(weights) == [-1, 0, 1]


@given(st.integers(2, 12), st.integers(0, 1000))
def test_the_spanning_tree_is_as_heavy_as_that_of_networkx(size, seed):
    weights = np.random.default_rng(seed).integers(1, 30, (size, size))
    weights += weights.T  # mutual preferences make nested cycles
    dense = nx.DiGraph()
    dense.add_weighted_edges_from(
        (i, j, weights[i, j]) for i in range(size) for j in range(1, size) if i != j
    )
    tree = dense.edge_subgraph((p, c) for c, p in enumerate(maximum_spanning_tree(weights)) if c)
    assert len(tree) == size
    assert nx.is_arborescence(tree)
    assert tree.size("weight") == nx.maximum_spanning_arborescence(dense).size("weight")
