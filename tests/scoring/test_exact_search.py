"""The search against brute force, which shares only UCCA's turns and dominance with it, and at its limits."""

import random
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.scoring import exact_search
from hitachi_mrp.scoring.mtool_node_order import mtool_node_order
from hitachi_mrp.scoring.smatch import score_smatch
from hitachi_mrp.scoring.tuples import dominance, normalise
from tests.scoring.graphs import REMOTE, compare, graph


def random_pair(framework, seed):
    """Few labels and many edges, so that there are ties, cycles and fractional relaxations."""
    draw = random.Random(seed)
    pair = []
    for size in (draw.randint(3, 6), draw.randint(3, 6)):
        edges = [
            (
                draw.randrange(size),
                draw.randrange(size),
                draw.choice("xxy"),
                None,
                draw.choice([[], [], REMOTE]),
            )
            for _ in range(draw.randint(2, 2 * size))
        ]
        pair.append(graph(framework, draw.choices(["a", "b", None], k=size), edges, [draw.randrange(size)]))
    return pair


def tuples(one):
    return {
        *((top, top, "top") for top in one.tops),
        *((node.id, node.id, "label", node.label) for node in one.nodes if node.label),
        *((edge.source, edge.target, "edge", edge.label) for edge in one.edges),
        *((edge.source, edge.target, "remote", edge.label) for edge in one.edges if edge.attributes),
    }


def precedence(one):
    if one.framework == "ucca":
        return set(map(tuple, np.argwhere(dominance(one)).tolist()))
    return {
        (a, b) for a, b in permutations(range(len(one.nodes)), 2) if a < b and one.framework in ("dm", "psd")
    }


def brute_force(gold, system):
    wanted, offered = tuples(gold), tuples(system)
    gold_above, system_above = precedence(gold), precedence(system)
    gold_parents, system_parents = ({a for a, _ in above} for above in (gold_above, system_above))
    order = mtool_node_order(normalise(gold), normalise(system)).first_choices
    turn = {node: at for at, node in enumerate(order)}
    if gold.framework == "ucca":
        gold_above = {(a, b) for a, b in gold_above if turn[b] < turn[a]}

    def mappings(node, to):
        if node == len(gold.nodes):
            yield to
            return
        yield from mappings(node + 1, to)
        for partner in set(range(len(system.nodes))) - set(to.values()):
            if (
                gold.framework == "ucca"
                and turn[node]
                and (node in gold_parents) != (partner in system_parents)
            ):
                continue
            more = to | {node: partner}
            if all(
                (more[a], more[b]) in system_above for a, b in gold_above if a != b and {a, b} <= set(more)
            ):
                yield from mappings(node + 1, more)

    return max(
        sum((to.get(source), to.get(target), *rest) in offered for source, target, *rest in wanted)
        for to in mappings(0, {})
    )


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_the_search_equals_brute_force(framework):
    for seed in range(60):
        pair = random_pair(framework, f"{framework} {seed}")
        score = compare(*pair)
        assert (score.all.correct, score.inexact) == (brute_force(*pair), []), seed


@pytest.mark.parametrize("framework", ["dm", "ucca", "amr"])
def test_branching_alone_finds_the_best(framework, monkeypatch):
    """Small graphs are mostly settled by local search and cuts, which would hide a fault in the branching."""
    monkeypatch.setattr(exact_search, "_climb", lambda _, mapping: mapping)
    monkeypatch.setattr(exact_search.Relaxation, "cut", lambda *_: False)
    for seed in range(60):
        pair = random_pair(framework, seed)
        score = compare(*pair)
        assert (score.all.correct, score.inexact) == (brute_force(*pair), []), seed


@pytest.mark.parametrize("framework", ["dm", "ucca", "amr"])
@pytest.mark.parametrize("limit", ["WORK_LIMIT", "MAX_CANDIDATES"])
def test_at_a_limit_the_count_is_a_lower_bound_and_says_so(framework, limit, monkeypatch):
    monkeypatch.setattr(exact_search, limit, 0)
    shortfalls = []
    for seed in range(30):
        pair = random_pair(framework, seed)
        score = compare(*pair)
        shortfalls.append(brute_force(*pair) - score.all.correct)
        assert shortfalls[-1] == 0 or (score.inexact, score.as_json()["exact"]) == (["g"], 0)
    assert min(shortfalls) == 0 < max(shortfalls)


def test_a_pathological_pair_ends_and_gives_the_same_count_each_time():
    draw = random.Random(0)
    pair = [
        graph("amr", "a" * 200, [(draw.randrange(200), draw.randrange(200), "x") for _ in range(300)])
        for _ in range(2)
    ]
    score = compare(*pair)
    assert score.inexact == ["g"]
    assert score.all.correct >= 200  # what any full mapping earns from the labels
    assert score == compare(*pair)


def test_one_concept_repeated_is_solved_exactly():
    gold = graph("amr", ["see", "owl", "owl"], [(0, 1, "ARG0"), (0, 2, "ARG1")], [0])
    chain = graph("amr", ["owl"] * 50, [(at, at + 1, f"ARG{at % 2}") for at in range(49)], [0])
    score = compare(gold, chain)
    assert (score.all.correct, score.inexact) == (4, [])  # no node has two children, so one edge is lost


def large(framework, shape, labels, size=300):
    draw = random.Random(0)
    others = draw.sample(range(size), size)
    ends = {
        "tree": [(draw.randrange(at), at) for at in range(1, size)],
        "star": [(0, at) for at in range(1, size)],
        "chain": [(at - 1, at) for at in range(1, size)],
        # Every node has two edges in and two out, so no node stands out before some are paired.
        "regular": [(at, end) for at in range(size) for end in ((at + 1) % size, others[at])],
    }[shape]
    edges = [(*pair, draw.choice(labels)) for pair in ends]
    return graph(framework, draw.choices(labels, k=size), edges)


def reordered(original):
    draw = random.Random(1)
    nodes, edges = (draw.sample(part, len(part)) for part in (original.nodes, original.edges))
    return replace(original, nodes=nodes, edges=edges)


@pytest.mark.parametrize("shape", ["tree", "star", "chain", "regular"])
@pytest.mark.parametrize("labels", ["a", "abc"])
def test_a_large_graph_matches_a_reordered_copy_completely(shape, labels):
    for framework in ("eds", "ucca", "amr"):
        gold = large(framework, shape, labels, size=500)
        score = compare(gold, reordered(gold))
        assert (score.all.f, score.inexact) == (1, [])
    assert score_smatch([gold], [reordered(gold)]).total().f == 1


def test_a_large_dm_graph_matches_its_copy_exactly():
    score = compare(large("dm", "tree", "a", size=500), large("dm", "tree", "a", size=500))
    assert (score.all.f, score.inexact) == (1, [])


def test_rings_that_look_alike_at_every_node_are_not_taken_for_copies():
    hexagon = graph("amr", "a" * 6, [(at, (at + 1) % 6, "x") for at in range(6)])
    triangles = graph("amr", "a" * 6, [(at, (at + 2) % 6, "x") for at in range(6)])
    assert compare(hexagon, triangles).all.correct == 10


def test_a_large_graph_with_a_few_errors_loses_little_more_than_those(monkeypatch):
    monkeypatch.setattr(exact_search, "WORK_LIMIT", 0)  # which it would meet anyway
    gold = large("amr", "tree", "abc")
    system = reordered(gold)
    system.nodes[:3] = [replace(node, label="wrong") for node in system.nodes[:3]]
    del system.edges[:3]
    assert compare(gold, system).all.f > 0.98
