"""Runs are killed in a forked child, at points that are counted and never timed."""

import errno
import itertools
import multiprocessing
import os
import random
import resource
import signal
import sys
from dataclasses import replace

import pytest

from hitachi_mrp.config.tasks import task_settings
from hitachi_mrp.encoder.pretrained import Pretrained
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import read_json
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.training.checkpoint import save_network
from hitachi_mrp.training.trainer import Training
from tests.networks import NO_FEATURES, demo_corpus, tiny_network, tiny_settings
from tests.pretrained import write_tiny_glove

EPOCHS = 3
CORPUS = replace(demo_corpus(), train=demo_corpus().train[:4], stopping=demo_corpus().stopping[:1])
FILE_EVENTS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "fcntl.flock"}
FORK = multiprocessing.get_context("fork")


def training(task="sdp", **changes):
    """With the paper's dropout, and two updates an epoch."""
    return Training(
        tiny_settings(task, **{"epochs": EPOCHS, "batch_size": 2, "learning_rate": 0.05} | changes), 3
    )


def train(place, run=None, corpus=CORPUS, pretrained=NO_FEATURES, hear=lambda _: None):
    """How many epochs the call took."""
    heard = []

    def report(share):
        heard.append(share)
        hear(len(heard))

    (run or training()).run(corpus, pretrained, place / "run", report, state=place / "state")
    return len(heard)


def contents(place):
    """Everything under it, hidden files and empty folders too."""
    return {path.relative_to(place): path.is_file() and path.read_bytes() for path in place.rglob("*")}


def in_child(place, prepare, run=None):
    """The exit code, and the epochs that were reported. A `UserError` about space exits with its errno.

    `prepare` runs first in the child, and may give a function to call after each epoch.
    """
    epochs = FORK.RawValue("i")

    def child():
        hear = prepare() or (lambda _: None)
        try:
            train(place, run, hear=lambda epoch: (setattr(epochs, "value", epoch), hear(epoch)))
        except UserError as error:
            for code in (errno.ENOSPC, errno.EFBIG):
                if str(error) in {
                    f"cannot write {place / name}: {os.strerror(code)}" for name in ("run", "state")
                }:
                    os._exit(code)
            raise
        os._exit(0)

    process = FORK.Process(target=child)
    process.start()
    process.join()
    return process.exitcode, epochs.value


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def at_file_operation(number, act, chosen=lambda event, arguments: event in FILE_EVENTS):
    count = itertools.count()
    return lambda: sys.addaudithook(lambda *event: chosen(*event) and next(count) == number and act())


def after_an_epoch_and(calls):
    count = itertools.count()
    return lambda: lambda epoch: sys.setprofile(lambda *_: next(count) == calls and die())


def stop_after(place, epochs, **arguments):
    def interrupt(epoch):
        if epoch == epochs:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(place, hear=interrupt, **arguments)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    place = tmp_path_factory.mktemp("unbroken")
    assert train(place) == EPOCHS
    assert [path.name for path in place.iterdir()] == ["run"]
    return contents(place)


def assert_continues(place, done, unbroken, run=None):
    if (place / "run").exists():
        assert {p: c for p, c in contents(place).items() if p.parts[0] == "run"} == unbroken
    assert done + train(place, run) <= EPOCHS
    assert contents(place) == unbroken


def calls_in_an_epoch(place, run):
    calls = itertools.count()
    try:
        train(place, run, hear=lambda epoch: sys.setprofile((lambda *_: next(calls)) if epoch == 1 else None))
    finally:
        sys.setprofile(None)
    return next(calls)


@pytest.mark.parametrize(
    ("task", "seed"),
    [("multitask", 0), *(pytest.param(task, task, marks=pytest.mark.slow) for task in task_settings())],
)
def test_sigkill_at_a_seeded_point_of_each_later_epoch(task, seed, tmp_path):
    run, points = training(task), random.Random(seed)
    calls = calls_in_an_epoch(tmp_path / "unbroken", run)
    for _ in range(EPOCHS - 1):
        killer = after_an_epoch_and(int(calls * points.uniform(0, 0.8)))
        assert in_child(tmp_path / "broken", killer, run) == (-signal.SIGKILL, 1)
    assert_continues(tmp_path / "broken", EPOCHS - 1, contents(tmp_path / "unbroken"), run)


