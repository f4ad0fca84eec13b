import subprocess
import sys

from hitachi_mrp.files import PACKAGE
from hitachi_mrp.reproduction.workflow import lease

JOB = """
import sys, time
from pathlib import Path
from hitachi_mrp.reproduction.workflow import lease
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
