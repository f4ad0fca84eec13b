"""The switch `repaired_amr`, through the codec's decoding."""

from collections import Counter

import numpy as np
import pytest

from hitachi_mrp.frameworks.amr.codec import AmrScores
from hitachi_mrp.frameworks.amr.tree import relation
from hitachi_mrp.graphs.validation import problems
from tests.builders import sentence
from tests.frameworks.amr.builders import amr, content, example, fitted
from tests.networks import tiny_settings

ROLES = ["ARG0", "ARG1", "ARG1-of", "mod", "op1", "op2"]
CODEC = fitted(example("owls|NNS|owl", "(o / owl)"), known_phrases=False)


def decoded(top, *children, repaired=True, roles=ROLES):
    """Each child is its label, its parent's index, and its roles from the likeliest down."""
    size = 1 + len(children)
    edges, labels = np.zeros((size, size)), np.zeros((size, size, len(roles)))
    for child, (_, parent, ranked) in enumerate(children, start=1):
        edges[parent, child] = 1
        for role, probability in ranked.items():
            labels[parent, child, roles.index(role)] = probability
    scores = AmrScores((top, *(label for label, *_ in children)), (None,) * size, edges, labels)
    codec = CODEC.decoding_as(tiny_settings("amr", repaired_amr=repaired))
    return codec.model_copy(update={"edge_labels": roles}).decode(sentence("owls"), scores)


def test_the_surer_edge_keeps_a_role_and_the_other_takes_its_next_likeliest():
    children = ("owl", 0, {"ARG1": 0.6, "ARG0": 0.3, "mod": 0.1}), ("bat", 0, {"ARG1": 0.9, "ARG0": 0.1})
    assert content(decoded("see", *children)) == content(amr("(s / see-01 :ARG0 (o / owl) :ARG1 (b / bat))"))
    assert [edge.label for edge in decoded("see", *children, repaired=False).edges] == ["ARG1", "ARG1"]


def test_an_inverse_role_fills_the_role_of_its_child():
    graph = decoded("bat", ("see", 0, {"ARG1-of": 0.9}), ("owl", 1, {"ARG1": 0.6, "ARG0": 0.4}))
    assert content(graph) == content(amr("(b / bat :ARG1-of (s / see-01 :ARG0 (o / owl)))"))


def test_a_role_without_a_number_may_repeat():
    graph = decoded("bat", ("big", 0, {"mod": 0.9, "ARG0": 0.1}), ("old", 0, {"mod": 0.8, "ARG0": 0.2}))
    assert [edge.label for edge in graph.edges] == ["mod", "mod"]


def test_a_constant_never_moves_to_an_inverse_role():
    children = ("1", 0, {"op1": 0.9}), ("2", 0, {"op1": 0.5, "ARG1-of": 0.4, "op2": 0.1})
    assert decoded("and", *children).nodes[0].properties == [("op1", "1"), ("op2", "2")]


def test_a_repeated_property_is_no_clash():
    children = ("1", 0, {"op1": 0.9}), ("1", 0, {"op1": 0.8, "op2": 0.2})
    assert decoded("and", *children).nodes[0].properties == [("op1", "1")]


def test_an_edge_keeps_its_role_if_no_other_is_free():
    graph = decoded("see", ("owl", 0, {"ARG0": 1}), ("bat", 0, {"ARG0": 1}), roles=["ARG0"])
    assert [edge.label for edge in graph.edges] == ["ARG0", "ARG0"]


@pytest.mark.parametrize(("label", "nodes"), [("PERSON.0", 3), ("you", 3), ("he", 4), ("owl", 4)])
def test_only_an_entity_the_speaker_or_the_hearer_is_merged(label, nodes):
    graph = decoded("want", (label, 0, {"ARG0": 1}), ("go", 0, {"ARG1": 1}), (label, 2, {"ARG0": 1}))
    assert (len(graph.nodes), len(graph.edges)) == (nodes, 3)


def test_a_mention_under_itself_takes_no_role_from_another_edge():
    graph = decoded("you", ("you", 0, {"ARG0": 0.9}), ("owl", 1, {"ARG0": 0.6, "mod": 0.4}))
    assert content(graph) == content(amr("(y / you-01 :ARG0 (o / owl))"))


def test_any_scores_give_a_valid_graph_with_no_numbered_role_twice():
    random = np.random.default_rng(0)
    for _ in range(100):
        top, *labels = map(str, random.choice(["owl", "see", "i", "PERSON.0"], random.integers(1, 10)))
        children = [
            (label, random.integers(child), dict(zip(ROLES, random.random(len(ROLES)), strict=True)))
            for child, label in enumerate(labels, start=1)
        ]
        graph = decoded(top, *children)
        uses = Counter((head, role) for head, role, _ in map(relation, graph.edges) if role != "domain")
        assert not problems(graph) and set(uses.values()) <= {1}
