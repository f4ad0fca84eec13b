"""UCCA's rules for a node mapping. Each expected value is also the official scorer's."""

import pytest

from hitachi_mrp.scoring.mtool_node_order import mtool_node_order
from hitachi_mrp.scoring.tuples import dominance
from tests.scoring.graphs import REMOTE, compare, graph

TEXT, WORDS = "aa bbb cccc", [[(0, 2)], [(3, 6)], [(7, 11)]]
FLAT = [(0, 1, "A"), (0, 2, "B"), (0, 3, "C")]


def ucca(edges, units=0):
    """Node 0 is the top, 1 to 3 are the words, and the other units follow."""
    return graph("ucca", [None, *WORDS, *[None] * units], edges, [0], TEXT)


def turns(gold, system):
    order = list(mtool_node_order(gold, system).first_choices)
    return [order.index(node) for node in range(len(order))]


CASES = {
    "the top goes first, so a word that it lost still matches": (ucca(FLAT), ucca(FLAT[1:]), 6),
    "longer words go before the top, which must then dominate them": (ucca(FLAT), ucca(FLAT[:1]), 3),
    "dominance may be through other units": (
        ucca(FLAT[2:]),
        ucca([(0, 4, "H"), (4, 3, "C"), (0, 3, "C", None, REMOTE)], 1),
        5,
    ),
    "a remote edge does not dominate": (ucca(FLAT), ucca([FLAT[0], (0, 3, "D", None, REMOTE)]), 3),
    "a top with no children is a leaf": (ucca(FLAT), ucca([]), 3),
    "a word with a child is no leaf": (ucca(FLAT), ucca([*FLAT, (1, 4, "D")], 1), 5),
    "a word with only a remote child is": (ucca(FLAT), ucca([*FLAT, (1, 4, "D", None, REMOTE)], 1), 7),
    "the first to go may pair with anything": (ucca([]), ucca([(3, 4, "D")], 1), 4),
    "the system may add dominance": (ucca(FLAT[2:]), ucca(FLAT), 5),
}


@pytest.mark.parametrize(("gold", "system", "matches"), CASES.values(), ids=CASES)
@pytest.mark.parametrize("search", ["exact", "official"])
def test_leaves_and_dominance(gold, system, matches, search):
    assert compare(gold, system, search).all.correct == matches


@pytest.mark.parametrize(
    ("system", "expected"), [(ucca(FLAT[1:]), [0, 3, 2, 1]), (ucca(FLAT[:1]), [2, 3, 1, 0])]
)
def test_nodes_go_by_the_characters_that_they_share_with_a_partner(system, expected):
    assert turns(ucca(FLAT), system) == expected


def test_of_two_with_one_yield_the_node_with_more_like_edges_goes_first():
    chain = ucca([(0, 4, "H"), (4, 1, "A"), (4, 2, "B"), (4, 3, "C")], 1)
    assert turns(chain, chain) == [1, 4, 3, 2, 0]


def test_a_node_whose_best_partner_is_taken_waits():
    wrapped = ucca([*FLAT[:2], (0, 4, "H"), (4, 3, "C")], 1)  # both 3 and 4 yield the longest word
    assert turns(wrapped, ucca(FLAT)) == [0, 3, 2, 1, 4]


@pytest.mark.parametrize(
    ("edges", "below"),
    [
        ([(3, 2), (2, 0), (3, 1), (1, 0)], [[], [0], [0], [0, 1, 2]]),
        ([(0, 1), (1, 2), (2, 0), (0, 3)], [[0, 1, 2, 3], [0, 2], [0], []]),
        ([(0, 3), (0, 1), (1, 2), (2, 0)], [[0, 1, 2, 3], [0, 2, 3], [0, 3], []]),
    ],
)
def test_dominance_is_transitive_but_for_what_one_pass_misses_in_a_cycle(edges, below):
    assert [row.nonzero()[0].tolist() for row in dominance(ucca(edges))] == below


def test_a_label_that_agrees_brings_a_turn_forward():
    assert turns(graph("ucca", "ab"), graph("ucca", "cb")) == [1, 0]
