"""A model that release 0.1.0 stored gives the graphs that it gave."""

from dataclasses import replace
from pathlib import Path

from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import read_json
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.parsing.model_folder import bundled_features, save_model
from hitachi_mrp.parsing.parser import Parser
from tests.networks import demo_corpus

RELEASED = Path(__file__).parents[1] / "released"
TAGGED = [example.sentence for example in demo_corpus().train[:6]]
UNTAGGED = [
    replace(each, id=f"{each.id}-untagged", tokens=tuple(replace(token, entity="O") for token in each.tokens))
    for each in TAGGED
]


def graphs_of(model):
    parsed = Parser.load(model, ["dm", "amr"]).parse(TAGGED + UNTAGGED)
    return parsed["dm"] + parsed["amr"]


def test_it_keeps_its_entity_tags_its_known_phrases_and_its_second_try_in_lower_case():
    assert read_json(RELEASED / "model" / "dm" / "01" / "network.json")["format"] == 1
    assert graphs_of(RELEASED / "model") == read_mrp(RELEASED / "graphs.mrp")


def test_saved_again_in_todays_format_it_gives_the_same(tmp_path):
    for name in ("dm", "amr"):
        member = RELEASED / "model" / name / "01"
        save_model(tmp_path, name, [member], Pretrained(bundled_features(RELEASED / "model", member)), {})
    assert read_json(tmp_path / "dm" / "01" / "network.json")["format"] == 3
    assert graphs_of(tmp_path) == read_mrp(RELEASED / "graphs.mrp")
