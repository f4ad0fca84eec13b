import re
import subprocess
import sys
from collections import Counter

import networkx as nx
import pytest

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.graphs import mrp
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.text.tagger import token_spans

PARTS = {part: demo_examples(part) for part in ("train", "stopping", "tuning", "test")}
EXAMPLES = [example for examples in PARTS.values() for example in examples]


def network(graph):
    """The graph without its remote edges, and with parallel edges merged."""
    result = nx.DiGraph((edge.source, edge.target) for edge in graph.edges if not edge.is_remote)
    result.add_nodes_from(node.id for node in graph.nodes)
    return result


def ucca_yields(example):
    """The sorted token indices under each non-terminal."""
    graph = example.graphs["ucca"]
    tree = network(graph)
    anchors = {node.id: node.anchors for node in graph.nodes}
    return [
        example.sentence.tokens_under(span for below in nx.descendants(tree, unit) for span in anchors[below])
        for unit in tree
        if not anchors[unit] and unit not in graph.tops
    ]


def test_the_parts_have_their_sizes_and_share_no_sentence():
    assert [len(examples) for examples in PARTS.values()] == [32, 4, 4, 8]
    assert len({example.sentence.id for example in EXAMPLES}) == 48
    assert len({example.sentence.text for example in EXAMPLES}) == 48


def test_the_held_out_parts_have_a_few_unseen_words():
    seen = {token.form for example in PARTS["train"] for token in example.sentence.tokens}
    for part in ("stopping", "tuning", "test"):
        forms = [token.form for example in PARTS[part] for token in example.sentence.tokens]
        assert 0 < sum(form not in seen for form in forms) < 0.2 * len(forms)


def test_loading_imports_neither_spacy_nor_chainer():
    script = (
        "import sys; from hitachi_mrp.corpora.demo import demo_examples; demo_examples('test');"
        "sys.exit('spacy' in sys.modules or 'chainer' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_notation_is_read_as_documented():
    example = next(e for e in EXAMPLES if e.sentence.text == "Zoë didn't buy the boat.")
    dm, psd, eds = (example.graphs[name] for name in ("dm", "psd", "eds"))
    assert [token.lemma for token in example.sentence.tokens] == [
        "Zoë",
        "do",
        "not",
        "buy",
        "the",
        "boat",
        ".",
    ]
    assert [(node.id, node.label) for node in psd.nodes] == [(0, "zoë"), (2, "#Neg"), (3, "buy"), (5, "boat")]
    assert (dm.tops, dm.nodes[0].properties) == ([2], [("pos", "NNP"), ("frame", "named:x-c")])
    anchors = {node.label: node.anchors for node in eds.nodes}
    assert (anchors["neg"], anchors["_boat_n_1"]) == ([(4, 10)], [(19, 24)])


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.sentence.id)
class TestEachSentence:
    def test_companion_data(self, example):
        tokens = example.sentence.tokens
        assert 5 <= len(tokens) <= 12
        assert [token.span for token in tokens] == token_spans(example.sentence.text)
        for before, token in zip(["O", *(token.entity for token in tokens)], tokens, strict=False):
            assert re.fullmatch(r"O|[BI]-[A-Z]+", token.entity)
            assert not token.entity.startswith("I-") or before[2:] == token.entity[2:]

    def test_graphs_are_connected_and_anchored_on_tokens(self, example):
        starts, ends = zip(*(token.span for token in example.sentence.tokens), strict=True)
        assert tuple(example.graphs) == FRAMEWORKS
        for name, graph in example.graphs.items():
            assert mrp.decode(mrp.encode(graph)) == graph
            assert len(graph.tops) == 1 or (name == "psd" and graph.tops)
            assert nx.is_weakly_connected(network(graph))
            for start, end in (span for node in graph.nodes for span in node.anchors):
                assert start in starts and end in ends and start < end

    def test_ucca_is_a_tree_over_every_token(self, example):
        graph = example.graphs["ucca"]
        tree = network(graph)
        assert nx.is_arborescence(tree) and tree.in_degree(graph.tops[0]) == 0
        assert all(bool(node.anchors) == (tree.out_degree(node.id) == 0) for node in graph.nodes)
        anchors = sorted(span for node in graph.nodes for span in node.anchors)
        assert anchors == [token.span for token in example.sentence.tokens]

    def test_dm_is_the_projection_of_eds(self, example):
        """The rules of the ERG's dm.cfg, for the predicates that this corpus uses."""
        sentence, dm, eds = example.sentence, example.graphs["dm"], example.graphs["eds"]
        nodes = {node.id: node for node in eds.nodes}
        roles = {id: {edge.label: edge.target for edge in eds.edges if edge.source == id} for id in nodes}
        renamed = {"of_p": "of", "loc_nonsp": "loc", "implicit_conj": "conj"}

        def conjuncts(id):
            return [target for role, target in sorted(roles[id].items()) if role[:2] in ("L-", "R-")]

        def word(id):
            if conjuncts(id):
                return word(conjuncts(id)[0])
            words = [n.id for n in dm.nodes if n.id in sentence.tokens_under(nodes[id].anchors)]
            return words[0] if len(words) == 1 else None  # an imperative's subject has no word

        expected = set()
        for id, node in nodes.items():
            label = renamed.get(node.label, node.label)
            if conjuncts(id):
                expected.add((*map(word, conjuncts(id)), label))
            elif label in ("appos", "compound", "loc", "of", "poss"):
                expected.add((word(roles[id]["ARG2"]), word(roles[id]["ARG1"]), label))
            elif label == "neg":
                expected.add((word(id), word(roles[id]["ARG1"]), label))
            elif label.startswith("_") or label == "card":
                expected |= {(word(id), word(target), role) for role, target in roles[id].items()}
        expected = {edge for edge in expected if edge[1] not in (None, edge[0])}
        assert {(edge.source, edge.target, edge.label) for edge in dm.edges} == expected
        assert dm.tops == [word(eds.tops[0])]

    def test_every_eds_noun_has_one_quantifier(self, example):
        eds = example.graphs["eds"]
        noun = re.compile(r"_.+_n_.+|named|pron|time_n|dofm|dofw|mofy|yofc")
        bound = Counter(edge.target for edge in eds.edges if edge.label == "BV")
        assert {bound[node.id] for node in eds.nodes if noun.fullmatch(node.label)} == {1}


