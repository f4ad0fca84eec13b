"""`convert` and `validate`, as a user runs them."""

import gzip
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from hitachi_mrp.cli.choices import FileFormat
from hitachi_mrp.cli.convert import convert
from hitachi_mrp.cli.validate import validate
from hitachi_mrp.errors import UserError
from hitachi_mrp.files import PACKAGE
from hitachi_mrp.graphs.formats import FORMATS, read_graphs
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.mrp import decode, encode, write_mrp

NODES = [Node(0, "猫", anchors=[(0, 1)]), Node(1, "nap", anchors=[(2, 6)])]
DM = Graph("1", "dm", "猫 naps.", [1], NODES, [Edge(1, 0, "ARG1")])
EDS = replace(DM, framework="eds")
UCCA = replace(DM, framework="ucca", nodes=[replace(node, label=None) for node in NODES])
AMR = replace(DM, framework="amr", nodes=[replace(node, anchors=[]) for node in NODES])


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command line in a folder whose `in.mrp` has the graphs."""
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(convert)
    app.command()(validate)

    def invoke(line, *graphs, stdin=None):
        if graphs:
            write_mrp(Path("in.mrp"), graphs)
        return CliRunner().invoke(app, line, input=stdin, catch_exceptions=False)

    return invoke


def test_the_options_offer_every_format():
    assert list(FileFormat) == list(FORMATS)


@pytest.mark.parametrize(
    ("graph", "name"),
    [
        (DM, "sdp"),
        (EDS, "eds"),
        (UCCA, "ucca-xml"),
        (AMR, "penman"),
        (DM, "conllu"),
        (EDS, "penman"),
        (EDS, "eds-json"),
    ],
)
@pytest.mark.parametrize("texts", ["in.mrp", "texts.txt"])
def test_there_and_back_through_a_pipe(run, graph, name, texts):
    Path("texts.txt").write_bytes("1\t猫 naps. \r\n\r\n".encode("utf-8-sig"))
    native = run(f"convert in.mrp --to {name}", graph).stdout_bytes
    back = run(f"convert - --from {name} --to mrp --text {texts}", stdin=native)
    copy = decode(back.stdout)
    assert (copy.id, copy.framework, copy.text, back.stderr) == ("1", graph.framework, graph.text, "")
    assert {(node.label, *node.anchors) for node in copy.nodes} == {
        (each.label, *each.anchors) for each in graph.nodes
    }


@pytest.mark.parametrize(
    ("graph", "name", "parts"),
    [
        (
            replace(DM, edges=[*DM.edges, Edge(1, 0, "ARG2")]),
            "sdp",
            ["the spacing of the text", "some edges"],
        ),
        (replace(EDS, id="a b", tops=[0, 1]), "eds", ["the id", "the text", "some tops"]),
        (replace(DM, framework="amr"), "penman", ["some anchors"]),
        (replace(AMR, edges=[Edge(1, 0, "A", None, [("remote", True)])]), "penman", ["some edge attributes"]),
        (replace(DM, framework="ucca", text="猫 naps \a"), "ucca-xml", ["the text", "some labels"]),
        (
            replace(DM, text="猫 naps", nodes=[NODES[0], replace(NODES[1], properties=[("sense", "1")])]),
            "sdp",
            ["some properties"],
        ),
    ],
)
def test_what_a_format_does_not_keep_is_reported(run, graph, name, parts):
    notes = run(f"convert in.mrp --to {name}", graph).stderr.splitlines()
    assert notes == [f"note: {name} does not keep {part}: 1 graph ({graph.id})" for part in parts]


@pytest.mark.parametrize(("graph", "name"), [(DM, "sdp"), (EDS, "eds"), (UCCA, "ucca-xml"), (AMR, "penman")])
def test_any_format_is_gzipped_by_its_suffix(run, graph, name):
    packed = Path(f"out{FORMATS[name].suffixes[0]}.gz")
    run(f"convert in.mrp --to {name} --output {packed}", graph)
    assert gzip.decompress(packed.read_bytes()) == run(f"convert in.mrp --to {name}").stdout_bytes
    assert [each.framework for each in read_graphs(packed)] == [graph.framework]


def test_what_is_left_out_or_supplied_is_reported(run):
    table = run("convert in.mrp --to sdp --framework dm", DM, AMR)
    assert "note: left out the amr graphs: 1 graph (1)" in table.stderr
    assert "the tokens joined by spaces" in run("convert - --from sdp --to mrp", stdin=table.stdout).stderr
    assert run("convert - --to mrp", stdin=encode(DM)).stderr == ""
    assert "the field `time`" in run("convert - --to mrp", stdin=encode(DM).replace("1970", "2019")).stderr
    unknown = run("convert - --to mrp --text in.mrp", stdin=encode(replace(DM, id="2")))
    assert unknown.stderr == "note: --text has no sentence with the id: 1 graph (2)\n"


@pytest.mark.parametrize(
    ("options", "graphs", "message"),
    [
        ("--to penman", [replace(AMR, id="a\nb", edges=[])], r"line 1: amr graph a\\nb: node 0 is not"),
        ("--to penman", [AMR, DM], "line 2: dm graph 1: .* only amr or only eds; choose with --framework"),
        ("--to sdp", [DM, replace(DM, framework="psd")], "only dm or only psd"),
        ("--to conllu", [replace(DM, edges=[Edge(1, 0, "a|b")])], "conllu cannot hold it"),
        ("--to sdp --framework psd", [DM], "in.mrp has no psd graphs"),
        ("--to ucca-xml", [UCCA, UCCA], "one graph a file, and there are more"),
        ("--to ucca-xml", [replace(UCCA, tops=[])], "0 tops"),
        ("--to mrp --text other.txt", [DM], "its tokens have 'naps.' where the text has 'eats'"),
        ("--to mrp --text other.txt", [replace(EDS, id="2", text=None)], "ends at 6, but the text has 1"),
        ("--to mrp --text old.xml", [DM], "old.xml is an input"),
        ("--to mrp --from eds --framework dm", [DM], "holds eds, not dm"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_output_as_it_was(run, options, graphs, message):
    Path("old.xml").write_text("old")
    Path("other.txt").write_bytes("1\t猫 eats\n2\t猫\n".encode())
    with pytest.raises(UserError, match=message):
        run(f"convert in.mrp {options} --output old.xml", *graphs)
    assert Path("old.xml").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["in.mrp", "old.xml", "other.txt"]


def test_an_unclear_format_or_framework_is_asked_for(run):
    Path("graphs.txt").write_text("#1\n1\tHi\thi\tUH\t+\t-\t_\n")
    with pytest.raises(UserError, match="give --from"):
        run("validate -", stdin="Hi there.")
    with pytest.raises(UserError, match="give --framework"):
        run("validate graphs.txt")
    assert decode(run("convert graphs.txt --from sdp --framework psd --to mrp").stdout).framework == "psd"


def test_ucca_xml_goes_to_a_folder_that_no_id_leaves(run):
    for _ in range(2):
        run("convert in.mrp --to ucca-xml --output 'my passages'", replace(UCCA, id="../up"), UCCA)
    assert sorted(path.name for path in Path("my passages").iterdir()) == ["..%2Fup.xml", "1.xml"]
    with pytest.raises(UserError, match=r"would delete \.\.%2Fup\.xml"):
        run("convert in.mrp --to ucca-xml --output 'my passages'", UCCA)
    with pytest.raises(UserError, match="two graphs have the id 1"):
        run("convert in.mrp --to ucca-xml --output 'my passages'", UCCA, UCCA)
    assert [graph.id for graph in read_graphs(Path("my passages"))] == ["../up", "1"]


def test_the_output_can_be_a_link_but_not_to_the_input(run):
    Path("link.mrp").symlink_to("out.mrp")
    run("convert in.mrp --to mrp --framework amr --output link.mrp", DM, AMR)
    assert read_graphs(Path("out.mrp")) == [AMR]
    Path("back.mrp").symlink_to("in.mrp")
    with pytest.raises(UserError, match="is an input"):
        run("convert in.mrp --to mrp --framework amr --output back.mrp", DM, AMR)
    assert read_graphs(Path("in.mrp")) == [DM, AMR]


def test_validate_passes_graphs_without_text(run):
    result = run("validate in.mrp", *(replace(graph, text=None) for graph in (DM, EDS, UCCA, AMR)))
    assert (result.exit_code, result.stdout) == (0, "in.mrp: 4 graphs, none ill-formed\n")


def test_validate_names_every_problem(run):
    odd = (
        encode(replace(DM, id="2", tops=[5]))
        .replace('[{"from": 2, "to": 6}]', "[]")
        .replace('r": 0', 'r": 2')
    )
    Path("in.mrp").write_bytes("\n".join([encode(DM), "", "[]", odd, encode(DM), encode(EDS)]).encode())
    result = run("validate in.mrp")
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "in.mrp, line 3: not an MRP graph (Input should be an object)",
        "in.mrp, line 4: dm graph 2: node 1 has an empty list of anchors",
        "in.mrp, line 4: dm graph 2: the flavor is 2, not 0",
        "in.mrp, line 4: dm graph 2: a top is node 5, which does not exist",
        "in.mrp, line 4: dm graph 2: node 1 has no anchors",
        "in.mrp, line 5: dm graph 1: the same id as at in.mrp, line 1",
        "in.mrp: 5 graphs, 3 ill-formed",
    ]


def test_validate_does_not_pass_an_empty_file(run):
    with pytest.raises(UserError, match="standard input has no graphs"):
        run("validate -", stdin="\n")


def in_ascii_locale(*arguments, stdin=b""):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "hitachi_mrp", *arguments]
    return subprocess.run(
        command, input=stdin, capture_output=True, env=os.environ | locale, cwd=PACKAGE.parent
    )


def test_pipes_are_utf8_in_any_locale():
    result = in_ascii_locale("convert", "-", "--to", "penman", stdin=f"{encode(AMR)}\r\n".encode("utf-8-sig"))
    assert result.stdout.decode() == "# ::id 1\n# ::snt 猫 naps.\n(n / nap\n      :ARG1 (x / 猫))\n\n"


def test_a_mistake_is_one_line_and_a_failure():
    result = in_ascii_locale("validate", "-", stdin=encode(AMR).encode("utf-16"))
    assert result.returncode == 1
    assert result.stderr == b"error: standard input, line 1: not UTF-8 text. Save it as UTF-8.\n"


def test_score_prints_any_script_in_any_locale(tmp_path):
    write_mrp(tmp_path / "in.mrp", [replace(DM, framework="猫")])
    result = in_ascii_locale("score", tmp_path / "in.mrp", tmp_path / "in.mrp")
    assert result.stdout.endswith(rb"Mean MRP F1 over \u732b: 1.0000" + b"\n")


def test_a_text_file_without_ids_is_named(run):
    Path("plain.txt").write_text("no id here")
    with pytest.raises(UserError, match=r"plain\.txt, line 1: expected an id, a tab and the text"):
        run("convert in.mrp --to mrp --text plain.txt", DM)


def test_convert_writes_what_it_can_and_names_the_rest(run, capsys):
    Path("in.mrp").write_bytes(
        "\n".join([encode(replace(AMR, tops=[])), encode(replace(AMR, id="2")), "{"]).encode()
    )
    with pytest.raises(UserError, match="line 3: not an MRP graph"):
        convert(Path("in.mrp"), FileFormat.PENMAN, output=Path("out.amr"))
    assert "error: in.mrp, line 1: amr graph 1: it has 0 tops" in capsys.readouterr().err
    assert [graph.id for graph in read_graphs("out.amr")] == ["2"]


def test_a_broken_graph_of_another_framework_does_not_count(run):
    result = run("convert in.mrp --to sdp --framework dm", DM, replace(AMR, tops=[9]))
    assert (result.exit_code, result.stdout.count("ARG1")) == (0, 1)


def test_convert_keeps_wiki_when_asked(run):
    assert (
        ':wiki "Turku"' in run("convert - --to penman --keep-wiki", stdin='(c / city :wiki "Turku")').stdout
    )


def test_a_further_framework_is_checked_and_converted(run):
    table = run(
        "convert in.mrp --to sdp", replace(DM, framework="pas", edges=[Edge(1, 0, "verb_ARG1")])
    ).stdout
    assert run("validate in.mrp --framework pas").exit_code == 0
    assert decode(run("convert - --to mrp --framework pas", stdin=table).stdout).framework == "pas"


@pytest.mark.parametrize("ids", ["01", "12", "ab"])
def test_graphs_without_ids_take_their_texts_in_order(run, ids):
    Path("texts.txt").write_text(f"{ids[0]}\tAnts.\n{ids[1]}\tBees.\n")
    result = run("convert - --to mrp --text texts.txt", stdin="(a / ant)\n\n(b / bee)\n")
    assert [decode(line).text for line in result.stdout.splitlines()] == ["Ants.", "Bees."]


def test_graphs_without_ids_find_their_texts_by_their_tokens(run):
    Path("texts.txt").write_text("1\tAnts.\n2\tBees.\n3\tCats.\n")
    result = run("convert - --to mrp --text texts.txt", stdin="# ::tok Cats .\n(c / cat)\n")
    assert decode(result.stdout).text == "Cats."


def test_a_graphs_number_is_no_id_among_sentences_that_count_from_zero(run):
    Path("texts.txt").write_text("0\tAnts.\n1\tBees.\n")
    result = run("convert - --to mrp --text texts.txt", stdin="(a / ant)\n")
    assert decode(result.stdout).text is None
    assert "--text has no sentence for a graph without an id" in result.stderr
