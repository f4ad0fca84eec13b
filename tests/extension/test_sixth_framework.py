"""A sixth framework takes its own folder, `keywords/`, and one entry in the registry."""

import json

import pytest
import yaml
from typer.testing import CliRunner

import hitachi_mrp
from hitachi_mrp.cli.main import app
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.registry import REGISTRY, frameworks_of
from tests.builders import sentence
from tests.extension.keywords.model import KEYWORDS
from tests.models import blank_tagger
from tests.networks import NO_DROPOUT, SCHEDULE, SIZES

LABELS = dict.fromkeys(["owls", "bats", "foxes"], "animal") | dict.fromkeys(["barns", "woods"], "place")
TEXTS = [
    f"{animal} {verb} in {place}"
    for animal in ("owls", "bats", "foxes")
    for verb in ("hunt", "sleep")
    for place in ("barns", "woods")
]


@pytest.fixture
def registered(monkeypatch):
    monkeypatch.setitem(REGISTRY, KEYWORDS.name, KEYWORDS)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_mrp(tmp_path / "gold.mrp", [gold(str(number), text) for number, text in enumerate(TEXTS)])
    own = {"keyword_mlp": 8, "epochs": 12, "learning_rate": 0.05}
    settings = {"glove": None, "all": SIZES | SCHEDULE | NO_DROPOUT, "keywords": own}
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(settings))
    with blank_tagger(tmp_path / "cache"):
        yield


def gold(name, text):
    graph = Graph(name, "keywords", text)
    for token in sentence(text).tokens:
        if token.form in LABELS:
            graph.add_node(LABELS[token.form], anchors=[token.span])
    return graph


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


@pytest.mark.usefixtures("registered")
def test_it_is_trained_saved_loaded_parsed_and_scored(tmp_path):
    trained = run("train gold.mrp --framework keywords --out model --settings tiny.yaml")
    assert "Keywords: kept epoch" in trained.stderr
    stored = json.loads((tmp_path / "model/keywords/01/network.json").read_text())
    assert stored["settings"]["keyword_mlp"] == 8

    graph = hitachi_mrp.load(tmp_path / "model").parse("foxes sleep in barns")["keywords"]
    assert [node.label for node in graph.nodes] == ["animal", "place"]

    (tmp_path / "parsed.mrp").write_text(run("parse gold.mrp --model model").stdout)
    scores = json.loads(run("score gold.mrp parsed.mrp --json").stdout)
    assert scores["keywords"]["all"]["f"] == 1


@pytest.mark.usefixtures("registered")
def test_it_has_settings_without_a_file_and_stays_out_of_multi_task_training():
    recipe = Recipe.resolve()
    settings = recipe.untuned("keywords")
    assert (settings.epochs, settings.encoder_size) == (20, recipe.untuned("sdp", "dm").encoder_size)
    assert frameworks_of("multitask") == ["dm", "psd", "ucca", "amr"]


def test_without_the_entry_its_name_is_refused():
    result = run("train gold.mrp --framework keywords --out model")
    assert result.exit_code == 2 and "keywords is none of dm," in result.stderr
