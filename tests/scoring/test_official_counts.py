"""The counts that the official scorer gave on seven pairs of files."""

from functools import reduce
from operator import getitem

import pytest

from hitachi_mrp.files import read_json
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.scoring.metrics import METRICS, own_counts, own_metric
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.tuples import KINDS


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


def test_the_official_search_has_the_official_counts_on_every_ucca_graph(cases):
    ucca = [case for case in cases if case[0]["framework"] == "ucca"]
    assert ucca
    for expected, gold, system in ucca:
        score = score_mrp(gold, system, "official")["ucca"]
        assert without_rates(score.as_json()) == expected["mrp"]
        for graph_id, official in expected["graphs"].items():
            ours = score.graphs[graph_id]
            assert (ours.all.correct, ours.exact) == (official["c"], official["exact"]), graph_id


def without_rates(record):
    """`expected.json` leaves out precision, recall and F1."""
    if not isinstance(record, dict):
        return record
    return {key: without_rates(value) for key, value in record.items() if key not in ("p", "r", "f")}


@pytest.mark.parametrize("index", range(7))
def test_the_framework_s_own_metric(cases, index):
    expected, gold, system = cases[index]
    framework = expected["framework"]
    name = own_metric(framework)
    score = METRICS[name].score(framework, gold, system)
    ours, theirs = without_rates(score.as_json()), expected[name]
    if name == "smatch":  # the official count is a hill climber's
        assert ours["c"] >= theirs["c"]
        assert not score.inexact
        ours["c"] = theirs["c"]
    assert ours == theirs


@pytest.mark.parametrize(
    ("index", "paths"),
    [(0, ["sdp labeled"]), (2, ["edm all"]), (3, ["ucca labeled primary", "ucca labeled remote"])],
)
def test_the_headline_is_the_figure_of_table_2(cases, index, paths):
    expected, gold, system = cases[index]
    ours = own_counts(expected["framework"], gold, system)
    assert list(ours) == [graph.id for graph in gold]
    theirs = [counts(reduce(getitem, path.split(), expected)) for path in paths]
    assert sum(ours.values(), Counts()) == sum(theirs, Counts())
