import numpy as np
import pytest

from hitachi_mrp.frameworks.arcs import Arcs, ArcScores


def scores(edges, label_count=2):
    edges = np.array(edges, np.float32)
    return ArcScores(edges, np.zeros((*edges.shape, label_count), np.float32))


def test_tops_and_unseen_labels_have_no_label_to_learn():
    arcs = Arcs.from_names(3, {(2, 1): "new", (1, 2): "B", (0, 1): None}, ["A", "B"])
    assert arcs == Arcs(3, ((0, 1), (1, 2), (2, 1)), (-1, 1, -1))
    assert arcs.tops == [1]
    assert arcs.edges(["A", "B"]) == [(1, 2, "B"), (2, 1, None)]


def test_an_arc_must_exceed_one_half():
    assert scores([[0, 0, 0], [0, 0, 0.5], [0, 0.51, 0]]).threshold().pairs == ((2, 1),)


def test_several_tops_but_no_self_loop_and_nothing_into_root():
    assert scores(np.ones((3, 3))).threshold().pairs == ((0, 1), (0, 2), (1, 2), (2, 1))


def test_an_edge_takes_its_likeliest_label_and_a_top_none():
    predicted = scores([[0, 1, 0], [0, 0, 1], [0, 0, 0]], label_count=3)
    predicted.labels[:] = [0.3, 0.4, 0.3]
    assert predicted.threshold() == Arcs(3, ((0, 1), (1, 2)), (-1, 1))


def test_with_no_labels_to_choose_from_edges_have_none():
    assert scores(np.ones((3, 3)), label_count=0).threshold().labels == (-1, -1, -1, -1)


def test_certain_scores_are_distributions_that_give_the_arcs_back():
    arcs = Arcs(4, ((0, 2), (2, 1), (2, 3)), (-1, 2, 0))
    certain = ArcScores.certain(arcs, 3)
    assert certain.labels.sum(axis=-1) == pytest.approx(np.ones((4, 4)))
    assert certain.threshold() == arcs


def test_the_average_is_of_probabilities_and_not_a_vote():
    members = [scores([[0, 0, 0], [0, 0, edge], [0, 0, 0]]) for edge in (0.4, 0.4, 1.0)]
    for member, labels in zip(members, ([0.6, 0.4], [0.6, 0.4], [0.0, 1.0]), strict=True):
        member.labels[1, 2] = labels
    average = ArcScores.average(members)
    assert average.edges[1, 2] == pytest.approx(0.6)
    assert average.labels[1, 2] == pytest.approx([0.4, 0.6])
    assert average.threshold() == Arcs(3, ((1, 2),), (1,))
    assert members[0].edges[1, 2] == pytest.approx(0.4)
