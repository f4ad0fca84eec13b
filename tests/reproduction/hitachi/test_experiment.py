"""`--corpus mrp2019` on a miniature release with tiny features, and settings that no job would read."""

import json
import re
import shutil
from collections import Counter

import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_resource
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.reproduction.hitachi import places
from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.hitachi.scoring import score_as_published
from hitachi_mrp.reproduction.workflow import layout
from tests.models import write_blank_tagger
from tests.pretrained import write_tiny_bert, write_tiny_elmo, write_tiny_glove
from tests.releases import EVALUATION, HELD_OUT, VALLEX, append, write_release
from tests.reproduction.users import User

COMMAND = "--corpus mrp2019 --data data --size paper --variant bert-mtl"


def write_data(folder):
    write_release(folder)
    write_tiny_glove(folder / "glove.840B.300d.txt", ["the", "a", "."])
    write_tiny_elmo(folder / "elmo")
    (folder / "vallex_en.xml").write_text(VALLEX)
    return folder


def test_the_papers_size_is_the_papers_experiment(tmp_path):
    experiment = Experiment.prepare("mrp2019", "paper", None, download=False, data=write_data(tmp_path))
    assert experiment.recipe.features.by_name == {
        "glove": str(tmp_path / "glove.840B.300d.txt"),
        "elmo": str(tmp_path / "elmo"),
        "bert": "google-bert/bert-large-uncased",
    }
    trials = (re.fullmatch(r"train\.sfl\.(\w+)\.\d+", name) for name in Plan(experiment).jobs)
    assert Counter(trial[1] for trial in trials if trial) == {"sdp": 20, "ucca": 50, "amr": 25}
    read = {str(path) for path in tmp_path.rglob("*") if path.suffix in (".mrp", ".xml")}
    assert read <= experiment.digests.keys()


def test_the_small_size_needs_only_the_release(tmp_path):
    experiment = Experiment.prepare("mrp2019", "small", None, download=False, data=write_release(tmp_path))
    assert (experiment.recipe.features.glove, experiment.recipe.features.elmo) == ("spacy", None)


def test_all_that_is_missing_is_listed_at_once_with_where_to_get_it(tmp_path):
    user = User(tmp_path)
    write_release(tmp_path / "data")
    shutil.rmtree(tmp_path / "data" / "training" / "ucca")
    (tmp_path / "data" / "evaluation" / "udpipe.mrp").unlink()
    user.set(elmo="nowhere", bert="./nowhere", czengvallex="nothing.xml")
    write_blank_tagger(tmp_path / "my {cache}")
    with pytest.raises(UserError) as refusal:
        user.call(COMMAND)
    _, *lines = str(refusal.value).splitlines()
    names = ["The release", "GloVe 840B", "ELMo", "BERT", "CzEngVallex", "The SEM-I"]
    assert [line[2:].partition(":")[0] for line in lines] == names
    assert all("http" in line for line in lines)
    assert "has no training/ucca/*.mrp, evaluation/udpipe.mrp" in lines[0]
    assert not user.out.exists()


def test_the_data_option_and_the_corpus_go_together(tmp_path):
    with pytest.raises(UserError, match="give its folder with --data"):
        Experiment.prepare("mrp2019", "small", None, download=False)
    with pytest.raises(UserError, match="--data goes with --corpus mrp2019"):
        Experiment.prepare(None, "small", None, download=False, data=tmp_path)


@pytest.mark.slow
def test_a_whole_run_gives_a_submission_with_gold_graphs_or_without(shared, tmp_path):
    user, data = User(tmp_path), write_data(tmp_path / "data")
    user.environment["HITACHI_MRP_MIRROR"] = str(shared / "corpora")
    write_tiny_bert(tmp_path / "bert")
    write_blank_tagger(tmp_path / "my {cache}")
    schedule = {"epochs": 4, "batch_size": 4, "learning_rate": 0.01, "min_count": 1, "encoder_layers": 1}
    user.set(bert="bert", held_out=HELD_OUT, all=read_resource("presets/small.yaml")["all"] | schedule)
    targets = ["dm", "psd", "eds", "ucca", "amr"]
    too_long = {"id": "long", "input": "la " * 601, "targets": targets}
    append(data / "evaluation" / "input.mrp", [json.dumps(too_long)])
    asked = [(e.sentence.id, name) for e, names in EVALUATION for name in names]
    asked += [("long", name) for name in targets]
    submission = user.out / places.submission("bert-mtl")

    def run():
        printed = " ".join(user.call(COMMAND).stdout.split())
        graphs = [json.loads(line) for line in submission.read_text().splitlines()]
        assert sorted((graph["id"], graph["framework"]) for graph in graphs) == sorted(asked)
        assert all(graph.keys() >= {"flavor", "version", "time", "input", "nodes"} for graph in graphs)
        return printed, user.read("table3.json")

    printed, table = run()
    scores = score_as_published(read_mrp(data / "evaluation" / "some" / "name.mrp"), read_mrp(submission))
    assert table["rows"] == {"bert-mtl": {name: score.all.f for name, score in scores.items()}}
    assert table["rows"]["bert-mtl"]["ucca"] > 0
    assert "training folder: 20 DM, 20 PSD, 20 EDS, 20 UCCA, 20 AMR." in (notes := " ".join(table["notes"]))
    assert "5 of the graphs that input.mrp asks for have no gold graph" in notes
    assert "no test scores" not in printed
    assert "ev-w9001f2" in (user.out / layout.model("bert-mtl") / "psd" / "01" / "network.json").read_text()

    user.call(f"{COMMAND} --record kept")
    kept = [path for path in (tmp_path / "kept").rglob("*.*") if path.suffix != ".png"]
    assert "counts.json" in {path.name for path in kept} and not [p for p in kept if p.suffix == ".mrp"]
    assert not [e for e, _ in EVALUATION for path in kept if e.sentence.text in path.read_text()]
    assert (tmp_path / "kept" / "table3.md").read_text() == (user.out / "table3.md").read_text()

    shutil.rmtree(data / "evaluation" / "some")
    printed, table = run()
    assert (table["rows"], list(table["validation"]["bert-mtl"])) == ({}, targets)
    assert "There are no test scores, as no gold evaluation graphs were found" in printed


@pytest.mark.parametrize(
    ("command", "text", "place"),
    [
        ("table3", "bert: off\nimproved: {amr: {beam_width: 2}}", "`improved`"),
        ("table3", "bert: off\nmultitask: {epochs: 1}", "`multitask`"),
        ("table1", "bert: off\nall: {lambda_biaffine: 2}", "`lambda_biaffine` in `all`"),
        ("table3", "sdp: {extra_data: on}", "`extra_data` in `sdp`"),
        ("ablations", "bert: off\nfine_tuning: {epochs: 1}", "`fine_tuning`"),
    ],
)
def test_a_setting_that_no_job_would_read_is_refused_by_name(tmp_path, command, text, place):
    user = User(tmp_path)
    user.command = command
    (tmp_path / "settings.yaml").write_text(text)
    with pytest.raises(UserError, match=f"settings.yaml: {place} would have no effect"):
        user.would_run("--corpus demo")


def test_what_is_off_or_empty_asks_for_nothing(tmp_path):
    user = User(tmp_path)
    user.set(improved=None, multitask={}, sdp={"extra_data": False})
    assert "train.sfl.sdp.1" in user.would_run("--corpus demo")
