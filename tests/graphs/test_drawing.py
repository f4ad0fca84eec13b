"""What the pictures show, read back from the SVG."""

import re
import struct
import sys
from dataclasses import replace
from itertools import combinations, pairwise, permutations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygraphviz import AGraph

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.graphs.drawing import compose, draw, pictures, render
from hitachi_mrp.graphs.drawing.canvas import load_graphviz
from hitachi_mrp.graphs.graph import FRAMEWORKS, Edge, Graph, Node

SVG = "{http://www.w3.org/2000/svg}"
TEXT = "Owls do hunt mice"
OWLS, DO, HUNT, MICE = (0, 4), (5, 7), (8, 12), (13, 17)


class Picture:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.parts = {group.get("id"): group for group in self.root.iter(f"{SVG}g")}

    def texts(self, name=None):
        part = self.parts[name] if name else self.root
        return [text.text for text in part.iter(f"{SVG}text")]

    def points(self, name):
        """Of a box's outline or an edge's line. y grows downwards."""
        pairs = re.findall(r"(-?[\d.]+),(-?[\d.]+)", self.parts[name].find(f"{SVG}path").get("d"))
        return [(float(x), float(y)) for x, y in pairs]

    def box(self, name):
        """Left, top, right, bottom."""
        if (dot := self.parts[name].find(f"{SVG}ellipse")) is not None:
            return (float(dot.get("cx")), float(dot.get("cy"))) * 2
        xs, ys = zip(*self.points(name), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def in_a_row(self, *names):
        boxes = [self.box(name) for name in names]
        return all(a[2] < b[0] and a[1] == pytest.approx(b[1], abs=0.5) for a, b in pairwise(boxes))

    def is_above(self, upper, lower):
        return self.box(upper)[3] < self.box(lower)[1]

    def is_dashed(self, name):
        return "stroke-dasharray" in self.parts[name].find(f"{SVG}path").attrib


def dm():
    nodes = [
        Node(3, "mouse", [], [MICE]),
        Node(0, "owl", [], [OWLS]),
        Node(2, "hunt", [("pos", "VB"), ("frame", "v:e-i-p")], [HUNT]),
    ]
    return Graph("1", "dm", TEXT, [2], nodes, [Edge(2, 0, "ARG1"), Edge(0, 3, "far")])


def ucca():
    nodes = [Node(0, anchors=[MICE]), Node(1, anchors=[HUNT]), Node(2, anchors=[OWLS]), Node(3), Node(4)]
    remote = Edge(4, 2, "A", attributes=[("remote", True)])
    edges = [remote, Edge(3, 4, "H"), Edge(4, 0, "A"), Edge(4, 1, "P"), Edge(3, 2, "A")]
    return Graph("1", "ucca", TEXT, [3], nodes, edges)


@pytest.mark.parametrize("framework", ["dm", "psd"])
def test_arcs_stand_over_the_words_in_text_order(framework):
    picture = Picture(draw(replace(dm(), framework=framework)))
    assert picture.in_a_row("n0", "n2", "n3")
    assert picture.texts("n2") == ["hunt", "hunt", "VB", "v:e-i-p"]
    assert "do" in picture.texts()
    assert picture.texts("e0") == ["ARG1"]
    assert picture.texts("top2") == ["top"]
    assert picture.box("e1")[1] < picture.box("e0")[1] < picture.box("n2")[1]
    (start, _), *_, (end, _) = picture.points("e0")
    assert picture.box("n2")[0] < start < picture.box("n2")[2]
    assert picture.box("n0")[0] < end < picture.box("n0")[2]


def test_words_move_apart_for_a_long_label():
    picture = Picture(draw(replace(dm(), edges=[Edge(2, 3, "a rather long label between neighbours")])))
    backing = picture.parts["e0"].findall(f"{SVG}polygon")[-1].get("points").split()
    xs = [float(point.split(",")[0]) for point in backing]
    assert max(xs) - min(xs) > 100
    assert picture.box("e0")[0] < min(xs) < max(xs) < picture.box("e0")[2]


def test_ucca_is_a_tree_over_the_terminals_with_dashed_remote_edges():
    picture = Picture(draw(ucca()))
    assert picture.in_a_row("n2", "n1", "n0")
    assert picture.is_above("n3", "n4") and picture.is_above("n4", "n1")
    assert picture.box("n1")[0] < picture.box("n4")[0] < picture.box("n0")[2]
    assert [picture.is_dashed(f"e{index}") for index in range(5)] == [True, False, False, False, False]


def test_two_categories_share_one_branch():
    graph = ucca()
    graph.edges.append(Edge(4, 1, "S"))
    picture = Picture(draw(graph))
    assert picture.points("e3") == picture.points("e5")
    first, second = (float(picture.parts[name].find(f"{SVG}text").get("x")) for name in ("e3", "e5"))
    assert second - first > 6


def test_interleaved_units_take_different_storeys():
    nodes = [
        *(Node(key, anchors=[span]) for key, span in enumerate([OWLS, DO, HUNT, MICE])),
        Node(4),
        Node(5),
    ]
    picture = Picture(draw(Graph("1", "ucca", TEXT, [], nodes, [Edge(4 + key % 2, key) for key in range(4)])))
    assert picture.in_a_row("n0", "n1", "n2", "n3")
    assert picture.box("n4")[1] != picture.box("n5")[1]


def test_a_unit_with_an_anchor_of_its_own_still_shows_it():
    graph = ucca()
    graph.nodes[4].anchors = [DO]
    assert Picture(draw(graph)).texts("n4") == ["“do”"]


def test_eds_shows_carg_and_the_anchored_text():
    nodes = [Node(0, "named", [("carg", "Owl")], [OWLS]), Node(1, "udef_q", [], [(0, 12)])]
    picture = Picture(draw(Graph("1", "eds", TEXT, [0], nodes, [Edge(1, 0, "BV")])))
    assert picture.texts("n0") == ["named", "carg Owl", "“Owls”"]
    assert picture.texts("n1") == ["udef_q", "“Owls do hunt”"]
    assert TEXT in picture.texts()


def test_amr_hangs_from_its_top_even_in_a_cycle():
    nodes = [Node(0, "owl"), Node(1, "hunt-01", [("polarity", "-")])]
    picture = Picture(draw(Graph("1", "amr", None, [1], nodes, [Edge(0, 1, "mod"), Edge(1, 0, "ARG0")])))
    assert picture.is_above("n1", "n0")
    assert picture.texts("n1") == ["hunt-01", "polarity -"]


@pytest.mark.parametrize(
    ("anchors", "shown"),
    [
        ([HUNT, OWLS], "Owls … hunt"),
        ([OWLS, DO], "Owls do"),
        ([(0, 2), (2, 4)], "Owls"),
        ([(13, 99)], "mice⟨13:99⟩"),
        ([(-3, 17)], "⟨-3:17⟩"),
        ([(4, 2)], "⟨4:2⟩"),
        ([], "∅"),
    ],
)
def test_anchors(anchors, shown):
    assert Picture(draw(Graph("1", "ucca", TEXT, nodes=[Node(0, anchors=anchors)]))).texts("n0") == [shown]


def test_a_long_label_loses_its_middle():
    graph = Graph("1", "amr", nodes=[Node(0, "first " + "x" * 100_000 + " last")])
    assert Picture(draw(graph)).texts("n0") == ["first … last"]


VERBATIM = [
    *[
        'a"b',
        "it's",
        "a\\",
        '\\"',
        "\\N\\G\\E\\T\\H\\L",
        "\\n\\l\\\\",
        "<b>x</b>",
        "<script>",
        "&amp;",
        "&#65;",
    ],
    *["$x$", "]]>", "[a]", "-->", "{a|b}", 'charset="x"', "%s", "日本語", "שלום", "हिन्दी", "🦉"],
]
STAND_INS = {"a\nb": "a␊b", "\0\x1b\r\t": "␀␛␍␉", "\x85\ud800\uffff": "<U+0085><U+D800><U+FFFF>"}


@pytest.mark.parametrize(
    ("word", "shown"), [("\ufeff", "U+FEFF"), ("\u0301", "U+0301"), ("a\u200db", "a\u200db")]
)
def test_a_word_of_no_width_shows_its_code_and_graphviz_does_not_complain(word, shown, capfd):
    nodes = [Node(0), Node(1, anchors=[(2, 2 + len(word))])]
    assert shown in draw(Graph("1", "ucca", f"a {word}", [0], nodes, [Edge(0, 1, "U")])).decode()
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("framework", ["dm", "eds", "ucca"])
@pytest.mark.parametrize(("text", "shown"), [*((text, text) for text in VERBATIM), *STAND_INS.items()])
def test_text_stays_text(framework, text, shown):
    nodes = [Node(0), Node(1, text, [(text, text)], [(0, len(text))])]
    graph = Graph(text, framework, f"{text} {text}", [0], nodes, [Edge(0, 1, text)])
    source = AGraph().from_string(draw(graph, "dot").decode())
    for svg in (draw(graph), source.draw(format="svg", prog="dot")):
        picture = Picture(svg)
        words = f"“{shown}”" if framework == "eds" else shown
        assert f"{framework} {shown}" in picture.texts()
        assert sorted(picture.texts("n1")) == sorted([words, shown, f"{shown} {shown}"])
        assert picture.texts("e0") == [shown]
        tags = {element.tag.removeprefix(SVG) for element in picture.root.iter()}
        assert tags <= {"svg", "g", "title", "text", "path", "polygon", "ellipse"}


@st.composite
def ill_formed(pick):
    ids = pick(st.lists(st.integers(-3, 20), unique=True, max_size=7))
    words, positions = st.none() | st.text(max_size=8), st.integers(-2, 12)
    anchors = st.lists(st.tuples(positions, positions), max_size=2)
    nodes = [Node(key, pick(words), [], pick(anchors)) if pick(st.booleans()) else Node(key) for key in ids]
    graph = Graph("1", pick(st.sampled_from([*FRAMEWORKS, "other"])), pick(words), nodes=nodes)
    if ids:
        ends, remote = st.sampled_from(ids), st.sampled_from([[], [("remote", True)]])
        graph.tops = pick(st.lists(ends, max_size=2))
        graph.edges = pick(st.lists(st.builds(Edge, ends, ends, words, st.none(), remote), max_size=10))
    return graph


def assert_whole(graph):
    picture = Picture(draw(graph))
    for node in graph.nodes:
        assert picture.box(f"n{node.id}")
    for index, edge in enumerate(graph.edges):
        assert picture.is_dashed(f"e{index}") == edge.is_remote
    assert {name for name in picture.parts if re.fullmatch(r"top-?\d+", name)} == {
        f"top{t}" for t in graph.tops
    }
    return picture


@given(ill_formed())
def test_an_ill_formed_graph_loses_no_node_edge_or_top(graph):
    assert_whole(graph)


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_an_empty_graph_has_a_caption(framework):
    assert Picture(draw(Graph("7", framework))).texts()[0] == f"{framework} 7"


def test_a_cycle_of_units_is_still_drawn_over_the_terminals():
    graph = ucca()
    graph.edges += [Edge(4, 3, "back"), Edge(4, 4, "loop"), Edge(3, 0, "second parent")]
    assert assert_whole(graph).in_a_row("n2", "n1", "n0")


def test_no_boxes_overlap_in_the_demo_corpus():
    for graph in (graph for example in demo_examples("test")[:4] for graph in example.graphs.values()):
        picture = assert_whole(graph)
        for a, b in combinations([picture.box(f"n{node.id}") for node in graph.nodes], 2):
            assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]


