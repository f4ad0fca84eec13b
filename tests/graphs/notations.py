"""Reading a notation from a string, and comparing graphs whose node ids differ."""

import networkx as nx
from hypothesis import strategies as st

from hitachi_mrp.graphs.entries import DEFAULTS
from hitachi_mrp.graphs.graph import Edge, Graph, Node

AWKWARD = ["a b", 'say "hi"', "10:30", "and/or", "back\\slash", "(x)", "#1", "~e.1", "a::b", "<&>", "]]>"]
RESERVED = ["<UNK>", "<ROOT>", "<NUM>", "CT", "Terminal", "_", "-", "+", "x", "x2", "instance", "None"]
SCRIPTS = ["Zoë", "猫", "кошка", "قطة", "🦉", "e\u0301"]
words = st.sampled_from(AWKWARD + RESERVED + SCRIPTS)
strings = words | st.text(max_size=5)


def only_graph(module, text):
    (entry,) = module.scan(text, DEFAULTS)
    assert entry.graph, entry.problems
    return entry.graph


def mistakes(module, text):
    return [(entry.line, problem) for entry in module.scan(text) for problem in entry.problems]


def isomorphic(one, other):
    return nx.is_isomorphic(
        _structure(one),
        _structure(other),
        node_match=lambda a, b: a == b,
        edge_match=lambda a, b: sorted(a["roles"]) == sorted(b["roles"]),
    )


def chain(framework, size):
    nodes = [Node(at, "link" if framework != "ucca" else None) for at in range(size)]
    for node in {"eds": nodes, "ucca": nodes[-1:]}.get(framework, []):
        node.anchors.append((0, 4))
    edges = [Edge(at, at + 1, "A") for at in range(size - 1)]
    return Graph("deep", framework, "link", [0], nodes, edges)


@st.composite
def sentences(draw):
    """A text with uneven spacing, and where its tokens lie."""
    text, spans = "", []
    for form in draw(st.lists(words, min_size=1, max_size=6)):
        text += draw(st.sampled_from(["", " ", "  ", "\u00a0"]))
        spans.append((len(text), len(text) + len(form)))
        text += form
    return text, spans


def _structure(graph):
    structure = nx.DiGraph()
    for node in graph.nodes:
        content = node.label, sorted(node.properties), sorted(node.anchors), node.id in graph.tops
        structure.add_node(node.id, content=content)
    for edge in graph.edges:
        ends = (edge.target, edge.source) if edge.normal else (edge.source, edge.target)
        roles = structure.get_edge_data(*ends, default={"roles": []})["roles"]
        structure.add_edge(*ends, roles=[*roles, (edge.normal or edge.label, edge.is_remote)])
    return structure
