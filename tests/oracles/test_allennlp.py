import numpy as np
import pytest

from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.gcn_sem.language_model import train_elmo
from tests.pretrained import write_tiny_elmo
from tests.taggers import elmo_settings, tiny_corpus

pytestmark = pytest.mark.oracle

SENTENCES = [
    ["<ROOT>", "The", "ferry", "did", "n't", "wait", "for", "the", "café", "'s", "owner", "."],
    ["Hello"],
    ["<S>", "</S>", "", "a b", "x" * 48, "y" * 49, "a" + "語" * 30, "🙂"],
    [f"word{index}" for index in range(150)],
]
ORIGINAL = {
    "width": 512,
    "cells": 4096,
    "depth": 16,
    "filters": [(1, 32), (2, 32), (3, 64), (4, 128), (5, 256), (6, 512), (7, 1024)],
    "highways": 2,
}
SHAPES = {
    "tiny": {},
    "deep, tanh and tightly clipped": {"layers": 3, "highways": 3, "activation": "tanh", "clip": 0.4},
    "shallow and unclipped": {"layers": 1, "highways": 0, "clip": None},
    "2x4096_512_2048cnn_2xhighway": ORIGINAL,
}


def assert_matches(allennlp_elmo, folder):
    import torch

    (options,), (weights,) = folder.glob("*options.json"), folder.glob("*weights.hdf5")
    reference = allennlp_elmo._ElmoBiLm(str(options), str(weights)).eval()
    spell = allennlp_elmo.ELMoCharacterMapper().convert_word_to_char_ids
    characters = [torch.tensor([spell(token) for token in sentence]) for sentence in SENTENCES]
    with torch.no_grad():
        output = reference(torch.nn.utils.rnn.pad_sequence(characters, batch_first=True))
    expected = torch.stack(output["activations"], dim=2).numpy()
    for sentence, ours, theirs in zip(SENTENCES, Elmo(folder).embed(SENTENCES), expected, strict=True):
        np.testing.assert_allclose(ours, theirs[1 : len(sentence) + 1], rtol=0, atol=1e-4, strict=True)


@pytest.mark.parametrize("shape", SHAPES)
def test_random_weights(allennlp_elmo, tmp_path, shape):
    assert_matches(allennlp_elmo, write_tiny_elmo(tmp_path, **SHAPES[shape]))


def test_the_toy_model_of_allennlp(allennlp_elmo, shared):
    (folder,) = shared.glob("corpora/allenai/allennlp/*/test_fixtures/elmo")
    assert_matches(allennlp_elmo, folder)


def test_a_model_that_was_trained_here(allennlp_elmo, tmp_path):
    train_elmo(elmo_settings(), 0, tiny_corpus(), tmp_path)
    assert_matches(allennlp_elmo, tmp_path)
