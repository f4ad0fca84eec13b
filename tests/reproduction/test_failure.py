"""The one line that a failed workflow leaves, and the ending of an earlier run's processes."""

import errno
import subprocess
import sys

import pytest

from hitachi_mrp.files import PACKAGE, write_text
from hitachi_mrp.reproduction.workflow import failure, layout, lease
from hitachi_mrp.supervisor import KILLED

TRACEBACK = "Traceback (most recent call last):\n  File ...\nMemoryError: no 8 GB\n"
REFUSED = "Error in rule a:\n  message: It failed with 'sbatch: error: invalid partition'.\n"


@pytest.mark.parametrize(
    ("logs", "status", "expected"),
    [
        ({"a": "", "b": "a warning\nerror: no weights\nnoise\n"}, 1, "b failed: no weights (see "),
        ({"a": TRACEBACK}, 1, "a failed: MemoryError: no 8 GB (see "),
        ({"a": "a warning\n", "snakemake": "Error in rule a"}, 1, "a was killed"),
        ({"a": f"error: {KILLED}\n", "snakemake": "Error in rule a"}, 1, "a was killed"),
        ({"a": ""}, -9, "Snakemake was killed"),
        ({"a": "", "snakemake": REFUSED}, 1, "Snakemake failed: invalid partition (see "),
        (
            {"snakemake": "Building\nWorkflowError:\nno account\nBye\n"},
            1,
            "Snakemake failed: no account (see ",
        ),
    ],
)
def test_the_cause_is_found_in_the_logs(tmp_path, logs, status, expected):
    for name, text in logs.items():
        write_text(tmp_path / layout.log(name), text)
    assert failure.explain(tmp_path, ["a", "b"], status).startswith(expected)


def test_a_disk_too_full_for_the_log_is_named(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_text(tmp_path / layout.log("a"), "")
    monkeypatch.setattr(failure, "write_text", full)
    assert failure.explain(tmp_path, ["a"], 1) == f"cannot write in {tmp_path}: No space left on device"


JOB = """
import sys, time
from pathlib import Path
from hitachi_mrp.reproduction import lease
with lease.held(Path(sys.argv[1]), "job"):
    lease.exit_with(Path(sys.argv[1]))
    print("working", flush=True)
    time.sleep(60)
"""


def test_a_new_plan_ends_the_jobs_of_the_old_one_and_lets_none_start(tmp_path):
    with lease.granted(tmp_path, {}) as old:
        start = {"args": [sys.executable, "-c", JOB, old], "cwd": PACKAGE.parent, "stdout": subprocess.PIPE}
        with subprocess.Popen(**start) as running:
            assert running.stdout.readline() == b"working\n"
            with lease.granted(tmp_path, {}):
                assert running.wait() == 1
                late = subprocess.run(**start)
    assert (late.returncode, late.stdout) == (1, b"")
