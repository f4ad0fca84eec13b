from math import log

import pytest

from hitachi_mrp.training.ensemble import Ensemble, greedy_ensemble
from tests.builders import sentence
from tests.networks import network_for, zeroed

ALONE = {"c": 0.5, "a": 0.7, "d": 0.4, "b": 0.6}


def sure_of_every_edge(framework, probability):
    network = network_for(framework)
    zeroed(network[framework].edges)
    network[framework].edges.biaffine.affine.b.array[-1] = log(probability / (1 - probability))
    return network


@pytest.mark.parametrize(
    ("together", "expected"),
    [
        ({"ab": 0.71, "abc": 0.72, "abcd": 0.73}, ("abcd", 0.73)),
        ({"ab": 0.75, "abc": 0.74, "abd": 0.9, "abcd": 0.9}, ("ab", 0.75)),
        ({"ab": 0.7, "abc": 0.9}, ("a", 0.7)),
    ],
    ids=["each helps", "it stops at the first that does not", "a tie is no improvement"],
)
def test_members_join_best_first_until_the_score_stops_improving(together, expected):
    members, score = greedy_ensemble(ALONE, lambda members: together["".join(members)])
    assert ("".join(members), score) == expected


@pytest.mark.parametrize(
    ("probabilities", "edges"), [((0.4, 0.4, 0.8), 2), ((0.6, 0.6, 0.2), 0), ((0.999, 0.2, 0.2), 0)]
)
def test_probabilities_are_averaged_rather_than_votes_or_scores(probabilities, edges):
    members = [sure_of_every_edge("psd", probability) for probability in probabilities]
    [graph] = Ensemble("psd", members).parse([sentence("Owls hunt")])
    assert len(graph.edges) == edges


@pytest.mark.parametrize(("second", "has_edges"), [(0.9, True), (0.5, False)])
def test_ucca_votes_on_the_pointers_and_averages_only_the_winners(second, has_edges, monkeypatch):
    members = [sure_of_every_edge("ucca", probability) for probability in (0.01, 0.3, second)]
    for member, pointers in zip(members, [[1], [1, 2], [2, 1]], strict=True):
        zeroed(member.ucca.remote_edges, member.ucca.labels)
        member.ucca.labels.biaffine.W.array[1:] = 1  # so that no label is CT
        member.ucca.labels.target.linear.b.array[:] = 1
        monkeypatch.setattr(member.ucca.pointer, "generate", lambda _, pointers=pointers: [pointers])
    [graph] = Ensemble("ucca", members).parse([sentence("Owls hunt")])
    assert sum(not node.anchors for node in graph.nodes) == (2 if has_edges else 0)
    assert bool(graph.edges) == has_edges
