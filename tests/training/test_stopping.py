import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.scoring.framework_metrics import labeled_dependencies, labeled_yields
from hitachi_mrp.training import batches
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.stopping import JOINT, Best, EarlyStopping, Validation
from tests.networks import demo_corpus, loss_means, only, tiny_network

EXAMPLES = demo_corpus().stopping[:3]


def test_each_criterion_keeps_its_own_best_epoch_and_the_earlier_of_equals():
    stopping = EarlyStopping(patience=2)
    assert stopping.improved(1, 10, {"dm": -5, "psd": 0.3}) == ["dm", "psd"]
    assert stopping.improved(2, 20, {"dm": -4, "psd": 0.3}) == ["dm"]
    assert stopping.best == {"dm": Best(2, 20, -4), "psd": Best(1, 10, 0.3)}
    assert [stopping.exhausted(epoch) for epoch in (2, 3, 4)] == [False, False, True]


def test_without_patience_or_without_a_model_it_never_stops():
    patient = EarlyStopping(patience=None)
    patient.improved(1, 1, {"dm": 1})
    assert not patient.exhausted(1000)
    assert not EarlyStopping(patience=1).exhausted(1000)


@pytest.mark.parametrize(("task", "metric"), [("sdp", labeled_dependencies), ("ucca", labeled_yields)])
def test_dm_psd_and_ucca_stop_on_labelled_f1(task, metric, monkeypatch):
    network = tiny_network(task)
    wanted = {example.sentence.id: example.graphs for example in EXAMPLES}
    wanted[EXAMPLES[0].sentence.id] = {
        name: Ensemble(name, [network]).parse([EXAMPLES[0].sentence])[0] for name in network.heads
    }
    monkeypatch.setattr(Ensemble, "parse", lambda self, batch: [wanted[s.id][self.framework] for s in batch])
    expected = {
        name: metric([e.graphs[name] for e in EXAMPLES], [graphs[name] for graphs in wanted.values()]).f
        for name in network.heads
    }
    assert all(0 < f1 < 1 for f1 in expected.values())
    assert Validation(network, [*EXAMPLES, only(demo_corpus().train[0], "amr")])() == expected


def test_eds_and_amr_stop_on_their_loss():
    eds, amr = tiny_network("eds", anchor_dropout=0.5), tiny_network("amr", decoder_dropout=0.5)
    assert Validation(eds, EXAMPLES)() == pytest.approx({"eds": -loss_means(eds, EXAMPLES)["eds", "anchor"]})
    mean = {term: value for (_, term), value in loss_means(amr, EXAMPLES).items()}
    biaffine = 0.395 * mean["label"] + 0.605 * mean["edge"]
    loss = 0.39 * biaffine + 0.339 * mean["coverage"] + 0.271 * mean["decoder"]
    assert Validation(amr, EXAMPLES)() == pytest.approx({"amr": -loss})


def test_multi_task_training_stops_on_each_frameworks_share_of_equation_25_and_on_the_whole(monkeypatch):
    network = tiny_network("multitask")
    mean = loss_means(network, EXAMPLES)
    shares = {name: 0.15 * mean[name, "label"] + 0.85 * mean[name, "edge"] for name in network.heads}
    shares["dm"] += 0.15 * 0.5 * mean["dm", "frame"]
    shares["ucca"] += 0.5 * mean["ucca", "remote"] + 0.08 * mean["ucca", "decoder"]
    shares["amr"] += 1.2 * mean["amr", "decoder"] + 1.0 * mean["amr", "coverage"]
    expected = {name: -share for name, share in shares.items()} | {JOINT: -sum(shares.values())}
    monkeypatch.setattr(batches, "TOKEN_BUDGET", 15)
    assert Validation(network, EXAMPLES)() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("task", ["sdp", "multitask"])
def test_validation_data_without_the_framework_is_refused(task):
    """Every epoch would tie, and the first would be kept."""
    with pytest.raises(UserError, match="no psd graph"):
        Validation(tiny_network(task), [only(example, "dm", "ucca", "amr") for example in EXAMPLES])
