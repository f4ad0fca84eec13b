"""Each rule of the MRP metric on a small pair of graphs."""

import copy

import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import FRAMEWORKS, Node
from hitachi_mrp.scoring.mrp import macro_f1, score_mrp
from hitachi_mrp.scoring.score import MAX_NODES, Counts
from tests.scoring.graphs import REMOTE, compare, graph


def test_counts_add_and_give_rates():
    total = Counts(3, 1, 1) + Counts(5, 3, 2)
    assert total.as_json() == {"g": 8, "s": 4, "c": 3, "p": 0.75, "r": 0.375, "f": 0.5}
    assert Counts().as_json() == dict.fromkeys("gscprf", 0)


def test_the_six_kinds_are_counted_apart():
    gold = graph(
        "eds",
        [Node(7, "owl", [("num", "pl"), ("pers", "3")], [(0, 4)]), Node(3, "hoot", [], [(5, 9)])],
        [(3, 7, "ARG1", None, [("weight", "high")])],
        tops=[3],
        text="Owls hoot",
    )
    system = graph(
        "eds",
        [Node(0, "hoot", [], [(5, 8)]), Node(1, "owl", [("num", "pl")], [(0, 4)]), "extra"],
        [(0, 1, "ARG1", None, [("weight", "low")]), (0, 2, "ARG2")],
        tops=[0, 2],
    )
    score = compare(gold, system)
    assert score.counts == {
        "tops": Counts(1, 2, 1),
        "labels": Counts(2, 3, 2),
        "properties": Counts(2, 1, 1),
        "anchors": Counts(2, 2, 1),
        "edges": Counts(1, 2, 1),
        "attributes": Counts(1, 1, 0),
    }
    assert score.all == Counts(9, 11, 6)


def test_labels_names_and_values_become_lower_case_strings():
    gold = graph("amr", [Node(0, "Owl", [("Quant", 3), ("wild", True)])], [(0, 0, "ARG0", None, [("A", 1)])])
    system = graph(
        "amr", [Node(0, "oWL", [("quant", "3"), ("wild", "TRUE")])], [(0, 0, "arg0", None, [("a", "1")])]
    )
    assert compare(gold, system).all == Counts(5, 5, 5)


@pytest.mark.parametrize("value", [False, "false", "False"])
def test_remote_false_is_dropped(value):
    both = graph("ucca", [None, None], [(0, 1, "A", None, [("remote", value)])])
    assert compare(both, both).all == Counts(1, 1, 1)


def test_an_attribute_belongs_to_its_edge_label():
    gold, system = (graph("ucca", ["a", "b"], [(0, 1, label, None, REMOTE)]) for label in "AP")
    assert compare(gold, system).counts["attributes"] == Counts(1, 1, 0)


@pytest.mark.parametrize(
    ("text", "one", "other", "matches"),
    [
        ("“(owl)!”", [(0, 8)], [(2, 5)], 1),  # punctuation goes at both ends
        ("a.m", [(0, 3)], [(0, 1), (2, 3)], 0),  # but not inside
        ("a \t\n\fb", [(0, 6)], [(5, 6), (0, 1)], 1),  # spaces go inside too
        ("a\u00a0b", [(0, 3)], [(0, 1), (2, 3)], 0),  # only those four
        ("-owl", [(0, 4)], [(1, 4)], 0),  # a hyphen is not in the list
        ("owl", [(-5, 10**12)], [(0, 3)], 1),  # clamped
        ("a, b.", [(1, 2)], [(4, 5)], 1),  # nothing is left of either
        ("a, b.", [(1, 2)], [(40, 50)], 1),
        ("a, b.", [(1, 2)], [(3, 0)], 1),
        ("owl owl", [(0, 3)], [(4, 7)], 0),  # positions count, not letters
        (None, [(0, 3)], [(0, 3)], 1),  # with no text, the spans are compared as they are
        (None, [(0, 3)], [(0, 10**12)], 0),
    ],
)
def test_anchors(text, one, other, matches):
    assert compare(graph("eds", [one], text=text), graph("eds", [other], text=text)).all == Counts(
        1, 1, matches
    )


def test_an_empty_list_is_no_anchor():
    assert compare(graph("eds", [[(0, 1)]], text="."), graph("eds", [[]], text=".")).all == Counts(1, 0, 0)


def test_a_graph_without_text_takes_the_other_graphs():
    with_text, without = graph("eds", [[(0, 3)]], text="owl."), graph("eds", [[(0, 4)]])
    assert compare(with_text, without).all == compare(without, with_text).all == Counts(1, 1, 1)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ((0, 1, "whatever-of", "ARG0"), (1, 0, "ARG0")),
        ((0, 1, "mod"), (1, 0, "domain")),
        ((0, 1, "ARG1-of"), (1, 0, "ARG1")),
        ((0, 1, "consist-of"), (1, 0, "consist")),
        ((0, 1, "prep-out-of-of"), (1, 0, "prep-out-of")),
    ],
)
def test_inverted_edges_are_reversed(written, meant):
    assert compare(graph("amr", "ab", [written]), graph("amr", "ab", [meant])).all == Counts(3, 3, 3)


