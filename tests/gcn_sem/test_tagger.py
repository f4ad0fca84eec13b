from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import log_softmax

from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.gcn_sem.features import UPOS, ElmoVectors, forms, one_hot_tags
from hitachi_mrp.gcn_sem.network import (
    FARTHEST_OF_A_POS,
    GraphConvolution,
    Tagged,
    Tagger,
    Tagsets,
    candidate_tags,
    head_rows,
    tag_count,
)
from hitachi_mrp.gcn_sem.parser import GcnSemParser, best_dependencies, best_projective_tree
from hitachi_mrp.graphs.bilexical import Dependency
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.nn.packing import Packing
from tests.builders import sentence
from tests.networks import randomised
from tests.taggers import parsed, tagger_settings, tiny_corpus

SENTENCES = [each.sentence for each in tiny_corpus().train]
LABELS = ["A", "C", "H", "L", "Terminal", "U"]


@pytest.fixture
def tagger(elmo_folder):
    def build(seed=0, **changes):
        tagsets = Tagsets(entity_types=[], labels=LABELS)
        return randomised(Tagger(tagger_settings(**changes), tagsets, Elmo(elmo_folder)), seed)

    return build


def test_equation_2_with_dense_adjacency_matrices():
    packing = Packing(len(each.tokens) for each in SENTENCES)
    gcn = randomised(GraphConvolution(np.zeros((3, 7, 4)), self_loops_only=False))
    x = np.random.default_rng(0).standard_normal((packing.size, 4), np.float32)
    found = gcn(x, head_rows(SENTENCES, packing)).array
    for each, rows in zip(SENTENCES, packing.slices, strict=True):
        size = len(each.tokens)
        downward = np.array([[token.head == head for token in each.tokens] for head in range(size)])
        convolutions = [
            np.maximum(linear.W.array @ x[rows].T @ adjacency + linear.b.array[:, None], 0)
            for linear, adjacency in zip(gcn, (np.eye(size), downward, downward.T), strict=True)
        ]
        np.testing.assert_allclose(found[rows], np.max(convolutions, axis=0).T, atol=1e-5)


@pytest.mark.parametrize("gcn", [True, False])
def test_only_the_gcn_reads_the_tree(tagger, gcn):
    network = tagger(gcn=gcn)
    trees = [parsed("Owls/NOUN/2 hunt/VERB/0 mice/NOUN/2"), parsed("Owls/NOUN/0 hunt/VERB/3 mice/NOUN/1")]
    (first, _), (second, _) = network.predict(trees)
    assert np.allclose(first, second, atol=1e-4) != gcn


def test_tags_are_one_hot_and_an_unknown_entity_type_keeps_its_place():
    named = sentence("Nemo|NNP||B-PERSON de|IN||I-MISC sails")
    named = replace(named, tokens=(replace(named.tokens[0], upos="PROPN"), *named.tokens[1:]))
    names = np.array([*UPOS, "O", "B", "I", "GPE", "PERSON"])
    rows = one_hot_tags([named], ["GPE", "PERSON"])
    assert [names[row == 1].tolist() for row in rows] == [["PROPN", "B", "PERSON"], ["X", "I"], ["X", "O"]]


def test_elmo_s_layers_are_averaged(elmo_folder):
    [layers] = Elmo(elmo_folder).embed([forms(SENTENCES[0])])
    np.testing.assert_allclose(
        ElmoVectors(Elmo(elmo_folder))(SENTENCES[:1]), layers.sum(axis=1) / 3, atol=1e-6
    )


def test_a_head_is_named_by_its_pos_and_its_place_among_those_with_that_pos():
    words = parsed("Owls/NOUN/0 hunt/VERB/0 mice/NOUN/0 in/ADP/0 barns/NOUN/0")
    pos, steps = np.divmod(candidate_tags(words, ["pos_offset"])[0, :, 1:] - 1, 2 * FARTHEST_OF_A_POS + 1)
    assert [UPOS[each] for each in pos[2]] == [token.upos for token in words.tokens]
    wanted = [[-1, 0, 1, 1, 2], [-1, -1, 0, 1, 1], [-2, -1, -1, -1, 0]]
    assert (steps[[1, 2, 4]] - FARTHEST_OF_A_POS).tolist() == wanted


