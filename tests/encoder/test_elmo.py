import json
import shutil

import h5py
import numpy as np
import pytest

from hitachi_mrp.encoder import elmo as elmo_module
from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.errors import UnavailableError, UserError
from hitachi_mrp.nn.elmo import spell
from tests.pretrained import write_tiny_elmo

SENTENCES = [["<ROOT>", "Owls", "hunt", "."], [], ["Mice"], ["", "naïve", "z" * 80], ["Mice", "hide", "well"]]


@pytest.fixture
def folder(tmp_path):
    return write_tiny_elmo(tmp_path / "elmo")


def test_matches_the_reference_outputs_of_allennlp(shared):
    """They are the top layer for three streams of sentences, each of which carries its LSTM state on."""
    (folder,) = shared.glob("corpora/allenai/allennlp/*/test_fixtures/elmo")
    streams = json.loads((folder / "sentences.json").read_text(encoding="utf-8"))
    network = Elmo(folder).network
    states = network.initial_states(len(streams))
    assert [len(stream) for stream in streams] == [10, 10, 10]
    for turn, batch in enumerate(zip(*streams, strict=True)):
        for stream, features in enumerate(network([text.split() for text in batch], states)):
            with h5py.File(folder / f"lm_embeddings_{stream}.hdf5", "r") as file:
                expected = np.concatenate(file[str(turn)][...], axis=1)
            np.testing.assert_allclose(features[:, -1], expected, rtol=0, atol=1e-4)


def test_each_token_has_three_layers(folder):
    elmo = Elmo(folder)
    assert elmo.shape == (3, 12)
    for sentence, features in zip(SENTENCES, elmo.embed(SENTENCES), strict=True):
        assert (features.shape, features.dtype) == ((len(sentence), 3, 12), np.float32)
    assert elmo.embed([]) == []


def test_layer_zero_sees_no_context_and_each_direction_only_its_own_side(folder):
    first, second = Elmo(folder).embed([["Owls", "hunt", "mice"], ["Owls", "hunt", "voles"]])
    np.testing.assert_allclose(first[1, 0], second[1, 0], atol=1e-6)
    np.testing.assert_allclose(first[1, 1:, :6], second[1, 1:, :6], atol=1e-6)
    assert np.abs(first[1, 1:, 6:] - second[1, 1:, 6:]).max() > 1e-3


@pytest.mark.parametrize("budget", [3, 1000])
def test_a_sentence_depends_on_neither_its_batch_nor_earlier_ones(folder, monkeypatch, budget):
    monkeypatch.setattr(elmo_module, "TOKENS_AT_ONCE", budget)
    elmo = Elmo(folder)
    together, backwards = elmo.embed(SENTENCES), elmo.embed(SENTENCES[::-1])[::-1]
    for sentence, features, again in zip(SENTENCES, together, backwards, strict=True):
        np.testing.assert_array_equal(features, again)
        np.testing.assert_allclose(features, Elmo(folder).embed([sentence])[0], atol=1e-5)


def test_words_are_spelled_in_utf8_and_cut_to_length():
    assert spell(["é", "abcd", "<S>"], 5).tolist() == [
        [258, 0xC3, 0xA9, 259, 260],
        [258, 97, 98, 99, 259],
        [258, 256, 259, 260, 260],
    ]


def test_the_fingerprint_follows_weights_and_options_but_not_the_place(folder, tmp_path):
    moved = shutil.copytree(folder, tmp_path / "moved")
    assert Elmo(moved).fingerprint == Elmo(folder).fingerprint
    others = [write_tiny_elmo(tmp_path / "weights", seed=1), write_tiny_elmo(tmp_path / "options", clip=2)]
    assert len({Elmo(each).fingerprint for each in [folder, *others]}) == 3


def test_a_folder_must_hold_exactly_one_model(folder, tmp_path):
    with pytest.raises(UnavailableError, match=r"has no \*weights\.hdf5"):
        Elmo(tmp_path / "nowhere")
    (folder / "other_options.json").touch()
    with pytest.raises(UserError, match="must hold one ELMo model"):
        Elmo(folder)


def test_truncated_weights_are_named_when_first_used(folder):
    weights = folder / "tiny_weights.hdf5"
    weights.write_bytes(weights.read_bytes()[:5000])
    elmo = Elmo(folder)
    with pytest.raises(UserError, match=r"cannot read .*tiny_weights\.hdf5"):
        elmo.embed(SENTENCES)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cells": 11}, "W_0 has shape"),
        ({"layers": 3}, "has no weight .*Cell2"),
        ({"activation": "sine"}, r"char_cnn\.activation"),
    ],
)
def test_options_that_do_not_fit_are_refused(folder, tmp_path, change, message):
    shutil.copy(write_tiny_elmo(tmp_path / "other", **change) / "tiny_options.json", folder)
    with pytest.raises(UserError, match=message):
        Elmo(folder).embed(SENTENCES)
