"""The official search against a walk that takes every step, and on its edge cases."""

import pytest

from hitachi_mrp.scoring import official_search
from hitachi_mrp.scoring.mrp import score_graph
from hitachi_mrp.scoring.mtool_node_order import mtool_node_order
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.tuples import characters, normalise
from tests.scoring.graphs import REMOTE, graph, random_ucca_pair

LIMIT = 1500


def searched_tuples(one):
    """The ends of the tuples that the search sees, by what they say."""
    position = {node.id: at for at, node in enumerate(one.nodes)}
    stated = [("top", position[top], position[top]) for top in one.tops]
    for at, node in enumerate(one.nodes):
        stated.append((("label", node.label), at, at))
        if node.anchors:
            stated.append((characters(node.anchors, one.text), at, at))
    for edge in one.edges:
        stated += [
            (said, position[edge.source], position[edge.target]) for said in (edge.label, *edge.attributes)
        ]
    return {said: {(a, b) for other, a, b in stated if other == said} for said, *_ in stated}


def walk(gold, system):
    """Yields, after each step, the mapping that the search would keep if it stopped there."""
    order = mtool_node_order(gold, system)
    nodes, unpaired = list(order.first_choices), len(system.nodes)
    wanted, offered = searched_tuples(gold), searched_tuples(system)
    best, kept, kept_matches = 0, order.first_choices, 0

    def prospects(to):
        """For each gold tuple, the number of system tuples that it may still match."""
        return [
            sum(
                (any if a == b else all)((to.get(a, x) == x, to.get(b, y) == y))
                for x, y in offered.get(said, ())
            )
            for said, ends in wanted.items()
            for a, b in ends
        ]

    def is_allowed(node, partner, to):
        below = [other for earlier, other in to.items() if order.gold_above[node, earlier]]
        return partner == unpaired or (
            order.may_pair[node, partner]
            and all(other == unpaired or order.system_above[partner, other] for other in below)
        )

    def descend(to, free):
        nonlocal best, kept, kept_matches
        node = nodes[len(to)]
        first = order.first_choices[node]
        free = sorted(free, key=lambda each: (-order.appeal[node, each], each != unpaired, each))
        free = [unpaired, *free] if first == unpaired else sorted(free, key=lambda each: each != first)
        for at, partner in enumerate([*free, unpaired]):
            if not is_allowed(node, partner, to):
                continue
            extended = to | {node: partner}
            open_tuples = prospects(extended)
            bound = sum(map(bool, open_tuples))
            if bound > best and len(extended) == len(nodes):
                best = bound
                if sum(open_tuples) > kept_matches:
                    kept, kept_matches = extended, sum(open_tuples)
            yield {ours: theirs for ours, theirs in kept.items() if theirs != unpaired}
            if bound > best:
                yield from descend(extended, free[:at] + free[at + 1 :])

    return descend({}, range(unpaired))


@pytest.mark.parametrize("seed", range(60))
def test_the_search_equals_a_walk_on_both_sides_of_each_step_that_matters(seed, monkeypatch):
    if seed % 6 == 0:
        monkeypatch.setattr(official_search, "MAX_PENDING", 2)  # as in a large graph
    gold, system = (normalise(official_search.as_read(each)) for each in random_ucca_pair(seed))
    kept = [mapping for mapping, _ in zip(walk(gold, system), range(LIMIT + 1), strict=False)]
    changes = [step for step in range(1, len(kept)) if kept[step] != kept[step - 1]] + [len(kept)]
    for limit in {min(step - before, LIMIT) for step in changes for before in (0, 1)}:
        monkeypatch.setattr(official_search, "STEP_LIMIT", limit)
        assert official_search.official_mapping(gold, system) == (
            kept[: limit + 1][-1],
            len(kept) <= limit,
        ), limit


def test_a_finished_search_has_the_optimum_where_it_sees_the_metric_s_tuples():
    gold = graph("ucca", "abcd", [(0, 1, "A"), (0, 2, "P"), (2, 3, "C")], [0])
    system = graph("ucca", "acbd", [(0, 1, "A"), (0, 2, "P"), (2, 3, "C")], [0])
    assert score_graph(gold, system, "official") == score_graph(gold, system)


def test_only_the_first_of_two_like_edges_is_read():
    primary, remote = (0, 1, "A"), (0, 1, "A", None, REMOTE)
    gold = graph("ucca", "ab", [remote])
    attributes = [
        score_graph(gold, graph("ucca", "ab", edges), "official").counts["attributes"]
        for edges in ([primary, remote], [remote, primary])
    ]
    assert attributes == [Counts(1, 0, 0), Counts(1, 1, 1)]


def test_an_empty_graph_on_either_side():
    full, empty = graph("ucca", "ab", [(0, 1, "A")], [0]), graph("ucca", [])
    scores = [score_graph(*pair, "official") for pair in [(full, empty), (empty, full), (empty, empty)]]
    assert [score.all for score in scores] == [Counts(4, 0, 0), Counts(0, 4, 0), Counts()]
    assert all(score.exact for score in scores)


def test_a_long_search_path_needs_no_recursion():
    chain = graph("ucca", map(str, range(1100)), [(at, at + 1, "A") for at in range(1099)])
    assert score_graph(chain, graph("ucca", ["0", "1099"], [(0, 1, "B")]), "official").all.correct == 2


def test_an_unknown_search_is_refused():
    with pytest.raises(ValueError, match="exact or official, not 'fast'"):
        score_graph(graph("ucca", "a"), graph("ucca", "a"), "fast")
