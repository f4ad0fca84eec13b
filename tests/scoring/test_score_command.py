import csv
import json
from dataclasses import replace

import pytest
import typer
from typer.testing import CliRunner

from hitachi_mrp.cli.score import score
from hitachi_mrp.cli.scored_files import Metric
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs import ucca_xml
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph, Node
from hitachi_mrp.graphs.mrp import encode, write_mrp
from hitachi_mrp.scoring import exact_search, official_search
from hitachi_mrp.scoring.metrics import TITLES
from tests.scoring.commands import scored
from tests.scoring.graphs import graph

GOLD = [graph("dm", "ab", id="1"), graph("dm", "cd", id="2"), graph("amr", "a", id="1")]
SYSTEM = [graph("dm", "c", id="2"), graph("dm", "c", id="3"), graph("amr", "a", id="1")]


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(score)

    def invoke(gold, system, *options):
        paths = [tmp_path / "gold.mrp", tmp_path / "system.mrp"]
        for path, graphs in zip(paths, (gold, system), strict=True):
            write_mrp(path, graphs)
        return CliRunner().invoke(app, [*map(str, paths), *options], catch_exceptions=False)

    return invoke


def test_json_has_an_object_for_each_framework_and_the_mean(run):
    result = json.loads(run(GOLD, SYSTEM, "--json", "--metric", "mrp").stdout)
    assert list(result) == ["dm", "amr", "macro"]
    assert result["dm"]["all"] == {"g": 4, "s": 1, "c": 1, "p": 1.0, "r": 0.25, "f": 0.4}
    assert result["macro"] == pytest.approx(0.7)


def test_the_table_has_the_counts_and_the_mean(run):
    lines = [" ".join(line.split()) for line in run(GOLD, SYSTEM).stdout.splitlines()]
    assert {"dm: 2 graphs", "all 4 1 1 1.0000 0.2500 0.4000", "Mean MRP F1 over dm, amr: 0.7000"} <= set(
        lines
    )


def test_unpaired_graphs_are_reported(run):
    assert run(GOLD, SYSTEM).stderr.splitlines() == [
        "Gold graphs with no system graph, scored against an empty one: 1 (dm 1)",
        "System graphs with no gold graph, ignored: 1 (dm 3)",
    ]


@pytest.mark.parametrize("metric", ["mrp", "smatch"])
def test_an_inexact_score_is_marked_in_every_output(run, monkeypatch, metric):
    monkeypatch.setattr(exact_search, "MAX_CANDIDATES", 1)
    gold = [graph("amr", "aa", id="hard"), graph("amr", "a", id="easy")]
    options = gold, [graph("amr", "aab", id="hard"), gold[1]], "--metric", metric
    result = run(*options)
    assert result.stderr.endswith("lower bound: 1 (amr hard)\n")
    assert result.stdout.count("lower bound") == 2  # in the heading and beside the mean
    assert json.loads(run(*options, "--json").stdout)["amr"]["exact"] == 1
    rows = csv.DictReader(run(*options, "--per-graph").stdout.splitlines())
    assert {row["id"]: row["exact"] for row in rows} == {"hard": "False", "easy": "True"}


def test_the_official_search_says_how_many_graphs_it_cut_off(run, monkeypatch):
    monkeypatch.setattr(official_search, "STEP_LIMIT", 5)
    graphs = [graph("ucca", "abcd", id="long"), graph("ucca", "a", id="short"), graph("amr", "abcd")]
    result = run(graphs, graphs, "--json", "--search", "official")
    assert [json.loads(result.stdout)[name]["exact"] for name in ("ucca", "amr")] == [1, 1]
    assert result.stderr == (
        "The official search stopped at its limit of 5 steps on 1 of 2 ucca graphs; "
        "--search exact may match more\n"
    )
    assert run(graphs, graphs).stderr == ""


def test_a_metric_without_a_search_is_the_same_under_the_official_one(run):
    options = GOLD, SYSTEM, "--json", "--metric", "sdp"
    assert json.loads(run(*options, "--search", "official").stdout) == json.loads(run(*options).stdout)


def test_frameworks_can_be_chosen(run):
    result = run(GOLD, SYSTEM, "--json", "--framework", "amr")
    assert (list(json.loads(result.stdout)), result.stderr) == (["amr", "macro"], "")
    both = run(GOLD, SYSTEM, "--json", "--framework", "amr", "--framework", "dm")
    assert both.stdout == run(GOLD, SYSTEM, "--json").stdout


def test_a_name_is_not_read_as_markup(run):
    graphs = [graph("[/red]:owl:", "a")]
    assert run(graphs, graphs).stdout.count("[/red]:owl:") == 2


@pytest.mark.parametrize(
    ("gold", "system", "options", "message"),
    [
        ([], SYSTEM, [], "gold.mrp has no graphs"),
        (GOLD, SYSTEM, ["--framework", "eds"], "gold.mrp has no eds graphs, only dm, amr"),
        (GOLD, SYSTEM, ["--metric", "edm"], "EDM metric is for eds, but .*gold.mrp has only dm, amr"),
        (
            GOLD,
            SYSTEM,
            ["--metric", "sdp", "--framework", "amr"],
            "dm and psd, but --framework names only amr",
        ),
        (GOLD, SYSTEM, ["--metric", "smatch", "--search", "official"], "official Smatch search is random"),
        (GOLD, SYSTEM * 2, [], "system.mrp has two dm graphs with the id 2"),
    ],
)
def test_mistakes_are_named(run, gold, system, options, message):
    with pytest.raises(UserError, match=message):
        run(gold, system, *options)


