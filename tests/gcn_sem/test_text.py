import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import hitachi_mrp
from hitachi_mrp.cli.main import app
from hitachi_mrp.corpora import companion
from hitachi_mrp.errors import UserError
from hitachi_mrp.gcn_sem.training import train_tagger
from hitachi_mrp.graphs.mrp import encode
from hitachi_mrp.graphs.validation import problems
from tests.taggers import parsed, tagger_settings, tiny_corpus


def test_the_parse_command_takes_a_gcn_sem_folder(model, tmp_path):
    (tmp_path / "text.txt").write_text("Owls hunt mice.\n\nGo\n", encoding="utf-8")
    result = CliRunner().invoke(app, ["parse", "--model", str(model), str(tmp_path / "text.txt")])
    first, second = map(json.loads, result.stdout.splitlines())
    graph = hitachi_mrp.load(model).parse("Owls hunt mice.")["ucca"]
    assert result.exit_code == 0 and problems(graph) == []
    assert first == json.loads(encode(graph)) and (second["id"], second["input"]) == ("3", "Go")


@pytest.mark.usefixtures("own_cache")
def test_text_is_analysed_in_the_language_of_the_training_data(elmo_folder, tmp_path, monkeypatch):
    corpus = replace(tiny_corpus(), report={"sources": {"novel": {"tagger": "de_core_news_sm 3.8.0"}}})
    train_tagger(tagger_settings(epochs=1), 0, corpus, elmo_folder, tmp_path)
    asked, analysed = [], [parsed("Eulen/NOUN/2 jagen/VERB/0")]
    monkeypatch.setattr(companion, "parse", lambda _, language: asked.append(language) or analysed)
    assert hitachi_mrp.load(tmp_path).parse("Eulen jagen")["ucca"].text == "Eulen jagen"
    assert asked == ["de"]


def test_it_has_no_other_framework(model):
    with pytest.raises(UserError, match="holds no amr model"):
        hitachi_mrp.load(model, ["ucca", "amr"])
