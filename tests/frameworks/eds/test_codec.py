"""What section 5 learns from training graphs, and what it asks of the anchor network."""

from collections import Counter
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import linear_model
from sklearn.base import BaseEstimator

from hitachi_mrp.frameworks.codec import Lexicons, UnusableGraphError
from hitachi_mrp.frameworks.eds.classifier import Regression
from hitachi_mrp.frameworks.eds.codec import AnchorQuery, EdsCodec, EdsScores
from hitachi_mrp.frameworks.eds.rules import OWN_PREDICATE, rules
from hitachi_mrp.graphs import eds, mrp
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.text.sentence import Example
from tests.builders import sentence
from tests.frameworks.eds.builders import anchored, convert, example, labels, repairing, triples

TEA_CUPS = example(
    "old|JJ|a:e-p tea|NN|n:x cups|NNS|n:x|cup *broke|VBD|v:e-i|break",
    "0 ARG1 2, 1 compound 2, 3 ARG1 2",
    "udef_q@0-2 _old_a_1@0 compound@1-2 udef_q@1 _tea_n_1@1 _cup_n_1@2 *_break_v_1@3",
    "0 BV 5, 1 ARG1 5, 2 ARG1 5, 2 ARG2 4, 3 BV 4, 6 ARG1 5",
)
BY_RULE = EdsCodec.fit([], Lexicons())


def trained(*examples):
    """Fitted on enough copies to outweigh the regularisation, then saved and loaded."""
    codec = EdsCodec.fit([*examples] * 5, Lexicons())
    return EdsCodec.model_validate_json(codec.model_dump_json())


def test_targets_pair_the_tokens_below_each_abstract_node_with_its_gold_span():
    targets = BY_RULE.encode(TEA_CUPS)
    assert dict(zip(targets.queries, targets.spans, strict=True)) == {
        AnchorQuery("compound", (1, 2)): (1, 2),
        AnchorQuery("udef_q", (1,)): (1, 1),
        AnchorQuery("udef_q", (2,)): (0, 2),
    }
    assert trained(TEA_CUPS).abstract_labels == ["compound", "udef_q"]


def test_round_trip_restores_the_graph():
    gold, graph = TEA_CUPS.graphs["eds"], BY_RULE.round_trip(TEA_CUPS)
    assert (anchored(graph), triples(graph)) == (anchored(gold), triples(gold))


def test_round_trip_takes_only_abstract_anchors_from_the_gold_graph():
    altered = deepcopy(TEA_CUPS)
    gold = altered.graphs["eds"]
    gold.nodes[0].label, gold.nodes[5].label, gold.tops = "idiom_q_i", "_cup_n_2", [1]
    gold.nodes[6].anchors = [(0, len(gold.text))]
    gold.edges[-1].label = "ARG2"
    assert BY_RULE.round_trip(altered) == BY_RULE.round_trip(TEA_CUPS)


def test_generated_node_that_gold_lacks_is_no_target_and_spans_its_tokens():
    altered = deepcopy(TEA_CUPS)
    del altered.graphs["eds"].nodes[0], altered.graphs["eds"].edges[0]
    assert AnchorQuery("udef_q", (2,)) not in BY_RULE.encode(altered).queries
    assert ("udef_q", "cups") in anchored(BY_RULE.round_trip(altered))


def test_example_without_dm_is_skipped_in_fit_and_refused_in_encode():
    lone = Example(TEA_CUPS.sentence, {"eds": TEA_CUPS.graphs["eds"]})
    assert EdsCodec.fit([lone], Lexicons()) == BY_RULE
    with pytest.raises(UnusableGraphError, match="no DM graph"):
        BY_RULE.encode(lone)


def test_training_graphs_correct_labels_and_constants():
    words = "Vt.|NNP|named:x-c *froze|VBD|v:e-i|freeze"
    codec = trained(
        example(words, "1 ARG1 0", "proper_q@0 named@0=Vermont *_freeze_v_2@1", "0 BV 1, 2 ARG1 1")
    )
    graph = convert(words, "1 ARG1 0", codec=codec)
    assert {(node.label, node.get("carg")) for node in graph.nodes} == {
        ("proper_q", None),
        ("named", "Vermont"),
        ("_freeze_v_2", None),
    }


