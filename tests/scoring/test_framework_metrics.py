from hitachi_mrp.graphs.graph import Node
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.sdp import labeled_dependencies
from hitachi_mrp.scoring.ucca import labeled_yields
from tests.scoring.graphs import REMOTE, graph

TEXT = "Old owls hoot."
OLD, OWLS, HOOT, STOP = [(0, 3)], [(4, 8)], [(9, 13)], [(13, 14)]


def test_sdp_counts_edges_by_anchor_and_one_for_each_top():
    gold = graph("dm", [OLD, OWLS, HOOT], [(0, 1, "ARG1"), (2, 1, "ARG1")], [2], TEXT)
    system = graph("dm", [[(9, 14)], Node(1, "wrong", [], OWLS), OLD], [(0, 1, "arg1"), (2, 1, "BV")], [0, 2])
    assert labeled_dependencies([gold], [system]) == Counts(3, 4, 2)
    assert labeled_dependencies([gold], []) == Counts(3, 0, 0)


def scene(*edges):
    return graph("ucca", [OLD, OWLS, HOOT, STOP, None, None], edges, [5], TEXT)


def test_ucca_compares_yields():
    gold = scene((5, 4, "A"), (5, 2, "P"), (4, 0, "E"), (4, 1, "C"))
    # With "Old" moved up, the root keeps its yield, so P matches. The participant does not.
    system = scene((5, 4, "A"), (5, 2, "P"), (5, 0, "E"), (4, 1, "C"))
    assert labeled_yields([gold], [system]) == Counts(4, 4, 1)


def test_punctuation_and_remote_children_are_not_in_a_yield():
    gold = scene((4, 0, "E"), (4, 1, "C"))
    system = scene((4, 0, "E"), (4, 1, "C"), (4, 3, "U"), (4, 2, "A", None, REMOTE))
    assert labeled_yields([gold], [system]) == Counts(2, 4, 2)


def test_a_remote_edge_matches_only_a_remote_edge():
    primary, remote = scene((4, 1, "C")), scene((4, 1, "C"), (4, 1, "C", None, REMOTE))
    assert labeled_yields([remote], [primary]) == Counts(2, 1, 1)
    assert labeled_yields([remote], [remote]) == Counts(2, 2, 2)


def test_nodes_on_a_cycle_share_one_yield():
    gold = scene((5, 1, "A"), (5, 2, "P"))
    system = scene((4, 1, "A"), (5, 2, "P"), (4, 5, "H"), (5, 4, "H"))
    assert labeled_yields([gold], [system]) == Counts(2, 3, 2)
