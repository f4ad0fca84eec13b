"""`hitachi_mrp.load` and `hitachi-mrp parse`, with tiny random networks."""

import gzip
import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice, repeat
from pathlib import Path

import pytest
from typer.testing import CliRunner

import hitachi_mrp
from hitachi_mrp.cli.main import app
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.errors import ToyModelWarning, UserError
from hitachi_mrp.frameworks.amr.codec import AmrCodec
from hitachi_mrp.frameworks.sdp.codec import DmCodec
from hitachi_mrp.graphs import mrp, penman
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.graphs.validation import problems
from hitachi_mrp.parsing.parser import Parser
from tests.models import blank_tagger, tiny_model
from tests.networks import demo_corpus, tiny_pretrained


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parsing")
    with blank_tagger(folder / "cache"):
        yield tiny_model(folder / "my model", pretrained=tiny_pretrained(folder))


@pytest.fixture(scope="module")
def parser(model):
    return hitachi_mrp.load(str(model))


def run(model, path, *options):
    return CliRunner().invoke(app, ["parse", "--model", str(model), str(path), *map(str, options)])


def headings(output):
    return [(graph.id, graph.framework) for graph in map(mrp.decode, output.splitlines())]


@pytest.mark.parametrize(
    "text",
    [
        '  “Wait…” Ann said—a "big"-ish owl.',
        "<ROOT> <UNK> <NUM> [SEP] [CLS] CT PERSON.0 amr-empty unknown",
        "a \u200b \u0301 b",
        "雪が降る Сова بومة 🦉",
        "q" * 600,
        "?!",
        "",
        pytest.param("owls hunt , " * 143, marks=pytest.mark.slow),
    ],
    ids=["respelled", "reserved", "no pieces", "scripts", "600 pieces", "marks", "empty", "429 tokens"],
)
def test_every_framework_gives_a_valid_graph_over_the_original_text(parser, text):
    graphs = parser.parse(text)
    assert [(name, g.framework, g.text, problems(g)) for name, g in graphs.items()] == [
        (name, name, text, []) for name in FRAMEWORKS
    ]
    spans = sorted(span for node in graphs["ucca"].nodes for span in node.anchors)
    assert "".join(text[start:end] for start, end in spans) == text.replace(" ", "")
    assert len(penman.decode(penman.encode(graphs["amr"]), "1", text).nodes) == len(graphs["amr"].nodes)


def test_the_tables_decode_as_the_paper_does_unless_the_switch_is_on(model):
    sentences = [example.sentence for example in demo_corpus().test[:3]]
    assert any(map(problems, Parser.load(model, ["ucca"]).parse(sentences)["ucca"]))
    assert not any(map(problems, Parser.load(model, ["ucca"], well_formed=True).parse(sentences)["ucca"]))


def test_load_can_decode_as_the_paper_does(model):
    texts = [example.sentence.text for example in demo_corpus().test[:3]]
    results = hitachi_mrp.load(model, "ucca", well_formed=False).parse_many(texts)
    assert any(problems(result.graphs["ucca"]) for result in results)


def test_bert_runs_once_for_all_frameworks(parser, monkeypatch):
    calls, embed = [], Bert.embed
    monkeypatch.setattr(Bert, "embed", lambda self, words: calls.append(words) or embed(self, words))
    parser.parse("Owls hunt")
    assert calls == [[("<ROOT>", "Owls", "hunt")]]


def test_an_endless_input_is_parsed_in_order_a_chunk_at_a_time(model, monkeypatch):
    monkeypatch.setattr("hitachi_mrp.parsing.text_parser.TOKEN_BUDGET", 7)
    results = hitachi_mrp.load(model, "psd").parse_many(repeat("Owls hunt"))
    assert [result.graphs["psd"].id for result in islice(results, 5)] == ["1", "2", "3", "4", "5"]


def test_a_failure_inside_the_parser_costs_one_sentence(model, monkeypatch):
    decode = DmCodec.decode
    monkeypatch.setattr(
        DmCodec, "decode", lambda self, s, scores: decode(self, s, scores) if s.id != "2" else 1 / 0
    )
    first, second, third = hitachi_mrp.load(model, ["eds"]).parse_many(["Owls hunt", "Mice hide", "Go"])
    assert list(first.graphs) == list(third.graphs) == ["eds"]
    assert second.graphs == {} and "ZeroDivisionError" in second.problems[0]


