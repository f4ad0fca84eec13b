"""The counts that the official scorer gave on seven pairs of files."""

import pytest

from hitachi_mrp.files import read_json
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.scoring.sdp import labeled_dependencies
from hitachi_mrp.scoring.tuples import KINDS
from hitachi_mrp.scoring.ucca import labeled_yields


@pytest.fixture(scope="module")
def cases(shared):
    folder = shared / "scoring"
    return [
        (
            expected,
            [
                graph
                for graph in read_mrp(folder / expected["gold"])
                if graph.framework == expected["framework"]
            ],
            read_mrp(folder / expected["system"]),
        )
        for expected in read_json(folder / "expected.json")
    ]


def counts(record):
    return Counts(record["g"], record["s"], record["c"])


@pytest.mark.parametrize("index", range(7))
def test_mrp(cases, index):
    expected, gold, system = cases[index]
    score = score_mrp(gold, system)[expected["framework"]]
    ours, theirs = score.as_json(), expected["mrp"]
    assert list(ours) == list(theirs)
    assert (ours["n"], ours["null"], ours["exact"]) == (theirs["n"], theirs["null"], theirs["n"])
    for kind in (*KINDS, "all"):
        assert (ours[kind]["g"], ours[kind]["s"]) == (theirs[kind]["g"], theirs[kind]["s"]), kind
    assert len(expected["graphs"]) == theirs["n"] - theirs["null"]
    for graph_id, official in expected["graphs"].items():
        correct = score.graphs[graph_id].all.correct
        assert correct == official["c"] if official["exact"] else correct >= official["c"], graph_id


@pytest.mark.parametrize("framework", ["dm", "psd"])
def test_sdp(cases, framework):
    [(expected, gold, system)] = [case for case in cases if case[0]["framework"] == framework]
    assert labeled_dependencies(gold, system) == counts(expected["sdp"]["labeled"])


def test_ucca(cases):
    [(expected, gold, system)] = [case for case in cases if case[0]["framework"] == "ucca"]
    labeled = expected["ucca"]["labeled"]
    assert labeled_yields(gold, system) == counts(labeled["primary"]) + counts(labeled["remote"])
