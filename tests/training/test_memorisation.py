"""Each framework's network can learn 20 real graphs by heart, and gives them back when it decodes freely."""

from functools import cache

import numpy as np
import pytest

from hitachi_mrp.corpora.lexicons import load_semi
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.parsing.parser import Parser
from hitachi_mrp.registry import REGISTRY, frameworks_of, with_foundations
from hitachi_mrp.reproduction.hitachi.references import round_trips
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.network import Network
from hitachi_mrp.training.trainer import Updater
from tests.networks import NO_DROPOUT, NO_FEATURES, SIZES, tiny_settings

pytestmark = pytest.mark.slow

SETTINGS = {
    **dict.fromkeys(SIZES, 64),
    **dict.fromkeys(["word_size", "lemma_size", "pos_size", "entity_size", "label_mlp"], 32),
    **NO_DROPOUT,
    "encoder_layers": 2,
    "batch_size": 5,
    "learning_rate": 0.006,
    "adam_betas": (0.9, 0.95),
}
EPOCHS = {"sdp": 100, "eds": 30, "ucca": 160, "amr": 200}


@pytest.fixture(scope="module")
def examples(sample):
    return [example for example in sample if example.graphs.keys() == set(FRAMEWORKS)][:20]


@pytest.fixture(scope="module")
def memorised(examples):
    @cache
    def train(task):
        np.random.seed(0)
        # AMR's ceiling has the gold entities, which no network can memorise from the tagger's tags alone.
        switches = {"known_phrases": True} if task == "amr" else {}
        settings, lexicons = tiny_settings(task, **SETTINGS, **switches), Lexicons(load_semi())
        network = Network.untrained(settings, frameworks_of(task), examples, lexicons, NO_FEATURES)
        updater = Updater(network, network.instances(examples)[0], seed=0)
        while updater.epoch < EPOCHS[task]:
            # The rate falls to zero over the second half, or the last updates would decide the score.
            share = min(1, 2 * (1 - updater.epoch / EPOCHS[task]))
            updater.get_optimizer("main").learning_rate = share * settings.learning_rate
            updater.update()
        return network

    return lambda framework: train(REGISTRY[framework].task)


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_twenty_graphs_are_memorised(framework, examples, memorised):
    def f1(graphs):
        return score_mrp([example.graphs[framework] for example in examples], graphs)[framework].all.f

    # EDS starts from the graphs that the DM network predicts.
    parser = Parser({name: Ensemble(name, [memorised(name)]) for name in with_foundations([framework])})
    score = f1(parser.parse([example.sentence for example in examples])[framework])
    ceiling = f1(round_trips(memorised(framework).heads[framework].codec, examples))
    print(f"{framework}: MRP F1 {score:.3f}, ceiling {ceiling:.3f}")
    assert len(examples) == 20
    assert ceiling > 0.85
    assert score >= ceiling - 0.05