def test_a_lack_of_memory_is_no_sentences_failure(model, monkeypatch):
    monkeypatch.setattr(DmCodec, "decode", lambda *_: bytearray(1 << 62))
    with pytest.raises(UserError, match=r"^out of memory"):
        list(hitachi_mrp.load(model, ["dm"]).parse_many(["Owls hunt", "Mice hide"]))


def test_mistakes_in_python_are_named(parser, model):
    with pytest.raises(UserError, match="601 tokens"):
        parser.parse("a " * 601)
    with pytest.raises(UserError, match="`drg` is none of"):
        hitachi_mrp.load(model, ["drg"])
    with pytest.raises(UserError, match="cannot use GPU 99"):
        hitachi_mrp.load(model, gpu=99)
    with pytest.raises(UserError, match=r"'Owls hunt' is empty or has a space\..*parse_many takes several"):
        parser.parse(["Owls hunt"])
    with pytest.raises(UserError, match="601 tokens"):
        parser.parse(["a"] * 601)
    with pytest.raises(UserError, match="NUL"):
        parser.parse(["a\0"])
    for wrong in (b"Owls hunt", None, [1, 2], {"Owls"}):
        with pytest.raises(TypeError, match="a sentence is a string, or a list"):
            parser.parse(wrong)
    with pytest.raises(TypeError, match="parse_text takes one string"):
        parser.parse_text(["Owls hunt"])


def words(graph):
    """A UCCA graph has every token."""
    return [graph.text[a:b] for a, b in sorted(span for node in graph.nodes for span in node.anchors)]


def test_a_list_of_tokens_is_not_tokenised_again(parser):
    tokens = ["Owls", "can't", "(hunt)."]
    graph = parser.parse(tokens)["ucca"]
    assert (graph.text, words(graph)) == ("Owls can't (hunt).", tokens)
    given, plain, bad = parser.parse_many([tokens, "Owls can't", ["a", ""]])
    assert given.graphs["ucca"] == graph and words(plain.graphs["ucca"]) == ["Owls", "ca", "n't"]
    assert bad.graphs == {} and "empty" in bad.problems[0]


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_running_text_is_split_as_the_command_splits_it(parser, start, newline):
    text = start + "Owls hunt. Mice\nhide!\n\nA title".replace("\n", newline)
    graphs = [result.graphs["dm"] for result in parser.parse_text(text)]
    assert [(g.id, g.text) for g in graphs] == [
        ("1:1", "Owls hunt."),
        ("1:12", "Mice\nhide!"),
        ("4:1", "A title"),
    ]
    assert list(parser.parse_text(" \n")) == []


def test_every_anchored_node_of_a_parse_has_its_text(parser):
    graphs = parser.parse("Ann hunts")
    for name in ("dm", "psd", "eds", "ucca"):
        texts = {node.text for node in graphs[name].nodes if node.anchors}
        assert texts and texts <= {"Ann", "hunts", "Ann hunts"}
    assert repr(parser) == "<TextParser into dm, psd, eds, ucca, amr>"


def test_a_toy_model_says_so(model, tmp_path, monkeypatch):
    with pytest.warns(ToyModelWarning, match=r"my model was trained on a toy corpus \(its psd") as caught:
        hitachi_mrp.load(model, "psd")
    assert [each.filename for each in caught] == [__file__]
    (tmp_path / "in.txt").write_text("Owls hunt")
    assert re.fullmatch(
        "note: .* toy corpus .*\n", run(model, tmp_path / "in.txt", "--framework", "dm").stderr
    )
    monkeypatch.setattr("hitachi_mrp.parsing.text_parser.TOY_VOCABULARY", 50)
    assert run(model, tmp_path / "in.txt", "--framework", "dm").stderr == ""


@pytest.mark.parametrize(
    ("target", "framework", "options"),
    [
        ("sdp", "dm", []),
        ("sdp", "psd", ["--framework", "psd"]),
        ("penman", "amr", []),
        ("eds", "eds", []),
        ("eds-json", "eds", []),
        ("conllu", "ucca", []),
        ("ucca-xml", "ucca", []),
    ],
)
def test_any_format_is_written_as_convert_would_write_it(
    model, tmp_path, monkeypatch, target, framework, options
):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("Owls hunt\nAnn hides\n")
    run(model, "in.txt", "--framework", framework, "--output", "out.mrp")
    converted = CliRunner().invoke(app, ["convert", "out.mrp", "--to", target, "--output", "converted"])
    direct = run(model, "in.txt", "--to", target, "--output", "direct", *options)
    ours, theirs = ([*sorted(Path(name).glob("*"))] or [Path(name)] for name in ("direct", "converted"))
    assert (direct.exit_code, converted.exit_code) == (0, 0)
    assert [file.read_text() for file in ours] == [file.read_text() for file in theirs]


