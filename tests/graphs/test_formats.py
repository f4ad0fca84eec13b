"""What holds for every format, and the sample's native files against their MRP twins."""

from collections import Counter

import pytest

from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs import entries
from hitachi_mrp.graphs.conversion import losses, read_texts
from hitachi_mrp.graphs.entries import DEFAULTS
from hitachi_mrp.graphs.formats import FORMATS, read_entries, read_graphs, recognise
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.tokens import joined_spans, plain_letters, with_text
from hitachi_mrp.graphs.validation import file_problems
from tests.graphs.notations import chain, only_graph

NATIVE = {"dm": "sdp", "psd": "sdp", "eds": "eds", "ucca": "ucca-xml", "amr": "penman"}


def notation(name):
    format = FORMATS[name]
    nodes = [Node(0, "zoë", anchors=[(0, 3)]), Node(1, "nap", anchors=[(4, 8)])]
    graph = Graph("é7", (format.frameworks or ["dm"])[0], "Zoë naps", [1], nodes, [Edge(1, 0, "ARG1")])
    if name == "conllu":  # its top is over the tokens
        graph.tops, graph.edges = [graph.add_node().id], [Edge(2, 0, "A"), Edge(2, 1, "P")]
    return format.dumps([format.encode(graph)])


@pytest.mark.parametrize("name", FORMATS)
def test_a_byte_order_mark_crlf_and_blank_lines_change_nothing(tmp_path, name):
    plain, saved = tmp_path / f"a{FORMATS[name].suffixes[0].upper()}", tmp_path / "b.txt"
    plain.write_bytes(notation(name).encode())
    saved.write_bytes(f"\n{notation(name)}".replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    (graph,) = read_graphs(plain)
    assert (graph.id, len(graph.edges)) == ("é7", 3 if name == "conllu" else 1)
    assert read_graphs(saved, name) == [graph]


@pytest.mark.parametrize("name", FORMATS)
def test_a_file_that_is_not_utf8_is_named(tmp_path, name):
    (tmp_path / "old.txt").write_bytes(notation(name).encode("latin-1"))
    with pytest.raises(UserError, match=r"old\.txt, line \d: not UTF-8"):
        read_graphs(tmp_path / "old.txt", name)


@pytest.mark.parametrize("name", FORMATS)
def test_a_file_cut_short_or_missing_a_character_gives_entries_and_no_crash(name):
    text = notation(name)
    for at in range(len(FORMATS[name].header) + 1, len(text), 1 + len(text) // 300):
        for damaged in (text[:at], text[:at] + text[at + 1 :]):
            found = list(FORMATS[name].scan(damaged, DEFAULTS))
            assert found or all(line.startswith(("#", "[")) for line in damaged.splitlines()), damaged
            assert all(entry.graph or entry.problems for entry in found), damaged


@pytest.mark.parametrize("framework", ["amr", "eds", "ucca"])
def test_a_deep_graph_survives(framework):
    format, graph = FORMATS[NATIVE[framework]], chain(framework, 1200)
    assert len(only_graph(format, format.encode(graph)).edges) == 1199


@pytest.mark.parametrize(
    ("name", "before", "part", "after"),
    [
        ("mrp", '{"id": "7", "framework": "dm", "nodes": [', '{"id": 0},', '{"id": 0}]}'),
        ("penman", "", "(a / b :c ", "(a"),
        ("eds", "{", " x:y[]", " x:y[]}"),
        ("sdp", "#7\n", "2\n", "2"),
        ("conllu", "# sent_id = 7\n", "2\n", "2"),
        ("ucca-xml", '<root passageID="7"><layer layerID="0">', "<node/>", "<node/></layer></root>"),
    ],
)
def test_a_graph_past_the_limits_is_refused_at_its_line(name, before, part, after, monkeypatch):
    line = 1 if name == "ucca-xml" else 3
    text = "\n" * (line - 1) + before + part * entries.MAX_NODES + after
    (entry,) = FORMATS[name].scan(text, DEFAULTS)
    assert entry.line == line
    assert entry.problems[0].endswith("has 10,001 nodes; the limit is 10,000")
    monkeypatch.setattr(entries, "MAX_CHARACTERS", 99)
    assert next(FORMATS[name].scan(text, DEFAULTS)).problems[0].endswith("characters; the limit is 99")


def test_anchors_follow_tokens_that_were_respelled():
    tokens = "`` Zoe\u0308 - '' is n’t … – ok"
    spans = [(0, 2), (3, 7), (8, 9), (10, 12), (16, 19), (20, 21), (22, 26)]
    text = "“Zoë-\" isn't...--ok"
    moved = with_text(Graph("7", "dm", tokens, nodes=[Node(0, anchors=spans)]), text)
    assert [text[start:end] for start, end in moved.nodes[0].anchors] == [
        "“",
        "Zoë",
        "-",
        '"',
        "n't",
        "...",
        "--ok",
    ]


@pytest.mark.parametrize(("framework", "suffix"), [("dm", ".sdp"), ("psd", ".sdp"), ("eds", ".eds")])
def test_the_samples_native_files_equal_their_twins(shared, framework, suffix):
    path = fetch(source(f"sample-{framework}"))
    texts = read_texts(path.parents[1] / "wsj.txt")
    twins = read_graphs(path)
    assert len(twins) == 89
    for native, twin in zip(read_graphs(path.with_suffix(suffix)), twins, strict=True):
        assert content(with_text(native, texts[native.id])) == content(twin)


def test_the_samples_penman_differs_from_its_twin_in_ids_and_text(shared):
    path = fetch(source("sample-amr"))
    natives = {}
    for graph in read_graphs(path.with_suffix(".amr")):
        article, number = graph.id.removeprefix("nw.wsj_").split(".")
        graph.id = f"2{article}{int(number):03}"
        natives[graph.id] = graph
    twins = read_graphs(path)
    assert (len(natives), len(twins)) == (100, 87)
    for twin in twins:
        assert content(with_text(natives[twin.id], twin.text)) == content(twin)


@pytest.mark.parametrize("framework", NATIVE)
def test_the_sample_loses_at_most_its_text_in_a_native_format(shared, framework):
    format = FORMATS[NATIVE[framework]]
    graphs = read_graphs(fetch(source(f"sample-{framework}")))
    lost = {part for graph in graphs for part in losses(graph, only_graph(format, format.encode(graph)))}
    assert lost == {"amr": set(), "eds": {"the text"}}.get(framework, {"the spacing of the text"})


@pytest.mark.parametrize("name", [*(f"sample-{framework}" for framework in NATIVE), "lpps"])
def test_the_gold_graphs_are_well_formed(shared, name):
    found = list(file_problems(read_entries(fetch(source(name)))))
    assert len(found) >= 87
    assert not any(found)


def content(graph):
    return graph.id, graph.framework, graph.text, graph.tops, graph.nodes, Counter(map(repr, graph.edges))


@pytest.mark.parametrize("file", ["graphs.txt", "graphs", "graphs.sdp", "graphs.json"])
@pytest.mark.parametrize("name", FORMATS)
def test_the_content_shows_the_format(tmp_path, name, file):
    (tmp_path / file).write_bytes(notation(name).encode())
    (entry,) = read_entries(str(tmp_path / file))
    assert (entry.format, entry.id, entry.has_id, entry.is_joined) == (
        name,
        "é7",
        True,
        FORMATS[name].has_tokens,
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Cats nap.",
        "(a) First",
        "(he/she) naps",
        "(and/or)",
        "{sic} he said",
        "<b>Hi</b>",
        "# Title\nHi",
        "1\tCats nap.",
        "[1] A note",
        "(See (A) above)",
        '{"Hi," he said}',
    ],
)
def test_prose_is_no_graph_file(text):
    assert recognise("notes.txt", text) is None


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("( (S (NP (NNS Cats)) (VP (VBP nap))))", "bracketed syntax trees"),
        ("(ROOT\n  (S (NP (NNS Cats))))", "bracketed syntax trees"),
        ("[ TOP: h0 RELS: < [ _rain_v_1 LBL: h1 ARG0: e2 ] > ]", "SimpleMRS"),
        ("dmrs {\n [top=1]\n 1 [_rain_v_1];\n}", "SimpleDMRS"),
        ("(e1 / _nap_v_1 :ARG1-NEQ (x1 / _cat_n_1))", "DMRS in PENMAN"),
        ('[{"top": 1, "nodes": [{"nodeid": 1}], "links": []}]', "DMRS in JSON"),
        ('{"top": "h0", "relations": [], "constraints": []}', "MRS in JSON"),
        ('<?xml version="1.0"?>\n<graphml>', "GraphML"),
        ("digraph g {\n}", "DOT"),
        ("%%% Cats nap\nb1 REF x1\n", "DRS"),
        ("1\tCats" + "\t_" * 12, "CoNLL-2009"),
        ('{"text": "Cats nap."}', "neither MRP nor EDS"),
    ],
)
def test_a_format_that_is_not_read_is_named(tmp_path, text, name):
    (tmp_path / "in.txt").write_text(text)
    with pytest.raises(UserError, match=rf"in\.txt holds .*{name}"):
        read_graphs(tmp_path / "in.txt")


