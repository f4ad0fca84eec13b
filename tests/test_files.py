"""Atomic writes: under an error, under SIGKILL, on a full disk, and with several writers."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
import yaml

from hitachi_mrp.errors import UserError
from hitachi_mrp.files import (
    PACKAGE,
    RESOURCES,
    discard_drafts,
    read_json,
    read_resource,
    read_yaml,
    replacing,
    replacing_folder,
    write_text,
)

KILLED_WRITER = """
import os, signal, sys
from pathlib import Path
from hitachi_mrp.files import replacing_folder

def in_a_child(path, steps):
    def count_down(event, _):
        nonlocal steps
        if event in ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"):
            if (steps := steps - 1) < 0:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count_down)
    with replacing_folder(path) as draft:
        for name in "ab":
            (draft / name).write_text("new")
    os._exit(0)

for steps in sys.stdin:
    if not os.fork():
        in_a_child(Path(sys.argv[1]), int(steps))
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def write_folder(path, text):
    with replacing_folder(path) as draft:
        for name in "ab":
            (draft / name).write_text(text)


def contents(folder):
    return [path.read_text() for path in folder.iterdir()]


def test_a_kill_at_any_step_leaves_a_whole_folder_and_the_next_writer_tidies_up(tmp_path):
    path, seen = tmp_path / "model", set()
    command = [sys.executable, "-c", KILLED_WRITER, path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=PACKAGE.parent, text=True, **pipes) as writer:
        for steps in count():
            write_folder(path, "old")
            print(steps, file=writer.stdin, flush=True)
            status = int(writer.stdout.readline())
            assert not path.exists() or contents(path) in (["old"] * 2, ["new"] * 2)
            with pytest.raises(KeyError), replacing(path):
                raise KeyError
            assert list(tmp_path.iterdir()) == [path]
            seen.add((status, *contents(path)))
            if status == 0:
                break
    assert seen == {(-signal.SIGKILL, "old", "old"), (-signal.SIGKILL, "new", "new"), (0, "new", "new")}


def test_writers_of_one_path_take_turns(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: write_folder(tmp_path / "model", str(number)), range(40)))
    first, second = contents(tmp_path / "model")
    assert first == second
    assert list(tmp_path.iterdir()) == [tmp_path / "model"]


def test_the_drafts_of_a_killed_training_run_of_an_earlier_release_are_discarded(tmp_path):
    scratch = tmp_path / ".model.draft"
    write_folder(scratch / "old", "old")
    write_folder(scratch / "new", "new")
    (scratch / "training.lock").touch()
    discard_drafts(tmp_path / "model")
    assert list(tmp_path.iterdir()) == [tmp_path / "model"] and contents(tmp_path / "model") == ["old"] * 2


@pytest.mark.parametrize("name", ["lock", "old"])
def test_a_file_may_be_named_like_the_scratch_files(tmp_path, name):
    write_text(tmp_path / name, "text")
    assert contents(tmp_path) == ["text"]


@pytest.mark.parametrize("then", [None, RuntimeError("cannot close\nthe file")])
def test_a_full_disk_is_named_with_the_real_path(tmp_path, then):
    write_text(path := tmp_path / "table.md", "old")
    with pytest.raises(OSError) as caught, replacing(path) as draft:
        try:
            shutil.copyfile(path, draft)
            raise OSError(errno.ENOSPC, "a library's\nown words", str(draft))
        finally:
            if then:
                raise then
    assert str(caught.value).endswith(f"{os.strerror(errno.ENOSPC)}: '{path}'")
    assert contents(tmp_path) == ["old"]


@pytest.mark.parametrize("read", [read_yaml, read_json])
def test_endless_nesting_is_refused_in_one_line(tmp_path, read):
    write_text(tmp_path / "deep", "[" * 20_000 + "]" * 20_000)
    with pytest.raises(UserError, match="nested too deeply"):
        read(tmp_path / "deep")


def test_every_resource_reads_the_same_in_both_parsers_and_in_yaml_1_1():
    paths = sorted(RESOURCES.rglob("*.yaml"))
    assert len(paths) > 30
    for path in paths:
        expected = repr(yaml.safe_load(path.read_text(encoding="utf-8")))
        assert repr(read_resource(str(path.relative_to(RESOURCES)))) == expected == repr(read_yaml(path)), (
            path
        )
