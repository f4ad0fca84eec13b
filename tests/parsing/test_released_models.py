"""The models that release 0.1.0 stored give the graphs that they gave."""

from dataclasses import replace

import pytest

from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import read_json
from hitachi_mrp.gcn_sem.parser import GcnSemParser
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.parsing.model_folder import bundled_features, save_model
from hitachi_mrp.parsing.parser import Parser
from tests.networks import demo_corpus
from tests.released import RELEASED, unpacked
from tests.taggers import tiny_corpus

TAGGED = [example.sentence for example in demo_corpus().train[:6]]
UNTAGGED = [
    replace(each, id=f"{each.id}-untagged", tokens=tuple(replace(token, entity="O") for token in each.tokens))
    for each in TAGGED
]


def graphs_of(model):
    parsed = Parser.load(model, ["dm", "amr"]).parse(TAGGED + UNTAGGED)
    return parsed["dm"] + parsed["amr"]


def test_a_model_keeps_its_entity_tags_its_known_phrases_and_its_second_try_in_lower_case():
    assert read_json(RELEASED / "model" / "dm" / "01" / "network.json")["format"] == 1
    assert graphs_of(RELEASED / "model") == read_mrp(RELEASED / "graphs.mrp")


def test_saved_again_in_todays_format_it_gives_the_same(tmp_path):
    for name in ("dm", "amr"):
        member = RELEASED / "model" / name / "01"
        save_model(tmp_path, name, [member], Pretrained(bundled_features(RELEASED / "model", member)), {})
    assert read_json(tmp_path / "dm" / "01" / "network.json")["format"] == 3
    assert graphs_of(tmp_path) == read_mrp(RELEASED / "graphs.mrp")


@pytest.mark.parametrize(("well_formed", "expected"), [(False, "graphs.mrp"), (True, "well-formed.mrp")])
@pytest.mark.parametrize("name", ["paper", "improved"])
def test_a_model_of_all_five_frameworks_gives_its_graphs(name, well_formed, expected, tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    parser = Parser.load(unpacked(name, tmp_path) / "model", FRAMEWORKS, well_formed=well_formed)
    parsed = parser.parse([example.sentence for example in demo_corpus().train[:9]])
    assert [graph for each in FRAMEWORKS for graph in parsed[each]] == read_mrp(tmp_path / expected)


def test_a_gcn_sem_model_gives_its_graphs(tmp_path):
    sentences = [example.sentence for example in tiny_corpus().train + tiny_corpus().stopping]
    parser = GcnSemParser.load(unpacked("gcn-sem", tmp_path) / "model")
    assert parser.parse(sentences) == read_mrp(tmp_path / "graphs.mrp")
