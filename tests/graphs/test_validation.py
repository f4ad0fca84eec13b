from dataclasses import replace

import pytest

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.graphs.graph import FRAMEWORKS, Edge, Graph, Node
from hitachi_mrp.graphs.validation import problems
from tests.graphs.notations import chain

REMOTE = [("remote", True)]
NODES = [Node(0, "cat", anchors=[(0, 4)]), Node(1, "nap", anchors=[(5, 8)]), Node(2, "dot", anchors=[(8, 9)])]
EDGES = [Edge(1, 0, "A"), Edge(1, 2, "U")]


def graph(framework, **changes):
    return replace(Graph("7", framework, "Cats nap.", [1], NODES, EDGES), **changes)


def last_node(*parts):
    return {"nodes": [*NODES[:2], Node(2, *parts)]}


def more(*edges):
    return {"edges": [*EDGES, *edges]}


@pytest.mark.parametrize(
    "well_formed",
    [
        *map(graph, FRAMEWORKS),
        graph("dm", tops=[], edges=[]),
        graph("psd", tops=[0, 1]),
        graph("drg", **last_node(), **more(Edge(0, 1))),
        graph("amr", **more(Edge(0, 1, "ARG0"))),
        graph("amr", edges=[Edge(0, 1, "ARG0"), Edge(2, 0, "mod")]),
        graph("ucca", **more(Edge(1, 0, "P"), Edge(2, 0, "A", None, REMOTE))),
        graph("eds", text=None, **last_node("dot", [], [(80, 90)])),
        *(Graph("7", framework, text) for framework in ("ucca", "amr") for text in (None, "", "?!")),
    ],
)
def test_what_a_framework_allows(well_formed):
    assert problems(well_formed) == []


@pytest.mark.parametrize(
    ("framework", "changes", "causes"),
    [
        ("DM", {}, ["should be written `dm`"]),
        ("dm", {"nodes": [*NODES, NODES[0]]}, ["node 0 comes twice"]),
        ("dm", more(Edge(1, 0, "A")), ["the A edge from 1 to 0 comes more than once"]),
        ("dm", more(Edge(8, 9, "A")), ["needs node 8", "needs node 9"]),
        ("dm", more(Edge(0, 1)), ["the edge from 0 to 1 has no label"]),
        ("dm", {"tops": [1, 1, 9]}, ["a top is node 9", "node 1 is listed as a top more than once"]),
        ("psd", last_node(), ["node 2 has no label", "node 2 has no anchors"]),
        ("eds", last_node("dot", [], [(8, 10)]), ["past the end of the text, which has 9"]),
        ("eds", last_node("dot", [], [(9, 8), (3, 3), (-1, 2)]), ["reversed", "no characters", "before"]),
        (
            "eds",
            {"nodes": [], "edges": [], "tops": [], "text": "猫"},
            ["no nodes, though the text has words"],
        ),
        ("ucca", {"tops": []}, ["no top", "node 1 has no primary parent"]),
        ("ucca", {"tops": [0, 1]}, ["2 tops (0, 1)", "node 0 is a top, but has the primary parent 1"]),
        ("ucca", more(Edge(2, 0, "A")), ["node 0 has 2 primary parents (1, 2)"]),
        ("ucca", {"edges": [EDGES[0], Edge(1, 2, "A", None, REMOTE)]}, ["node 2 has no primary parent"]),
        ("ucca", {"edges": [Edge(0, 2, "A"), Edge(2, 0, "A")]}, ["a cycle runs through nodes 0, 2"]),
        ("ucca", more(Edge(0, 0, "A", None, REMOTE)), ["a cycle runs through node 0"]),
        ("ucca", last_node(), ["node 2 is a leaf without anchors"]),
        ("ucca", {"tops": [1, 9], **more(Edge(9, 0, "A"))}, ["a top is node 9", "needs node 9", "2 tops"]),
        ("ptg", {"tops": [9]}, ["a top is node 9"]),
        ("amr", {"tops": []}, ["no top"]),
        ("amr", {"edges": []}, ["no edge joins node 0", "no edge joins node 2"]),
        ("amr", last_node(), ["node 2 has no label"]),
    ],
)
def test_every_fault_is_named(framework, changes, causes):
    for problem, cause in zip(problems(graph(framework, **changes)), causes, strict=True):
        assert cause in problem


@pytest.mark.parametrize("framework", ["ucca", "amr"])
def test_a_deep_graph_needs_no_recursion(framework):
    assert problems(chain(framework, 3000)) == []


@pytest.mark.parametrize("part", ["train", "stopping", "tuning", "test"])
def test_the_demo_corpus_is_well_formed(part):
    graphs = [each for example in demo_examples(part) for each in example.graphs.values()]
    assert graphs
    assert [(each.id, problem) for each in graphs for problem in problems(each)] == []
