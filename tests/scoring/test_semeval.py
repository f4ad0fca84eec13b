"""The SemEval metric's rules, one by one. `tests/oracles` holds it to the official scorer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.graphs.graph import Edge, Graph
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.semeval import CATEGORIES, score_semeval
from tests.scoring.graphs import REMOTE, graph


def tree(brackets):
    """From `[H [A owls ] [P hoot ] ]`. Nodes are numbered by their opening brackets, after the root."""
    built = Graph("g", "ucca", "", [0])
    path = [built.add_node()]
    for piece in brackets.split():
        if piece == "]":
            path.pop()
        elif piece.startswith("["):
            path.append(built.add_node())
            built.edges += [Edge(path[-2].id, path[-1].id, label) for label in piece[1:].split("|")]
        else:
            path[-1].anchors.append((len(built.text), len(built.text) + len(piece)))
            built.text += piece + " "
    return built


def compare(gold, system):
    return score_semeval([tree(gold)], [tree(system)])


def test_a_unit_matches_on_its_own_yield_whatever_its_parent():
    score = compare("[H [A [E old ] [C owls ] ] [P hoot ] ]", "[H [E old ] [C owls ] [S hoot ] ]")
    assert score.total("labeled primary") == Counts(5, 4, 3)
    assert score.total("unlabeled primary") == Counts(5, 4, 4)
    assert (score.categories["P"], score.categories["S"]) == (Counts(1, 0, 0), Counts(0, 1, 0))
    assert tuple(score.categories) == CATEGORIES


@pytest.mark.parametrize(
    ("gold", "system"),
    [
        ("[H [A a ] [P b ] ]", "[A a ] [P b ]"),
        ("[H [A a ] [P b ] ]", "[H [A [C a ] ] [P [F b ] ] ]"),
        ("[H [A a ] [P b ] ]", "[H [A [A a ] ] [P b ] ]"),
        ("[H [E a ] [E b ] [C c ] ]", "[H [E a ] [C [E b ] [C c ] ] ]"),
        ("[H [D a ] [F b ] [P c ] ]", "[H [F [D a ] [C b ] ] [P c ] ]"),
        ("[H [A a ] [F b ] [P [D c ] [C d ] ] ]", "[H [A a ] [P [F b ] [D c ] [C d ] ] ]"),
        ("[H [A a ] [U , ] [P b ] ]", "[H [A [C a ] [U , ] ] [P b ] ]"),
        ("[H [A a ] [P b ] [U . ] ]", "[H [A a ] [P b ] ]"),
    ],
    ids=["bare scene", "only C or F", "only A", "C in C", "complex F", "place of F", "place of U", "lost U"],
)
def test_conventions_cost_nothing(gold, system):
    for counts in compare(gold, system).rows.values():
        assert counts.gold == counts.system == counts.correct


def test_one_shared_category_is_enough():
    assert compare("[H [S|A a ] [D b ] ]", "[H [A a ] [D b ] ]").total() == Counts(3, 3, 3)


def test_a_vocative_at_the_top_makes_no_scene():
    assert compare(*["[G|A owl ] [H [P hoot ] ]"] * 2).total() == Counts(2, 2, 2)


def test_the_average_and_the_categories_pool_primary_and_remote_edges():
    gold, system = (tree("[H [A a ] [P b ] ] [H [D c ] [P d ] ]") for _ in range(2))
    gold.edges.append(Edge(4, 2, "E", attributes=REMOTE))
    score = score_semeval([gold], [system])
    assert (score.total("labeled primary"), score.total("labeled remote")) == (
        Counts(6, 6, 6),
        Counts(1, 0, 0),
    )
    assert score.by_graph() == {"g": Counts(7, 6, 6)}
    assert score.categories["E"] == Counts(1, 0, 0)


def test_all_punctuation_counts_once_and_only_in_the_categories():
    score = compare(*["[H [A a ] [U , ] [P b ] [U . ] ]"] * 2)
    assert (score.total().gold, score.categories["U"].gold, score.categories["Terminal"].gold) == (3, 1, 3)


def test_tokens_need_not_be_cut_alike():
    gold, system = (tree("[H [A New York ] [P sleeps ] ]") for _ in range(2))
    system.nodes[2].anchors = [(0, 8)]
    assert score_semeval([gold], [system]).total() == Counts(3, 3, 3)


def test_a_missing_graph_offers_nothing():
    rows = score_semeval([tree("[H [A a ] [P b ] [U . ] ]")], []).rows
    assert rows["labeled all"] == Counts(3, 0, 0)
    assert not any(counts.system for counts in rows.values())


def test_a_later_category_is_scored_and_a_misspelt_row_is_an_error():
    score = compare(*["[H [T now ] [P hoot ] ]"] * 2)
    assert score.as_json()["categories"]["T"]["f"] == 1
    with pytest.raises(KeyError):
        score.total("labelled primary")


def test_a_deep_graph_needs_no_recursion():
    deep = tree("[E " * 1100 + "a" + " ]" * 1100)
    assert score_semeval([deep], [deep]).total() == Counts(1, 1, 1)


nodes = st.integers(0, 5)
anchors = st.lists(st.tuples(st.integers(-1, 9), st.integers(-1, 9)), max_size=2)
edges = st.tuples(nodes, nodes, st.sampled_from([*"ACFHPU", None]), st.none(), st.sampled_from([[], REMOTE]))
tangles = st.builds(
    graph,
    st.just("ucca"),
    st.lists(anchors, min_size=6, max_size=6),
    st.lists(edges, max_size=14),
    st.lists(nodes, max_size=2),
    st.sampled_from([None, "a b , c"]),
)


@given(tangles, tangles)
def test_an_ill_formed_graph_is_scored_and_matches_itself(gold, system):
    for counts in score_semeval([gold], [system]).rows.values():
        assert counts.correct <= min(counts.gold, counts.system)
    for counts in score_semeval([gold], [gold]).rows.values():
        assert counts.gold == counts.system == counts.correct
