import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.mrp import decode, encode, read_mrp, scan, write_mrp

RECORD = {
    "id": "7",
    "flavor": 1,
    "framework": "ucca",
    "version": 1.0,
    "time": "1970-01-01",  # without a date, the official scorer skips the graph
    "input": "Zoë naps",
    "tops": [1],
    "nodes": [
        {
            "id": 0,
            "label": "nap",
            "properties": ["pos"],
            "values": ["VBZ"],
            "anchors": [{"from": 4, "to": 8}],
        },
        {"id": 1},
    ],
    "edges": [{"source": 1, "target": 0, "label": "P", "attributes": ["remote"], "values": [True]}],
}
GRAPH = Graph(
    "7",
    "ucca",
    "Zoë naps",
    [1],
    [Node(0, "nap", [("pos", "VBZ")], [(4, 8)]), Node(1)],
    [Edge(1, 0, "P", None, [("remote", True)])],
)


def line(**changes):
    return json.dumps(RECORD | changes, ensure_ascii=False)


def test_reads_version_1_0():
    assert decode(line(time="2019-06-23 (12:00)")) == GRAPH


def test_writes_version_1_0():
    assert json.loads(encode(GRAPH)) == RECORD


def test_version_0_9_calls_edge_attributes_properties():
    edge = {"source": 1, "target": 0, "label": "P", "properties": ["remote"], "values": [True]}
    assert decode(line(version=0.9, edges=[edge])) == GRAPH


def test_a_numeric_id_is_read_as_text():
    assert decode(line(id=7)) == GRAPH


@pytest.mark.parametrize("rest", ["", ', "tops": null, "nodes": null, "edges": null', ', "targets": ["dm"]'])
def test_absent_and_null_parts_are_empty(rest):
    assert decode(f'{{"id": "1", "framework": "dm"{rest}}}') == Graph("1", "dm")


@pytest.mark.parametrize(
    "form",
    ["{0}\n{0}\n", "{0}\n{0}", "\ufeff{0}\n{0}\n", "{0}\r\n{0}\r\n", "\n{0}\n \t\n\n{0}\n\n"],
    ids=["plain", "no final newline", "BOM", "CRLF", "blank lines"],
)
def test_files_as_editors_save_them(tmp_path, form):
    path = tmp_path / "graphs.mrp"
    path.write_bytes(form.format(line()).encode())
    assert read_mrp(path) == [GRAPH, GRAPH]


def test_equal_graphs_give_equal_gzipped_files(tmp_path):
    first, second = tmp_path / "a.mrp.gz", tmp_path / "b.mrp.gz"
    write_mrp(first, [GRAPH])
    write_mrp(str(second), [GRAPH])
    assert first.read_bytes() == second.read_bytes()
    assert first.read_bytes()[4:8] == bytes(4)  # the time stamp
    assert json.loads(gzip.decompress(first.read_bytes())) == RECORD
    assert read_mrp(str(first)) == [GRAPH]


@pytest.mark.parametrize(
    ("name", "end", "cause"), [("a.mrp.gz", -9, "cannot unpack"), ("a.mrp", None, "is gzipped")]
)
def test_a_gzipped_file_that_is_cut_short_or_misnamed_is_named(tmp_path, name, end, cause):
    (tmp_path / name).write_bytes(gzip.compress(line().encode())[:end])
    with pytest.raises(UserError, match=cause):
        read_mrp(tmp_path / name)


def test_unicode_line_separators_stay_inside_the_text(tmp_path):
    graphs = [Graph("1", "dm", "a\u2028b\x85c\rd\ne")]
    write_mrp(tmp_path / "graphs.mrp", graphs)
    assert read_mrp(tmp_path / "graphs.mrp") == graphs


