import os
import signal
import subprocess
import sys
import time
from itertools import count
from types import SimpleNamespace

import psutil
import pytest

from hitachi_mrp import workers
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE, write_text
from hitachi_mrp.workers import Workers, ordered_map


def slow_at_first(number):
    time.sleep(0.1 if number == 0 else 0)
    return number, os.getpid()


def refuse_three(number):
    if number >= 3:
        raise UserError(f"no {number}")
    return slow_at_first(number)[0]


def three_and_an_error():
    yield from range(3)
    raise UserError("no 3")


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("processes", [1, 3])
def test_results_come_in_order_and_no_worker_remains(processes):
    numbers, ids = zip(*ordered_map(slow_at_first, range(40), processes), strict=True)
    assert numbers == tuple(range(40))
    assert len(set(ids)) == processes
    assert set(filter(psutil.pid_exists, ids)) == ({os.getpid()} if processes == 1 else set())


def test_the_same_workers_serve_one_function_after_another_and_new_ones_follow_an_error():
    with Workers(2) as pool:
        first = {worker for _, worker in pool.map(slow_at_first, range(4))}
        assert list(pool.map(abs, [-1, -2, -3])) == [1, 2, 3]
        assert {worker for _, worker in pool.map(slow_at_first, range(4))} == first
        with pytest.raises(UserError):
            list(pool.map(refuse_three, [3, 0, 1]))
        assert list(pool.map(abs, [-4, -5])) == [4, 5]


def test_workers_that_cannot_be_forked_give_the_same(monkeypatch):
    monkeypatch.setattr(workers, "_CONTEXT", workers.multiprocessing.get_context("spawn"))
    assert list(ordered_map(abs, [-1, 2, -3], 2)) == [1, 2, 3]


@pytest.mark.parametrize("items", [count, three_and_an_error])
def test_the_first_error_comes_after_the_results_before_it(items):
    results = []
    with pytest.raises(UserError) as caught:
        results.extend(ordered_map(refuse_three, items(), 2))
    assert (results, str(caught.value)) == ([0, 1, 2], "no 3")


def test_an_endless_input_is_read_only_a_little_ahead():
    items = count()
    results = ordered_map(slow_at_first, items, 2)
    _, worker = next(results)
    results.close()
    assert next(items) <= 8
    assert not psutil.pid_exists(worker)


def test_a_killed_worker_is_reported():
    with pytest.raises(UserError, match="worker process was killed"):
        list(ordered_map(die, range(5), 2))


PROGRAM = """
import signal, time
from hitachi_mrp.workers import ordered_map
for number in (signal.SIGINT, signal.SIGTERM):
    signal.signal(number, signal.default_int_handler)
try:
    for _ in ordered_map(time.sleep, [0, 600, 600], 2):
        print("started", flush=True)
except KeyboardInterrupt:
    pass
"""


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)]
)
def test_busy_workers_end_silently_with_their_parent(send, number):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-c", PROGRAM]
    with subprocess.Popen(command, cwd=PACKAGE.parent, start_new_session=True, **pipes) as process:
        assert process.stdout.readline() == b"started\n"
        send(process.pid, number)
        assert process.communicate(timeout=60) == (b"", b"")  # a living worker would keep the pipes open


GIGABYTE = str(1 << 30)


@pytest.mark.parametrize(
    ("memberships", "files", "slurm", "expected"),
    [
        ("0::/\n", {"cpu.max": "max 100000", "memory.max": "max"}, {}, (16, 65536)),
        ("0::/\n", {"cpu.max": "250000 100000", "memory.max": GIGABYTE}, {}, (3, 1024)),
        (
            "0::/job/step\n",
            {"job/cpu.max": "2 1", "job/memory.max": GIGABYTE, "job/step/memory.max": "max"},
            {},
            (2, 1024),
        ),
        (
            "4:memory:/docker/a\n1:cpu,cpuacct:/docker/a\n",
            {
                "cpu/cpu.cfs_quota_us": "4",
                "cpu/cpu.cfs_period_us": "1",
                "memory/memory.limit_in_bytes": GIGABYTE,
            },
            {},
            (4, 1024),
        ),
        ("1:cpu:/\n", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "1"}, {}, (16, 65536)),
        ("", {}, {"CPUS_ON_NODE": "4", "MEM_PER_NODE": "9000"}, (4, 9000)),
        ("", {}, {"CPUS_ON_NODE": "4", "MEM_PER_CPU": "2000"}, (4, 8000)),
        ("", {}, {"MEM_PER_NODE": "0"}, (16, 65536)),
    ],
)
def test_a_containers_and_slurms_limits_hold(tmp_path, monkeypatch, memberships, files, slurm, expected):
    for name, text in {"memberships": memberships, **files}.items():
        write_text(tmp_path / name, text)
    monkeypatch.setattr(workers, "_MEMBERSHIPS", tmp_path / "memberships")
    monkeypatch.setattr(workers, "_GROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=64 << 30))
    for name in ("CPUS_ON_NODE", "MEM_PER_NODE", "MEM_PER_CPU"):
        monkeypatch.setenv(f"SLURM_{name}", slurm.get(name, ""))
    assert (workers.available_cores(), workers.available_megabytes()) == expected