@pytest.mark.parametrize("stride", [19, pytest.param(1, marks=pytest.mark.slow)])
def test_sigkill_at_each_file_operation(stride, unbroken, tmp_path):
    reached = set()
    for number in itertools.count(step=stride):
        code, done = in_child(tmp_path / str(number), at_file_operation(number, die))
        if code == 0:
            break
        assert code == -signal.SIGKILL
        assert_continues(tmp_path / str(number), done, unbroken)
        reached.add(done)
    assert {0, EPOCHS} <= reached


@pytest.mark.slow
def test_a_full_disk_at_each_write_is_one_line_and_loses_nothing(unbroken, tmp_path):
    def takes_room(event, arguments):
        return event in {"os.mkdir", "os.rename"} or (event == "open" and arguments[2] & os.O_CREAT)

    failed = FORK.RawValue("i")

    def fill_disk():
        failed.value += 1
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for number in itertools.count():
        code, done = in_child(tmp_path / str(number), at_file_operation(number, fill_disk, takes_room))
        if failed.value == number:
            break
        assert code in (errno.ENOSPC, 0)  # making a folder that is already there may fail unnoticed
        assert_continues(tmp_path / str(number), done, unbroken)
    assert number > 3 * EPOCHS


def test_a_state_that_is_cut_short_is_one_line_and_loses_only_its_epoch(unbroken, tmp_path):
    def limit_files(_):
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert in_child(tmp_path, lambda: limit_files) == (errno.EFBIG, 1)
    assert_continues(tmp_path, 1, unbroken)


def test_patience_goes_on_counting(tmp_path):
    run = training(epochs=9, patience=2, learning_rate=1e-9)
    assert train(tmp_path / "unbroken", run) == 3
    stop_after(tmp_path / "broken", 2, run=run)
    assert {path.name for path in (tmp_path / "broken" / "state").iterdir()} == {
        *["progress.json", "adam-2.h5", "weights-2.h5"],
        "weights-1.h5",  # the best so far
    }
    assert train(tmp_path / "broken", run) == 1
    assert contents(tmp_path / "broken") == contents(tmp_path / "unbroken")


@pytest.mark.parametrize("change", ["settings", "seed", "train", "stopping", "semi", "features", "start"])
def test_a_state_from_other_inputs_is_not_reused(change, tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))

    def arguments(version):
        """The files of both versions have the same names."""
        if change == "features":
            glove = write_tiny_glove(tmp_path / "glove.txt", ["the"], seed=version)
            return {"pretrained": Pretrained(FeatureSources(glove=str(glove)))}
        if change == "start":
            save_network(tiny_network("sdp", seed=version), tmp_path / "start", ["dm", "psd"])
            return {"run": replace(training(), start_from=tmp_path / "start")}
        changed = {
            "settings": {"run": training(lemma_drop=0.01)},
            "seed": {"run": replace(training(), seed=4)},
            "train": {"corpus": replace(CORPUS, train=CORPUS.train[::-1])},
            "stopping": {"corpus": replace(CORPUS, stopping=demo_corpus().stopping[1:2])},
            "semi": {"corpus": replace(CORPUS, semi={"_mend_v_1": ["v:e-i"]})},
        }
        return changed[change] if version else {}

    stop_after(tmp_path, 1, **arguments(0))
    assert train(tmp_path, **arguments(1)) == EPOCHS


def test_a_second_run_is_refused_while_the_first_goes_on(unbroken, tmp_path):
    def intrude(_):
        for state in ("state", "other"):
            with pytest.raises(UserError, match=r"^another training run is using"):
                training().run(CORPUS, NO_FEATURES, tmp_path / "run", state=tmp_path / state)

    train(tmp_path, hear=intrude)
    assert contents(tmp_path) == unbroken


def test_a_new_result_replaces_an_old_one_but_nothing_else(unbroken, tmp_path):
    train(tmp_path, training("ucca", epochs=1))
    assert (train(tmp_path), train(tmp_path)) == (EPOCHS, 0)
    assert contents(tmp_path) == unbroken
    (tmp_path / "run" / "notes.txt").touch()
    with pytest.raises(UserError, match=r"which holds notes\.txt"):
        train(tmp_path)
    with pytest.raises(UserError, match="must lie outside"):
        training().run(CORPUS, NO_FEATURES, tmp_path / "new", state=tmp_path / "new" / "state")
    assert read_json(tmp_path / "run" / "training.json")["updates"] == 2 * EPOCHS


@pytest.mark.parametrize("name", ["progress.json", "weights-1.h5", "adam-1.h5"])
def test_a_damaged_state_is_named(name, tmp_path):
    stop_after(tmp_path, 1)
    os.truncate(tmp_path / "state" / name, 20)
    with pytest.raises(UserError, match=f"{name} is damaged"):
        train(tmp_path)
