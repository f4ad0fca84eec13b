"""The switches that remove a part of the paper's system."""

import json
from dataclasses import replace

import numpy as np
import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.recipe import Recipe
from hitachi_mrp.config.tasks import is_decoding, task_settings
from hitachi_mrp.errors import UserError
from hitachi_mrp.frameworks.amr.generator import COPY_NODE, COPY_TOKEN
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.frameworks.sdp.codec import DmCodec
from hitachi_mrp.frameworks.sdp.frames import FrameLexicon
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.parsing.model_folder import save_model
from hitachi_mrp.registry import frameworks_of
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.checkpoint import load_network, save_network
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.multitask import term_weights
from hitachi_mrp.training.network import Network, fit_codec
from hitachi_mrp.training.trainer import Updater
from tests.builders import sentence
from tests.frameworks.amr import builders as amr_builders
from tests.networks import (
    NO_FEATURES,
    demo_corpus,
    demo_example,
    network_for,
    randomised,
    same_weights,
    tiny_network,
    tiny_pretrained,
    tiny_settings,
)

EXAMPLES = [demo_example(text) for text in ("Mira wants to visit Malmö.", "He left Oslo on Friday.")]
SENTENCES = [example.sentence for example in EXAMPLES]
GOLD_DM = {"dm": [example.graphs["dm"] for example in EXAMPLES]}

FEATURES = {
    "word_feature": ["form"],
    "lemma_feature": ["lemma"],
    "pos_feature": ["upos", "xpos"],
    "entity_feature": ["entity"],
}
PARTS = {
    task: [key for key, field in kind.model_fields.items() if field.default is True]
    for task, kind in task_settings().items()
}
TRAINED = [key for key in PARTS["multitask"] if not is_decoding(key)]


def off(*switches):
    return dict.fromkeys(switches, False)


def untrained(task, *switches):
    np.random.seed(0)
    settings = tiny_settings(task, **off(*switches))
    return Network.untrained(settings, frameworks_of(task), EXAMPLES, Lexicons(), NO_FEATURES)


def codec_without(switch, framework, examples):
    return fit_codec(framework, examples, Lexicons(), tiny_settings(framework, **off(switch)))


def assert_trains_and_parses(network):
    instances, discarded = network.instances(EXAMPLES)
    updater = Updater(network, instances, seed=0)
    updater.update()
    assert not discarded and np.isfinite(updater.losses).all()
    for name in network.heads:
        graphs = Ensemble(name, [network], well_formed=True).parse(SENTENCES, GOLD_DM)
        assert all(graph.nodes and not problems(graph) for graph in graphs)


@pytest.mark.parametrize(
    ("task", "switch"),
    [
        (task, switch)
        for task, switches in PARTS.items()
        for switch in switches
        if task != "multitask" or switch in TRAINED
    ],
)
def test_without_one_part_it_trains_and_parses(task, switch):
    assert_trains_and_parses(untrained(task, switch))


def test_without_all_parts_but_one_feature_it_trains_is_saved_and_is_fine_tuned(tmp_path):
    switches = [switch for switch in PARTS["multitask"] if switch != "word_feature"]
    network = untrained("multitask", *switches)
    assert_trains_and_parses(network)
    save_network(network, tmp_path / "all", list(network.heads))
    assert same_weights(network, load_network(tmp_path / "all"))
    for task in ("sdp", "ucca", "amr"):
        settings = tiny_settings(task, **off(*switches))
        tuned = load_network(tmp_path / "all", settings=settings, frameworks=frameworks_of(task))
        assert all(head.codec == network.heads[name].codec for name, head in tuned.heads.items())
        assert_trains_and_parses(tuned)


@pytest.mark.parametrize("switch", [switch for switch in TRAINED if switch != "coverage"])
def test_fine_tuning_lacks_a_part_exactly_if_the_multi_task_network_does(switch):
    for task in (task for task in PARTS if switch in PARTS[task] and task != "multitask"):
        assert not getattr(Recipe.resolve([Overlay(multitask=off(switch))]).fine_tuning(task), switch)
        assert getattr(Recipe.resolve([Overlay(**{task: off(switch)})]).fine_tuning(task), switch)


@pytest.mark.parametrize("task", ["sdp", "amr"])
@pytest.mark.parametrize("switch", FEATURES)
def test_the_encoder_reads_every_field_of_a_token_but_those_that_are_off(task, switch):
    encoder, words = tiny_network(task, **off(switch)).encoder, SENTENCES[0]

    def reads(field):
        blanked = replace(words, tokens=tuple(replace(token, **{field: "?"}) for token in words.tokens))
        with predicting():
            return not np.array_equal(encoder([words]).states.array, encoder([blanked]).states.array)

    assert [field for fields in FEATURES.values() for field in fields if not reads(field)] == FEATURES[switch]
    assert encoder.features.size < tiny_network(task).encoder.features.size