def test_a_graph_too_tangled_for_layers_gets_arcs():
    edges = [Edge(a, b) for a, b in permutations(range(20), 2)]
    picture = Picture(draw(Graph("1", "amr", nodes=[Node(key, "thing") for key in range(20)], edges=edges)))
    assert picture.in_a_row(*(f"n{key}" for key in range(20)))


def test_a_sentence_of_429_tokens_fits_in_a_png():
    nodes = [Node(key, "word", [], [(5 * key, 5 * key + 4)]) for key in range(429)]
    edges = [Edge(key, key + 1, "compound") for key in range(428)]
    png = draw(Graph("1", "dm", "word " * 429, [0], nodes, edges), "png")
    assert png.startswith(b"\x89PNG")
    assert 30_000 < struct.unpack(">I", png[16:20])[0] <= pictures.PNG_SIDE


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"nodes": [Node(key) for key in range(2001)]}, "2,001 nodes, and the limit is 2,000"),
        ({"nodes": [Node(0)], "edges": [Edge(0, 0)] * 4001}, "4,001 edges"),
        ({"nodes": [Node(0, anchors=[OWLS] * 10_001)]}, "10,001 properties and anchors"),
        ({"text": "a" * 10_001}, "10,001 characters"),
        ({"nodes": [Node(0), Node(0)]}, "one id to two nodes"),
        ({"tops": [4]}, "node 4, which does not exist"),
    ],
)
def test_refusals(fields, message):
    with pytest.raises(UserError, match=f"graph 'big'.*{message}"):
        draw(Graph("big", "amr", **fields))


def test_a_picture_can_be_restyled_and_rendered_again():
    picture = compose(dm())
    before = render(picture)
    assert render(picture) == before == draw(dm())
    picture.get_edge("n2", "n0", "e0").attr["style"] = "dashed"
    assert Picture(render(picture)).is_dashed("e0")


def test_a_notebook_gets_svg_or_else_the_reason():
    assert Picture(dm()._repr_svg_()).texts("e0") == ["ARG1"]
    with pytest.warns(UserWarning, match="the limit is"):
        assert Graph("1", "dm", "a" * 10_001)._repr_svg_() is None


def test_without_pygraphviz_the_error_says_what_to_install(monkeypatch):
    load_graphviz.cache_clear()
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(UnavailableError, match="pip install 'pygraphviz"):
        draw(dm())
