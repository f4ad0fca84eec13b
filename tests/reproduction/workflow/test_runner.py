import io

import pytest
from rich.console import Console

from hitachi_mrp.reproduction.workflow.runner import showing_progress, time_left

COSTS = {"short": 10, "long": 90}


@pytest.mark.parametrize(
    ("done", "expected"),
    [
        (0, "time left not yet known"),
        (0.01, "time left not yet known"),
        (0.1, "about 0:09:00 left"),
        (0.4, "about 0:01:30 left"),
    ],
)
def test_the_time_left_is_extrapolated_from_the_work_done(done, expected):
    assert time_left(done, elapsed=60) == expected


def shown(terminal, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    console = Console(file=io.StringIO(), force_terminal=terminal, width=80, markup=False, highlight=False)
    with showing_progress(COSTS, console) as watch:
        for share in (0.25, 0.5):
            watch({"short": 1, "long": share})
    return console.file.getvalue()


def test_a_log_gets_one_plain_line_for_each_finished_job(monkeypatch):
    (line,) = shown(False, monkeypatch).splitlines()
    assert line.startswith("[1/2] short done; about ")


def test_a_terminal_also_shows_the_running_jobs(monkeypatch):
    assert "left  long 50%" in shown(True, monkeypatch)


def test_jobs_count_by_their_cost():
    console = Console(file=io.StringIO())
    with showing_progress({"short": 1, "long": 99}, console) as watch:
        watch({"short": 1})
    assert console.file.getvalue().endswith("time left not yet known\n")