def test_a_format_that_cannot_hold_the_frameworks_is_refused(model, tmp_path):
    (path := tmp_path / "in.txt").write_text("Owls hunt")
    assert "cannot take ucca" in str(run(model, path, "--to", "sdp", "--framework", "ucca").exception)
    both = "--framework", "dm", "--framework", "psd"
    assert "cannot take dm and psd" in str(run(model, path, "--to", "sdp", *both).exception)
    psd = tiny_model(tmp_path / "psd", ["psd"])
    assert "does not parse into" in str(run(psd, path, "--to", "penman").exception)
    assert "note: writing dm; give --framework for psd" in run(model, path, "--to", "sdp").stderr


def test_a_folder_in_use_is_refused_before_any_parsing(model, tmp_path, monkeypatch):
    monkeypatch.setattr(Parser, "load", lambda *_, **__: 1 / 0)
    (tmp_path / "in.txt").write_text("Owls hunt")
    result = run(model, tmp_path / "in.txt", "--to", "ucca-xml", "--output", tmp_path)
    assert "would delete in.txt" in str(result.exception)


def test_a_graph_that_the_format_cannot_hold_costs_one_sentence(model, tmp_path, monkeypatch):
    decode = AmrCodec.decode
    monkeypatch.setattr(
        AmrCodec, "decode", lambda *given: replace(g, tops=[]) if (g := decode(*given)).id == "1" else g
    )
    (tmp_path / "in.txt").write_text("Owls hunt\nGo")
    result = run(model, tmp_path / "in.txt", "--to", "penman")
    assert result.exit_code == 1 and "line 1: cannot write its amr graph in penman" in result.stderr
    assert result.stdout.startswith("# ::id 2\n")


def test_each_sentence_gets_its_targets(model, tmp_path):
    targets = {"a": ["amr", "eds"], "b": ["psd"], "c": ["drg", "eds"]}
    path = tmp_path / "input.mrp"
    path.write_text(
        "".join(json.dumps({"id": i, "input": "Go", "targets": t}) + "\n" for i, t in targets.items())
    )
    result = run(model, path)
    assert headings(result.stdout) == [("a", "eds"), ("a", "amr"), ("b", "psd"), ("c", "eds")]
    assert result.exit_code == 1 and "input.mrp, line 3: the target `drg`" in result.stderr
    result = run(model, path, "--framework", "amr")
    assert headings(result.stdout) == [("a", "amr")] and "line 2: left out" in result.stderr


@pytest.mark.parametrize(("name", "options"), [("gold.amr.gz", []), ("gold.gz", ["--from", "penman"])])
def test_the_sentences_of_a_graph_file_are_parsed_under_their_ids(model, tmp_path, name, options):
    (tmp_path / name).write_bytes(gzip.compress(b"# ::id owl.1\n# ::snt Owls hunt\n(h / hunt-01)\n"))
    [graph] = map(mrp.decode, run(model, tmp_path / name, *options).stdout.splitlines())
    assert (graph.id, graph.framework, graph.text) == ("owl.1", "amr", "Owls hunt")


def test_gold_graphs_of_a_framework_that_the_model_lacks_ask_for_what_it_has(model, tmp_path):
    (tmp_path / "gold.mrp").write_text('{"id": "a", "framework": "amr", "input": "Go", "nodes": []}')
    result = run(model, tmp_path / "gold.mrp", "--framework", "psd")
    assert (result.exit_code, headings(result.stdout)) == (0, [("a", "psd")])


def test_a_target_that_the_model_lacks_is_an_error(model, tmp_path):
    (tmp_path / "input.mrp").write_text('{"id": "a", "input": "Go", "targets": ["psd", "amr"]}')
    result = run(tiny_model(tmp_path / "model", ["psd"]), tmp_path / "input.mrp")
    assert (result.exit_code, headings(result.stdout)) == (1, [("a", "psd")]) and "no amr" in result.stderr


