"""`reproduce gcn-sem`: its plan, its refusals, and a whole run on the demo corpus."""

import re
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from hitachi_mrp.cli.main import app
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.corpora.semeval import demo
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.files import read_text, write_json
from hitachi_mrp.gcn_sem.parser import GcnSemParser
from hitachi_mrp.graphs.bilexical import to_dependencies
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.reproduction.gcn_sem import counting, places
from hitachi_mrp.reproduction.gcn_sem.plan import GcnSemPlan, Study
from hitachi_mrp.reproduction.gcn_sem.report import documents
from hitachi_mrp.reproduction.gcn_sem.run import GcnSemReproduction
from hitachi_mrp.reproduction.gcn_sem.scores import Figure, Scores
from hitachi_mrp.reproduction.gcn_sem.tables import KINDS, PUBLISHED, SYSTEMS
from hitachi_mrp.reproduction.report.table import markdown
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.runner import Runner
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.semeval import CATEGORIES, score_semeval
from tests.reproduction.users import User, jobs_done, printed_row


def study(size="small"):
    return Study.prepare("semeval", size, None, download=False)


def test_french_is_parsed_by_the_english_model():
    jobs = GcnSemPlan(study()).jobs
    assert layout.predictions("gcn-sem.french-20k") in jobs["parse.gcn-sem.english"].files
    assert [name for name in jobs if "french" in name] == []


def test_the_tagger_without_its_gcn_differs_in_nothing_else():
    jobs = GcnSemPlan(study()).jobs
    whole, without = (jobs[f"train.{system}.english"].step for system in ("gcn-sem", "no-gcn"))
    assert (whole.settings.gcn, without.settings.gcn) == (True, False)
    assert without.settings.model_copy(update={"gcn": True}) == whole.settings
    assert without.seed == whole.seed


def test_the_hitachi_parser_has_the_same_corpus_and_elmo():
    jobs = GcnSemPlan(study()).jobs
    step = jobs["train.hitachi.english"].step
    assert step.corpus == jobs["corpus.english"].files[0].parent
    assert step.features.model_dump(exclude_defaults=True) == {
        "elmo": str(jobs["train.elmo.english"].folders[0])
    }
    assert study("paper").hitachi == Recipe.resolve().untuned("ucca")


def test_only_the_quick_setting_thins_the_corpus():
    assert [study(size).limit is None for size in ("quick", "small", "paper")] == [False, True, True]
    assert Study.prepare("demo", "quick", None).limit is None


def test_demo_stands_in_only_if_no_corpus_was_named(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HITACHI_MRP_MIRROR", str(tmp_path))
    stand_in = Study.prepare(None, "small", None)
    assert stand_in.corpus == "demo"
    assert stand_in.why_demo
    with pytest.raises(UnavailableError):
        Study.prepare("semeval", "small", None)


def test_the_run_folder_of_table_3_is_refused(tmp_path):
    write_json(tmp_path / layout.record("corpus"), {})
    with pytest.raises(UserError, match="another paper"):
        Runner(GcnSemPlan(study()), tmp_path, [])


def test_the_run_folder_of_another_corpus_is_refused_as_such(tmp_path):
    write_json(tmp_path / layout.record("corpus.demo"), {})
    (tmp_path / places.corpus("demo")).mkdir(parents=True)
    with pytest.raises(UserError, match="another corpus"):
        GcnSemReproduction(study(), tmp_path)


@pytest.mark.parametrize(("options", "status"), [("", 0), ("--size quick", 1), ("--corpus demo", 1)])
def test_a_record_gives_way_only_to_a_run_of_its_corpus_and_size(tmp_path, options, status):
    write_json(tmp_path / "kept" / places.SCORES, {"corpus": "semeval", "size": "small"})
    folders = ["--out", str(tmp_path / "run"), "--record", str(tmp_path / "kept")]
    result = CliRunner().invoke(app, ["reproduce", "gcn-sem", "--dry-run", *folders, *options.split()])
    assert result.exit_code == status
    assert ("holds results of the semeval corpus, size small" in str(result.exception)) == bool(status)


def scores_of(study):
    """Made-up figures for every row. G has one gold unit."""
    rows = [f"{kind} {edges}" for kind in KINDS for edges in ("primary", "remote", "all")]
    rows += [f"categories {label}" for label in CATEGORIES]
    rows += [counting.ATTACHMENTS, counting.HEADS, counting.LABELS, counting.CONVERTED]
    rows += [counting.UCCA_METRIC, counting.MRP_METRIC]
    figure = Figure(gold=99, p=0.5, r=0.5, f=0.5, interval=(0.4, 0.6), change=(-0.1, 0.1))
    figures = dict.fromkeys(rows, figure) | {"categories G": figure.model_copy(update={"gold": 1})}
    sets = dict.fromkeys([*PUBLISHED["table1"], "english-wiki-dev", "english-wiki-whole"], figures)
    return Scores(
        **{key: getattr(study, key) for key in ("corpus", "size", "settings", "sources")},
        figures=dict.fromkeys([*SYSTEMS, places.ROUND_TRIP], sets),
        agreement=None,
        corpora={},
        notes=[],
    )


def test_every_table_says_that_a_run_was_quick_or_had_other_settings(tmp_path):
    (tmp_path / "own.yaml").write_text("tagger: {gcn: false}")
    odd = Study.prepare("semeval", "quick", tmp_path / "own.yaml", download=False)
    for usual, changed in zip(documents(scores_of(study())), documents(scores_of(odd)), strict=True):
        for remark in ("at most 400 sentences", "tagger.gcn is False (True)"):
            assert remark in " ".join(changed.tables[0].notes), changed.name
        assert not re.search("quick|Changed", markdown(usual.tables)), usual.name


def test_the_tables_name_rare_categories_and_the_size_of_the_hitachi_parser():
    _, table2, _, comparisons = (markdown(each.tables) for each in documents(scores_of(study())))
    assert "mean much: G on English-Wiki (1), G on English-20K (1)," in table2
    assert f"biLSTM {study().hitachi.encoder_size} (512)" in comparisons


def test_the_published_f1_follows_from_its_precision_and_recall():
    assert PUBLISHED["categories"] == list(CATEGORIES)
    for row in PUBLISHED["table1"].values():
        for each in row.values():
            assert each["f"] == pytest.approx(2 / (1 / each["p"] + 1 / each["r"]), abs=0.001)


def test_a_token_is_right_only_with_both_its_head_and_its_label():
    example = demo().train[0]
    tree = to_dependencies(example.graphs["ucca"], [token.span for token in example.sentence.tokens])
    wrong = [tree[0]._replace(label="G"), tree[1]._replace(head=1), tree[2]._replace(head=2), *tree[3:]]
    rows, size = counting.lossless_rows([example], [wrong], [example.graphs["ucca"]]), len(tree)
    found = [rows[name] for name in (counting.LABELS, counting.HEADS, counting.ATTACHMENTS)]
    assert found == [[Counts(size, size, size - errors)] for errors in (1, 2, 3)]


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("gcn-sem"))
    user.command = "gcn-sem"
    (user.home / "settings.yaml").write_text("elmo: {epochs: 2}\ntagger: {epochs: 20}")
    user.first = user.run("--record recorded")
    return user


