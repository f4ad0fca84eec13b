from itertools import product

import numpy as np
import pytest

from hitachi_mrp.encoder.model import Encoder, ScalarMix, TokenFeatures
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.encoder.vocabulary import NUM, ROOT, UNK, Vocabularies
from hitachi_mrp.nn.backend import F
from hitachi_mrp.nn.layers import predicting
from tests.builders import sentence
from tests.networks import NO_DROPOUT, NO_FEATURES, SIZES, randomised, tiny_pretrained, tiny_settings

SEEN = sentence("The|DT owl|NN|owl|B-ANIMAL hunts|VBZ|hunt")
OTHER = sentence("12|CD voles|NNS|vole")
KNOWN = Vocabularies.fit([SEEN], 1, {})
LEMMA, TAGS = SIZES["lemma_size"], 2 * SIZES["pos_size"]


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pretrained")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HITACHI_MRP_CACHE", str(folder / "cache"))
        yield tiny_pretrained(folder)


def build(pretrained=NO_FEATURES, **changes):
    return randomised(TokenFeatures(tiny_settings("sdp", **NO_DROPOUT | changes), KNOWN, pretrained))


def test_the_scalar_mix_is_equations_1_and_2():
    mix = ScalarMix(3)
    layers = np.float32([[[8, 0], [0, 8], [8, 8]], [[16, 0], [0, 0], [0, -8]]])
    np.testing.assert_allclose(mix(layers).array, layers.mean(axis=1), rtol=1e-6)
    mix.s.array[...] = np.log([1, 2, 5])  # so the weights are 1/8, 2/8 and 5/8
    np.testing.assert_allclose(mix(layers).array, [[6, 7], [2, -5]], rtol=1e-6)


def test_root_comes_first_and_numbers_and_unseen_words_have_their_own_vectors():
    features = build()
    lemmas = features([SEEN, OTHER]).array[:, :LEMMA]
    ids = [ROOT, *map(KNOWN.lemma.id, ["the", "owl", "hunt"]), ROOT, NUM, UNK]
    assert len(set(ids)) == 6
    assert np.array_equal(lemmas, features.lemma.W.array[ids])


def test_all_seven_features_are_concatenated(pretrained):
    features, words = build(pretrained), ("<ROOT>", "The", "owl", "hunts")

    def embedded(field):
        ids = [getattr(KNOWN, field).id(getattr(token, field)) for token in SEEN.tokens]
        return features[field].W[[ROOT, *ids]]

    [elmo], [bert] = (pretrained.extractors[name].embed([words]) for name in ("elmo", "bert"))
    shares = F.softmax(features.elmo_mix.s).array[0]
    expected = [
        *map(embedded, ["lemma", "upos", "xpos", "form", "entity"]),
        features.glove(pretrained.glove.lookup(words)),
        features.elmo(np.einsum("l,tld->td", shares, elmo)),
        features.bert(bert),
    ]
    assert [part.shape[1] for part in expected] == [6, 3, 3, 5, 2, 7, 8, 9]
    assert features.size == 43
    np.testing.assert_allclose(features([OTHER, SEEN]).array[3:], F.concat(expected).array, atol=1e-4)


def test_the_mix_and_the_mlps_are_trained_and_the_pretrained_models_are_not(pretrained):
    features = build(pretrained)
    F.sum(features([SEEN]) ** 2).backward()
    trained = {name.split("/")[1] for name, p in features.namedparams() if np.any(p.grad)}
    assert trained == {"form", "lemma", "upos", "xpos", "entity", "glove", "elmo_mix", "elmo", "bert"}
    # A weight matrix and a bias for each MLP, and one array for each of the rest.
    assert len(list(features.params())) == 3 * 2 + 6


def test_cached_features_are_the_same_and_are_not_computed_again(pretrained, monkeypatch):
    cached = Pretrained(pretrained.sources)
    cached.cache([SEEN, OTHER])
    both = [SEEN, sentence("Herons wade")]  # one of them is not in the cache
    np.testing.assert_allclose(build(cached)(both).array, build(pretrained)(both).array, atol=1e-4)
    for extractor in cached.extractors.values():
        monkeypatch.setattr(extractor, "embed", None)
    both = [OTHER, SEEN]
    np.testing.assert_allclose(build(cached)(both).array, build(pretrained)(both).array, atol=1e-4)


def test_each_group_is_dropped_whole_and_independently(pretrained):
    rates = {"lemma_drop": 0.2, "pos_drop": 0.4, "word_drop": 0.6}
    features, batch = build(pretrained, **rates), [SEEN] * 1000
    with predicting():
        whole = np.split(features(batch).array, [LEMMA, LEMMA + TAGS], axis=1)
    np.random.seed(0)
    groups = np.split(features(batch).array, [LEMMA, LEMMA + TAGS], axis=1)
    kept = np.stack([group.any(axis=1) for group in groups], axis=1)
    for group, full, keep, rate in zip(groups, whole, kept.T, rates.values(), strict=True):
        np.testing.assert_allclose(group, full * keep[:, None] / (1 - rate), rtol=1e-5)
    for pattern in product([False, True], repeat=3):
        chance = np.prod([1 - r if keep else r for keep, r in zip(pattern, rates.values(), strict=True)])
        assert (kept == pattern).all(axis=1).mean() == pytest.approx(chance, abs=0.025)


def test_a_node_is_its_label_as_a_lemma_and_in_glove_with_tags_only_if_copied(pretrained):
    features = build(pretrained)
    copied, generated = features.embed_nodes(["hunt", "hunt"], [SEEN.tokens[2], None]).array
    as_token = features([SEEN]).array[3]
    glove = features.glove(pretrained.glove.lookup(["hunt"])).array[0]
    np.testing.assert_allclose(copied, [*as_token[: LEMMA + TAGS], *glove], atol=1e-5)
    np.testing.assert_allclose(generated, [*as_token[:LEMMA], *[0] * TAGS, *glove], atol=1e-5)
    assert features.node_size == len(copied)


def test_the_encoder_ends_forward_at_the_last_token_and_backward_at_root():
    encoder, size = randomised(Encoder(tiny_settings("sdp"), KNOWN, NO_FEATURES)), SIZES["encoder_size"]
    with predicting():
        encoded = encoder([OTHER, SEEN])
    states = encoded.states.array
    assert states.shape == (3 + 4, 2 * size)
    expected = np.hstack([states[[2, 6], :size], states[[0, 3], size:]])
    assert np.array_equal(encoded.final.hidden[-1].array, expected)