@pytest.mark.parametrize(("encoding", "number"), [("latin-1", 2), ("utf-16", 1)])
def test_another_encoding_is_refused(tmp_path, encoding, number):
    path = tmp_path / "graphs.mrp"
    path.write_bytes(f"{line(input='plain')}\n{line()}\n".encode(encoding))
    with pytest.raises(UserError, match=rf"graphs\.mrp, line {number}: not UTF-8"):
        read_mrp(path)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (line()[:-9], "Invalid JSON"),
        ("[]", "not an MRP graph"),
        ('{"id": "1"}', "framework: Field required"),
        (line(nodes=[{"id": "first"}]), "nodes.0.id"),
        (line(nodes=[{"id": 0, "anchors": [{"from": 1}]}]), "anchors.0.to"),
        (line(nodes=[{"id": 0, "properties": ["a", "b"], "values": ["x"]}]), "2 names but 1 values"),
        (line(nodes=[{"id": 0}, {"id": 1}, {"id": 1}]), "one id to two nodes"),
        (line(tops=[5]), "node 5"),
        (line(edges=[{"source": 0, "target": 9}]), "node 9"),
    ],
    ids=lambda value: value[:24],
)
def test_an_error_is_one_line_with_the_file_the_line_and_the_cause(tmp_path, bad, cause):
    path = tmp_path / "graphs.mrp"
    path.write_text(f"{line()}\n\n{bad}\n", encoding="utf-8")
    with pytest.raises(UserError) as caught:
        read_mrp(path)
    (message,) = str(caught.value).splitlines()
    assert message.startswith(f"{path}, line 3: ")
    assert cause in message
    assert "line 1" not in message


@pytest.mark.parametrize(("name", "cause"), [("absent.mrp", "No such file"), ("", "Is a directory")])
def test_an_unreadable_path_is_named(tmp_path, name, cause):
    with pytest.raises(UserError) as caught:
        read_mrp(tmp_path / name)
    assert str(caught.value).startswith(f"cannot read {tmp_path / name}: {cause}")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "graphs.mrp"
    write_mrp(path, [GRAPH])
    with pytest.raises(UnicodeEncodeError):
        write_mrp(path, [Graph("1", "dm", "\ud800")])
    assert read_mrp(path) == [GRAPH]
    assert list(tmp_path.iterdir()) == [path]


@st.composite
def graphs(draw):
    names = st.none() | st.text(max_size=4)
    values = st.text(max_size=4) | st.booleans() | st.integers(-9, 9) | st.floats(-9, 9)
    pairs = st.lists(st.tuples(st.text(max_size=4), values), max_size=2)
    spans = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=2)
    ids = draw(st.lists(st.integers(0, 99), min_size=1, max_size=4, unique=True))
    ends = st.sampled_from(ids)
    nodes = [Node(each, draw(names), draw(pairs), draw(spans)) for each in ids]
    edges = draw(st.lists(st.builds(Edge, ends, ends, names, names, pairs), max_size=4))
    return Graph(
        draw(st.text(max_size=4)), "amr", draw(names), draw(st.lists(ends, max_size=2)), nodes, edges
    )


@given(graphs())
def test_any_graph_survives_writing_and_reading(graph):
    assert repr(vars(decode(encode(graph)))) == repr(vars(graph))  # == would take True for 1


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([RECORD] * 2),
        json.dumps([RECORD] * 2, indent=2),
        json.dumps([RECORD] * 2, indent=0),
        f"[\n{line()},\n{line()}\n]",
        json.dumps(RECORD, indent=4) + "\n" + json.dumps(RECORD, indent=0),
        f"{line()}\n\ufeff{line()}",
        f"{line()}\ufeff{line()}",
        line() * 2,
    ],
    ids=range(8),
)
def test_any_layout_of_json_is_read(text):
    assert [entry.graph for entry in scan(text)] == [GRAPH, GRAPH]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("end", ['"nodes": [', '"nodes": ', '"lab'])
def test_a_graph_that_is_cut_short_keeps_its_heading_and_hides_no_other(indent, end):
    whole = json.dumps(RECORD, indent=indent)
    broken, good = scan(whole[: whole.index(end) + len(end)] + "\n" + whole)
    assert (broken.graph, broken.id, broken.text, broken.framework, good.graph) == (
        None,
        "7",
        "Zoë naps",
        "ucca",
        GRAPH,
    )


def test_a_graph_needs_no_id_and_amr_may_list_no_anchors():
    (entry,) = scan('{"framework": "amr", "nodes": [{"id": 0, "anchors": []}]}')
    assert (entry.graph.id, entry.has_id, entry.problems) == ("1", False, [])
