import io

import pytest
from rich.console import Console

from hitachi_mrp.reproduction.report.table import Table
from hitachi_mrp.reproduction.workflow.runner import time_left, watching

COSTS = {"short": 10, "long": 90}


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ({}, "time left not yet known"),
        ({"short": 0.1}, "time left not yet known"),
        ({"short": 1}, "about 0:09:00 left"),
        ({"short": 1, "long": 1 / 3}, "about 0:01:30 left"),
    ],
)
def test_the_time_left_is_extrapolated_by_cost(shares, expected):
    assert time_left(COSTS, shares, elapsed=60) == expected


def shown(terminal, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    console = Console(file=io.StringIO(), force_terminal=terminal, width=80, markup=False, highlight=False)
    with watching(COSTS, console) as watch:
        for share in (0.25, 0.5):
            watch({"short": 1, "long": share})
    return console.file.getvalue()


def test_a_log_gets_one_plain_line_for_each_finished_job(monkeypatch):
    (line,) = shown(False, monkeypatch).splitlines()
    assert line.startswith("[1/2] short done; about ")


def test_a_terminal_also_shows_the_running_jobs(monkeypatch):
    assert "left  long 50%" in shown(True, monkeypatch)


def test_a_users_text_stays_text():
    note = "read from [bold]_a_ | <b>"
    grid = Table("Title", ["Variant", "DM"], [[["a|b", ".5"]]], [note])
    assert grid.markdown().splitlines()[2:] == [
        "| Variant | DM |",
        "| --- | ---: |",
        r"| a\|b | .5 |",
        "",
        r"- read from \[bold\]\_a\_ \| \<b\>",
    ]
    console = Console(file=io.StringIO())
    grid.print(console)
    assert note in console.file.getvalue()


def test_a_crowded_table_wraps_its_headings_between_words():
    grid = Table(
        "", ["Split", "SFL (ensemble)", "BERT +MTL +FT"], [[["little prince", ".5000", ".6000"]]], []
    )
    console = Console(file=io.StringIO(), width=35)
    grid.print(console)
    assert "(ensemble)" in console.file.getvalue() and "little prince" in console.file.getvalue()
