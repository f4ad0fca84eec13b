"""Tiny settings and networks on the demo corpus."""

from dataclasses import replace
from functools import cache

import numpy as np

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.config.tasks import task_settings
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.encoder.vocabulary import Vocabularies
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.registry import REGISTRY, frameworks_of
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training.network import Network, fit_codec
from tests.pretrained import write_tiny_bert, write_tiny_elmo, write_tiny_glove

# They lie directly on the paper's values, so that tuning a preset moves no test.
# The sizes differ from each other, so that a mixed-up axis fails.
SIZES = {
    "word_size": 5,
    "lemma_size": 6,
    "pos_size": 3,
    "entity_size": 2,
    "glove_mlp": 7,
    "elmo_mlp": 8,
    "bert_mlp": 9,
    "encoder_layers": 2,
    "encoder_size": 5,
    "edge_mlp": 8,
    "label_mlp": 7,
    "frame_mlp": 6,
    "pointer_attention_size": 9,
    "position_size": 4,
    "order_lstm_size": 6,
    "deep_small_size": 8,
    "shallow_wide_size": 11,
    "anchor_label_size": 3,
    "anchor_lstm_size": 4,
}
SCHEDULE = {"min_count": 1, "batch_size": 4, "epochs": 2, "patience": None, "min_updates": 0}
NO_DROPOUT = {
    key: 0
    for kind in task_settings().values()
    for key in kind.model_fields
    if key.endswith(("_drop", "_dropout"))
}
NO_FEATURES = Pretrained(FeatureSources())


def tiny_recipe(**changes):
    return Recipe.resolve([Overlay(all=SIZES | SCHEDULE | changes)])


@cache
def tiny_settings(task, **changes):
    """With the paper's dropout and loss coefficients. DM's stand for DM and PSD."""
    return tiny_recipe(**changes).untuned(task, frameworks_of(task)[0])


@cache
def demo_corpus():
    return CORPORA["demo"].build()


def demo_example(text):
    return next(example for example in demo_corpus().train if example.sentence.text == text)


@cache
def demo_codec(framework):
    return fit_codec(framework, demo_corpus().train, Lexicons())


def tiny_pretrained(folder, seed=0):
    """All three pretrained features. Point HITACHI_MRP_CACHE at a scratch folder before using them."""
    glove = write_tiny_glove(folder / "glove.txt", ["the", "owl", "hunt", "baker", "shop"], seed=seed)
    elmo, bert = write_tiny_elmo(folder / "elmo", seed=seed), write_tiny_bert(folder / "bert", seed=seed)
    return Pretrained(FeatureSources(glove=str(glove), elmo=str(elmo), bert=str(bert)))


def tiny_network(task, pretrained=NO_FEATURES, seed=0, **changes):
    """With no dropout, unless `changes` ask for some, and with every weight random."""
    settings = tiny_settings(task, **NO_DROPOUT | changes)
    sentences = [example.sentence for example in demo_corpus().train]
    vocabularies = Vocabularies.fit(sentences, settings.min_count, demo_codec("amr").node_counts)
    np.random.seed(seed)
    network = Network(settings, vocabularies, {n: demo_codec(n) for n in frameworks_of(task)}, pretrained)
    return randomised(network, seed)


def network_for(framework, **changes):
    return tiny_network(REGISTRY[framework].task, **changes)


def randomised(link, seed=0, dtype=np.float32):
    """A new biaffine layer is all zeros, which would hide a mistake anywhere below it."""
    random = np.random.default_rng(seed)
    for _, parameter in sorted(link.namedparams()):
        parameter.array = random.normal(0, 0.5, parameter.shape).astype(dtype)
    link.cleargrads()
    return link


def zeroed(*links):
    for link in links:
        for parameter in link.params():
            parameter.array[...] = 0


def weights_of(link):
    return {name: parameter.array.copy() for name, parameter in link.namedparams()}


def same_weights(first, second):
    first, second = weights_of(first), weights_of(second)
    return first.keys() == second.keys() and all(np.array_equal(first[n], second[n]) for n in first)


def only(example, *frameworks):
    return replace(example, graphs={name: example.graphs[name] for name in frameworks})


def loss_sums(network, examples):
    """Each term summed over the examples, as a number."""
    instances, _ = network.instances(examples)
    with predicting():
        return {term: loss.item() for term, loss in network(instances).items()}


def loss_means(network, examples):
    """Each term for each token, <ROOT> included."""
    instances, _ = network.instances(examples)
    tokens = sum(len(instance.sentence.tokens) + 1 for instance in instances)
    return {term: total / tokens for term, total in loss_sums(network, examples).items()}


def edge_cross_entropy(probabilities, pairs):
    present = np.zeros(probabilities.shape, bool)
    present[tuple(np.transpose(pairs))] = True
    return -np.log(np.where(present, probabilities, 1 - probabilities)).sum()


def label_cross_entropy(probabilities, pairs, labels):
    return -sum(np.log(probabilities[pair][c]) for pair, c in zip(pairs, labels, strict=True) if c >= 0)
