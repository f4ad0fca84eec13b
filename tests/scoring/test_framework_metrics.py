from hitachi_mrp.graphs.graph import Node
from hitachi_mrp.scoring.framework_metrics import labeled_dependencies, labeled_yields, score_edm, score_sdp
from hitachi_mrp.scoring.metrics import own_counts
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.smatch import score_smatch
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


def test_sdp_counts_complete_matches():
    gold, system = (graph("dm", [OLD, OWLS], [(0, 1, label)], [1], TEXT) for label in ("ARG1", "BV"))
    result = score_sdp([gold], [system]).as_json()
    assert (result["labeled"]["m"], result["unlabeled"]["m"]) == (0, 1)


def test_edm_knows_a_node_by_its_characters():
    def eds(label, verb):
        nodes = [Node(0, label, [("carg", "Owls")], OWLS), Node(1, "_hoot_v", [], verb)]
        return graph("eds", nodes, [(1, 0, "ARG1")], [1], TEXT)

    rows = score_edm([eds("named", HOOT)], [eds("_owl_n", [(8, 11), (11, 14)])]).rows
    assert {name: counts.correct for name, counts in rows.items()} == {
        "names": 1,
        "arguments": 1,
        "tops": 1,
        "properties": 1,
        "all": 4,
    }


def smatch(gold, system):
    return score_smatch([gold], [system]).total()


def test_smatch_ties_the_top_to_its_label():
    gold, system = (graph("amr", [top, "owl"], [(0, 1, "ARG0")], [0]) for top in ("hoot-01", "sing-01"))
    assert smatch(gold, system) == Counts(4, 4, 2)


def test_smatch_turns_inverted_edges_round_and_ignores_marks_of_quotation():
    gold = graph("amr", ["hoot-01", Node(1, "name", [("op1", "Owl")])], [(0, 1, "ARG0")])
    system = graph("amr", [Node(0, "name", [("op1", "owl_")]), "hoot-01"], [(0, 1, "ARG0-of")])
    assert smatch(gold, system) == Counts(4, 4, 4)


def test_smatch_counts_a_repeated_triple_twice_but_matches_it_once():
    once, twice = (graph("amr", "ab", [(0, 1, "ARG0")] * times) for times in (1, 2))
    assert (smatch(once, twice), smatch(twice, twice)) == (Counts(3, 4, 3), Counts(4, 4, 4))


def test_own_counts_keep_to_one_framework_and_to_the_gold_order():
    gold = [graph("amr", "a", id="2"), graph("eds", "abc", id="1"), graph("amr", "ab", id="1")]
    assert list(own_counts("amr", gold, gold[1:]).items()) == [("2", Counts(1, 0, 0)), ("1", Counts(2, 2, 2))]
