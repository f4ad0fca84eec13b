"""SIGKILL, and failures inside a job, in real runs."""

import json
import os
import resource
import shutil
import signal
import time
from contextlib import suppress

import h5py
import psutil
import pytest

from hitachi_mrp.reproduction.hitachi.experiment import Experiment
from hitachi_mrp.reproduction.hitachi.plan import Plan
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.execution import Execution
from hitachi_mrp.reproduction.workflow.scheduler import run_jobs
from tests.reproduction.users import User, is_alive, jobs_done, stamps

pytestmark = pytest.mark.slow

DM, TRAINING = "--corpus demo --variant sfl --framework dm", "sfl.sdp.1"
EPOCHS = 40


def new_user(home):
    user = User(home)
    user.set(sdp={"epochs": EPOCHS, "patience": None})
    return user


def results(user):
    arrays = {}
    with h5py.File(user.out / layout.model("sfl") / "dm" / "01" / "weights.h5") as file:
        file.visititems(
            lambda name, item: arrays.update({name: item[()].tobytes()} if hasattr(item, "shape") else {})
        )
    assert arrays
    log = user.read(layout.training(TRAINING) / "training.json")
    return arrays, log, (user.out / layout.predictions("sfl")).read_text()


def saved_epoch(user):
    with suppress(FileNotFoundError):
        return json.loads((user.out / layout.training_state(TRAINING) / "progress.json").read_text())["epoch"]
    return 0


def wait_until(condition):
    deadline = time.monotonic() + 300  # only so that a failure is not a hang
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def wait_for_new_epochs(user, process):
    """Return the command's descendants: Snakemake first, and the job last."""
    start = saved_epoch(user)

    def has_gone_on():
        assert process.poll() is None, process.stderr.read()
        epoch = saved_epoch(user)
        assert epoch >= start
        return epoch >= start + 2

    wait_until(has_gone_on)
    [supervised] = psutil.Process(process.pid).children()
    return supervised.children(recursive=True)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    user = new_user(tmp_path_factory.mktemp("unbroken"))
    user.call(DM)
    return user


def test_whatever_is_killed_the_same_command_ends_as_an_unbroken_run(unbroken, tmp_path):
    user = new_user(tmp_path)
    for victim, message in [
        ("job", f"error: train.{TRAINING} was killed"),
        ("snakemake", "error: Snakemake was killed"),
        ("command", ""),
        ("group", ""),
    ]:
        with user.start(DM, start_new_session=True) as process:
            children = wait_for_new_epochs(user, process)
            pids = {"job": children[-1].pid, "snakemake": children[0].pid, "command": process.pid}
            os.kill(pids.get(victim, -process.pid), signal.SIGKILL)
            assert message in process.communicate()[1]
        wait_until(lambda children=children: not any(map(is_alive, children)))
        assert 0 < saved_epoch(user) < EPOCHS  # no orphan went on to the end

    user.call(DM)
    assert results(user) == results(unbroken)
    assert list(user.out.rglob(".*.draft")) == []


def test_a_training_whose_end_snakemake_did_not_see_is_not_repeated(unbroken, tmp_path):
    user = new_user(tmp_path)
    with user.start(DM, start_new_session=True) as process:
        wait_for_new_epochs(user, process)[0].suspend()
        try:
            wait_until((user.out / layout.record(f"train.{TRAINING}")).exists)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    trained = stamps(user.out / layout.training(TRAINING))
    assert f"train.{TRAINING}" not in jobs_done(user.call(DM))
    assert stamps(user.out / layout.training(TRAINING)) == trained
    assert results(user) == results(unbroken)


def test_a_result_of_other_settings_is_found_again_whatever_snakemake_remembers(unbroken, tmp_path):
    shutil.copytree(unbroken.home, tmp_path / "copy")
    user = User(tmp_path / "copy")
    user.call(DM)
    shutil.rmtree(user.out / ".snakemake")
    shutil.copytree(unbroken.out / ".snakemake", user.out / ".snakemake")
    assert results(user) != results(unbroken)
    assert jobs_done(new_user(user.home).call(DM)) == []
    assert results(user) == results(unbroken)


def test_a_gpu_is_no_reason_to_run_a_job_again(unbroken):
    plan = Plan(Experiment.prepare("demo", "small", unbroken.home / "settings.yaml"))
    before = stamps(unbroken.out / "models")
    record = unbroken.out / layout.record("references")
    record.unlink()
    run_jobs(plan, ["references"], unbroken.out, Execution(gpu=99))
    assert json.loads(record.read_text())["gpu"] is None
    assert unbroken.would_run(f"{DM} --gpu 99") == []
    assert stamps(unbroken.out / "models") == before


def test_a_loss_of_nan_is_one_line(tmp_path):
    user = User(tmp_path)
    user.set(sdp={"learning_rate": 1e30, "epochs": 5})
    messages = user.run(DM, status=1).stderr
    assert messages.splitlines()[-1].startswith(f"error: train.{TRAINING} failed: training diverged in epoch")
    assert "Traceback" not in messages


def test_a_write_that_finds_no_room_inside_a_job_is_one_line(tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    with User(tmp_path).start(DM, preexec_fn=limit_files) as process:
        error = process.communicate()[1].splitlines()[-1]
    assert error.startswith(f"error: train.{TRAINING} failed: cannot write ")
    assert "File too large" in error
