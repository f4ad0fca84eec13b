"""The breakdowns of `score`, and `compare`."""

import io
import json

import pandas as pd
import pytest

from hitachi_mrp.graphs.graph import Node
from hitachi_mrp.scoring import exact_search
from tests.scoring.commands import run, scored
from tests.scoring.graphs import graph


def gsc(rows):
    return {name: tuple(row[key] for key in "gsc") for name, row in rows.items() if isinstance(row, dict)}


def sentence(framework, role="ARG1", noun="Bee", id="g", text="Busy bees hum"):
    spans = (0, 4), (5, 9), (10, 13)
    nodes = [Node(at, label, [], [spans[at]]) for at, label in enumerate(["busy", noun, "hum"])]
    return graph(framework, nodes, [(2, 1, role), (1, 0, "Adj")], [2], text, id)


@pytest.mark.parametrize(
    ("framework", "metric", "has_nodes"),
    [
        *((framework, "mrp", True) for framework in ("dm", "psd", "eds", "ucca", "amr", "ptg")),
        *[("amr", "smatch", True), ("eds", "edm", True), ("dm", "sdp", False), ("ucca", "ucca", False)],
    ],
)
def test_edges_and_nodes_are_broken_down_by_label_as_spelled(tmp_path, framework, metric, has_nodes):
    files = {"g.mrp": [sentence(framework)], "s.mrp": [sentence(framework, "ARG2", "wasp")]}
    labels = scored(tmp_path, files, "--by", "label", "--metric", metric)[0][framework]["by_label"]
    assert gsc(labels["edges"]) == {"Adj": (1, 1, 1), "ARG1": (1, 0, 0), "ARG2": (0, 1, 0)}
    nodes = {"busy": (1, 1, 1), "hum": (1, 1, 1), "Bee": (1, 0, 0), "wasp": (0, 1, 0)}
    assert gsc(labels.get("nodes", {})) == (nodes if has_nodes else {})


def test_the_fine_grained_rows_of_amr(tmp_path):
    files = {
        "g.amr": """(t / try-01 :polarity - :ARG0 (p / person :wiki "Ada" :name (n / name :op1 "Ada"))
                       :ARG1 (s / swim-01 :ARG0 p))""",
        "s.amr": """(t / try-02 :ARG0 (p / dog :wiki "Ada" :name (n / name :op1 "Ada"))
                       :purpose (s / swim-01 :polarity - :ARG0 p))""",
    }
    assert gsc(scored(tmp_path, files, "--by", "label", "--wiki")[0]["amr"]["fine_grained"]) == {
        "smatch": (12, 12, 7),
        "unlabeled": (12, 12, 8),
        "no_senses": (12, 12, 9),
        "concepts": (4, 4, 2),
        "named_entities": (1, 1, 0),
        "negation": (1, 1, 0),
        "wikification": (1, 1, 1),
        "reentrancies": (5, 5, 3),
        "roles": (6, 5, 3),
    }
    table = run(tmp_path, "score", files, "--by", "label").stdout
    rows = {" ".join(line.split()[:-3]) for line in table.splitlines()}
    assert {"named entities 1 1 0", "purpose 0 1 0", "swim-01 1 1 1"} <= rows


def test_an_inverse_role_makes_a_reentrancy(tmp_path):
    text = "(s / see-01 :ARG1 (b / bee :ARG0-of (h / hum-01) :mod (o / old)))"
    result = scored(tmp_path, {"g.amr": text, "s.amr": text}, "--by", "label")[0]
    assert gsc(result["amr"]["fine_grained"])["reentrancies"] == (5, 5, 5)


@pytest.mark.parametrize("options", [[], ["--by", "label"]])
def test_pandas_reads_the_table_of_graphs_with_the_worst_first(tmp_path, options):
    text = 'Busy\tbees\n"hum", so'
    gold = [sentence("dm", id=each, text=text) for each in ("right", "wrong", "absent")]
    files = {"g.mrp": gold, "s.mrp": [gold[0], sentence("dm", "BV", id="wrong", text=text)]}
    table = pd.read_csv(io.StringIO(run(tmp_path, "score", files, "--per-graph", *options).stdout))
    assert table[["id", "status", "correct", "text"]].to_numpy().tolist() == [
        ["absent", "missing", 0, text],
        ["wrong", "scored", 8, text],
        ["right", "scored", 9, text],
    ]
    records = scored(tmp_path, files, "--per-graph")[0]["dm"]["graphs"]
    pd.testing.assert_frame_equal(pd.DataFrame(records), table)