def test_the_sense_of_a_preposition_is_learned_from_its_side():
    fronted = "in|IN|p:e-u-i it|PRP|pron:x *sang|VBD|v:e-i|sing", "0 ARG1 2, 0 ARG2 1"
    final = "*sang|VBD|v:e-i|sing in|IN|p:e-u-i it|PRP|pron:x", "1 ARG1 0, 1 ARG2 2"
    usual = example(*final, "*_sing_v_1@0 _in_p@1 pron@2", "1 ARG1 0, 1 ARG2 2")
    codec = trained(
        example(*fronted, "_in_p_state@0 pron@1 *_sing_v_1@2", "0 ARG1 2, 0 ARG2 1"), usual, usual
    )
    assert "_in_p_state" in labels(convert(*fronted, codec=codec))
    assert "_in_p" in labels(convert(*final, codec=codec))


def test_presence_on_a_node_is_learned():
    unlike = example("*unlike|JJ|a_than:e-i", "", "*_unlike_a_than@0 comp@0", "1 ARG1 0")
    codec = trained(TEA_CUPS, unlike)
    assert labels(convert("other|JJ|a_than:e-i")) == ["_other_a_than"]
    assert labels(convert("other|JJ|a_than:e-i", codec=codec)) == ["_other_a_than", "comp"]
    assert "comp" not in labels(convert("new|JJ|a:e-p hat|NN|n:x", "0 ARG1 1", codec=codec))


def test_presence_on_an_edge_is_learned():
    words, edges = "*liked|VBD|v:e-i-u|like singing|VBG|v:e-i|sing", "0 ARG2 1"
    gold = example(
        words, edges, "*_like_v_1@0 udef_q@1 nominalization@1 _sing_v_1@1", "0 ARG2 2, 1 BV 2, 2 ARG1 3"
    )
    assert "nominalization" not in labels(convert(words, edges))
    assert triples(convert(words, edges, codec=trained(TEA_CUPS, gold))) == triples(gold.graphs["eds"])


def test_node_label_is_learned_from_the_frame():
    idiom = example(
        "*kept|VBD|v:e-i-i|keep tabs|NNS|n_i:x",
        "0 ARG2 1",
        "*_keep_v_1@0 idiom_q_i@1 _tabs_n_i@1",
        "0 ARG2 2, 1 BV 2",
    )
    graph = convert(
        "cats|NNS|n:x|cat *took|VBD|v:e-i-i heed|NN|n_i:x",
        "1 ARG1 0, 1 ARG2 2",
        codec=trained(TEA_CUPS, idiom),
    )
    assert {"idiom_q_i BV _heed_n_i", "udef_q BV _cat_n_1"} <= set(triples(graph))


def test_edge_label_is_learned():
    words, edges = "*up|RB|p:e-i or down|RB|p:e-i", "0 _or_c 2"
    gold = example(words, edges, "_up_p@0 *_or_c@1 _down_p@2", "1 L-INDEX 0, 1 R-INDEX 2")
    assert triples(convert(words, edges)) == ["_or_c L-HNDL _up_p", "_or_c R-HNDL _down_p"]
    assert triples(convert(words, edges, codec=trained(gold))) == triples(gold.graphs["eds"])


def test_a_guess_that_training_never_tested_stands():
    assert "proper_q BV named" in triples(convert("Ada|NNP|named:x-c", codec=trained(TEA_CUPS)))


@pytest.mark.parametrize("answers", ["x", "xy", "xyz"])
def test_regression_recalls_separable_cases(answers):
    regression = Regression.fit(Counter({((f"has {answer}",), answer): 5 for answer in answers}))
    assert "".join(regression.predict((f"has {answer}", "unseen")) for answer in answers) == answers


def test_span_ends_may_be_swapped():
    draft = BY_RULE.draft(TEA_CUPS.sentence, TEA_CUPS.graphs["dm"])
    graph = BY_RULE.decode(TEA_CUPS.sentence, EdsScores(draft, [(2, 1)] * len(draft.queries)))
    assert ("compound", "tea cups") in anchored(graph)


def test_rule_entries_refer_only_to_their_own_nodes_and_to_known_relations():
    for entry in rules().entries:
        assert {target for roles in entry.nodes.values() for target in roles.values()} <= set(entry.nodes)
        assert entry.relation is None or entry.relation in rules().relations
        assert entry.type is None or OWN_PREDICATE in entry.nodes


FORMS = [
    "cat",
    "my",
    "n't",
    "here",
    "why",
    "this",
    "two-by-four",
    "-",
    "and",
    "of",
    "WORD",
    "top",
    "_",
    "é",
    "7",
]
TAGS = ["NN", "VB", "JJR", "PRP$", "RB", "VBD", "DT", ""]
FRAMES = [
    "n:x",
    "v:e-i-p",
    "q:i-h-h",
    "c:i-i-i",
    "p:e-x-i",
    "n_of:x-i",
    "v_id:e-p-i",
    "x:e-h-h",
    "x:x",
    "card:i-i-c",
    "named:x-c",
    "neg:e-h",
    "poss:e",
    ":",
    "",
]
LABELS = ["ARG1", "ARG2", "BV", "mwe", "_and_c", "than", "part", "neg", "comp", "?", None, *rules().relations]


