import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from hitachi_mrp.errors import UserError
from hitachi_mrp.frameworks.arcs import Arcs, ArcScores
from hitachi_mrp.frameworks.codec import Lexicons, UnusableGraphError
from hitachi_mrp.frameworks.sdp.codec import DmCodec, PsdCodec, SdpScores
from hitachi_mrp.graphs import mrp
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.reproduction.hitachi.references import tag_baseline
from hitachi_mrp.text.sentence import Example
from tests.builders import sentence


def example(framework, tagged, nodes, edges=(), tops=()):
    """`nodes` gives the label and frame of each token that is a node, by index."""
    words = sentence(tagged)
    graph = Graph("s", framework, words.text, list(tops), edges=[Edge(*edge) for edge in edges])
    for index, (label, frame) in nodes.items():
        token = words.tokens[index]
        properties = [("pos", token.xpos)] + ([("frame", frame)] if frame else [])
        graph.nodes.append(Node(index, label, properties, [token.span]))
    return Example(words, {framework: graph})


def dm():
    nodes = {0: ("Ada", "named:x-c"), 2: ("feed", "v:e-i-p"), 3: ("goat", "n:x")}
    tagged = "Ada|NNP|Ada has|VBZ|have fed|VBN|feed goats|NNS|goat .|."
    return example("dm", tagged, nodes, [(2, 0, "ARG1"), (2, 3, "ARG2")], [2])


def psd():
    nodes = {0: ("#PersPron", None), 1: ("run", "run-f1"), 3: ("shop", None)}
    tagged = "She|PRP ran|VBD|run a|DT shop|NN"
    return example("psd", tagged, nodes, [(1, 0, "ACT-arg"), (1, 3, "PAT-arg")], [1])


CASES = pytest.mark.parametrize(("kind", "build"), [(DmCodec, dm), (PsdCodec, psd)])


def test_dm_targets():
    codec = DmCodec.fit([dm()], Lexicons())
    targets = codec.encode(dm())
    assert codec.edge_labels == ["ARG1", "ARG2"]
    assert codec.frame_types == ["n", "named", "v"]
    assert codec.frame_arguments == ["<NONE>", "c", "i", "p"]
    assert targets.arcs == Arcs(6, ((0, 3), (3, 1), (3, 4)), (-1, 0, 1))
    assert targets.frame_types.tolist() == [-1, 1, -1, 2, 0, -1]
    off = [-1] * 4
    assert targets.frame_arguments.tolist() == [off, [1, 0, 0, 0], off, [2, 3, 0, 0], [0, 0, 0, 0], off]
    assert targets.frame_types.dtype == targets.frame_arguments.dtype == np.int32


def test_psd_has_no_frame_targets():
    targets = PsdCodec.fit([psd()], Lexicons()).encode(psd())
    assert targets.arcs == Arcs(5, ((0, 2), (2, 1), (2, 4)), (-1, 0, 1))
    assert targets.frame_types is None and targets.frame_arguments is None


def test_classes_unseen_in_training_are_ignored():
    new = example("dm", "may go", {0: ("may", "v_modal:e-h"), 1: ("go", "v:e-i")}, [(0, 1, "ARG3")])
    targets = DmCodec.fit([dm()], Lexicons()).encode(new)
    assert targets.arcs.labels == (-1,)
    assert targets.frame_types.tolist() == [-1, -1, 2]
    assert targets.frame_arguments[1].tolist() == [-1, 0, 0, 0]


@CASES
def test_a_saved_codec_gives_the_graph_back(kind, build):
    codec = kind.model_validate_json(kind.fit([build()], Lexicons()).model_dump_json())
    assert codec.round_trip(build()) == build().graphs[kind.framework]


def test_a_node_without_edges_survives_only_as_a_top():
    lonely = example("psd", "oh dear", {0: ("oh", None), 1: ("dear", None)}, tops=[1])
    assert [node.label for node in PsdCodec.fit([lonely], Lexicons()).round_trip(lonely).nodes] == ["dear"]


def test_psd_frames_follow_the_predicted_edges():
    nodes = {0: ("#PersPron", None), 1: ("run", "run-f2")}
    intransitive = example("psd", "We|PRP run|VBP", nodes, [(1, 0, "ACT-arg")])
    codec = PsdCodec.fit([psd(), psd(), intransitive], Lexicons())
    assert codec.round_trip(intransitive).nodes[1].get("frame") == "run-f2"
    assert codec.round_trip(psd()).nodes[1].get("frame") == "run-f1"