def test_kinds_of_tag_share_only_the_root_s_and_cover_any_distance():
    kinds = ["offset", "pos_offset"]
    offsets, by_pos = candidate_tags(parsed("x/X/0 " * 60), kinds)
    assert set(offsets.ravel()) & set(by_pos.ravel()) == {0}
    assert offsets[30, 28:34].tolist() == [offsets[5, 3] + step for step in range(6)]
    assert by_pos.max() == tag_count(kinds) - 1


def test_the_head_output_is_a_softmax_over_the_tags_that_name_a_token(tagger):
    network = tagger(head_tags=("offset",))
    network.heads.W.array[...] = 0
    [(heads, _), _] = network.predict([SENTENCES[4], SENTENCES[3]])
    tags = candidate_tags(SENTENCES[4], ["offset"])[0, 1]
    np.testing.assert_allclose(heads[1, [0, 1, 3]], log_softmax(network.heads.b.array[tags[[0, 1, 3]]]), 1e-5)
    assert np.exp(heads[1, 2]) == 0


def test_the_loss_is_both_cross_entropies_whatever_shares_the_batch(tagger):
    network = tagger()
    gold = [Tagged(s, [Dependency(token.head, "C") for token in s.tokens]) for s in SENTENCES]
    wanted = 0
    for each in SENTENCES:
        [(heads, labels)] = network.predict([each])
        columns = [0 if token.head is None else token.head + 1 for token in each.tokens]
        wanted -= heads[range(len(columns)), columns].sum() + labels[:, LABELS.index("C")].sum()
    with predicting():
        assert network.loss(gold).item() == pytest.approx(wanted, rel=1e-4)


def is_projective_tree(parents):
    def ancestors(node):
        return [node := max(parents[node], 0) for _ in parents]

    return all(
        0 in ancestors(child) and parent in ancestors(inner)
        for child, parent in list(enumerate(parents))[1:]
        for inner in [child, *range(min(parent, child) + 1, max(parent, child))]
    )


@pytest.mark.parametrize("size", [2, 3, 6])
def test_the_projective_tree_is_the_best_of_all(size):
    trees = [[-1, *parents] for parents in product(range(size), repeat=size - 1)]
    trees = np.array(list(filter(is_projective_tree, trees)))
    for weights in np.random.default_rng(0).normal(size=(30, size, size)):
        best = trees[weights[trees[:, 1:], range(1, size)].sum(axis=1).argmax()]
        assert best_projective_tree(weights) == best.tolist()


@pytest.mark.parametrize(("projective", "wanted"), [(False, [2, None, 1]), (True, [1, None, 1])])
def test_arcs_cross_only_where_that_is_allowed(projective, wanted):
    heads = np.log([[0.05, 1e-9, 0.35, 0.6], [0.9, 0.05, 1e-9, 0.05], [0.05, 0.05, 0.9, 1e-9]])
    tree = best_dependencies(heads, np.eye(3), "AHC", projective)
    assert tree == list(map(Dependency, wanted, "AHC"))


@pytest.mark.parametrize(("seed", "projective"), list(product(range(4), [True, False])))
def test_any_prediction_is_a_valid_graph(tagger, seed, projective):
    sentences = [*SENTENCES, parsed("a/X/0 b/NOUN/1 ,/PUNCT/1 c/?/0 " * 15)]
    graphs = GcnSemParser(tagger(seed, projective=projective), "en").parse(sentences)
    assert [graph.text for graph in graphs] == [each.text for each in sentences]
    assert [problem for graph in graphs for problem in problems(graph)] == []