@pytest.mark.slow
def test_the_table_is_the_score_of_valid_predictions(user):
    graphs = read_mrp(user.out / "predictions" / "gcn-sem.demo.mrp")
    assert [found for graph in graphs for found in problems(graph)] == []
    score = score_semeval([example.graphs["ucca"] for example in demo().test], graphs)
    row = user.read("table1.json")["rows"]["demo"]
    assert row["labeled"]["f"] == score.total("labeled primary").f > 0.4
    assert row["unlabeled"]["average"] == score.total("unlabeled all").f
    assert user.read("table2.json")["rows"]["demo"]["A"] == score.categories["A"].f
    assert printed_row(user.first.stdout, "Demo")[3] == f"{row['labeled']['f']:.4f}"[1:]


@pytest.mark.slow
def test_it_says_that_demo_stood_in(user):
    assert "This is the demo corpus, because" in read_text(user.out / "table1.md")


@pytest.mark.slow
def test_the_saved_model_gives_the_predictions(user):
    parser = GcnSemParser.load(user.out / "models" / "gcn-sem-demo")
    graphs = parser.parse([example.sentence for example in demo().test])
    assert graphs == read_mrp(user.out / "predictions" / "gcn-sem.demo.mrp")


@pytest.mark.slow
def test_the_record_has_the_tables_and_no_sentence(user):
    recorded = user.home / "recorded"
    assert read_text(recorded / "comparisons.md") == read_text(user.out / "comparisons.md")
    graphs = read_mrp(user.out / "predictions" / "hitachi.demo.mrp")
    assert read_mrp(recorded / "predictions" / "hitachi.demo.mrp.gz") == [
        replace(g, text=None) for g in graphs
    ]
    assert "leave out the error browser" in read_text(recorded / "report.html")
    assert "leave out the error browser" not in read_text(user.out / "report.html")


@pytest.mark.slow
def test_a_check_trains_nothing_and_fails_on_a_lower_record(user):
    passed = user.run("--against recorded --tolerance 0")
    assert jobs_done(passed) == []
    assert "The check passed: 6 of 6" in passed.stderr
    scores = user.read("scores.json")
    scores["figures"]["no-gcn"]["demo"]["labeled primary"]["f"] -= 0.02
    write_json(user.home / "lower" / "scores.json", scores)
    assert "1 of 6 scores differ" in user.run("--against lower --tolerance 0.01", status=1).stderr
    assert "with --size small" in user.run("--against recorded --size quick", status=1).stderr
