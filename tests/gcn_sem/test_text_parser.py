import json
from dataclasses import replace

import pytest
import spacy
from typer.testing import CliRunner

import hitachi_mrp
from hitachi_mrp.cli.main import app
from hitachi_mrp.errors import UserError
from hitachi_mrp.gcn_sem.training import train_tagger
from hitachi_mrp.graphs import conllu
from hitachi_mrp.graphs.mrp import encode
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.text import tagger as companion
from tests.taggers import parsed, tagger_settings, tiny_corpus


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_parse_command_takes_a_gcn_sem_folder(model, tmp_path, jobs):
    (tmp_path / "text.txt").write_text("Owls hunt mice.\n\nGo\n", encoding="utf-8")
    result = CliRunner().invoke(
        app, ["parse", "--model", str(model), str(tmp_path / "text.txt"), "--jobs", jobs]
    )
    first, second = map(json.loads, result.stdout.splitlines())
    graph = hitachi_mrp.load(model).parse("Owls hunt mice.")["ucca"]
    assert result.exit_code == 0 and problems(graph) == []
    assert first == json.loads(encode(graph)) and (second["id"], second["input"]) == ("3", "Go")


@pytest.fixture
def analysed(monkeypatch):
    """The language and the words of each sentence that reaches spaCy's parser."""
    seen = []

    def parse(sentences, language):
        seen.extend((language, each.words) for each in sentences)
        return [parsed(" ".join(f"{word.form}/X/0" for word in each.words)) for each in sentences]

    monkeypatch.setattr(companion, "parse", parse)
    return seen


@pytest.mark.usefixtures("own_cache")
def test_text_is_split_and_analysed_in_the_language_of_the_training_data(
    elmo_folder, tmp_path, monkeypatch, analysed
):
    corpus = replace(tiny_corpus(), report={"sources": {"novel": {"tagger": "de_core_news_sm 3.8.0"}}})
    model, text, german = tmp_path / "model", "Eulen jagen z.B. im Wald.", spacy.blank("de")
    train_tagger(tagger_settings(epochs=1), 0, corpus, elmo_folder, model)
    german.add_pipe("sentencizer", name="senter")
    monkeypatch.setattr(companion, "_model", {"de": german}.__getitem__)
    for kind, content in {"mrp": json.dumps({"id": 1, "input": text}), "text": text, "lines": text}.items():
        (tmp_path / kind).write_text(content, encoding="utf-8")
        CliRunner().invoke(app, ["parse", "--model", str(model), "--from", kind, str(tmp_path / kind)])
    parser = hitachi_mrp.load(model)
    parser.parse(text), list(parser.parse_many([text])), list(parser.parse_file(tmp_path / "lines"))
    found = [(language, [word.form for word in words]) for language, words in analysed]
    assert found == [("de", ["Eulen", "jagen", "z.B.", "im", "Wald", "."])] * 6  # English reads "im" as I'm


def test_english_is_split_at_hyphens_as_by_the_annotators(model, analysed):
    hitachi_mrp.load(model).parse("Well-fed owls wed")
    assert [word.form for word in analysed[0][1]] == ["Well", "-", "fed", "owls", "wed"]


def test_the_token_types_of_uccas_conllu_are_not_taken_for_tags(model, tmp_path, analysed):
    path = tmp_path / "graph.conllu"
    path.write_text(conllu.encode(tiny_corpus().train[0].graphs["ucca"]), encoding="utf-8")
    list(hitachi_mrp.load(model).parse_file(path))
    assert [(word.upos, word.xpos) for word in analysed[0][1]] == [(None, None)] * 4


def test_it_has_no_other_framework(model):
    with pytest.raises(UserError, match="holds no amr model"):
        hitachi_mrp.load(model, ["ucca", "amr"])
