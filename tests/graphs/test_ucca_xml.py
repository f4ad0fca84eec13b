import tarfile
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.graphs import ucca_xml
from hitachi_mrp.graphs.conversion import losses
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.tokens import with_text
from hitachi_mrp.graphs.validation import problems
from tests.graphs.notations import isomorphic, mistakes, only_graph, sentences

PASSAGE = """<?xml version="1.0" encoding="utf-8"?>
<root passageID="7">
<layer layerID="0">
<node ID="0.1" type="Word"><attributes paragraph="1" text="Wake" /></node>
<node ID="0.2" type="Word"><attributes paragraph="1" text="Zoë" /></node>
<node ID="0.3" type="Word"><attributes paragraph="1" text="up" /></node>
<node ID="0.4" type="Punctuation"><attributes paragraph="2" text="!" /></node>
</layer>
<layer layerID="1">
<node ID="1.1" type="FN"><edge toID="1.2" type="H" /><edge toID="1.6" type="U" />
  <edge toID="1.4" type="A"><attributes remote="True" /></edge></node>
<node ID="1.2" type="FN"><edge toID="1.3" type="P"><category tag="P" /><category tag="D" /></edge>
  <edge toID="1.4" type="A" /><edge toID="1.5" type="A" /></node>
<node ID="1.3" type="FN"><edge toID="0.3" type="Terminal" /><edge toID="0.1" type="Terminal" /></node>
<node ID="1.4" type="FN"><edge toID="0.2" type="Terminal" /></node>
<node ID="1.5" type="FN"><attributes implicit="True" /></node>
<node ID="1.6" type="PNCT"><edge toID="0.4" type="Terminal" /></node>
<node ID="1.7" type="LKG"><edge toID="1.2" type="LA" /></node>
</layer>
</root>
"""
REMOTE = [("remote", True)]


def test_a_passage_is_read_as_the_task_represents_it():
    (entry,) = ucca_xml.scan(PASSAGE)
    anchors = [[(0, 4), (9, 11)], [(5, 8)], [(12, 13)], [], []]
    edges = [Edge(3, 4, "H"), Edge(3, 2, "U"), Edge(3, 1, "A", None, REMOTE)]
    edges += [Edge(4, 0, "P"), Edge(4, 0, "D"), Edge(4, 1, "A")]
    nodes = [Node(at, anchors=each) for at, each in enumerate(anchors)]
    assert entry.graph == Graph("7", "ucca", "Wake Zoë up\n!", [3], nodes, edges)
    assert entry.notes == ["left out implicit units", "left out linkage"]


def test_paragraphs_punctuation_and_categories_are_written():
    graph = only_graph(ucca_xml, PASSAGE)
    notation = ucca_xml.encode(graph)
    assert only_graph(ucca_xml, notation).text == graph.text
    marks = ['type="Punctuation"', 'type="PNCT"', 'type="P"', 'type="D"', 'tag="D"']
    assert [notation.count(mark) for mark in marks] == [1, 1, 1, 0, 1]


def test_an_empty_graph_survives():
    assert only_graph(ucca_xml, ucca_xml.encode(Graph("7", "ucca", "..."))) == Graph("7", "ucca", "...")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('text="up"', 'text="u&p"', 6, "not XML"),
        ("<root ", '<!DOCTYPE root [<!ENTITY name "Zoë">]><root ', 1, "document type declaration"),
        (' passageID="7"', "", 1, "not UCCA XML"),
        ('toID="0.4"', 'toID="0.9"', 1, "`0.9`, which is no node"),
        ('<node ID="1.7"', '<node ID="1.6"', 1, "without an ID of its own"),
        (' text="up"', "", 1, "no text for terminal 0.3"),
        ('ID="1.1"', 'ID="1.9"', 1, "lacks the root unit"),
    ],
)
def test_a_mistake_is_named(old, new, line, cause):
    ((at, problem),) = mistakes(ucca_xml, PASSAGE.replace(old, new))
    assert at == line
    assert cause in problem


@st.composite
def graphs(draw):
    text, spans = draw(sentences())
    nodes = [Node(at) for at in range(draw(st.integers(2, 6)))]
    for span in spans:
        if owner := draw(st.none() | st.sampled_from(nodes)):
            owner.anchors.append(span)
    labels = st.sampled_from(["A", "P", "U", "CT", "Terminal", '<"&>'])
    edges = [
        Edge(parent, child, label)
        for child in range(1, len(nodes))
        for parent in [draw(st.integers(0, child - 1))]
        for label in draw(st.lists(labels, min_size=1, max_size=2, unique=True))
    ]
    ids = st.integers(0, len(nodes) - 1)
    edges += draw(st.lists(st.builds(Edge, ids, ids, labels, st.none(), st.just(REMOTE)), max_size=2))
    return Graph('<"7">', "ucca", text, [0], draw(st.permutations(nodes)), edges)


@given(graphs())
def test_any_graph_over_tokens_survives_writing_and_reading(graph):
    copy = with_text(only_graph(ucca_xml, ucca_xml.encode(graph)), graph.text)
    assert copy.id == graph.id
    assert isomorphic(copy, graph)


@pytest.mark.parametrize(
    "corpus", ["ucca-corpora/*", "UCCA_English-EWT/*", "*English-20K/52fc*", "*French-20K/*", "*German-20K/*"]
)
def test_the_corpora_are_well_formed_and_survive_writing(shared, corpus):
    (path,) = (shared / "corpora").glob(f"*/{corpus}.tar.gz")
    with tarfile.open(path) as archive:
        members = islice((member for member in archive if member.name.endswith(".xml")), 4)
        graphs = [only_graph(ucca_xml, archive.extractfile(member).read().decode()) for member in members]
    assert len(graphs) == 4
    for graph in graphs:
        assert problems(graph) == []
        assert losses(graph, only_graph(ucca_xml, ucca_xml.encode(graph))) == []
