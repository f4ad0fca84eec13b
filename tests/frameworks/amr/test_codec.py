from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitachi_mrp.frameworks.amr.codec import AmrCodec, AmrScores, AmrTargets
from hitachi_mrp.frameworks.codec import UnusableGraphError
from hitachi_mrp.graphs import mrp
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.scoring.mrp import score_mrp
from hitachi_mrp.text.sentence import Example
from tests.builders import sentence
from tests.frameworks.amr.builders import amr, content, example, fitted

WISH = example(
    "Ada|||B-PERSON Brook|||I-PERSON does||do not want to go .",
    '(w / want-01 :polarity - :ARG0 (p / person :name (n / name :op1 "Ada" :op2 "Brook"))'
    " :ARG1 (g / go-02 :ARG0 p))",
)
DATED = example(
    "old hats||hat made||make in May|||B-DATE",
    "(h / hat :mod (o / old) :ARG1-of (m / make-01 :time (d / date-entity :month 5)))",
)
CODEC = fitted(WISH, DATED)


def test_targets():
    assert CODEC.edge_labels == ["ARG0", "ARG1", "ARG1-of", "mod", "polarity", "time"]
    assert CODEC.encode(WISH) == AmrTargets(
        copy_labels=("PERSON.0", "PERSON.0", "do", "not", "want", "to", "go", None),
        labels=("want", "PERSON.0", "go", "PERSON.0", "-"),
        antecedents=(None, None, None, 1, None),
        parents=(-1, 0, 0, 2, 0),
        edge_labels=(-1, 0, 1, 0, 4),
    )


def test_counts_leave_out_replicas():
    codec = fitted(WISH, example("leave", "(g / go-02)"))
    assert codec.node_counts == {"want": 1, "PERSON.0": 1, "go": 2, "-": 1}
    assert codec.uncopyable_counts == {"-": 1, "go": 1}


def test_an_unseen_edge_label_has_no_index():
    assert CODEC.encode(example("my hat", "(h / hat :poss (i / i))")).edge_labels == (-1, -1)


@pytest.mark.parametrize("gold", [WISH, DATED])
def test_round_trip_after_saving(gold):
    graph = AmrCodec.model_validate_json(CODEC.model_dump_json()).round_trip(gold)
    assert content(graph) == content(gold.graphs["amr"])
    assert (graph.id, graph.framework, graph.text) == ("s", "amr", gold.sentence.text)


def test_decoding_reads_the_entities_of_the_new_sentence():
    graph = CODEC.decode(sentence("Bo|||B-PERSON stays"), CODEC.certain(CODEC.encode(WISH)))
    assert [node.properties for node in graph.nodes if node.label == "name"] == [[("op1", "Bo")]]


def test_numbers_are_copied_as_amr_writes_them():
    tagged = 'one|CD ten-day 1.5 million - one|NN "x"'
    assert CODEC.copy_labels(sentence(tagged)) == ("1", "10", "1500000", "1500000", None, "one", "x")


@pytest.mark.parametrize(
    ("seen", "restored"),
    [
        (["run-01", "run-02", "run-02"], "run-02"),
        (["run", "run", "run-02"], "run"),
        (["run-02", "run-01"], "run-01"),
    ],
)
def test_a_lemma_takes_its_most_frequent_sense(seen, restored):
    codec = fitted(*(example("run", f"(r / {concept})") for concept in seen))
    assert codec.round_trip(example("run", "(r / run-13)")).nodes[0].label == restored


def test_an_unseen_lemma_takes_the_first_sense_only_if_it_has_arguments():
    graph = CODEC.round_trip(example("x", "(b / bake-03 :ARG1 (c / cake :ARG1-of (i / ice-02)))"))
    assert [node.label for node in graph.nodes] == ["bake-01", "cake", "ice-01"]


def test_a_name_that_is_not_in_the_text_survives_beside_the_verb_name():
    gold = example("she", '(p / person :name (n / name :op1 "Ada"))')
    codec = fitted(gold, *[example("name", "(n / name-01)")] * 2)
    assert content(codec.round_trip(gold)) == content(gold.graphs["amr"])