def test_a_spreadsheet_finds_no_formula_in_the_table_of_graphs(tmp_path):
    gold = [sentence("dm", id="-1", text="=SUM(A1:A9) bees hum, so")]
    table = run(tmp_path, "score", {"g.mrp": gold, "s.mrp": gold}, "--per-graph").stdout
    assert pd.read_csv(io.StringIO(table))[["id", "text"]].to_numpy().tolist() == [[-1, f"'{gold[0].text}"]]


def rivals(framework="dm"):
    """A has a wrong role in 12 of 20 sentences, and B in one of those."""
    return {
        f"{name}.mrp": [sentence(framework, "BV" if at < wrong else "ARG1", id=f"s{at}") for at in range(20)]
        for name, wrong in (("gold", 0), ("a", 12), ("b", 1))
    }


@pytest.mark.parametrize(
    ("framework", "metric"),
    [("dm", "mrp"), ("dm", "sdp"), ("eds", "edm"), ("ucca", "ucca"), ("ucca", "semeval"), ("amr", "smatch")],
)
def test_compare_gives_both_scores_an_interval_and_a_p_value(tmp_path, framework, metric):
    files = rivals(framework)
    [(name, result)] = json.loads(
        run(tmp_path, "compare", files, "--json", "--metric", metric).stdout
    ).items()
    assert (name, list(result)) == (framework, ["a", "b", "difference", "interval", "p"])
    for side in "ab":
        pair = {key: files[key] for key in ("gold.mrp", f"{side}.mrp")}
        assert result[side] == scored(tmp_path, pair, "--metric", metric)[0]["macro"]
    assert (
        0 < result["interval"][0] < result["difference"] == result["b"] - result["a"] < result["interval"][1]
    )
    assert result["p"] == pytest.approx(2 / 2**11, abs=0.001)


def test_compare_shows_the_labels_and_sentences_that_differ(tmp_path):
    lines = {" ".join(line.split()) for line in run(tmp_path, "compare", rivals()).stdout.splitlines()}
    assert {"ARG1 0.5714 0.9744 12 1", "s1 Busy bees hum 0.8889 1.0000 2 0"} <= lines
    assert not any(line.startswith(("Adj", "s0 ")) for line in lines)


def test_compare_marks_an_inexact_score(tmp_path, monkeypatch):
    monkeypatch.setattr(exact_search, "MAX_CANDIDATES", 1)
    files = {"g.mrp": [graph("amr", "aa")], "a.mrp": [graph("amr", "aa")], "b.mrp": [graph("amr", "aab")]}
    assert json.loads(run(tmp_path, "compare", files, "--json").stdout)["amr"]["inexact"] == {
        "a": [],
        "b": ["g"],
    }
    assert "A 1.0000, B 0.8000 (a lower bound" in run(tmp_path, "compare", files).stdout


def test_control_characters_are_escaped(tmp_path):
    bell = "\x1b[31m\x07"
    gold = [sentence(f"f{bell}", bell, bell, id=bell + each, text=f"Busy bees hum{bell}") for each in "12"]
    files = {"g.mrp": gold, "a.mrp": gold[:1]}
    for result in (
        run(tmp_path, "score", files, "--by", "label"),
        run(tmp_path, "compare", files | {"b.mrp": gold}),
    ):
        assert all("\\x07" in shown and "\x07" not in shown for shown in (result.stdout, result.stderr))


def test_both_commands_write_the_error_browser(tmp_path):
    page, files = tmp_path / "errors.html", rivals()
    run(tmp_path, "compare", files, "--html", str(page))
    assert all(part in page.read_text(encoding="utf-8") for part in ("Error browser", "B minus A: +0.0611"))
    result = run(tmp_path, "score", {"g.mrp": files["gold.mrp"], "s.mrp": []}, "--html", str(page), "--json")
    assert json.loads(result.stdout)["macro"] == 0
    assert "Gold graphs with no system graph" in page.read_text(encoding="utf-8")