@pytest.mark.parametrize(("label", "inverse"), [("prep-out-of", "prep-out"), ("MOD", "domain"), ("a", "a")])
def test_other_edges_keep_their_direction(label, inverse):
    score = compare(graph("amr", "ab", [(0, 1, label)]), graph("amr", "ab", [(1, 0, inverse)]))
    assert score.all == Counts(3, 3, 2)


def test_repeated_tuples_count_once():
    nodes = [Node(0, "a", [("op", "x"), ("op", "X"), ("op", "y")]), "b"]
    both = graph("amr", nodes, [(0, 1, "ARG0"), (0, 1, "ARG0"), (1, 0, "ARG0-of"), (0, 1, "ARG1")], [0, 0])
    assert compare(both, both).all == Counts(7, 7, 7)  # 1 top, 2 labels, 2 properties, 2 edges


def test_the_mapping_is_one_to_one():
    assert compare(graph("amr", "aa"), graph("amr", "a")).all == Counts(2, 1, 1)


def test_edges_can_outweigh_a_label():
    gold = graph("amr", "abc", [(0, 1, "x"), (0, 2, "y")])
    system = graph("amr", "zbca", [(0, 1, "x"), (0, 2, "y")])
    counts = compare(gold, system).counts
    assert (counts["labels"].correct, counts["edges"].correct) == (2, 2)


@pytest.mark.parametrize(("framework", "matches"), [("dm", 2), ("psd", 2), ("eds", 3), ("amr", 3)])
def test_only_dm_and_psd_keep_node_order(framework, matches):
    assert compare(graph(framework, "abc"), graph(framework, "cab")).all.correct == matches


def test_an_eds_leaf_may_pair_with_a_parent():
    assert compare(graph("eds", "a"), graph("eds", "ab", [(0, 1, "C")])).all.correct == 1


def test_the_system_may_add_dominance():
    gold = graph("ucca", "abcd", [(0, 1, "A"), (2, 3, "A")])
    system = graph("ucca", "abcd", [(0, 1, "A"), (2, 3, "A"), (0, 2, "A")])
    assert compare(gold, system).all == Counts(6, 7, 6)


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_cyclic_rootless_and_empty_graphs(framework):
    ring = graph(framework, [None] * 3, [(0, 1, "A"), (1, 2, "A"), (2, 0, "A"), (1, 1, None)])
    empty = graph(framework, [])
    assert compare(ring, ring).all == Counts(4, 4, 4)
    assert compare(ring, empty).all == Counts(4, 0, 0)
    assert compare(empty, ring).all == Counts(0, 4, 0)
    assert compare(empty, empty).all.f == 0


def test_graphs_pair_on_framework_and_id():
    gold = [graph("dm", "ab", id="1"), graph("dm", "cd", id="2"), graph("amr", "a", id="1")]
    system = [graph("amr", "a", id="1"), graph("dm", "c", id="2"), graph("psd", "ab", id="1")]
    scores = score_mrp(iter(gold), iter(system))
    assert list(scores) == ["dm", "amr"]
    assert {id: one.all for id, one in scores["dm"].graphs.items()} == {
        "1": Counts(2, 0, 0),
        "2": Counts(2, 1, 1),
    }
    assert [scores["dm"].as_json()[key] for key in ("n", "null", "exact")] == [2, 1, 2]
    assert macro_f1(scores) == pytest.approx((0.4 + 1) / 2)


def test_a_repeated_id_is_refused():
    one = graph("dm", "a", id="7")
    with pytest.raises(UserError, match="the gold standard has two dm graphs with the id 7"):
        score_mrp([one, one], [one])
    with pytest.raises(UserError, match="the system output has two"):
        score_mrp([one], [one, one])


def test_a_huge_graph_is_refused():
    with pytest.raises(UserError, match=f"graph g of the system output has {MAX_NODES + 1} nodes"):
        compare(graph("amr", "a"), graph("amr", "a" * (MAX_NODES + 1)))


def test_scoring_leaves_the_graphs_as_they_were():
    gold = graph("ucca", [Node(0, "A", [], [(0, 9)]), "B"], [(0, 1, "X-of"), (1, 0, "C")], text="owl.")
    system = graph("ucca", [[(0, 9)]])
    before = copy.deepcopy((gold, system))
    compare(gold, system)
    assert (gold, system) == before
