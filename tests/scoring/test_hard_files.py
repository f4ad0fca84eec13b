"""Ill-formed graphs and awkward files, through the `score` command."""

import json

import pytest

from hitachi_mrp.cli.score import score
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import encode
from tests.scoring.graphs import graph


@pytest.fixture
def counts(tmp_path, capsys):
    """Gold, system and matching tuples. The files are saved as a Windows editor would."""

    def run(gold, system):
        paths = [tmp_path / "gold.mrp", tmp_path / "system.mrp"]
        for path, each in zip(paths, (gold, system), strict=True):
            path.write_bytes(f"\r\n{encode(each)}\r\n\r\n".encode("utf-8-sig"))
        score(*paths, as_json=True)
        total = json.loads(capsys.readouterr().out)[gold.framework]["all"]
        return total["g"], total["s"], total["c"]

    return run


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_cyclic_rootless_and_empty_graphs_on_either_side(counts, framework):
    ring = graph(framework, "猫犬", [(0, 1, "A"), (1, 0, "A"), (1, 0, "A")])
    rooted = graph(framework, "猫犬", [(0, 1, "A")], tops=[0])
    empty = graph(framework, [])
    assert counts(ring, ring) == (4, 4, 4)
    assert (counts(ring, empty), counts(empty, ring)) == ((4, 0, 0), (0, 4, 0))
    assert counts(rooted, ring) == counts(ring, rooted) == (4, 4, 3)


@pytest.mark.parametrize("framework", ["dm", "eds", "ucca"])
def test_anchors_on_punctuation_alone_or_past_the_end(counts, framework):
    marks = graph(framework, [[(1, 2)], [(2, 3)]], text="猫?!")
    assert counts(marks, marks) == (2, 2, 2)
    assert counts(marks, graph(framework, [[(0, 1)], [(2, 99)]])) == (2, 2, 1)


@pytest.mark.parametrize("framework", ["ucca", "amr"])
def test_a_deep_graph_needs_no_recursion(counts, framework):
    deep = graph(framework, map(str, range(1100)), [(at, at + 1, "A") for at in range(1099)])
    assert counts(deep, graph(framework, ["0", "1099"], [(0, 1, "B")])) == (2199, 3, 2)


def test_too_many_nodes_are_refused_at_their_line(counts):
    with pytest.raises(UserError, match=r"system\.mrp, line 2: graph g has 2,001 nodes; the limit is 2,000"):
        counts(graph("amr", "a"), graph("amr", "a" * 2001))


def test_vast_anchors_are_refused(counts):
    with pytest.raises(UserError, match="eds graph g cover 3,000,000 characters"):
        counts(graph("eds", "a", text="a" * 100_000), graph("eds", [[(0, 10**9)]] * 30))