@st.composite
def arbitrary_graphs(draw, text):
    ends = st.integers(0, len(text))
    graph = Graph("s", "dm", text)
    for number in range(draw(st.integers(0, 7))):
        properties = [("pos", draw(st.sampled_from(TAGS))), ("frame", draw(st.sampled_from(FRAMES)))]
        start = draw(ends)
        label = draw(st.sampled_from([None, "pron", "unknown", "nominalization", "_and_c", *FORMS]))
        graph.nodes.append(
            Node(number, label, properties, [(start, start + draw(st.sampled_from([1, 1, 6])))])
        )
    if graph.nodes:
        ids = st.integers(0, len(graph.nodes) - 1)
        graph.tops = draw(st.lists(ids, max_size=2))
        graph.edges = draw(st.lists(st.builds(Edge, ids, ids, st.sampled_from(LABELS)), max_size=12))
    return graph


@settings(max_examples=200)
@given(st.lists(st.sampled_from(FORMS), max_size=7), st.data())
def test_any_dm_graph_and_any_spans_give_a_well_formed_graph(forms, data):
    tokens = sentence(" ".join(forms))
    dm = data.draw(arbitrary_graphs(tokens.text))
    draft = (repairing() if len(dm.edges) % 2 else BY_RULE).draft(tokens, dm)
    assert all(query.tokens and set(query.tokens) <= set(range(len(forms))) for query in draft.queries)
    index = st.integers(-1, len(forms))
    graph = BY_RULE.decode(
        tokens, EdsScores(draft, [data.draw(st.tuples(index, index)) for _ in draft.queries])
    )
    assert mrp.decode(mrp.encode(graph)) == graph
    assert len(graph.tops) == min(1, len(graph.nodes))
    assert all(
        node.label and 0 <= node.anchors[0][0] < node.anchors[0][1] <= len(graph.text) for node in graph.nodes
    )


@settings(max_examples=30)
@given(st.lists(st.sampled_from(FORMS), min_size=1, max_size=7), st.data())
def test_any_gold_graphs_can_be_fitted_and_encoded(forms, data):
    tokens = sentence(" ".join(forms))
    graphs = {framework: data.draw(arbitrary_graphs(tokens.text)) for framework in ("dm", "eds")}
    odd = Example(tokens, graphs)
    codec = EdsCodec.fit([TEA_CUPS, odd], Lexicons())
    assert all(0 <= first <= last < len(forms) for first, last in codec.encode(odd).spans)
    graph = codec.round_trip(odd)
    assert mrp.decode(mrp.encode(graph)) == graph


def test_constants_are_learned_whether_spelled_carg_or_in_capitals():
    lower = example("*Kim|NNP|named:x-c", "", "*named@0", "")
    lower.graphs["eds"].nodes[0].properties = [("carg", "Kimberly")]
    upper = deepcopy(lower)
    upper.graphs["eds"].nodes[0].properties = [("CARG", "Kimberly")]
    assert trained(upper) == trained(lower)
    assert trained(upper).round_trip(upper).nodes[0].properties == [("carg", "Kimberly")]
    assert eds.encode(upper.graphs["eds"]) == eds.encode(lower.graphs["eds"])


def test_a_regression_has_the_same_penalty_under_either_name(monkeypatch):
    installed = linear_model.LogisticRegression
    has_alpha = "alpha" in installed().get_params()

    class WithoutC(BaseEstimator):
        """As scikit-learn's is to be from 1.14 on."""

        def __init__(self, alpha=1.0, max_iter=100):
            self.alpha, self.max_iter = alpha, max_iter

        def fit(self, *data, **options):
            penalty = {"alpha": self.alpha} if has_alpha else {"C": 1 / self.alpha}
            fitted = installed(max_iter=self.max_iter, **penalty).fit(*data, **options)
            self.coef_, self.intercept_ = fitted.coef_, fitted.intercept_

    cases = Counter({(("a",), "yes"): 5, (("b",), "no"): 3})
    expected = Regression.fit(cases)
    monkeypatch.setattr(linear_model, "LogisticRegression", WithoutC)
    assert Regression.fit(cases) == expected