def features(example):
    """Everything that a sentence shows, as strings such as `eds:udef_q` or `amr:reentrancy`."""
    tokens, psd, ucca, amr = (
        example.sentence.tokens,
        *(example.graphs[name] for name in ("psd", "ucca", "amr")),
    )
    found = {f"token:{value}" for token in tokens for value in (token.form, token.xpos, token.entity)}
    for name, graph in example.graphs.items():
        found |= {f"{name}:{item.label}" for item in (*graph.nodes, *graph.edges)}
        found |= {f"{name}:{key}=" for node in graph.nodes for key, _ in node.properties}
        found |= {f"{name}:{node.label}/{node.get('frame')}" for node in graph.nodes}
    yields = ucca_yields(example)
    primary = Counter((edge.source, edge.target) for edge in ucca.edges if not edge.is_remote)
    structures = {
        "token:two people": sum(token.entity == "B-PERSON" for token in tokens) > 1,
        "psd:several tops": len(psd.tops) > 1,
        "ucca:remote": any(edge.is_remote for edge in ucca.edges),
        "ucca:multi-token terminal": any(len(node.anchors) > 1 for node in ucca.nodes),
        "ucca:discontinuous unit": any(under[-1] - under[0] >= len(under) for under in yields),
        "ucca:shared start": len({under[0] for under in yields}) < len(yields),
        "ucca:parallel edges": max(primary.values()) > 1,
        "amr:reentrancy": max(Counter(edge.target for edge in amr.edges).values()) > 1,
        "amr:inverse role": any(edge.normal == "ARG0" for edge in amr.edges),
    }
    return found | {name for name, present in structures.items() if present}


IN_TRAINING_AND_TEST = {
    "token": ["CD", "B-GPE", "I-PERSON", "I-DATE", "n't", '"', "Zoë"],
    "dm": ["compound", "poss", "appos", "conj", "_and_c", "neg"],
    "psd": ["#PersPron", "#Neg", "#Comma", "pick_up", "several tops"],
    "eds": ["udef_q", "proper_q", "implicit_conj", "carg="],
    "ucca": ["L", "remote", "multi-token terminal", "shared start", "parallel edges"],
    "amr": ["reentrancy", "inverse role", "polarity=", "quant=", "date-entity", "op3"],
}
IN_TRAINING = {
    "token": ["I-ORG", "B-NORP", "B-MONEY", "two people", "old-fashioned"],
    "dm": ["open/v:e-i", "open/v_cause:e-i-p"],
    "ucca": ["discontinuous unit"],
    "amr": ["mode=", "possible-01", "contrast-01", "leave-11", "leave-12"],
}


@pytest.mark.parametrize(
    ("part", "wanted"),
    [("train", IN_TRAINING), ("train", IN_TRAINING_AND_TEST), ("test", IN_TRAINING_AND_TEST)],
)
def test_phenomena_are_present(part, wanted):
    found = set().union(*map(features, PARTS[part]))
    assert {f"{layer}:{name}" for layer, names in wanted.items() for name in names} - found == set()


def test_a_psd_verb_has_two_frames_with_different_arguments():
    uses = {
        (node.get("frame"), *(e.label for e in psd.edges if e.source == node.id and e.label.endswith("-arg")))
        for psd in (example.graphs["psd"] for example in PARTS["train"])
        for node in psd.nodes
        if node.label == "open"
    }
    assert uses == {("ev-w9003f1", "ACT-arg"), ("ev-w9003f2", "ACT-arg", "PAT-arg")}
