import math
from dataclasses import replace

import numpy as np
import pytest

from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.files import read_json
from hitachi_mrp.gcn_sem.features import forms
from hitachi_mrp.gcn_sem.language_model import CRITERION, LanguageModel, train_elmo
from hitachi_mrp.nn.backend import F, chainer
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.settings import FeatureSources
from tests.networks import randomised, tiny_network
from tests.taggers import elmo_settings, example, tiny_corpus

TEXT = [forms(each.sentence) for each in tiny_corpus().train]


@pytest.fixture
def language_model():
    return randomised(LanguageModel(elmo_settings(dropout=0), TEXT))


@pytest.mark.parametrize("place", range(4))
def test_neither_direction_sees_the_word_that_it_predicts(language_model, place):
    words = ["The", "owls", "hunt", "mice"]
    with predicting():
        scores, wanted = language_model([["Hide"], words])
        changed, _ = language_model([["Hide"], [*words[:place], "barns", *words[place + 1 :]]])
    # Rows: from the left, the words and </S>; from the right, <S> and the words. Two go to "Hide".
    moved = (abs(scores.array - changed.array).max(axis=1) > 1e-5).reshape(2, 7)
    assert not moved[:, :2].any()
    assert moved[0, 2:].tolist() == [predicted > place for predicted in range(5)]
    assert moved[1, 2:].tolist() == [predicted < place for predicted in range(-1, 4)]
    ids = [language_model.ids[word] for word in ("<S>", *words, "</S>")]
    assert wanted.reshape(2, 7)[:, 2:].tolist() == [ids[1:], ids[:-1]]


def test_the_gradient_of_every_weight(language_model):
    model, random = randomised(language_model, dtype=np.float64), np.random.default_rng(0)

    def output():
        states = [[part.astype(float) for part in state] for state in model.elmo.initial_states(3)]
        return F.sum(F.sin(F.concat(model.elmo.halves(TEXT[:3], states))))

    output().backward()
    for name, parameter in model.elmo.namedparams():
        start, direction, values = parameter.array, random.normal(size=parameter.shape), []
        for step in (1e-7, -1e-7):
            parameter.array = start + step * direction
            values.append(output().item())
        parameter.array = start
        slope = (parameter.grad * direction).sum()
        assert slope and slope == pytest.approx((values[0] - values[1]) / 2e-7, rel=1e-4), name


def test_the_saved_files_give_the_activations_that_training_sees(language_model, tmp_path, monkeypatch):
    monkeypatch.setattr("hitachi_mrp.nn.elmo._WORDS_AT_ONCE", 3)  # training skips the padding group by group
    words = ["Owls", "", "z" * 80, "hunt", "naïve", "."]
    language_model.save(tmp_path)
    with chainer.force_backprop_mode():
        trained = F.concat(language_model.elmo.halves([words])).array[1:-1]
    np.testing.assert_allclose(Elmo(tmp_path).embed([words])[0].reshape(6, -1), trained, atol=1e-5)


def test_the_hitachi_encoder_reads_it_and_it_says_where_it_came_from(elmo_folder):
    pretrained = Pretrained(FeatureSources(elmo=str(elmo_folder)))
    encoder = tiny_network("ucca", pretrained).encoder
    assert np.isfinite(encoder([tiny_corpus().train[0].sentence]).states.array).all()
    assert pretrained.extractors["elmo"].shape == (3, 12)
    assert pretrained.extractors["elmo"].trained_on.startswith("18 tokens")


def test_it_learns_the_order_of_words(tmp_path):
    text = tiny_corpus().train[:1] * 2
    corpus = replace(tiny_corpus(), train=text, stopping=text)
    train_elmo(elmo_settings(epochs=30, dropout=0), 0, corpus, tmp_path)
    log = read_json(tmp_path / "training.json")
    assert math.exp(-log["best"][CRITERION]["value"]) < 3  # without context, it is at least 5


def test_no_text_but_the_training_text_reaches_the_weights(tmp_path):
    other = [example("Herons/NOUN/2/A wade/VERB/0/H")] * 2
    corpora = [tiny_corpus(), replace(tiny_corpus(), stopping=other, tuning=other, test=other)]
    for name, corpus in zip("ab", corpora, strict=True):
        train_elmo(elmo_settings(epochs=1), 0, corpus, tmp_path / name)
    np.testing.assert_array_equal(*(Elmo(tmp_path / name).embed(TEXT)[0] for name in "ab"))
