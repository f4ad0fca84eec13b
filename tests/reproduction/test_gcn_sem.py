"""`reproduce gcn-sem`: its plan, its refusals, and a whole run on the demo corpus."""

from dataclasses import replace

import pytest

from hitachi_mrp.corpora.semeval import demo
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.files import read_text, write_json
from hitachi_mrp.gcn_sem.parser import GcnSemParser
from hitachi_mrp.graphs.bilexical import to_dependencies
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.reproduction import layout
from hitachi_mrp.reproduction.gcn_sem import counting
from hitachi_mrp.reproduction.gcn_sem.plan import GcnSemPlan
from hitachi_mrp.reproduction.gcn_sem.run import GcnSemRun
from hitachi_mrp.reproduction.gcn_sem.study import Study
from hitachi_mrp.reproduction.gcn_sem.tables import PUBLISHED
from hitachi_mrp.scoring.counts import Counts
from hitachi_mrp.scoring.semeval import CATEGORIES, score_semeval
from hitachi_mrp.training.recipe import Recipe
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
    assert step.features.model_dump(exclude_none=True) == {"elmo": str(jobs["train.elmo.english"].folders[0])}
    assert study("paper").hitachi == Recipe.resolve().untuned("ucca")


def test_only_the_quick_setting_thins_the_corpus():
    assert [study(size).limit is None for size in ("quick", "small", "paper")] == [False, True, True]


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
    with pytest.raises(UserError, match="the other paper"):
        GcnSemRun(study(), tmp_path)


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
    assert read_mrp(recorded / "predictions" / "hitachi.demo.mrp") == [replace(g, text=None) for g in graphs]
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
    assert "another --size" in user.run("--against recorded --size quick", status=1).stderr