def test_a_node_over_several_tokens_stands_at_the_longest():
    split = example("psd", "$ 400", {0: ("$400", None)}, tops=[0])
    split.graphs["psd"].nodes[0].anchors = [(0, 5)]
    assert PsdCodec.fit([split], Lexicons()).encode(split).arcs.tops == [2]


@pytest.mark.parametrize(("anchors", "reason"), [([], "covers no token"), ([(9, 11)], "share a token")])
def test_a_node_needs_a_token_of_its_own(anchors, reason):
    broken = dm()
    broken.graphs["dm"].nodes[0].anchors = anchors
    codec = DmCodec.fit([dm(), broken], Lexicons())
    with pytest.raises(UnusableGraphError, match=reason):
        codec.encode(broken)
    assert codec.round_trip(broken).nodes == []


def test_an_ensemble_averages_frames_with_the_arcs():
    def member(value):
        arcs = ArcScores(np.full((2, 2), value), np.full((2, 2, 1), value))
        return SdpScores(arcs, np.full((2, 1), value), np.full((2, 4, 1), value))

    mean = DmCodec.fit([dm()], Lexicons()).combine([member(0.25), member(0.75)])
    for array in (mean.arcs.edges, mean.arcs.labels[0, 1], mean.frame_types, mean.frame_arguments):
        assert (array == 0.5).all()


def test_an_ensemble_of_one_psd_model_is_that_model():
    codec = PsdCodec.fit([psd()], Lexicons())
    scores = codec.combine([codec.certain(codec.encode(psd()))])
    assert codec.decode(psd().sentence, scores) == psd().graphs["psd"]


@CASES
@given(data=st.data(), trained=st.booleans())
def test_any_scores_decode_to_a_well_formed_graph(kind, build, data, trained):
    codec = kind.fit([build()] if trained else [], Lexicons())
    items = ["ran|VBD|run", "fed|VBN|feed", "it|PRP", "<ROOT>", "<NONE>", "#Neg", "a/b:c"]
    words = sentence(" ".join(data.draw(st.lists(st.sampled_from(items), max_size=5))))

    def draw(*shape):
        elements = st.floats(0, 1, width=32) | st.just(np.nan)
        return data.draw(arrays(np.float32, (len(words.tokens) + 1, *shape), elements=elements))

    size = len(words.tokens) + 1
    scores = SdpScores(ArcScores(draw(size), draw(size, len(codec.edge_labels))))
    if kind is DmCodec:
        scores.frame_types = draw(len(codec.frame_types))
        scores.frame_arguments = draw(4, len(codec.frame_arguments))
    graph = codec.decode(words, scores)

    assert mrp.decode(mrp.encode(graph)) == graph
    assert all(edge.source != edge.target for edge in graph.edges)
    ends = {end for edge in graph.edges for end in (edge.source, edge.target)}
    assert [node.id for node in graph.nodes] == sorted({*graph.tops, *ends})
    assert all(node.anchors == [words.tokens[node.id].span] for node in graph.nodes)


def test_the_baseline_takes_tags_that_are_mostly_nodes_and_their_commonest_frames():
    nodes = {0: ("cat", "n:x"), 1: ("dog", "n:x"), 2: ("top", "n_of:x-i"), 3: ("up", "p:e-i")}
    training = example("dm", "cat dog top up|RP out|RP .|.", nodes)
    [graph] = tag_baseline("dm", [training, psd()], [sentence("top up|RP hen new|JJ .|.")])
    assert [(node.label, node.get("frame")) for node in graph.nodes] == [("top", "n_of:x-i"), ("hen", "n:x")]
    assert graph.edges == graph.tops == []


def test_the_psd_baseline_has_special_labels_and_no_frames():
    [graph] = tag_baseline("psd", [psd()], [sentence("He|PRP ran|VBD|run the|DT")])
    assert [(node.label, node.properties) for node in graph.nodes] == [
        ("#PersPron", [("pos", "PRP")]),
        ("run", [("pos", "VBD")]),
    ]


def test_the_baseline_refuses_other_frameworks():
    with pytest.raises(UserError, match="not amr"):
        tag_baseline("amr", [], [])
