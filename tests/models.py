"""Model folders of tiny random networks, and a tagger that needs no download."""

from contextlib import contextmanager

import pytest
import spacy

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.parsing.model_folder import save_model
from hitachi_mrp.text.spacy_models import TAGGER, TAGGER_VERSION
from hitachi_mrp.training.checkpoint import save_network
from tests.networks import NO_FEATURES, network_for


def add_to_model(folder, framework, networks, notes=None):
    checkpoints = [folder.with_name(f"checkpoint-{framework}-{n}") for n in range(len(networks))]
    for network, checkpoint in zip(networks, checkpoints, strict=True):
        save_network(network, checkpoint, [framework])
    save_model(folder, framework, checkpoints, networks[0].pretrained, notes or {})
    return folder


def tiny_model(folder, frameworks=FRAMEWORKS, pretrained=NO_FEATURES):
    for name in frameworks:
        add_to_model(folder, name, [network_for(name, pretrained=pretrained)])
    return folder


def write_blank_tagger(cache):
    """In the real one's place in a cache folder. It gives no tags, and ends a sentence at . ! or ?"""
    tagger = spacy.blank("en")
    tagger.add_pipe("sentencizer", name="senter")
    tagger.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Ann"}])
    (cache / "taggers").mkdir(parents=True)
    tagger.to_disk(cache / "taggers" / f"{TAGGER}-{TAGGER_VERSION}")
    return tagger


@contextmanager
def blank_tagger(cache):
    tagger = write_blank_tagger(cache)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HITACHI_MRP_CACHE", str(cache))
        patch.setattr("hitachi_mrp.text.tagger._tagger", lambda: tagger)
        yield