def test_amrs_decoder_reads_a_nodes_label_without_lemmas_and_no_tags_without_pos():
    features = tiny_network("amr", **off("lemma_feature", "pos_feature")).encoder.features
    tokens = SENTENCES[0].tokens
    want, visit, copied = features.embed_nodes(["want", "visit", "visit"], [None, None, tokens[3]]).array
    assert not np.array_equal(want, visit) and np.array_equal(visit, copied)


def test_an_encoder_needs_some_input_and_a_pretrained_one_will_do(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="the encoder has no input: word_feature, "):
        tiny_network("sdp", **off(*FEATURES))
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path))
    assert_trains_and_parses(tiny_network("sdp", tiny_pretrained(tmp_path), **off(*FEATURES)))


@pytest.mark.parametrize(
    ("switches", "frame"),
    [
        ((), "n:x"),
        (("frequency_scaling",), "v:e-i"),
        (("semi_filter",), "a:e-p"),
        (("frame_lexicon", "special_labels"), "n:x"),
    ],
)
def test_the_filter_and_the_scaling_choose_dms_frame(switches, frame):
    lexicon = FrameLexicon.collect([("fly", "n:x")] * 3 + [("fly", "v:e-i")] + [("red", "a:e-p")] * 3, {})
    codec = DmCodec(edge_labels=[], lexicon=lexicon).decoding_as(tiny_settings("sdp", **off(*switches)))
    words = sentence("fly")
    graph = Graph("s", "dm", words.text, [0], [Node(0, "fly", [], [(0, 3)])])
    scores = codec.certain(codec.encode(Example(words, {"dm": graph})))
    scores.frame_types[1], scores.frame_arguments[1] = [0.9, 0.04, 0.06], 1  # a, n and v
    assert codec.decode(words, scores).nodes[0].get("frame") == frame


@pytest.mark.parametrize(
    ("switches", "label", "has_frames"),
    [
        (("semi_filter", "frequency_scaling"), "#PersPron", True),
        (("special_labels",), "he", True),
        (("frame_lexicon",), "#PersPron", False),
    ],
)
def test_psd_without_special_labels_has_lemmas_and_without_its_lexicon_no_frames(switches, label, has_frames):
    graph = tiny_network("sdp", **off(*switches)).heads["psd"].codec.round_trip(EXAMPLES[1])
    assert (graph.nodes[0].label, any(node.get("frame") for node in graph.nodes)) == (label, has_frames)


def eds_drafts(*switches, answer=None):
    """`answer` is what the regression is made to say of every quantifier's label."""
    network = tiny_network("eds", **off(*switches))
    if answer:
        head = network.heads["eds"]
        head.codec = head.codec.model_copy(deep=True)
        regression = head.codec.regressions["quantifier label"]
        regression.classes = [answer] * len(regression.classes)
    return network.predict("eds", SENTENCES, GOLD_DM)


def test_without_regressions_the_rules_guess_stands():
    def labels(*switches):
        return {query.label for draft, _ in eds_drafts(*switches, answer="odd_q") for query in draft.queries}

    assert labels() - labels("regressions") == {"odd_q"}
    assert "proper_q" in labels("regressions") - labels()


def test_without_the_anchor_network_a_node_spans_the_tokens_below_it():
    for (draft, predicted), (same, spans) in zip(eds_drafts(), eds_drafts("anchor_network"), strict=True):
        assert draft.queries == same.queries
        assert predicted != spans == [(min(query.tokens), max(query.tokens)) for query in draft.queries]


@pytest.mark.parametrize(
    ("framework", "switch"),
    [
        ("dm", "semi_filter"),
        ("dm", "frequency_scaling"),
        ("psd", "frame_lexicon"),
        ("psd", "special_labels"),
        ("eds", "regressions"),
        ("eds", "anchor_network"),
    ],
)
@pytest.mark.parametrize("well_formed", [False, True])
def test_a_network_saved_without_the_switches_decodes_without_a_part(
    tmp_path, framework, switch, well_formed
):
    sentences = [example.sentence for example in demo_corpus().train[:12]]
    parsed = {"dm": [replace(example.graphs["dm"], edges=[]) for example in demo_corpus().train[:12]]}
    network = network_for(framework)
    if switch == "regressions":
        network.heads["eds"].codec = codec = network.heads["eds"].codec.model_copy(deep=True)
        codec.regressions["quantifier label"].classes.reverse()
    save_network(network, tmp_path / "old", [framework])
    description = json.loads((tmp_path / "old" / "network.json").read_text())
    for key in PARTS[network.settings.task]:
        del description["settings"][key]
    (tmp_path / "old" / "network.json").write_text(json.dumps(description))

    def parse(decoding):
        save_model(tmp_path / "model", framework, [tmp_path / "old"], NO_FEATURES, {}, decoding)
        loaded = load_network(tmp_path / "model" / framework / "01")
        return Ensemble(framework, [loaded], well_formed).parse(sentences, parsed)

    assert is_decoding(switch)
    assert parse({}) == Ensemble(framework, [network], well_formed).parse(sentences, parsed)
    assert parse(off(switch)) != parse({})


