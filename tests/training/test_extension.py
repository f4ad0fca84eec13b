"""A network that is extended to new data still computes what it did."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.frameworks.eds.classifier import Regression
from hitachi_mrp.frameworks.eds.codec import EdsCodec
from hitachi_mrp.frameworks.eds.lexicon import Lexicon
from hitachi_mrp.frameworks.eds.model import UNSEEN_LABEL
from hitachi_mrp.frameworks.sdp.frames import ARGUMENT_SLOTS, FrameLexicon, ValencyLexicon
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.improved.amr import ConceptLexicon
from hitachi_mrp.nn.backend import Variable
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.training.extension import copy_nearest_labels, extended, merged
from hitachi_mrp.training.network import Network
from tests.networks import NO_FEATURES, demo_corpus, loss_sums, randomised, tiny_settings

OLD, NEW = demo_corpus().train[:1], demo_corpus().train[1:]


def network(name, examples):
    return Network.untrained(tiny_settings(REGISTRY[name].task), [name], examples, Lexicons(), NO_FEATURES)


def trained_and_extended(name):
    trained = randomised(network(name, OLD))
    return trained, extended(trained, network(name, NEW))


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_with_nothing_new_the_losses_are_the_same(name):
    trained = randomised(network(name, OLD))
    assert loss_sums(extended(trained, network(name, OLD)), OLD) == pytest.approx(loss_sums(trained, OLD))


def test_a_new_word_starts_as_the_unknown_word_that_it_was():
    trained, grown = trained_and_extended("dm")
    assert len(grown.vocabularies.form) > len(trained.vocabularies.form)
    sentences = [example.sentence for example in NEW]
    with predicting():
        np.testing.assert_array_equal(*(each.encoder(sentences).states.array for each in (trained, grown)))


def test_dms_old_labels_and_frames_keep_their_scores_among_the_new():
    pair = trained_and_extended("dm")
    (old_types, old_arguments, old_labels), new = map(dm_scores, pair)
    for old, grown in zip((old_types, old_arguments, old_labels), new, strict=True):
        assert grown.shape[-1] > old.shape[-1]
        shared = grown[..., : old.shape[-1]]
        np.testing.assert_allclose(shared / shared.sum(axis=-1, keepdims=True), old, atol=1e-5)


def dm_scores(network):
    [scores] = network.predict("dm", [OLD[0].sentence], {})
    assert scores.frame_arguments.shape[1] == ARGUMENT_SLOTS
    return scores.frame_types, scores.frame_arguments, scores.arcs.labels[1, 2]


def test_amrs_old_concepts_keep_their_weights_wherever_they_are_sorted_to():
    trained = randomised(network("amr", NEW[:10]))
    old, new = (each.heads["amr"].generator for each in (trained, extended(trained, network("amr", NEW))))
    assert any(new.label_ids[label] != row for label, row in old.label_ids.items())
    for label, row in old.label_ids.items():
        np.testing.assert_array_equal(
            new.vocabulary.W.array[new.label_ids[label]], old.vocabulary.W.array[row]
        )


@pytest.mark.parametrize("name", ["dm", "psd", "ucca", "amr"])
def test_a_new_edge_label_is_never_the_likeliest(name):
    trained = randomised(network(name, OLD))
    trained[name].labels.biaffine.W.array -= 10  # as training leaves them: the softmax ignores a shared term
    old, new = (each[name].labels.biaffine for each in (trained, extended(trained, network(name, NEW))))
    x, y = np.random.default_rng(0).random((2, 20, len(old.U)), np.float32)
    wanted, got = (link(Variable(x), Variable(y), np.arange(20), np.arange(20)).array for link in (old, new))
    assert got.shape[1] > wanted.shape[1]
    np.testing.assert_array_equal(got.argmax(axis=1), wanted.argmax(axis=1))


def test_a_new_frame_is_never_the_likeliest():
    trained = randomised(network("dm", OLD))
    for layer in (trained.dm.type_output, trained.dm.argument_output):
        layer.b.array -= 100
    old, new = map(dm_scores, (trained, extended(trained, network("dm", NEW))))
    for wanted, got in zip(old, new, strict=True):
        np.testing.assert_array_equal(got.argmax(axis=-1), wanted.argmax(axis=-1))


def test_a_new_concept_is_never_the_likeliest():
    trained = randomised(network("amr", NEW[:10]))
    trained.amr.generator.vocabulary.b.array -= 100
    old, new = (each.amr.generator for each in (trained, extended(trained, network("amr", NEW))))
    states = np.random.default_rng(0).standard_normal((20, old.size), np.float32)
    wanted, got = (
        [[None, *each.label_ids][row] for row in each.vocabulary(states).array.argmax(axis=1)]
        for each in (old, new)
    )
    assert len(new.label_ids) > len(old.label_ids) and got == wanted


@pytest.mark.parametrize("name", ["dm", "psd", "ucca", "amr"])
def test_a_new_edge_label_copies_the_old_one_that_scores_highest_on_its_edges(name):
    trained = randomised(network(name, NEW))
    favourite, old = 1, trained[name].labels.biaffine
    trained[name].labels.target.linear.b.array += 5  # so that no feature is zero
    old.W.array[favourite] += 50
    renamed = [
        replace(each, graphs={**each.graphs, name: with_one_label(each.graphs[name], "new")}) for each in NEW
    ]
    grown = extended(trained, network(name, renamed))
    copy_nearest_labels(grown, trained, renamed)
    row, new = grown[name].codec.edge_labels.index("new"), grown[name].labels.biaffine
    np.testing.assert_array_equal(new.W.array[row], old.W.array[favourite])
    np.testing.assert_array_equal(new.W.array[: len(old.W)], old.W.array)
    np.testing.assert_array_equal(
        np.hsplit(new.U.array, len(new.W))[row], np.hsplit(old.U.array, len(old.W))[favourite]
    )


def with_one_label(graph, label):
    return replace(graph, edges=[replace(edge, label=label) for edge in graph.edges])


def test_a_new_abstract_label_starts_as_the_unseen_label_that_it_was():
    old, new = (each.eds for each in trained_and_extended("eds"))
    added = [row for label, row in new.label_ids.items() if label not in old.label_ids]
    assert added and (new.embedding.W.array[added] == old.embedding.W.array[UNSEEN_LABEL]).all()


@pytest.mark.parametrize("name", ["dm", "psd", "ucca", "amr"])
def test_every_label_of_the_new_data_can_be_learned(name):
    trained, grown = trained_and_extended(name)
    wanted = set(network(name, NEW).heads[name].codec.edge_labels)
    assert not wanted <= set(trained.heads[name].codec.edge_labels)
    assert wanted <= set(grown.heads[name].codec.edge_labels)


def test_counts_add_up_and_a_table_gains_keys_but_keeps_its_entries():
    old, new = (FrameLexicon.collect([("go", frame), ("go", "v:e")], {}) for frame in ("v:e-i", "n:x"))
    assert merged(old, new).counts == {"go": {"v:e": 2, "v:e-i": 1, "n:x": 1}}
    old = ConceptLexicon(learned={"no": "-"}, stems={"v": ["go"], "a": []})
    new = ConceptLexicon(learned={"no": "no", "can": "possible"}, stems={"v": [], "a": ["big"]})
    both = ConceptLexicon(learned={"no": "-", "can": "possible"}, stems={"v": ["go"], "a": ["big"]})
    assert merged(old, new) == both


def test_a_word_keeps_its_valency_frames_and_gains_the_new_ones():
    old, new = (
        ValencyLexicon(frames={"go/VB": [{"id": name, "frequency": 1, "required": []} for name in names]})
        for names in ("ab", "bc")
    )
    assert [frame.id for frame in merged(old, new).frames["go/VB"]] == ["a", "b", "c"]


def test_a_regression_stays_unless_the_new_data_has_an_answer_that_it_lacks():
    def codec(*answers):
        regression = Regression.fit(Counter(((answer,), answer) for answer in answers))
        return EdsCodec(lexicon=Lexicon(), regressions={"label": regression}, abstract_labels=[])

    old, known, novel = codec("udef_q", "proper_q"), codec("udef_q"), codec("gene_q")
    assert merged(old, known) == old and merged(old, novel) == novel
