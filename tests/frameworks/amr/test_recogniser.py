"""Sections 3.1 and 7.1: the encoder reads anonymised entity labels, and real GloVe has no second try."""

import numpy as np
import pytest

from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.frameworks.amr.recogniser import Recogniser, predicted_labels
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.graphs import penman
from hitachi_mrp.registry import frameworks_of
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.checkpoint import load_network, save_network
from hitachi_mrp.training.network import Network
from tests.builders import sentence
from tests.networks import NO_FEATURES, demo_corpus, only, randomised, tiny_settings
from tests.pretrained import write_tiny_glove

TRAIN = demo_corpus().train
UNTAGGED = Example(
    sentence("Mira sings"),
    {
        "amr": penman.decode(
            '(s / sing-01 :ARG0 (p / person :name (n / name :op1 "Mira")))', "s", "Mira sings"
        )
    },
)


def untrained(task, examples=TRAIN, pretrained=NO_FEATURES, **changes):
    settings = tiny_settings(task, **changes)
    return randomised(Network.untrained(settings, frameworks_of(task), examples, Lexicons(), pretrained))


def frames(network, tagged):
    return network.predict("dm", [sentence(tagged)], {})[0].frame_types


def test_a_tag_becomes_the_label_that_amr_mostly_gives_it_and_is_numbered():
    tagged = sentence(
        "Ada|NNP|Ada|B-PERSON Lee|NNP|Lee|I-PERSON met Bo|NNP|Bo|B-PERSON in Rome|NNP|Rome|B-GPE"
    )
    labels = predicted_labels(Recogniser.for_entity_feature(TRAIN), tagged)
    assert labels == ["PERSON.0", "PERSON.0", "O", "PERSON.1", "O", "CITY.0"]


@pytest.mark.parametrize(("known_phrases", "label"), [(False, "O"), (True, "PERSON.0")])
def test_only_the_switch_finds_a_phrase_that_the_tagger_missed(known_phrases, label):
    network = untrained("amr", known_phrases=known_phrases)
    assert predicted_labels(network.recogniser, UNTAGGED.sentence) == [label, "O"]
    assert network.amr.codec.copy_labels(UNTAGGED.sentence)[0] == ("PERSON.0" if known_phrases else "mira")


def test_a_sentence_that_trains_amr_gets_the_labels_of_its_graph():
    [instance], _ = untrained("amr").instances([UNTAGGED])
    assert instance.entities == ["PERSON.0", "O"]


def test_a_network_without_amr_embeds_the_labels_too_and_keeps_them_when_saved(tmp_path):
    network = untrained("sdp")
    assert {"person.0", "city.0", "o"} <= set(network.vocabularies.entity.entries)
    save_network(network, tmp_path / "network", ["dm"])
    named = frames(loaded := load_network(tmp_path / "network"), "Ada|NNP|Ada|B-PERSON sings")
    assert np.array_equal(named, frames(network, "Ada|NNP|Ada|B-PERSON sings"))
    assert not np.array_equal(named, frames(loaded, "Ada|NNP|Ada sings"))
    # AMR has never seen this tag, so it maps to no label.
    assert np.array_equal(frames(loaded, "Ada|NNP|Ada|B-LAW sings"), frames(loaded, "Ada|NNP|Ada sings"))


def test_without_any_amr_graph_the_feature_is_the_taggers_tag():
    network = untrained("sdp", [only(example, "dm", "psd") for example in TRAIN])
    assert network.recogniser is None and "b-person" in network.vocabularies.entity.entries


def test_a_word_that_real_glove_lacks_is_unknown_even_if_it_has_the_lower_case(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    glove = Pretrained(FeatureSources(glove=str(write_tiny_glove(tmp_path / "glove.txt", ["owl"]))))
    network = untrained("sdp", pretrained=glove)
    capitals, absent, known = (frames(network, f"{word}|NN|owl") for word in ("OWL", "VOLE", "owl"))
    assert np.array_equal(capitals, absent) and not np.array_equal(capitals, known)
