from dataclasses import replace

import numpy as np
import pytest

from hitachi_mrp.config.tasks import task_settings
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json
from hitachi_mrp.training import trainer
from hitachi_mrp.training.checkpoint import load_network, save_network
from hitachi_mrp.training.stopping import JOINT
from hitachi_mrp.training.trainer import Training
from tests.networks import (
    NO_DROPOUT,
    NO_FEATURES,
    demo_corpus,
    only,
    same_weights,
    tiny_network,
    tiny_recipe,
    tiny_settings,
    weights_of,
)

# Two updates an epoch.
CORPUS = replace(demo_corpus(), train=demo_corpus().train[:8], stopping=demo_corpus().stopping[:2])


def train(folder, settings, seed=0, start_from=None, corpus=CORPUS):
    Training(settings, seed, start_from).run(corpus, NO_FEATURES, folder)
    return read_json(folder / "training.json")


@pytest.fixture
def scripted(monkeypatch, tmp_path):
    """Trains DM and PSD with given validation scores. Gives the log, and the weights that each saw."""

    def run(dm, psd, **changes):
        weights = {}

        def validation(network, _):
            def validate():
                weights[len(weights) + 1] = network.copy("copy")
                return {"dm": dm[len(weights) - 1], "psd": psd[len(weights) - 1]}

            validate.discarded = {}
            return validate

        monkeypatch.setattr(trainer, "Validation", validation)
        return train(tmp_path, tiny_settings("sdp", epochs=len(dm), **changes)), weights

    return run


@pytest.fixture(scope="module")
def multitask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("multitask")
    train(folder, tiny_settings("multitask", learning_rate=0.01))
    return folder


@pytest.mark.parametrize(("task", "criterion"), [("multitask", JOINT), ("eds", "eds")])
def test_the_same_seed_gives_the_same_weights_and_another_does_not(task, criterion, tmp_path):
    seeds = {"first": 1, "other": 2, "again": 1}
    logs = {run: train(tmp_path / run, tiny_settings(task), seed) for run, seed in seeds.items()}
    first, other, again = (load_network(tmp_path / run / criterion) for run in seeds)
    assert same_weights(first, again) and logs["first"] == logs["again"]
    assert not same_weights(first, other)


@pytest.mark.parametrize("task", task_settings())
def test_the_loss_falls(task, tmp_path):
    log = train(tmp_path, tiny_settings(task, **NO_DROPOUT, learning_rate=0.03, epochs=6, batch_size=8))
    assert log["curve"][-1]["loss"] < 0.95 * log["curve"][0]["loss"]


def test_each_framework_keeps_the_weights_of_its_own_best_epoch(scripted, tmp_path):
    log, weights = scripted(dm=[0.1, 0.5, 0.4, 0.3], psd=[0.1, 0.2, 0.6, 0.6])
    assert log["best"] == {
        "dm": {"epoch": 2, "updates": 4, "value": 0.5},
        "psd": {"epoch": 3, "updates": 6, "value": 0.6},
    }
    assert (log["updates"], log["stopped_early"]) == (8, False)
    for name, best in {"dm": 2, "psd": 3}.items():
        saved = load_network(tmp_path / name)
        assert list(saved.heads) == [name] and same_weights(saved[name], weights[best][name])
        assert [epoch for epoch in weights if same_weights(saved.encoder, weights[epoch].encoder)] == [best]


def test_it_stops_when_no_framework_has_improved_within_the_patience(scripted):
    log, _ = scripted(dm=[5, 1, 1, 1, 1, 9, 9], psd=[1, 1, 2, 1, 1, 9, 9], patience=2)
    assert [entry["epoch"] for entry in log["curve"]] == [1, 2, 3, 4, 5]
    assert log["stopped_early"]


def test_before_min_updates_no_model_is_kept_and_patience_does_not_run_out(scripted):
    log, _ = scripted(dm=[9, 8, 7, 6, 5, 4], psd=[9, 8, 7, 6, 5, 4], patience=1, min_updates=6)
    assert (log["best"]["dm"]["epoch"], len(log["curve"])) == (3, 4)
    assert [bool(point["validation"]) for point in log["curve"]] == [False, False, True, True]


def test_a_run_shorter_than_min_updates_keeps_its_last_epoch(scripted, tmp_path):
    log, weights = scripted(dm=[9, 1], psd=[9, 1], min_updates=100)
    assert log["best"]["dm"]["epoch"] == 2
    assert same_weights(load_network(tmp_path / "dm").encoder, weights[1].encoder)


def test_multi_task_training_keeps_a_model_for_each_framework_and_a_joint_one(multitask):
    names = ["dm", "psd", "ucca", "amr"]
    saved = {
        folder.name: list(load_network(folder).heads) for folder in multitask.iterdir() if folder.is_dir()
    }
    assert saved == {JOINT: names} | {name: [name] for name in names}


@pytest.mark.parametrize(
    ("task", "start", "result"),
    [("sdp", JOINT, "psd"), ("ucca", "ucca", "ucca"), ("amr", "amr", "amr"), ("eds", JOINT, "eds")],
)
def test_fine_tuning_and_the_eds_transfer_start_from_the_saved_weights(
    multitask, task, start, result, tmp_path
):
    settings = tiny_recipe(learning_rate=1e-5, epochs=1).fine_tuning(task)
    train(tmp_path, settings, seed=7, start_from=multitask / start)
    before, after = load_network(multitask / start), load_network(tmp_path / result)
    assert (after.settings, after.vocabularies) == (settings, before.vocabularies)
    for part in ["encoder"] if task == "eds" else ["encoder", result]:
        old, new = weights_of(before[part]), weights_of(after[part])
        # Two steps of Adam move a weight by about twice the rate at most.
        assert 0 < max(abs(new[name] - old[name]).max() for name in old) < 1e-4


def test_a_nan_stops_training_with_a_clear_error_and_no_model(tmp_path):
    network = tiny_network("sdp")
    network.encoder.lstm[0].b.array[0, 0, 0] = np.nan
    save_network(network, tmp_path / "start", ["dm", "psd"])
    with pytest.raises(UserError, match=r"^training diverged in epoch 1: the loss is NaN$"):
        train(tmp_path / "run", network.settings, start_from=tmp_path / "start")
    assert [path.name for path in tmp_path.iterdir()] == ["start"]


def test_a_validation_loss_that_is_nan_is_never_kept_as_the_best(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer.Validation, "__call__", lambda _: {"amr": np.nan})
    with pytest.raises(UserError, match=r"^training diverged in epoch 1: the validation loss is not finite$"):
        train(tmp_path / "run", tiny_settings("amr"))


def test_training_data_with_no_usable_graph_is_refused(tmp_path):
    corpus = replace(CORPUS, train=[only(example, "eds") for example in CORPUS.train])
    with pytest.raises(UserError, match=r"no training graph is usable.*no DM graph"):
        train(tmp_path, tiny_settings("eds"), corpus=corpus)


def test_progress_is_reported_after_each_epoch(tmp_path):
    heard = []
    Training(tiny_settings("sdp"), seed=0).run(CORPUS, NO_FEATURES, tmp_path, heard.append)
    assert heard == [0.5, 1]
