import re

import pytest

from hitachi_mrp.corpora.ucca.archives import split_passage
from hitachi_mrp.graphs.graph import Edge, Graph
from hitachi_mrp.graphs.validation import problems


def passage(written):
    """`[...]` is a scene, `+` continues the scene before the last, and other tokens hang from the root."""
    graph = Graph("7", "ucca", "", [0])
    graph.add_node()
    parent, scenes = 0, []
    for item in re.findall(r"[\[\]+\n]|[^\[\]+\s]+", written):
        if item == "[":
            parent = graph.add_node().id
            scenes.append(parent)
            graph.edges.append(Edge(0, parent, "H"))
        elif item in "]+":
            parent = 0 if item == "]" else scenes[-2]
        elif item == "\n":
            graph.text = graph.text[:-1] + "\n"
        else:
            token = graph.add_node(anchors=[(len(graph.text), len(graph.text) + len(item))])
            graph.edges.append(Edge(parent, token.id, "A" if item.isalpha() else "U"))
            graph.text += item + " "
    graph.text = graph.text[:-1]
    return graph


@pytest.mark.parametrize(
    ("written", "sentences"),
    [
        ("[Owls hunt] . [Mice hide] !", ["Owls hunt .", "Mice hide !"]),
        ("[Owls hunt ?] [Mice hide]", ["Owls hunt ?", "Mice hide"]),
        ("[Owls]\n[Mice hide] .", ["Owls", "Mice hide ."]),
        ("[Owls hunt] , and [mice hide] .", ["Owls hunt , and mice hide ."]),
        ("[Dr . Owl hunts] .", ["Dr . Owl hunts ."]),
        ("[Owls] [hoot] . + hunt] .", ["Owls hoot . hunt ."]),
        ('" [Owls hunt] . " [Mice hide] .', ['" Owls hunt . "', "Mice hide ."]),
        ('[Owls hunt] . " [Mice hide] . "', ["Owls hunt .", '" Mice hide . "']),
    ],
)
def test_a_passage_splits_only_between_its_top_scenes(written, sentences):
    parts = split_passage(passage(written))
    assert [part.text for part in parts] == sentences
    assert [part.id for part in parts] == [f"7-{number + 1}" for number in range(len(parts))]
    for part in parts:
        assert problems(part) == []
        assert [part.text[a:b] for node in part.nodes for a, b in node.anchors] == part.text.split()


def test_only_the_remote_edges_within_a_sentence_stay():
    graph = passage("[Owls hunt] and [eat] . [Mice hide] .")
    owls, (_, eating, hiding) = 2, [edge.target for edge in graph.edges if edge.label == "H"]
    graph.edges += [Edge(scene, owls, "A", attributes=[("remote", True)]) for scene in (eating, hiding)]
    assert [sum(edge.is_remote for edge in part.edges) for part in split_passage(graph)] == [1, 0]
