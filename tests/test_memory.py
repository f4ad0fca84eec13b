"""A lack of memory gets one line, and a signal ends the program, whatever native code is doing."""

import errno
import os
import resource
import signal
import subprocess
import sys

import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE
from hitachi_mrp.memory import OutOfMemoryError, lack_of_memory
from hitachi_mrp.supervisor import KILLED
from hitachi_mrp.workers import ordered_map

CUPY_ERROR = type("OutOfMemoryError", (MemoryError,), {"__module__": "cupy.cuda.memory"})
CUBLAS_ERROR = type("CUBLASError", (RuntimeError,), {"__module__": "cupy_backends.cuda.libs.cublas"})
LIMIT = 400_000
UNDER_THE_LIMIT = f"out of memory under `ulimit -v {LIMIT}`. Raise that limit.\n"


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (MemoryError("std::bad_alloc"), "out of memory"),
        (OSError(errno.ENOMEM, "Cannot allocate memory"), "out of memory"),
        (OSError("Unable to read (memory allocation failed for chunk)"), "out of memory"),
        (CUPY_ERROR(), "out of GPU memory"),
        (CUBLAS_ERROR("CUBLAS_STATUS_ALLOC_FAILED"), "out of GPU memory"),
        (RuntimeError("CUDA failed with error out of memory"), "out of GPU memory"),
    ],
)
def test_each_librarys_report_is_recognised_even_behind_another_error(error, expected):
    blamed = UserError("the file is damaged")
    blamed.__context__ = error
    assert str(lack_of_memory(error)).startswith(expected)
    assert str(lack_of_memory(blamed)).startswith(expected)


@pytest.mark.parametrize(
    "error", [KeyError("out of memory"), FileNotFoundError(errno.ENOENT, "No such file", "out of memory")]
)
def test_the_users_own_words_are_not_taken_for_a_report(error):
    assert lack_of_memory(error) is None


def blame_a_file(_):
    try:
        raise MemoryError
    except MemoryError:
        raise UserError("the file is damaged") from None


def test_a_workers_lack_of_memory_reaches_its_parent():
    with pytest.raises(OutOfMemoryError):
        list(ordered_map(blame_a_file, range(3), 2))


PROGRAM = """
import ctypes, itertools, mmap, os, signal, sys, time
from hitachi_mrp import supervisor
from hitachi_mrp.workers import ordered_map
supervisor.GRACE_SECONDS, supervisor.STALL_SECONDS = float(sys.argv[2]), 0.3
held = []

def fill():
    try:
        while True:
            held.append(mmap.mmap(-1, 1 << 24))
    except OSError:
        held.pop()

def ask_for_ever(_=None):
    fill()
    libc, size = ctypes.CDLL(None), ctypes.c_size_t(1 << 26)
    any(map(libc.malloc, itertools.repeat(size)))  # a loop that never returns to Python

def deadlock(_=None):
    libc, mutex = ctypes.PyDLL(None), ctypes.create_string_buffer(64)  # it keeps the interpreter's lock
    libc.pthread_mutex_lock(mutex)
    print("started", flush=True)
    libc.pthread_mutex_lock(mutex)

def tidy():
    try:
        print("started", flush=True)
        time.sleep(600)
    finally:
        os.kill(os.getpid(), signal.SIGINT)
        print("tidied")

def compute():
    fill()
    while time.process_time() < 2.5:
        os.sched_yield()  # as threads do that wait for each other

supervisor.supervise(lambda: exec(sys.argv[1]))
"""


def start(statement, limit=None, grace=0.1):
    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if limit:
            resource.setrlimit(resource.RLIMIT_AS, (limit << 10, limit << 10))

    command = [sys.executable, "-c", PROGRAM, statement, str(grace)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=PACKAGE.parent, start_new_session=True, preexec_fn=prepare, **pipes)


def outcome(process):
    """Any process that lived on would keep the pipes open."""
    try:
        output, messages = process.communicate(timeout=60)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    return process.returncode, output, messages


@pytest.mark.parametrize(
    "statement",
    [
        "bytearray(1 << 30)",
        "fill(); raise SystemError",
        "signal.raise_signal(signal.SIGINT)",
        "ask_for_ever()",
        "list(ordered_map(ask_for_ever, [0], 2))",
    ],
)
def test_under_a_limit_a_lack_of_memory_is_one_line(statement):
    assert outcome(start(statement, LIMIT)) == (1, "", f"error: {UNDER_THE_LIMIT}")


def test_a_computation_that_fits_tightly_is_left_alone():
    assert outcome(start("compute()", LIMIT)) == (0, "", "")


def test_a_crash_or_a_kill_is_one_line():
    assert outcome(start("os.abort()", LIMIT)) == (
        134,
        "",
        f"error: a library crashed, probably {UNDER_THE_LIMIT}",
    )
    assert outcome(start("os.kill(os.getpid(), 9)"))[::2] == (137, f"error: {KILLED}\n")


def test_other_endings_are_the_programs_own():
    assert outcome(start("print('a'); sys.exit(3)")) == (3, "a\n", "")
    assert outcome(start("1 / 0", LIMIT))[2].endswith("ZeroDivisionError: division by zero\n")


@pytest.mark.parametrize("statement", ["deadlock()", "list(ordered_map(deadlock, [0], 2))"])
@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGTERM, 130), (os.kill, signal.SIGKILL, -9)],
)
def test_a_signal_ends_native_code(statement, send, number, status):
    process = start(statement)
    assert process.stdout.readline() == "started\n"
    send(process.pid, number)
    assert outcome(process) == (status, "", "")


def test_an_interrupted_program_tidies_up_undisturbed():
    process = start("tidy()", grace=600)
    assert process.stdout.readline() == "started\n"
    os.killpg(process.pid, signal.SIGINT)
    assert outcome(process) == (130, "tidied\n", "")
