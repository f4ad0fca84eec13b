from math import log

import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.training.checkpoint import save_network
from hitachi_mrp.training.ensemble import Ensemble, greedy_ensemble
from hitachi_mrp.training.parser import Parser
from tests.builders import sentence
from tests.networks import NO_FEATURES, demo_corpus, network_for, same_weights, tiny_network, zeroed

SENTENCES = [example.sentence for example in demo_corpus().test[:2]]
ALONE = {"c": 0.5, "a": 0.7, "d": 0.4, "b": 0.6}


def sure_of_every_edge(framework, probability):
    network = network_for(framework)
    zeroed(network[framework].edges)
    network[framework].edges.biaffine.affine.b.array[-1] = log(probability / (1 - probability))
    return network


@pytest.mark.parametrize(
    ("together", "expected"),
    [
        ({"ab": 0.71, "abc": 0.72, "abcd": 0.73}, ("abcd", 0.73)),
        ({"ab": 0.75, "abc": 0.74, "abd": 0.9, "abcd": 0.9}, ("ab", 0.75)),
        ({"ab": 0.7, "abc": 0.9}, ("a", 0.7)),
    ],
    ids=["each helps", "it stops at the first that does not", "a tie is no improvement"],
)
def test_members_join_best_first_until_the_score_stops_improving(together, expected):
    members, score = greedy_ensemble(ALONE, lambda members: together["".join(members)])
    assert ("".join(members), score) == expected


def test_a_single_model_is_the_best_trial():
    assert greedy_ensemble(ALONE, lambda _: 1.0, most=1) == (["a"], 0.7)


@pytest.mark.parametrize(
    ("probabilities", "edges"), [((0.4, 0.4, 0.8), 2), ((0.6, 0.6, 0.2), 0), ((0.999, 0.2, 0.2), 0)]
)
def test_probabilities_are_averaged_rather_than_votes_or_scores(probabilities, edges):
    members = [sure_of_every_edge("psd", probability) for probability in probabilities]
    [graph] = Ensemble("psd", members).parse([sentence("Owls hunt")])
    assert len(graph.edges) == edges


@pytest.mark.parametrize(("second", "has_edges"), [(0.9, True), (0.5, False)])
def test_ucca_votes_on_the_pointers_and_averages_only_the_winners(second, has_edges, monkeypatch):
    members = [sure_of_every_edge("ucca", probability) for probability in (0.01, 0.3, second)]
    for member, pointers in zip(members, [[1], [1, 2], [2, 1]], strict=True):
        zeroed(member.ucca.remote_edges, member.ucca.labels)
        member.ucca.labels.biaffine.W.array[1:] = 1  # so that no label is CT
        member.ucca.labels.target.linear.b.array[:] = 1
        monkeypatch.setattr(member.ucca.pointer, "generate", lambda _, pointers=pointers: [pointers])
    [graph] = Ensemble("ucca", members).parse([sentence("Owls hunt")])
    assert sum(not node.anchors for node in graph.nodes) == (2 if has_edges else 0)
    assert bool(graph.edges) == has_edges


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """DM has two members."""
    folder = tmp_path_factory.mktemp("model")
    for name in FRAMEWORKS:
        save_network(network_for(name), folder / name / "01", [name])
    save_network(tiny_network("sdp", seed=1), folder / "dm" / "02", ["dm"])
    return folder


def test_a_parser_gives_every_framework_and_opens_the_features_once(model):
    opened = []
    parser = Parser.load(model, FRAMEWORKS, lambda sources: opened.append(sources) or NO_FEATURES)
    found = {name: [(g.framework, g.id) for g in graphs] for name, graphs in parser.parse(SENTENCES).items()}
    assert found == {name: [(name, one.id) for one in SENTENCES] for name in FRAMEWORKS}
    assert len(opened) == 1
    assert same_weights(parser.ensembles["dm"].members[0].dm, tiny_network("sdp").dm)


def test_eds_starts_from_the_graphs_of_the_dm_ensemble(model):
    dm = Ensemble("dm", [tiny_network("sdp"), tiny_network("sdp", seed=1)]).parse(SENTENCES)
    eds = Ensemble("eds", [tiny_network("eds")]).parse(SENTENCES, {"dm": dm})
    assert dm != Ensemble("dm", [tiny_network("sdp")]).parse(SENTENCES)
    assert Parser.load(model, ["eds"]).parse(SENTENCES) == {"dm": dm, "eds": eds}


def test_a_folder_without_the_framework_or_its_foundation_is_refused(tmp_path):
    save_network(tiny_network("eds"), tmp_path / "eds" / "01", ["eds"])
    for wanted, missing in [("amr", "amr"), ("eds", "dm")]:
        with pytest.raises(UserError, match=f"holds no {missing} model"):
            Parser.load(tmp_path, [wanted])