def test_a_concept_that_reads_like_an_anonymised_label_stays_text():
    gold = example("Ada|||B-PERSON PERSON.0", "(p / PERSON.0)")
    assert content(CODEC.round_trip(gold)) == content(amr("(p / person.0)"))


@pytest.mark.parametrize(
    ("tops", "nodes", "reason"),
    [
        ([], [], "empty"),
        ([], [Node(0, "cat")], "no top"),
        ([0], [Node(0)], "without a label"),
        ([0], [Node(0, "cat"), Node(1, "dog")], "disconnected"),
    ],
)
def test_unusable_graphs(tops, nodes, reason):
    unusable = Example(sentence("cat"), {"amr": Graph("s", "amr", "cat", tops, nodes)})
    with pytest.raises(UnusableGraphError, match=reason):
        CODEC.encode(unusable)
    assert fitted(WISH, DATED, unusable) == CODEC


def test_a_constant_gets_no_child_and_no_inverse_role():
    edges = np.array([[0, 0.9, 0.1], [0, 0, 0.9], [0, 0, 0]])
    roles = np.tile([0, 0, 0.6, 0.4, 0, 0], (3, 3, 1))
    graph = CODEC.decode(sentence("x"), AmrScores(("hat", "2", "make"), (None,) * 3, edges, roles))
    assert content(graph) == content(amr("(h / hat :mod 2 :ARG1-of (m / make-01))"))


LABELS = ["want", "cat", "name", "-", "3", '"imperative"', '"', "PERSON.0", "PERSON.7", "DATE-ENTITY.0"]
TOKENS = [
    "Ada|||B-PERSON",
    "Brook|||I-PERSON",
    "May|||B-DATE",
    "3|||I-DATE",
    "the|||B-PERSON",
    "PERSON.0",
    "-",
]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(TOKENS), max_size=6),
    st.lists(st.tuples(st.sampled_from(LABELS), st.none() | st.integers(-1, 8)), max_size=10),
    st.integers(0, 1000),
    st.sampled_from([0.5, 0.0, 1.0, np.nan]),
)
def test_any_scores_decode_to_a_connected_well_formed_graph(tokens, nodes, seed, extreme):
    rng, size = np.random.default_rng(seed), len(nodes)
    edges = np.where(rng.random((size, size)) < 0.5, rng.random((size, size)), extreme)
    roles = rng.random((size, size, len(CODEC.edge_labels)))
    scores = AmrScores(tuple(node[0] for node in nodes), tuple(node[1] for node in nodes), edges, roles)
    graph = CODEC.decode(sentence(" ".join(tokens)), scores)

    assert mrp.decode(mrp.encode(graph)) == graph
    assert len(graph.tops) == 1
    assert all(
        node.label and node.label.islower() == any(map(str.isalpha, node.label)) for node in graph.nodes
    )
    links = nx.DiGraph((edge.source, edge.target) for edge in graph.edges)
    links.add_nodes_from(node.id for node in graph.nodes)
    assert nx.is_weakly_connected(links)  # of an edge and its inverse only one is kept
    assert nx.number_of_selfloops(links) == 0
    said = [
        (e.target, e.normal, e.source) if e.normal else (e.source, e.label, e.target) for e in graph.edges
    ]
    assert len(said) == len(set(said))


def test_copying_the_trained_positions_at_prediction_loses_little(sample):
    examples = [item for item in sample if "amr" in item.graphs][:20]
    codec = fitted(*examples, known_phrases=True)

    def parsed(item):
        targets = codec.encode(item)
        copied = dict(zip(targets.copy_labels, codec.copy_labels(item.sentence), strict=True))
        labels = tuple(copied.get(label) or label for label in targets.labels)
        return codec.decode(item.sentence, replace(codec.certain(targets), labels=labels))

    gold = [item.graphs["amr"] for item in examples]
    ceiling = score_mrp(gold, map(codec.round_trip, examples))["amr"].all.f
    assert score_mrp(gold, map(parsed, examples))["amr"].all.f > ceiling - 0.02