@pytest.mark.parametrize(
    ("units", "edges", "expected"),
    [
        ([[], [0, 1], [2]], [(0, 1, "A"), (0, 2, "P")], [(0, 1, "A"), (0, 2, "A"), (0, 3, "P")]),
        ([[0, 1, 2]], [], [(0, 1, "C"), (0, 2, "C")]),
    ],
)
def test_without_ct_edges_each_token_is_a_unit(units, edges, expected):
    words = sentence("Mira Holt left")
    nodes = [Node(id, anchors=[words.tokens[index].span for index in unit]) for id, unit in enumerate(units)]
    example = Example(words, {"ucca": Graph("s", "ucca", words.text, [0], nodes, [Edge(*e) for e in edges])})
    codec = codec_without("ct_edges", "ucca", [example])
    graph = codec.round_trip(example)
    assert "CT" not in codec.edge_labels and problems(graph) == []
    assert [node.anchors for node in graph.nodes if node.anchors] == [[token.span] for token in words.tokens]
    assert [(edge.source, edge.target, edge.label) for edge in graph.edges] == expected


@pytest.mark.parametrize(
    ("switches", "differ", "lstm"),
    [
        (("positional_encoding",), True, True),
        (("order_lstm",), True, False),
        (("positional_encoding", "order_lstm"), False, False),
    ],
)
def test_non_terminals_are_told_apart_by_their_position_or_by_the_lstm(switches, differ, lstm):
    network = tiny_network("ucca", **off(*switches))
    head = network.heads["ucca"]
    with predicting():
        states, _ = head.nodes(network.encoder(SENTENCES[:1]), [(1, 1)])
    assert np.array_equal(states.array[1], states.array[2]) != differ
    assert hasattr(head, "order") == lstm


def test_without_positional_encoding_no_position_is_computed(monkeypatch):
    monkeypatch.delattr("hitachi_mrp.frameworks.ucca.model.positional_encoding")
    assert_trains_and_parses(tiny_network("ucca", **off("positional_encoding")))


WANTS = amr_builders.example(
    "Ann|NNP|Ann|B-PERSON wants|VBZ|want to go",
    '(w / want-01 :ARG0 (p / person :name (n / name :op1 "Ann")) :ARG1 (g / go-02 :ARG0 p))',
)


def test_without_anonymisation_a_name_is_nodes_to_generate():
    codec = codec_without("anonymisation", "amr", [WANTS])
    assert "PERSON.0" in amr_builders.fitted(WANTS).encode(WANTS).labels
    assert codec.encode(WANTS).labels == ("want", "person", "name", '"Ann"', "go", "person")
    assert codec.copy_labels(WANTS.sentence) == ("ann", "want", "to", "go")
    assert amr_builders.content(codec.round_trip(WANTS)) == amr_builders.content(WANTS.graphs["amr"])


def test_without_source_copy_every_label_is_in_the_vocabulary():
    codec = codec_without("source_copy", "amr", [WANTS])
    assert not amr_builders.fitted(WANTS).uncopyable_counts
    assert set(codec.uncopyable_counts) == {"want", "PERSON.0", "go"}
    assert set(codec.copy_labels(WANTS.sentence)) == set(codec.encode(WANTS).copy_labels) == {None}
    assert amr_builders.content(codec.round_trip(WANTS)) == amr_builders.content(WANTS.graphs["amr"])


def test_without_target_copy_a_reentrant_node_becomes_two():
    codec = codec_without("target_copy", "amr", [WANTS])
    assert set(codec.encode(WANTS).antecedents) == {None}
    assert [node.label for node in codec.round_trip(WANTS).nodes].count("person") == 2


@pytest.mark.parametrize(("switch", "strategy"), [("source_copy", COPY_TOKEN), ("target_copy", COPY_NODE)])
def test_a_strategy_that_is_off_gets_no_share_however_much_the_switch_favours_it(switch, strategy):
    network = randomised(untrained("amr", switch))
    generator = network.heads["amr"].generator
    generator.switch.b.array[strategy] = 25
    shares = generator.shares(np.ones((1, generator.size), np.float32)).array[0]
    assert list(shares == 0) == [each == strategy for each in range(3)] and shares.sum() == pytest.approx(1)
    if strategy == COPY_NODE:
        assert {each for s in network.predict("amr", SENTENCES, {}) for each in s.antecedents} == {None}


@pytest.mark.parametrize("task", ["amr", "multitask"])
def test_without_coverage_only_its_own_weight_changes(task):
    paper = term_weights(tiny_settings(task))
    assert paper["amr", "coverage"] > 0
    assert term_weights(tiny_settings(task, coverage=False)) == paper | {("amr", "coverage"): 0}
