"""What every command does with an output that exists: a stream, a private file, and a read-only one."""

import json
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from hitachi_mrp.benchmark import gpu_check
from hitachi_mrp.cli.main import app
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.reproduction.workflow.runner import Runner
from tests.reproduction.recorded import demo_gold, write_results
from tests.reproduction.users import stamps

WRITERS = [
    "convert in.mrp --to mrp --output",
    "convert in.mrp --to ucca-xml --output",
    "draw in.mrp --format dot --output",
    "corpus demo --part test --framework dm --jobs 1 --output",
]


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HITACHI_MRP_CACHE", str(tmp_path / "cache"))
    write_mrp(Path("in.mrp"), demo_gold(["ucca"])[:1])


def run(line):
    assert CliRunner().invoke(app, line, catch_exceptions=False).exit_code == 0


def existing(name, mode):
    Path(name).write_text("old\n")
    Path(name).chmod(mode)
    return Path(name)


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("command", WRITERS)
def test_a_file_that_the_shell_opened_is_added_to(command):
    run(f"{command} plain.xml")
    with existing("all", 0o644).open("a") as opened:
        Path("link").symlink_to(f"/dev/fd/{opened.fileno()}")
        run(f"{command} /dev/fd/{opened.fileno()}")
        run(f"{command} link")
    assert Path("all").read_text() == "old\n" + 2 * Path("plain.xml").read_text()


@pytest.mark.parametrize(("redirection", "kept"), [(">>", "old\n"), (">", "")])
def test_standard_output_by_its_name_keeps_its_place_in_the_file(monkeypatch, redirection, kept):
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE.parent))
    existing("all", 0o644)
    script = f'(echo a; "$0" -m hitachi_mrp {WRITERS[0]} /dev/stdout; echo z) {redirection} all'
    subprocess.run(["sh", "-c", script, sys.executable], check=True)
    assert Path("all").read_text() == f"{kept}a\n{Path('in.mrp').read_text()}z\n"


@pytest.mark.parametrize("command", WRITERS)
def test_a_file_keeps_its_mode(command):
    path = existing("out.xml", 0o600)
    run(f"{command} {path}")
    assert mode_of(path) == 0o600 and path.read_text() != "old\n"


@pytest.mark.parametrize("command", [*WRITERS, "parse in.mrp --model absent --output"])
def test_a_read_only_file_is_refused_before_the_work(command):
    path = existing("out.xml", 0o444)
    with pytest.raises(UserError, match=r"out\.xml: it is read-only"):
        run(f"{command} {path}")
    assert path.read_text() == "old\n" and not Path("cache").exists()


@pytest.mark.parametrize("command", WRITERS[1:3])
def test_a_folder_and_its_files_keep_their_modes(command):
    run(f"{command} out/")
    (path,) = Path("out").iterdir()
    Path("out").chmod(0o700)
    existing(path, 0o600)
    run(f"{command} out/")
    assert (mode_of(path.parent), mode_of(path)) == (0o700, 0o600)
    existing(path, 0o400)
    with pytest.raises(UserError, match="read-only"):
        run(f"{command} out/")


def test_the_gpu_check_gives_a_stream_one_report_and_refuses_a_read_only_file(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # the check sets it, and this undoes that
    monkeypatch.setattr(gpu_check, "thread_variables", lambda _: {})
    monkeypatch.setattr(gpu_check, "_stages", lambda *_: [(name, None, ()) for name in "ab"])
    monkeypatch.setattr(gpu_check, "run_stage", lambda *_: {"status": "passed"})
    with existing("all", 0o644).open("a") as opened:
        gpu_check.check_gpu(Path(), None, Path(f"/dev/fd/{opened.fileno()}"), print)
    old, report = Path("all").read_text().split("\n", 1)
    assert (old, list(json.loads(report)["stages"])) == ("old", ["a", "b"])
    with pytest.raises(UserError, match="read-only"):
        gpu_check.check_gpu(Path(), None, existing("report.json", 0o444), pytest.fail)


def test_documents_keep_their_modes_and_a_read_only_one_keeps_them_all():
    write_results(Path("kept"), ["sfl"], ["dm"])
    paths = [existing(f"kept/{name}", 0o600) for name in ("report.html", "table3.tex")]
    run("reproduce report kept")
    assert all(mode_of(path) == 0o600 and path.stat().st_size > 100 for path in paths)
    Path("kept/audit.md").chmod(0o444)
    before = stamps(Path("kept"))
    with pytest.raises(UserError, match=r"audit\.md: it is read-only"):
        run("reproduce report kept")
    assert stamps(Path("kept")) == before


@pytest.mark.parametrize("option", ["--out", "--record"])
@pytest.mark.parametrize(
    ("command", "name"), [("table3", "table3"), ("ablations", "ablations"), ("gcn-sem", "scores")]
)
def test_read_only_results_are_refused_before_any_job(monkeypatch, command, name, option):
    monkeypatch.setattr(Runner, "finished", lambda *_: pytest.fail("the jobs were started"))
    Path("kept/work" if option == "--out" else "kept").mkdir(parents=True)
    Path(f"kept/{name}.json").write_text('{"corpus": "demo", "size": "small"}')
    Path(f"kept/{name}.json").chmod(0o444)
    Path("own.yaml").write_text("" if command == "gcn-sem" else "bert: off")
    with pytest.raises(UserError, match="json: it is read-only"):
        run(f"reproduce {command} --corpus demo --settings own.yaml {option} kept")
