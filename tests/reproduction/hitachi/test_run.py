"""Table 3 from start to end, with tiny random GloVe, ELMo and BERT."""

import json
from statistics import fmean

import pytest
from typer.testing import CliRunner

from hitachi_mrp.cli.main import app
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.files import read_json
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import read_mrp, write_mrp
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.hitachi.variants import ROWS, VARIANTS
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.scheduler import run_jobs
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.training.checkpoint import read_description
from tests.pretrained import write_tiny_bert, write_tiny_elmo, write_tiny_glove
from tests.reproduction.users import User, printed_row

pytestmark = pytest.mark.slow


def user_with_features(home, hash_seed):
    user = User(home)
    write_tiny_glove(home / "my {weights}" / "glove.txt", ["the", "a", "."])
    write_tiny_elmo(home / "my {weights}" / "elmo")
    write_tiny_bert(home / "my {weights}" / "bert's")
    user.environment["PYTHONHASHSEED"] = hash_seed
    user.set(
        glove="my {weights}/glove.txt",
        elmo="my {weights}/elmo",
        bert="my {weights}/bert's",
        trials={"sdp": 2, "ucca": 2, "amr": 2},
        # Just enough training for the cells to differ.
        all={"epochs": 8, "min_updates": 0, "batch_size": 4, "learning_rate": 0.01, "encoder_layers": 1},
        improved={"dm": {"epochs": 10}, "amr": {"beam_width": 1}},
    )
    return user


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    user = user_with_features(tmp_path_factory.mktemp("whole"), hash_seed="1")
    return user, user.run("--corpus demo").stdout


@pytest.mark.parametrize("variant", ROWS)
def test_every_cell_is_the_score_of_the_saved_predictions(whole, tmp_path, variant):
    user, printed = whole
    gold = [graph for example in demo_examples("test") for graph in example.graphs.values()]
    write_mrp(tmp_path / "gold.mrp", gold)
    predictions = user.out / layout.predictions(variant)
    assert sorted((g.id, g.framework) for g in read_mrp(predictions)) == sorted(
        (g.id, g.framework) for g in gold
    )

    scores = json.loads(
        CliRunner()
        .invoke(
            app, ["score", str(tmp_path / "gold.mrp"), str(predictions), "--search", "official", "--json"]
        )
        .stdout
    )
    row = {name: scores[name]["all"]["f"] for name in FRAMEWORKS}
    assert len(set(row.values())) == 5
    table = user.read("table3.json")
    assert table["rows"][variant] == row
    assert table["averages"][variant] == pytest.approx(fmean(row.values()))
    cells = printed_row(printed, ROWS[variant])
    assert list(map(float, cells)) == pytest.approx([scores["macro"], *row.values()], abs=5.1e-5)
    assert f"| {ROWS[variant]} | {' | '.join(cells)} |" in (user.out / "table3.md").read_text()


@pytest.mark.parametrize("framework", ["dm", "psd", "ucca", "amr"])
def test_sfl_is_the_best_trial_and_the_ensemble_starts_from_it(whole, framework):
    jobs = whole[0].read("provenance.json")["jobs"]
    single, ensemble = (jobs[f"parse.{variant}.{framework}"] for variant in ("sfl", "sfl-ensemble"))
    assert len(single["candidates"]) == 2
    assert (
        single["members"]
        == ensemble["members"][:1]
        == [max(single["candidates"], key=single["candidates"].get)]
    )
    assert ensemble["validation_f1"] >= single["validation_f1"]


@pytest.mark.parametrize("variant", ROWS)
def test_validation_scores_are_those_of_the_saved_model(whole, variant):
    user, tuning = whole[0], demo_examples("tuning")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HITACHI_MRP_CACHE", str(user.home / "my {cache}"))
        parser = Parser.load(user.out / layout.model(variant), FRAMEWORKS)
        parsed = parser.parse([example.sentence for example in tuning])
    for name, graphs in parsed.items():
        assert read_mrp(user.out / places.cell_validation(variant, name)) == graphs
        score = score_mrp([example.graphs[name] for example in tuning], graphs)[name]
        assert user.read("table3.json")["validation"][variant][name] == score.all.f
        card = read_json(user.out / layout.model(variant) / name / "card.json")
        assert card["validation"] == {"tuning": {"mrp": score.as_json()}}
        assert list(card["training_data"]) == ["demo"]


def test_a_model_is_saved_with_its_change_to_decoding(whole):
    improved, base = (whole[0].out / layout.model(name) / "amr" / "01" for name in ("improved", "bert-sfl"))
    assert (improved / "weights.h5").read_bytes() == (base / "weights.h5").read_bytes()
    assert [read_description(folder).settings.beam_width for folder in (improved, base)] == [1, 5]
    assert "DM epochs = 10; AMR beam_width = 1." in " ".join(whole[0].read("table3.json")["notes"])


def test_the_features_are_cached_where_the_user_said(whole):
    user = whole[0]
    assert any((user.home / "my {cache}").iterdir())
    assert not (user.out / "my {cache}").exists()
    assert "GloVe is read from glove.txt; ELMo is read from elmo" in (user.out / "table3.md").read_text()


def test_the_same_seed_gives_the_same_predictions_elsewhere(whole, tmp_path):
    again = user_with_features(tmp_path, hash_seed="2")
    again.run("--corpus demo --variant bert-mtl-ft")
    path = layout.predictions("bert-mtl-ft")
    assert (again.out / path).read_bytes() == (whole[0].out / path).read_bytes()


def test_with_nothing_to_be_had_it_ends_with_a_table_that_says_so(tmp_path):
    user = User(tmp_path)
    user.set(bert="google-bert/bert-base-uncased")
    result = user.run("--framework dm")
    assert "Running the demo corpus" in result.stderr
    table = user.read("table3.json")
    assert (table["corpus"], list(table["rows"])) == ("demo", ["sfl", "sfl-ensemble"])
    for text in (result.stdout, (user.out / "table3.md").read_text()):
        text = " ".join(text.split())
        assert "This is the demo corpus, because open-mini is unavailable: the mirror" in text
        assert "not run: no BERT weights (cannot get google-bert/bert-base-uncased" in text
    assert "ELMo is off" in (user.out / "table3.md").read_text()
    assert len(result.stdout.splitlines()) <= 45
    for variant in ("bert-sfl", "bert-mtl", "bert-mtl-ft"):
        assert " ".join(printed_row(result.stdout, VARIANTS[variant])) == " ".join(["not run"] * 6)
        assert not (user.out / layout.predictions(variant)).exists()


def test_a_row_without_bert_does_not_ask_for_its_weights(tmp_path):
    user = User(tmp_path)
    user.set(bert="google-bert/bert-base-uncased")
    result = user.run("--corpus demo --variant sfl --framework dm")
    table = user.read("table3.json")
    assert "BERT" not in result.stderr and (list(table["rows"]), table["not_run"]) == (["sfl"], {})


def test_jobs_find_a_mirror_given_by_a_relative_path(shared, tmp_path, monkeypatch):
    (tmp_path / "mirror").symlink_to(shared / "corpora")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HITACHI_MRP_MIRROR", "mirror")
    plan = Plan(Experiment.prepare("sample", "small", None, download=False))
    run_jobs(plan, ["corpus"], tmp_path / "run", Execution())
    sizes = CorpusStore(tmp_path / "run" / places.CORPUS).contents.sentences
    assert sizes == {"train": 73, "stopping": 8, "tuning": 8, "test": 100, "unscored": 0}
