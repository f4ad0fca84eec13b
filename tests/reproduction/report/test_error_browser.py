"""The error browser's marks, and what it packs into the page."""

import base64
import gzip
import json
import re
from collections import Counter
from dataclasses import replace

import pytest

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.files import PACKAGE
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.report import error_browser as module
from hitachi_mrp.reproduction.report.differences import differences
from hitachi_mrp.reproduction.report.error_browser import GraphSet, error_browser, write_error_page
from hitachi_mrp.scoring.mrp import score_graph
from hitachi_mrp.scoring.score import pair_graphs


def amr(labels, edges, top=0):
    nodes = [Node(key, label) for key, label in enumerate(labels.split())]
    return Graph("1", "amr", "Text", [top], nodes, [Edge(*edge) for edge in edges])


def marks(gold, predicted):
    return [
        (mark, kind, *(place and place.words for place in places))
        for mark, kind, *places in differences(gold, predicted).found
    ]


def test_what_the_scorer_ignores_is_not_marked():
    gold = amr("want-01 Boy", [(0, 1, "ARG0")])
    assert marks(gold, amr("boy want-01", [(0, 1, "arg0-of")], top=1)) == []


def test_missing_spurious_and_wrong_are_told_apart():
    gold = amr("want-01 boy go-02 now", [(0, 1, "ARG0"), (0, 2, "ARG1"), (2, 3, "time")])
    predicted = amr("want-01 girl go-02", [(0, 1, "ARG0"), (2, 0, "ARG2-of")])
    gold.nodes[2].properties = [("mode", "imperative"), ("polite", "+")]
    predicted.nodes[2].properties = [("polarity", "-"), ("polite", "-")]
    assert marks(gold, predicted) == [
        ("missing", "labels", "now", None),
        ("wrong", "labels", "boy", "girl"),
        ("missing", "properties", "go-02: mode imperative", None),
        ("spurious", "properties", None, "go-02: polarity -"),
        ("wrong", "properties", "go-02: polite +", "go-02: polite -"),
        ("missing", "edges", "go-02 –time→ now", None),
        ("wrong", "edges", "want-01 –ARG1→ go-02", "go-02 –ARG2-of→ want-01"),
    ]


def test_nodes_that_share_a_name_are_numbered_alike_in_both_graphs():
    def ucca(*edges):
        words = [Node(0, anchors=[(0, 2)]), Node(1, anchors=[(3, 5)])]
        return Graph("1", "ucca", "no no", [2], [*words, Node(2), Node(3)], [Edge(*each) for each in edges])

    gold = ucca((2, 0, "A"), (2, 3, "P"), (3, 1, "C"))
    assert marks(gold, ucca((2, 1, "A"), (2, 3, "P"), (3, 0, "C"))) == [
        ("wrong", "anchors", "“no”#1 ⟨0:2⟩", "“no”#1 ⟨3:5⟩"),
        ("wrong", "anchors", "“no”#2 ⟨3:5⟩", "“no”#2 ⟨0:2⟩"),
    ]
    dm = Graph(
        "1",
        "dm",
        "a b a",
        [],
        [Node(at, word, anchors=[(2 * at, 2 * at + 1)]) for at, word in enumerate("aba")],
    )
    assert marks(replace(dm, edges=[Edge(0, 1, "BV")]), replace(dm, edges=[Edge(2, 1, "BV")])) == [
        ("missing", "edges", "a#1 –BV→ b", None),
        ("spurious", "edges", None, "a#2 –BV→ b"),
    ]


def assert_marks_agree_with_the_counts(gold, predicted):
    found = marks(gold, predicted)
    in_gold, in_predicted = ({(row[1], row[side]) for row in found if row[side]} for side in (2, 3))
    assert not in_gold & in_predicted
    tally = Counter((mark, kind) for mark, kind, *_ in found)
    for kind, counts in score_graph(gold, predicted).counts.items():
        assert tally["missing", kind] + tally["wrong", kind] == counts.gold - counts.correct
        assert tally["spurious", kind] + tally["wrong", kind] == counts.system - counts.correct


def test_marks_agree_with_the_counts_between_unrelated_sentences():
    first, second, *_ = demo_examples("test")
    for name, gold in first.graphs.items():
        assert_marks_agree_with_the_counts(gold, second.graphs[name])
        assert_marks_agree_with_the_counts(gold, Graph(gold.id, name))


@pytest.mark.slow
def test_marks_agree_with_the_counts_on_recorded_predictions(shared):
    from hitachi_mrp.corpora.sample import lpps_examples

    gold = [graph for example in lpps_examples() for graph in example.graphs.values()]
    for pair in pair_graphs(gold, read_mrp(PACKAGE.parent / "results/open/predictions/sfl.mrp.gz")):
        assert_marks_agree_with_the_counts(*pair)


def numbered(count, label="a"):
    return [Graph(str(key), "amr", f"Text {key}", [0], [Node(0, label)]) for key in range(count)]


def unpacked(html):
    """The gold graphs of the first set, and its first variant."""
    first, *_ = json.loads(re.search('id="browser-contents">(.*?)</script>', html)[1])
    holders = first, first["variants"][0]
    return [json.loads(gzip.decompress(base64.b64decode(holder["packed"]))) for holder in holders]


def test_a_large_set_is_thinned_evenly_and_the_page_says_so(monkeypatch):
    monkeypatch.setattr(module, "MOST_NODES", 6)
    html = error_browser([GraphSet("AMR", numbered(9), {"SFL": numbered(4)})])
    sentences, answers = unpacked(html)
    assert [sentence["id"] for sentence in sentences] == ["0", "3", "6"]
    assert [answer["counts"]["f"] for answer in answers] == [1, 1, 0]
    assert "3 of 9 for AMR (evenly spaced)" in html


@pytest.mark.parametrize(
    ("wrong", "ids", "words"),
    [
        ({"a": [3, 7]}, ["0", "3", "7"], "3 of 9 for AMR (the worst)"),
        (
            {"a": [8], "b": [5, 8]},
            ["5", "8"],
            "2 of 9 for AMR (the worst of each, and those where they differ most)",
        ),
    ],
)
def test_a_users_page_takes_the_worst_sentences_and_says_so(tmp_path, monkeypatch, wrong, ids, words):
    monkeypatch.setattr(module, "MOST_NODES", 6)
    systems = {name: [numbered(9, "ab"[at in keys])[at] for at in range(9)] for name, keys in wrong.items()}
    write_error_page(tmp_path / "errors.html", numbered(9), systems, title="Errors")
    html = (tmp_path / "errors.html").read_text(encoding="utf-8")
    assert [sentence["id"] for sentence in unpacked(html)[0]] == ids
    assert words in html


def test_only_changed_predictions_are_drawn_again(tmp_path, monkeypatch):
    def browse(label):
        return error_browser([GraphSet("AMR", numbered(2), {"SFL": numbered(2, label)})], cache=tmp_path)

    first, drawn = browse("b"), []
    monkeypatch.setattr(module, "inline_svg", lambda graph: drawn.append(graph.nodes[0].label))
    assert browse("b") == first
    assert browse("c") != first
    assert drawn == ["c", "c"]
    assert len(list(tmp_path.iterdir())) == 2


def test_a_graph_that_cannot_be_drawn_still_has_its_differences():
    [gold] = numbered(1)
    gold.text = "word " * 3000
    [sentence], [answer] = unpacked(error_browser([GraphSet("AMR", [gold], {"SFL": numbered(1, "b")})]))
    assert "the limit is 10,000" in sentence["why_not"]
    assert len(answer["differences"]) == 1
