"""What `import hitachi_mrp` offers, and the graphs' own methods."""

import json
import pickle
import subprocess
import sys
from copy import deepcopy
from dataclasses import asdict, replace

import pytest
from pydantic import TypeAdapter

import hitachi_mrp
from hitachi_mrp import Edge, Graph, Node, UserError, read_graphs
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.graphs import mrp
from hitachi_mrp.graphs.formats import FORMATS


def owls():
    nodes = [Node(0, "owl", anchors=[(0, 4)]), Node(1, "hunt", [("pos", "VBP")], [(5, 9)])]
    return Graph("7", "dm", "Owls hunt at night", [1], nodes, [Edge(1, 0, "ARG1"), Edge(1, 0, "ARG2")])


def test_the_package_lists_its_public_names_and_no_others():
    assert {"load", "Graph", "read_graphs", "__version__"} <= set(dir(hitachi_mrp))
    for name in set(dir(hitachi_mrp)) - {"__version__"}:
        found = getattr(hitachi_mrp, name)
        assert found.__module__.startswith("hitachi_mrp") and found.__doc__, name
    with pytest.raises(AttributeError, match="no attribute 'parse'"):
        hitachi_mrp.parse  # noqa: B018


def test_importing_the_package_loads_nothing_heavy():
    heavy = {"numpy", "chainer", "spacy", "networkx", "pydantic"}
    program = f"import sys; from hitachi_mrp import Graph, load; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("anchors", "text"),
    [
        ([], None),
        ([(10, 12), (0, 4)], "Owls at"),
        ([(0, 3), (3, 4)], "Owls"),
        ([(0, 9), (5, 12), (6, 7)], "Owls hunt at"),
    ],
)
def test_a_nodes_text_is_what_its_anchors_cover(anchors, text):
    assert owls().add_node(anchors=anchors).text == text


def test_a_nodes_text_follows_its_graph_and_is_no_field():
    graph = owls()
    for copy in (deepcopy(graph), pickle.loads(pickle.dumps(graph))):
        assert [node.text for node in copy.nodes] == ["Owls", "hunt"]
    assert [replace(graph, text="Bats").nodes[0].text, graph.nodes[0].text] == ["Bats", "Owls"]
    assert TypeAdapter(Graph).validate_python(asdict(graph)).nodes[0].text == "Owls"
    graph.text = None
    assert graph.nodes[0].text is None
    graph.text = "Cats nap"
    assert graph.nodes[0].text == "Cats" and graph.nodes[0] == owls().nodes[0]
    assert list(asdict(graph.nodes[0])) == ["id", "label", "properties", "anchors"]
    assert Node(0, anchors=[(0, 4)]).text is None


@pytest.mark.parametrize(
    ("name", "framework"),
    [(name, each) for name, kind in FORMATS.items() for each in kind.frameworks or ["dm"] if each != "amr"],
)
def test_the_nodes_of_every_format_have_their_text(tmp_path, name, framework):
    gold, kind = demo_examples("train")[0].graphs[framework], FORMATS[name]
    (tmp_path / "file").write_text(kind.dumps([kind.encode(gold)]), encoding="utf-8")
    [graph] = read_graphs(str(tmp_path / "file"), name, framework)
    texts = [node.text for node in graph.nodes if node.anchors]
    assert texts and all(text and text in graph.text if graph.text else text is None for text in texts)


def test_a_graph_has_a_short_repr():
    assert repr(owls()) == "<Graph dm '7' 'Owls hunt at night': 2 nodes, 2 edges>"
    assert len(repr(Graph("1", "amr", "word " * 1000))) < 100
    assert repr(Graph("1", "amr")) == "<Graph amr '1': 0 nodes, 0 edges>"


def test_to_dict_is_the_mrp_object_and_a_copy():
    graph = owls()
    record = graph.to_dict()
    assert mrp.decode(json.dumps(record)) == graph and record["input"] == graph.text
    record["tops"].clear()
    assert graph.tops == [1]


def test_to_networkx_keeps_parallel_edges_and_all_fields():
    copy = owls().to_networkx()
    assert copy.graph == {"id": "7", "framework": "dm", "text": "Owls hunt at night", "tops": [1]}
    assert copy.nodes[1] == {
        "label": "hunt",
        "properties": [("pos", "VBP")],
        "anchors": [(5, 9)],
        "text": "hunt",
    }
    assert list(copy.edges(data="label")) == [(1, 0, "ARG1"), (1, 0, "ARG2")]


def test_to_penman_writes_what_penman_can_hold():
    graph = Graph("1", "amr", "Go", [0], [Node(0, "go-02"), Node(1, "you")], [Edge(0, 1, "ARG0")])
    assert graph.to_penman() == "# ::id 1\n# ::snt Go\n(g / go-02\n      :ARG0 (y / you))\n"
    with pytest.raises(UserError, match="has no concept"):
        demo_examples("train")[0].graphs["ucca"].to_penman()