def test_a_folders_graphs_are_numbered_through_and_no_invented_id_is_a_repeat(tmp_path):
    for name, text in {"README": "Hi", "a": "(a / ant)", "b": "(b / bee)\n\n# ::id 1\n(c / cat)"}.items():
        (tmp_path / f"{name}.txt").write_text(text)
    assert [graph.id for graph in read_graphs(tmp_path)] == ["1", "2", "1"]
    assert not any(file_problems(read_entries(tmp_path)))


def test_anchors_follow_the_escapes_of_the_penn_treebank():
    tokens, text = "-LRB- ` 1\\/2 ' -- so -RRB-", "(“1/2”-so)"
    moved = with_text(Graph("7", "dm", tokens, nodes=[Node(0, anchors=joined_spans(tokens.split()))]), text)
    assert [text[start:end] for start, end in moved.nodes[0].anchors] == [
        "(",
        "“",
        "1/2",
        "”",
        "-",
        "so",
        ")",
    ]
    assert plain_letters(tokens) == plain_letters(text) != plain_letters("(“1/3”-so)")


def test_the_escapes_of_moses_spell_the_same_sentence():
    tokens, text = "&quot; R &amp; D &quot; isn &apos;t top @-@ down", "“R&D” isn't top-down"
    moved = with_text(Graph("7", "dm", tokens, nodes=[Node(0, anchors=joined_spans(tokens.split()))]), text)
    assert " ".join(text[start:end] for start, end in moved.nodes[0].anchors) == "“ R & D ” isn 't top - down"
    assert plain_letters("R&amp;D") == plain_letters("R & amp ; D") == plain_letters("R&D")


def test_penman_is_recognised_although_the_first_graph_failed():
    assert recognise("out.txt", "None\n\n(n / nap-01\n  :ARG0 (c / cat))\n") is FORMATS["penman"]


def test_an_empty_array_has_no_graphs(tmp_path):
    (tmp_path / "none.json").write_text("[]")
    assert read_graphs(tmp_path / "none.json") == []