def test_a_line_that_cannot_be_read_stops_the_scoring(tmp_path):
    path = tmp_path / "broken.mrp"
    path.write_text(encode(GOLD[0]) + '\n{"id": "2",}\n', encoding="utf-8")
    with pytest.raises(UserError, match=r"broken.mrp, line 2: .* at column 12"):
        score(path, path)


def test_every_metric_is_on_offer():
    assert list(Metric) == list(TITLES)


def test_a_metric_scores_its_own_frameworks_and_names_the_others(run):
    result = run(GOLD, SYSTEM, "--json", "--metric", "smatch")
    counts = {"g": 1, "s": 1, "c": 1, "p": 1.0, "r": 1.0, "f": 1.0}
    assert json.loads(result.stdout) == {"amr": {"n": 1, **counts}, "macro": 1.0}
    assert result.stderr == "Skipped, as the Smatch metric does not apply: dm\n"


def scene(label):
    edges = [(2, 3, "H"), (3, 0, "A"), (3, 1, label)]
    return graph("ucca", [[(0, 4)], [(5, 9)], None, None], edges, [2], "Owls hoot")


def test_the_semeval_table_has_edges_and_categories(run):
    table = run([scene("P")], [scene("S")], "--metric", "semeval").stdout
    assert {
        "labeled primary 3 3 2 0.6667 0.6667 0.6667",
        "unlabeled all 3 3 3 1.0000 1.0000 1.0000",
        "category S 0 1 0 0.0000 0.0000 0.0000",
        "Mean SemEval F1 over ucca: 0.6667",
    } <= {" ".join(line.split()) for line in table.splitlines()}


def test_a_folder_of_xml_is_scored_against_mrp_under_any_name(tmp_path, capsys):
    (tmp_path / "g.xml").write_text(ucca_xml.encode(scene("P")), encoding="utf-8-sig")
    write_mrp(tmp_path / "parsed.out", [scene("S")])
    score(tmp_path, tmp_path / "parsed.out", Metric.SEMEVAL, as_json=True)
    result = json.loads(capsys.readouterr().out)["ucca"]
    assert (result["labeled"]["primary"]["c"], result["categories"]["Terminal"]["c"]) == (2, 2)


def test_the_suffix_shows_the_format_unless_it_is_given(tmp_path, capsys):
    path = tmp_path / "graphs.amr"
    path.write_text("# ::id 1\n(h / hoot-01 :ARG0 (o / owl))\n", encoding="utf-8")
    score(path, path, Metric.SMATCH, as_json=True)
    assert json.loads(capsys.readouterr().out)["amr"]["c"] == 4
    write_mrp(path, GOLD)
    score(path, path, Metric.SMATCH, format="mrp", as_json=True)
    assert json.loads(capsys.readouterr().out)["amr"]["c"] == 1


def test_a_graph_of_another_text_is_not_scored(run):
    with pytest.raises(UserError, match="no sentence in common"):
        run([scene("P")], [replace(scene("P"), text="Mice hide")])
    assert not run([scene("P")], [replace(scene("P"), text="Owls\nhoot")]).stderr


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


@pytest.mark.parametrize(
    ("page", "cause"),
    [("gold.mrp", "is an input"), ("system.mrp", "is an input"), (".", "folder"), ("-", "needs a file")],
)
def test_the_page_replaces_no_input(run, tmp_path, monkeypatch, page, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=cause):
        run(GOLD, SYSTEM, "--html", page)


@pytest.mark.parametrize("options", [[], ["--wiki"]])
def test_wiki_counts_in_both_formats_or_in_neither(tmp_path, options):
    city = Graph("1", "amr", None, [0], [Node(0, "city", [("wiki", "Lund")])])
    files = {"gold.mrp": [city], "system.amr": '(c / city :wiki "Lund")'}
    result, _ = scored(tmp_path, files, "--metric", "smatch", *options)
    assert [result["amr"][key] for key in "gsc"] == [2 + len(options)] * 3


def test_files_without_a_common_id_or_text_get_advice(tmp_path):
    files = {"gold.amr": "# ::id a\n(a / ant)", "system.amr": "# ::id 0\n(a / ant)"}
    assert "--pair-by position would pair" in scored(tmp_path, files)[1]
    assert scored(tmp_path, files, "--pair-by", "position")[0]["macro"] == 1


def test_graphs_without_anchors_are_named(tmp_path):
    files = {"gold.eds": "{e: e:_rain_v_1<0:4>[]}", "system.eds": "{e: e:_rain_v_1[]}"}
    assert "no anchors on one side" in scored(tmp_path, files, "--metric", "edm")[1]


def test_the_tasks_input_is_not_scored_as_a_systems_output(tmp_path):
    with pytest.raises(UserError, match="line 1: not an MRP graph"):
        scored(tmp_path, {"gold.mrp": GOLD, "input.mrp": '{"id": "1", "input": "a b", "targets": ["dm"]}'})
