"""The shipped parser is the one that was recorded, and is the default everywhere."""

import json
from dataclasses import replace

import h5py
import numpy as np
import pytest
import spacy
from typer.testing import CliRunner

import hitachi_mrp
from hitachi_mrp.cli.main import app
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.sample import lpps_examples
from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.files import PACKAGE, read_model, read_text
from hitachi_mrp.graphs.mrp import read_mrp, write_mrp
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.parsing import model_folder
from hitachi_mrp.parsing.model_folder import SHIPPED, training_data_of
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.parsing.safe_loading import check_present, digests_in
from hitachi_mrp.reproduction.hitachi.scoring import score_as_published
from hitachi_mrp.reproduction.improved.plan import Study
from hitachi_mrp.reproduction.improved.run import Scores
from hitachi_mrp.reproduction.report.table import format_score
from hitachi_mrp.training.checkpoint import read_description
from tests.models import blank_tagger, tiny_model
from tests.skipping import skip_outside_ci

ROOT = PACKAGE.parent
RECORD = ROOT / "results" / "improved"
SENTENCE = "The boy wants to go."


@pytest.fixture(scope="module")
def recorded():
    return read_model(RECORD / "improved.json", Scores)


@pytest.fixture(scope="module")
def parser():
    try:
        return hitachi_mrp.load()
    except UnavailableError as error:
        skip_outside_ci(str(error))


def test_its_files_are_those_that_were_scored(recorded):
    assert digests_in(SHIPPED) == recorded.model_files


def test_damage_to_it_calls_for_a_new_installation(tmp_path):
    for folder, remedy in ((SHIPPED, "Install hitachi-mrp again"), (tmp_path, "Copy the model again")):
        with pytest.raises(hitachi_mrp.UserError, match=f"it has no lost.h5. {remedy}"):
            check_present(folder, "lost.h5")


def test_it_is_at_most_30_megabytes_of_json_and_half_precision_weights():
    files = [path for path in SHIPPED.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 30_000_000
    assert {path.suffix for path in files} == {".json", ".h5"}
    with h5py.File(SHIPPED / "shared/01/weights.h5") as file:
        assert file["encoder/lstm/0/W_input"].dtype == np.float16


def test_the_command_that_retrains_it_has_its_settings():
    study, saved = Study.prepare("open", None, download=False), read_description(SHIPPED / "shared/01")
    assert (saved.settings, saved.features) == (study.settings, study.features)


def test_the_card_and_the_readme_have_the_recorded_scores(recorded):
    card, readme = read_text(SHIPPED.parent / "README.md"), read_text(ROOT / "README.md")
    for table in recorded.document.tables:
        assert table.markdown_table() in card
    assert " | ".join(format_score(each["mrp"].f) for each in recorded.scores["test"].values()) in readme
    assert "unknown" not in training_data_of(SHIPPED, "dm").values()


def test_each_interface_takes_it_by_default(tmp_path, monkeypatch):
    monkeypatch.setattr(model_folder, "SHIPPED", tiny_model(tmp_path / "stand-in", ["ucca"]))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text(SENTENCE)
    write_mrp("ucca.mrp", [example.graphs["ucca"] for example in demo_examples("test")])

    def run(command):
        return CliRunner().invoke(app, command.split(), catch_exceptions=False)

    with blank_tagger(tmp_path / "cache"):
        graphs = hitachi_mrp.load().parse(SENTENCE)
        assert list(graphs) == ["ucca"]
        assert json.loads(run("parse in.txt").stdout) == graphs["ucca"].to_dict()
        nlp = spacy.blank("en")
        nlp.add_pipe("hitachi_mrp")
        assert nlp(SENTENCE)[:]._.graphs == graphs
        assert run("train ucca.mrp --init shipped --epochs 1 --out tuned").exit_code == 0
        with pytest.raises(hitachi_mrp.UserError, match=r"there is no model folder shipped$"):
            run("train ucca.mrp --init ./shipped --out other")
    old, new = (read_description(tmp_path / name / "ucca/01").settings for name in ("stand-in", "tuned"))
    assert new.encoder_size == old.encoder_size


@pytest.mark.slow
def test_it_gives_the_readmes_graph(parser):
    graphs = parser.parse(SENTENCE)
    assert [problems(graph) for graph in graphs.values()] == [[]] * 5
    assert sorted(node.label for node in graphs["amr"].nodes) == ["boy", "go-02", "want-01"]
    words = {node.id: node.text for node in graphs["dm"].nodes}
    assert {(words[edge.source], edge.label, words[edge.target]) for edge in graphs["dm"].edges} == {
        ("The", "BV", "boy"),
        ("wants", "ARG1", "boy"),
        ("wants", "ARG2", "go"),
        ("go", "ARG1", "boy"),
    }


@pytest.mark.slow
@pytest.mark.parametrize(("name", "old"), [("dm", "ARG2"), ("amr", "ARG0")])
def test_fine_tuning_teaches_it_a_new_label(parser, tmp_path, monkeypatch, name, old):
    monkeypatch.chdir(tmp_path)
    graphs = [example.graphs[name] for example in demo_examples("train")]
    gold = [
        replace(graph, edges=[replace(e, label="new") if e.label == old else e for e in graph.edges])
        for graph in graphs
    ]
    write_mrp("new.mrp", gold)
    CliRunner().invoke(app, "train new.mrp --init shipped --out tuned", catch_exceptions=False)
    parsed = [each.graphs[name] for each in hitachi_mrp.load("tuned").parse_file("new.mrp")]
    wanted, got = (sum(e.label == "new" for graph in each for e in graph.edges) for each in (gold, parsed))
    assert wanted > 20 and got == pytest.approx(wanted, rel=0.3)


@pytest.mark.slow
def test_it_repeats_its_recorded_scores_on_lpps(shared, parser, recorded):
    examples = lpps_examples()
    gold = [graph for example in examples for graph in example.graphs.values()]
    parsed = Parser.load(SHIPPED, parser.frameworks, well_formed=True).parse([e.sentence for e in examples])
    again = score_as_published(gold, [graph for graphs in parsed.values() for graph in graphs])
    stored = score_as_published(gold, read_mrp(RECORD / "predictions" / "test.mrp.gz"))
    for name, scores in recorded.scores["test"].items():
        assert stored[name].all.f == scores["mrp"].f
        assert again[name].all.f == pytest.approx(scores["mrp"].f, abs=0.01)  # int8 differs by processor
