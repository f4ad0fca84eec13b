import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from hitachi_mrp.cli.main import app
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.graphs.mrp import write_mrp


def graph(id, framework="amr", text="Owls"):
    return Graph(id, framework, text, [0], [Node(0, "owl")])


@pytest.fixture(autouse=True)
def graphs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_mrp(tmp_path / "in.mrp", [graph("1"), graph("1", "dm"), graph("2")])


def draw(arguments):
    return CliRunner().invoke(app, ["draw", "in.mrp", *arguments.split()], catch_exceptions=False)


def written(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != "in.mrp")
    return sorted(path.relative_to(folder).as_posix() for path in paths)


@pytest.mark.parametrize(
    ("arguments", "files", "start"),
    [
        ("--output out", ["out/amr-1.svg", "out/amr-2.svg", "out/dm-1.svg"], b"<?xml"),
        ("--id 1 --format dot --output out", ["out/amr-1.dot", "out/dm-1.dot"], b"digraph"),
        ("--framework dm --output new/a.PNG", ["new/a.PNG"], b"\x89PNG"),
        ("--id 2 --format dot --output a.gv", ["a.gv"], b"digraph"),
        ("--id 2 --output out/", ["out/amr-2.svg"], b"<?xml"),
        ("--id 2 --output .", ["amr-2.svg"], b"<?xml"),
    ],
)
def test_where_the_pictures_go(tmp_path, arguments, files, start):
    assert draw(arguments).exit_code == 0
    assert written(tmp_path) == files
    assert all((tmp_path / name).read_bytes().startswith(start) for name in files)


def test_other_formats_on_standard_input(tmp_path):
    arguments = ["draw", "-", "--from", "penman", "--output", "a.svg"]
    assert CliRunner().invoke(app, arguments, input="(h / hunt-01 :ARG0 (o / owl))").exit_code == 0
    assert ">hunt&#45;01<" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_any_ids_get_distinct_files_inside_the_folder(tmp_path):
    ids = [
        "../up",
        "a/b",
        "a\\b",
        "a_b",
        "A_B",
        "a_b",
        "a_b+2",
        "",
        "..",
        "\0",
        "猫",
        "犬",
        "x" * 300,
        "x" * 301,
    ]
    write_mrp(tmp_path / "in.mrp", [*map(graph, ids), graph("1", "../..")])
    assert draw("--output out --format dot").exit_code == 0
    names = written(tmp_path)
    assert len({name.lower() for name in names}) == len(ids) + 1
    assert all(re.fullmatch(r"out/\w[\w.+-]{,110}\.dot", name, re.ASCII) for name in names)


def test_a_link_in_the_folder_is_replaced_and_not_followed(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/dm-1.svg").symlink_to(tmp_path / "notes.txt")
    assert draw("--output out").exit_code == 0
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--id 9 --output out", "no graph with the id '9'"),
        ("--id 2 --framework dm --output out", "no dm graph with the id '2'"),
        ("--framework eds --output out", "no eds graphs, only amr, dm"),
        ("--output a.svg", "3 graphs cannot go in the one file"),
        ("--id 2 --output a.pdf", "cannot tell the format"),
        ("--id 2 --output -", "not to standard output"),
        ("--id 2 --format png --output a.svg", "--format is png"),
        ("--id 2 --format svg --output in.mrp", "in.mrp is an input"),
    ],
)
def test_mistakes(tmp_path, arguments, message):
    with pytest.raises(UserError, match=message):
        draw(arguments)
    assert written(tmp_path) == []


def test_a_graph_past_a_limit_is_named_and_the_rest_are_drawn(tmp_path):
    write_mrp(tmp_path / "in.mrp", [graph("big", text="a" * 10_001), graph("small")])
    result = draw("--output out")
    assert result.exit_code == 1
    assert re.search(r"in\.mrp, line 1: .*graph 'big'.*the limit is 10,000", result.stderr)
    assert written(tmp_path) == ["out/amr-small.svg"]


def test_it_needs_no_system_program_and_prints_one_line(tmp_path):
    command = [
        sys.executable,
        "-m",
        "hitachi_mrp",
        "draw",
        "in.mrp",
        "--format",
        "png",
        "--output",
        "my pictures",
    ]
    environment = {"PATH": "", "HOME": str(tmp_path / "home"), "PYTHONPATH": str(PACKAGE.parent)}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "Drew 3 graphs in my pictures\n")
    assert len(written(tmp_path / "my pictures")) == 3