def test_the_output_file_has_the_good_sentences_or_stays_as_it_was(model, tmp_path):
    path, output = tmp_path / "my text.txt", tmp_path / "out.mrp"
    path.write_bytes(b"Go\ncaf\xe9\nStay\n")
    result = run(model, path, "--framework", "dm", "--output", output)
    assert (result.exit_code, result.stdout) == (1, "") and "my text.txt, line 2: not UTF-8" in result.stderr
    assert "would be overwritten" in str(run(model, path, "--output", path).exception)
    for content, cause in [(b"\n", "has no sentences"), (b"\xe9", "no sentence of")]:
        path.write_bytes(content)
        assert cause in str(run(model, path, "--framework", "dm", "--output", output).exception)
    assert headings(output.read_text()) == [("1", "dm"), ("3", "dm")]


@pytest.mark.slow
def test_pipes_work_in_any_locale_and_a_closed_one_is_quiet(model):
    command = [sys.executable, "-m", "hitachi_mrp", "parse", "--model", model, "-", "--framework", "dm"]
    options = {"env": os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}, "input": "Сова спит\r\n".encode()}
    result = subprocess.run(command, capture_output=True, check=True, **options)
    assert mrp.decode(result.stdout.decode()).text == "Сова спит"
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        assert (
            subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, **options).stderr == result.stderr
        )


def test_parsing_imports_nothing_heavy_that_it_does_not_use(model):
    command = [sys.executable, "-X", "importtime", "-m", "hitachi_mrp", "parse", "--model", model, "-"]
    log = subprocess.run(command, input="Owls hunt.", capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    libraries = {"pytest", "gensim", "sklearn", "matplotlib", "snakemake", "scipy.optimize", "pygraphviz"}
    parts = "gcn_sem.network", "training.loop", "reproduction.workflow", "reproduction.report"
    own = {f"hitachi_mrp.{name}" for name in parts}
    assert all(map(find_spec, own))  # or a renamed module would pass unnoticed
    assert "chainer" in imported and imported & (libraries | own) == set()


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_any_number_of_jobs_gives_the_same_graphs_and_messages(model, tmp_path, monkeypatch, start):
    monkeypatch.setattr("hitachi_mrp.parsing.text_parser.TOKEN_BUDGET", 7)
    monkeypatch.setattr("hitachi_mrp.workers._CONTEXT", multiprocessing.get_context(start))
    lines = [json.dumps({"id": number % 6, "input": "Ann hunts " * (number % 3 + 1)}) for number in range(8)]
    lines[3:3] = ["{", '{"id": "a", "input": "Go", "targets": ["drg", "dm"]}']
    (tmp_path / "in.mrp").write_text("\n".join(lines))
    one, two = (run(model, tmp_path / "in.mrp", "--jobs", jobs) for jobs in (1, 2))
    assert len(headings(one.stdout)) == 8 * 5 + 1 and "line 9 and 1 more: an earlier sentence" in one.stderr
    assert (two.stdout_bytes, two.stderr, two.exit_code) == (one.stdout_bytes, one.stderr, 1)


def test_only_the_workers_run_bert(model, tmp_path, monkeypatch):
    calls, embed = [], Bert.embed
    monkeypatch.setattr(Bert, "embed", lambda self, words: calls.append(words) or embed(self, words))
    (tmp_path / "in.txt").write_text("Owls hunt")
    result = run(model, tmp_path / "in.txt", "--jobs", 2, "--framework", "dm")
    assert headings(result.stdout) == [("1", "dm")] and calls == []


def test_a_killed_worker_is_an_error_and_leaves_no_output_file(model, tmp_path, monkeypatch):
    monkeypatch.setattr(Parser, "parse_each", lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    monkeypatch.setattr("hitachi_mrp.workers._CONTEXT", multiprocessing.get_context("fork"))
    (tmp_path / "in.txt").write_text("Owls hunt")
    result = run(model, tmp_path / "in.txt", "--jobs", 2, "--output", tmp_path / "out.mrp")
    assert "a worker process was killed" in str(result.exception)
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]


def test_several_jobs_cannot_share_a_gpu(model):
    assert "Leave out --jobs or --gpu" in str(run(model, "-", "--jobs", 2, "--gpu", 0).exception)


def test_a_repeated_id_is_noted(model, tmp_path):
    (tmp_path / "in.mrp").write_text('{"id": "a", "input": "Owls hunt."}\n' * 2)
    result = run(model, tmp_path / "in.mrp", "--framework", "dm")
    assert "line 2: an earlier sentence has the same id" in result.stderr


def test_amr_invents_nothing_for_an_empty_text(model, tmp_path):
    (tmp_path / "in.mrp").write_text('{"id": "a", "input": "", "targets": ["amr"]}')
    assert [node.label for node in mrp.decode(run(model, tmp_path / "in.mrp").stdout).nodes] == ["amr-empty"]
