"""Plain text, CoNLL-U, files of graphs, and the task's input with its companion data."""

import gzip
import json
from pathlib import Path

import pytest

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.formats import FORMATS
from hitachi_mrp.text import running_text
from hitachi_mrp.text.companion import sentences_for
from hitachi_mrp.text.inputs import read_requests
from tests.models import blank_tagger


@pytest.fixture(scope="module", autouse=True)
def tagger(tmp_path_factory):
    with blank_tagger(tmp_path_factory.mktemp("cache")):
        yield


@pytest.fixture
def write(tmp_path):
    def write(content, name="input"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def row(id, form, lemma="_", xpos="_", misc="_"):
    return "\t".join([str(id), form, lemma, "_", xpos, "_", "_", "_", "_", misc]) + "\n"


def udpipe(id, *tokens, **fields):
    nodes = [
        {"id": n, "label": form, "properties": ["lemma", "xpos"], "values": [form.lower(), "XX"]}
        | ({"anchors": [{"from": span[0], "to": span[1]}]} if span else {})
        for n, (form, *span) in enumerate(tokens)
    ]
    return json.dumps({"id": id, "framework": "conllu", "nodes": nodes} | fields) + "\n"


def read(*arguments, **options):
    """For each request, its problem, or its id and the text under each token."""
    return [
        (r.sentence.id, "|".join(r.sentence.text[slice(*word.span)] for word in r.sentence.words))
        if r.sentence
        else f"{r.line}: {r.problem}"
        for r in read_requests(*arguments, **options)
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lines_with_a_byte_order_mark_blank_lines_and_any_script(write, newline):
    path = write("\ufeff  Owls hunt\n\n \t\nСова\u2028спит\n# one".replace("\n", newline))
    assert read(path) == [("1", "Owls|hunt"), ("4", "Сова|спит"), ("5", "#|one")]
    assert next(read_requests(path)).sentence.text == "  Owls hunt"


@pytest.mark.parametrize("kind", ["lines", "text"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("café".encode("latin-1"), "not UTF-8"),
        (b"a\0", "a NUL character"),
        (b"ab " * 601, "601 tokens; the limit is 600"),
        (b"(" * 1001, "1,001 characters without a space"),
        (b"a" * 2_500_000, "more than 1,000,000 characters"),
        (b" ".join([b"a" * 1000] * 10), "10,009 characters; the limit is 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_the_others_are_read(write, kind, line, cause):
    before, problem, after = read(write(b"Yes\n\n" + line + b"\n\nNo\n"), kind)
    assert (before[1], after[1]) == ("Yes", "No") and problem.startswith("3: ") and cause in problem


def test_utf16_and_a_missing_file_are_named(write, tmp_path):
    with pytest.raises(UserError, match=r"wide\.txt: not UTF-8"):
        read(write("Owls\nhunt".encode("utf-16"), "wide.txt"))
    with pytest.raises(UserError, match=r"cannot read .*absent"):
        read(tmp_path / "absent")


@pytest.mark.parametrize("window", [1, 12, 4000])
def test_running_text_keeps_its_spelling_and_says_where_a_sentence_starts(write, monkeypatch, window):
    monkeypatch.setattr(running_text, "WINDOW", window)
    requests = read_requests(write("A title\n\n Owls  hunt. They fly\n  at night! Mice\nhide."), "text")
    assert [(each.sentence.id, each.sentence.text) for each in requests] == [
        ("1:1", "A title"),
        ("3:2", "Owls  hunt."),
        ("3:14", "They fly\n  at night!"),
        ("4:13", "Mice\nhide."),
    ]


def test_conllu_with_multiword_tokens_and_an_empty_node(write):
    rows = [
        ("1-2", "Don't"),
        (1, "Do"),
        (2, "n't"),
        ("2.1", "go"),
        ("3-4", "del"),
        (3, "de"),
        (4, "el"),
        (5, "..."),
    ]
    path = write("# sent_id = a\n# text = Don’t  del…\n" + "".join(row(*each) for each in rows))
    assert read(path) == [("a", "Do|n’t|del|del|…")]
    left_out, supplied = next(read_requests(path)).notes
    assert "empty nodes" in left_out and "the tagger supplied" in supplied


def test_conllu_without_a_text_is_spaced_as_it_says(write):
    plain = row(1, "10 000") + row(2, "owls", misc="SpaceAfter=No") + row(3, ".")
    ranged = "#b\n" + row(1, "Go", misc="TokenRange=7:9") + row(2, "!", misc="TokenRange=9:10")
    found = [(each.sentence.id, each.sentence.text) for each in read_requests(write(f"{plain}\n\n{ranged}"))]
    assert found == [("1", "10 000 owls."), ("b", "Go!")]


@pytest.mark.parametrize(
    ("block", "problem"),
    [
        (row(1, "a") + "2 b\n", "4: CoNLL-U has 10 columns"),
        (row(1, "a") + row(1, "b"), "4: word 2 should come next. A blank line"),
        (row("x", "a"), "3: not CoNLL-U"),
        (row("1-2", "ab") + row(1, "a"), "4: a multiword token needs word 2"),
        (row(1, " "), "3: the token is blank"),
        ("# text = b\n" + row(1, "a"), "3: the tokens have 'a' where the text has 'b'"),
        ("# text = b\n", "3: a sentence without tokens"),
    ],
)
def test_a_bad_conllu_sentence_is_named(write, block, problem):
    first, bad, last = read(write(f"{row(1, 'Yes')}\n{block}\n{row(1, 'No')}"))
    assert (first[1], last[1]) == ("Yes", "No") and bad.startswith(problem)


def test_the_tasks_input_has_ids_and_targets(write):
    records = [
        {"id": 7, "input": "Go", "targets": ["dm"]},
        {"id": "b"},
        {"id": "c", "input": "", "framework": "amr"},
    ]
    path = write("\n".join(map(json.dumps, records)) + "\n{")
    assert [each.targets for each in read_requests(path)] == [("dm",), None, ("amr",), None]
    first, second, third, fourth = read(path)
    assert (first, third) == (("7", "Go"), ("c", ""))
    assert second.startswith("2: not the task's input (input") and fourth.startswith("4: not the task's")


@pytest.mark.parametrize(
    "companion",
    [
        udpipe("z", ["Other"]) + udpipe("a", ["“", 0, 1], ["Ann", 1, 4], ["…", 4, 7]),
        "\ufeff\r\n" + udpipe("a", ["``"], ["Ann"], ["..."]),
        "#a\n"
        + row(1, "“", "“", "XX")
        + row(2, "Ann", "ann", "XX", "TokenRange=1:4")
        + row(3, "…", "…", "XX"),
    ],
    ids=["udpipe", "no anchors", "conllu"],
)
def test_companion_data_gives_tokens_and_tags_and_the_tagger_entities(write, companion):
    [sentence] = sentences_for({"a": '"Ann...'}, write(companion))
    assert [(t.form, t.lemma, t.xpos, t.span, t.entity) for t in sentence.tokens] == [
        ('"', '"', "XX", (0, 1), "O"),
        ("Ann", "ann", "XX", (1, 4), "B-PERSON"),
        ("...", "...", "XX", (4, 7), "O"),
    ]


def test_without_companion_data_the_tagger_does_it_all():
    [sentence] = sentences_for({"a": "Ann's"}, None)
    assert [(token.form, token.entity) for token in sentence.tokens] == [("Ann", "B-PERSON"), ("'s", "O")]


@pytest.mark.parametrize(
    ("companion", "problem"),
    [
        ("", "has no sentence a"),
        ("{broken\n", r"has no sentence a \(line 2: no id"),
        (udpipe("a", ["Stay"]), "the tokens have 'Stay' where the text has 'Go'"),
        (udpipe("a", ["Go"]) + udpipe("a", ["G"], ["o"]), "lines 2 and 3: two analyses"),
        (udpipe("a", ["Go"], framework="dm"), "line 2: a dm graph is not companion data"),
    ],
)
def test_bad_companion_data_costs_only_its_sentence(write, companion, problem):
    companion = write(udpipe("b", ["Yes"]) + companion, "udpipe.mrp")
    with pytest.raises(UserError, match=problem):
        sentences_for({"a": "Go"}, companion)
    bad, good = read(write('{"id": "a", "input": "Go"}\n{"id": "b", "input": "Yes"}'), companion=companion)
    assert bad.startswith("1: ") and "udpipe.mrp" in bad and good == ("b", "Yes")


def test_companion_data_is_refused_for_input_without_ids(write):
    with pytest.raises(UserError, match="goes with the task's MRP input"):
        read(write("Go"), companion=write(udpipe("1", ["Go"]), "udpipe.mrp"))


DEMO = demo_examples("train")[:3]


def graph_file(format, *frameworks):
    chosen = FORMATS[format]
    return chosen.dumps([chosen.encode(each.graphs[name]) for name in frameworks for each in DEMO])


@pytest.mark.parametrize("indent", [None, 2])
def test_the_tasks_input_keeps_its_targets_as_a_json_array(write, indent):
    records = [{"id": "1", "input": "Go.", "targets": ["ucca"]}, {"id": "2", "input": "Stay."}]
    requests = read_requests(write(json.dumps(records, indent=indent)))
    assert [request.targets_for(["dm", "amr"]) for request in requests] == [("ucca",), None]


def as_array(**options):
    return json.dumps([json.loads(line) for line in graph_file("mrp", "dm", "amr").splitlines()], **options)


def sentences(requests):
    """Without their spaces, which a table of tokens does not keep."""
    return [(each.sentence.id, each.sentence.text.replace(" ", "")) for each in requests]


@pytest.mark.parametrize("way", ["graphs.txt", "graphs.txt.gz", "pipe"])
@pytest.mark.parametrize(
    "content",
    [
        lambda: graph_file("mrp", "dm", "ucca", "amr"),
        as_array,
        lambda: as_array(indent=2),
        lambda: graph_file("penman", "amr"),
        lambda: graph_file("sdp", "psd"),
        lambda: graph_file("conllu", "ucca"),
    ],
    ids=["mrp", "array", "indented", "penman", "sdp", "conllu"],
)
def test_any_graph_file_gives_its_sentences_under_their_ids_once_each(write, monkeypatch, content, way):
    path = write(gzip.compress(content().encode()) if way.endswith(".gz") else content(), way)
    with path.open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert sentences(read_requests(Path("-") if way == "pipe" else path)) == sentences(DEMO)


def test_a_folder_of_ucca_files_gives_its_sentences(write, tmp_path):
    for number, each in enumerate(DEMO):
        write(FORMATS["ucca-xml"].encode(each.graphs["ucca"]), f"{number}.xml")
    assert sentences(read_requests(tmp_path)) == sentences(DEMO)


@pytest.mark.parametrize(
    ("offered", "expected"),
    [(["dm", "eds", "toy"], [("dm", "toy"), ("dm",), ()]), (["eds"], [None, None, None])],
)
def test_gold_graphs_ask_for_their_like_unless_the_parser_has_none_of_them(write, offered, expected):
    graphs = [("a", "dm"), ("b", "dm"), ("a", "amr"), ("c", "amr"), ("a", "toy")]
    path = write("\n".join(json.dumps({"id": i, "input": "Go", "framework": name}) for i, name in graphs))
    assert [each.targets_for(offered) for each in read_requests(path)] == expected


def test_a_graph_without_text_is_named_and_a_broken_one_still_gives_its_sentence(write):
    path = write("# ::id a\n(o / owl)\n\n# ::id b\n# ::snt Wrens nest\n(n / nest-01 :ARG0\n")
    assert read(path) == ["1: graph a has no text", ("b", "Wrens|nest")]


@pytest.mark.parametrize(
    "text",
    [
        "The wrens nest in the\nhedge by the river.",
        "Wrens nest. Larks sing in\nKent all day.",
        "A title\n\nWhen the river rose last spring,\nAnn moved the boats up\nthe bank. She was\nright to.\n",
    ],
)
def test_wrapped_paragraphs_are_refused_unless_the_format_is_given(write, text):
    with pytest.raises(UserError, match="--from text"):
        read(write(text))
    assert not any(each.notes or each.problem for each in read_requests(write(text), "lines"))


@pytest.mark.parametrize(
    "text",
    [
        "wrens nest in may .\nlarks sing at dawn\nbats fly .",
        "Wrens nest in hedges\nLarks sing at dawn\niPhones ring.",
        "(a) Mr. Wren met Acme Corp. Chairman Lark.\n<b>Bats</b> fly, e.g. Bob.\n{sic} he said.",
    ],
)
def test_a_sentence_a_line_is_not_taken_for_anything_else(write, text):
    requests = list(read_requests(write(text)))
    assert [(each.sentence.text, each.notes) for each in requests] == [(t, ()) for t in text.split("\n")]


def test_a_few_lines_of_running_text_get_a_note(write):
    path = write("Bats fly.\n" * 4 + "The wrens nest in\nthe hedge.\nLarks sing. Voles dig.\n")
    assert [each.line for each in read_requests(path) if "--from text" in "".join(each.notes)] == [6, 7]


def test_gzip_is_read_by_its_suffix_and_named_without_it(write):
    packed = gzip.compress(b"Owls hunt\n" * 50)
    assert read(write(packed, "a.txt.gz"))[0] == ("1", "Owls|hunt")
    for content, name, message in [(packed, "a.txt", "is gzipped"), (packed[:-9], "a.gz", "cannot unpack")]:
        with pytest.raises(UserError, match=message):
            read(write(content, name))
