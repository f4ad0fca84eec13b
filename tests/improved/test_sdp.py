import numpy as np
import pytest

from hitachi_mrp.frameworks.arcs import ArcScores
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.frameworks.sdp.preprocess import align
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.improved.sdp import GrammarLabels, ImprovedDmCodec, with_likely_nodes
from hitachi_mrp.text.sentence import Example
from tests.builders import sentence


def graph_on(words, frames=(), labels=(), edges=()):
    frames, labels = dict(frames), dict(labels)
    nodes = [
        Node(index, labels.get(index, token.lemma), [("frame", frames.get(index, "n:x"))], [token.span])
        for index, token in enumerate(words.tokens)
    ]
    return Graph("s", "dm", words.text, [], nodes, [Edge(*edge) for edge in edges])


def relabelled(words, table=None, **parts):
    graph = graph_on(words, **parts)
    (table or GrammarLabels(learned={})).relabel(words, graph)
    return [node.label for node in graph.nodes]


def test_contractions_multiwords_and_hyphens_are_spelt_as_the_grammar_does():
    words = sentence("A few barn-owls|NNS|barn-owl did|VBD|do n't|RB|not", "A few barn-owls didn't")
    assert relabelled(words, edges=[(1, 0, "mwe")]) == ["A+few", "A+few", "owl", "didn’t", "didn’t"]
    assert relabelled(sentence("did|VBD|do not")) == ["do", "not"]
    assert relabelled(sentence("( not -5", "(not -5")) == ["(", "not", "-5"]


def test_a_learned_label_holds_for_its_form_with_its_kind_of_frame():
    words = sentence("nesting|NN|nesting")
    table = GrammarLabels.collect([align(words, graph_on(words, {0: "v_in:e-i"}, {0: "nest"}))])
    assert relabelled(words, table, frames={0: "v:e-i-p"}) == ["nest"]
    assert relabelled(words, table, frames={0: "n:x"}) == ["nesting"]


def test_a_token_with_a_doubtful_parent_keeps_its_likeliest_arc():
    edges = np.zeros((5, 5))
    edges[0, 1], edges[0, 2] = 0.3, 0.1  # no top passes
    edges[1, 2] = 0.9
    edges[1, 3], edges[2, 3] = 0.3, 0.4  # probably a node
    edges[2, 4], edges[4, 4], edges[4, 0] = 0.2, 0.9, 0.9  # probably none: no arc is a loop or ends at <ROOT>
    scores = ArcScores(edges, np.ones((5, 5, 1)))
    assert with_likely_nodes(scores).threshold().pairs == ((0, 1), (1, 2), (2, 3))
    assert scores.threshold().pairs == ((1, 2),)


@pytest.mark.parametrize(("single_top", "tops"), [(False, [0, 1]), (True, [1])])
def test_of_two_likely_tops_only_the_likelier_stays(single_top, tops):
    words = sentence("Owls|NNS|owl hunt|VBP|hunt")
    example = Example(words, {"dm": graph_on(words, {0: "n:x", 1: "v:e-i"}, {})})
    codec = ImprovedDmCodec.fit([example], Lexicons()).model_copy(update={"single_top": single_top})
    scores = codec.certain(codec.encode(example))
    scores.arcs.edges[0] = 0, 0.6, 0.7
    assert codec.decode(words, scores).tops == tops
