import math

import numpy as np
import pytest

from hitachi_mrp.frameworks.amr.beam import Beam
from hitachi_mrp.frameworks.amr.preprocess import restore_senses
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.graphs import penman
from hitachi_mrp.improved.amr import ConceptLexicon
from hitachi_mrp.improved.amr_model import WeightedChoices
from hitachi_mrp.training.network import fit_codec
from tests.frameworks.amr.builders import example, fitted
from tests.networks import demo_corpus, tiny_settings

SEMI = {"_migrate_v_1": [], "_quiet_a_1": [], "_rat_n_1": [], "_mole_v_1": [], "udef_q": []}


def lexicon(*lines):
    """Each line is the words, a colon, and the concepts."""
    return ConceptLexicon.fit([tuple(set(side.split()) for side in line.split(":")) for line in lines], SEMI)


def test_a_word_learns_the_concept_that_keeps_coming_with_it():
    animals = ["owl", "bat", "fox", "elk", "eel"]
    learned = lexicon(
        *(f"the {a} can swim : possible {a} swim" for a in animals), *(f"the {a} : {a}" for a in animals)
    )
    assert [learned.concept(word, "X") for word in ("can", "the", "swim")] == ["possible", "the", "swim"]


def test_one_sighting_is_enough_only_for_a_concept_that_looks_like_the_word():
    learned = lexicon("a fine explanation : fine explain", "a fine gizmo : fine thing")
    assert [learned.concept(word, "NN") for word in ("explanation", "gizmo")] == ["explain", "gizmo"]


@pytest.mark.parametrize(
    ("word", "tag", "concept"),
    [
        ("migration", "NN", "migrate"),
        ("quietly", "RB", "quiet"),
        ("quietly", "NNP", "quietly"),
        ("ration", "NN", "ration"),
    ],
)
def test_an_unseen_word_goes_back_to_a_stem_that_the_grammar_knows(word, tag, concept):
    assert lexicon("owl : owl").concept(word, tag) == concept


def test_training_overrules_the_derivation():
    assert lexicon("migration : migration").concept("migration", "NN") == "migration"


def test_the_papers_codec_has_neither_table():
    plain = fit_codec("amr", demo_corpus().train, Lexicons(), tiny_settings("amr"))
    assert plain.concepts is None and plain.frame_senses is None
    settings = tiny_settings("amr", concept_lexicon=True, senses_by_arguments=True)
    switched = fit_codec("amr", demo_corpus().train, Lexicons(), settings)
    assert switched.concepts and switched.frame_senses
    assert (
        type(switched).model_validate_json(switched.model_dump_json()).model_dump() == switched.model_dump()
    )


@pytest.mark.parametrize(
    ("written", "top"),
    [
        ("(x / light :ARG1 (l / lamp))", "light-04"),
        ("(x / light :mod (l / lamp))", "light"),
        ("(x / hum)", "hum-02"),
    ],
)
def test_numbered_arguments_choose_between_a_frame_and_a_noun(written, top):
    seen = ["(l / light)", "(l / light)", "(l / light-04 :ARG1 (f / fire))", "(h / hum-02 :ARG0 (b / bee))"]
    codec = fitted(*(example("word", each) for each in seen), senses_by_arguments=True)
    graph = penman.decode(written, "2", None)
    restore_senses(graph, codec.usual_sense)
    assert graph.nodes[0].label == top


def pooled_after(choices, columns, origins):
    """With even probabilities, for one hypothesis whose nodes have the labels of these columns."""
    beam = Beam(np.array([0]), np.array([columns]), np.array([origins]), np.zeros(1))
    widths = len(choices.vocabulary), choices.token_columns.shape[1], len(columns)
    return choices.probabilities(beam, *(np.full((1, width), 1 / width) for width in widths))[0]


@pytest.mark.parametrize(
    ("labels", "excesses"),
    [(("owl",), [0, 0, 0]), (("owl", "owl"), [0, 1, 0]), (("and", "and", "see"), [2, 0, 1])],
)
def test_the_penalty_falls_on_a_label_once_its_tokens_are_used_up(labels, excesses):
    tokens = ["owl", "see", "owl"]
    columns = [["", "and", "owl", "see"].index(label) for label in labels]
    plain, penalised = (
        pooled_after(WeightedChoices({"and": 1}, [tokens], penalty), columns, range(len(labels)))
        for penalty in (0, 2)
    )
    assert (penalised / plain)[1:4] == pytest.approx([math.exp(-2 * excess) for excess in excesses])


def test_a_node_has_one_more_free_replica_than_it_has_tokens():
    choices = WeightedChoices({}, [["owl"]], penalty=2)
    for count, share in [(1, 1), (2, 1), (3, math.exp(-2))]:
        pooled = pooled_after(choices, [1] * count, [0] * count)
        assert pooled[choices.first_node] == pytest.approx(share)


def test_the_bonus_goes_to_an_offered_label_until_a_node_has_it():
    plain, favoured = (
        pooled_after(WeightedChoices({"and": 1}, [["owl", "see"]], 0, bonus), [2], [0]) for bonus in (0, 1.5)
    )
    assert favoured / plain == pytest.approx([1, 1, 1, math.exp(1.5), 1])  # end, and, owl, see, a replica


def test_a_possessive_stands_for_its_pronoun_even_if_that_is_always_there_too():
    assert lexicon(*["he lost his hat : he lose hat"] * 5).concept("his", "PRP$") == "he"
