import conllu as library
import pytest
import typer
from typer.testing import CliRunner

from hitachi_mrp.cli.convert import convert
from hitachi_mrp.corpora.downloads import fetch_members, source
from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs import conllu
from hitachi_mrp.graphs.conversion import losses
from hitachi_mrp.graphs.formats import read_graphs
from hitachi_mrp.graphs.graph import Edge, Graph
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.graphs.validation import problems
from tests.graphs.notations import AWKWARD, RESERVED, SCRIPTS, isomorphic, mistakes, only_graph
from tests.graphs.test_bilexical import dependencies_of, graph_of, rebuilt

TABLE = """\
# format = ucca
# sent_id = 7
# text = Zoë tries to nap.
1	Zoë	_	Word	Word	_	2	A	2:A|4:A	_
2	tries	_	Word	Word	_	0	H	0:H	_
3	to	_	Word	Word	_	4	F	4:F	_
4	nap	_	Word	Word	_	2	A	2:A	_
5	.	_	Punctuation	Punctuation	_	2	U	2:U	_
"""


def test_a_table_is_read_with_its_remote_edge_and_written_back():
    (entry,) = conllu.scan(TABLE)
    expected = graph_of("Zoë tries to nap .", "H[A:Zoë P:tries A[F:to P:nap A*Zoë] U:.]")
    expected.nodes[4].anchors = [(16, 17)]
    assert (entry.graph.id, entry.graph.text, entry.notes) == ("7", "Zoë tries to nap.", [])
    assert isomorphic(entry.graph, expected)
    assert conllu.encode(entry.graph) == TABLE


@pytest.mark.parametrize("form", AWKWARD + RESERVED + SCRIPTS)
def test_any_form_survives(form):
    graph = rebuilt("w", dependencies_of("0:H"))
    graph.text, graph.nodes[0].anchors = form, [(0, len(form))]
    assert only_graph(conllu, conllu.encode(graph)) == graph


def test_sentences_need_no_blank_line_comments_or_tokens():
    bare = TABLE.split("nap.\n")[1]
    empty = conllu.encode(Graph("8", "ucca", "..."))
    entries = list(conllu.scan(f"{bare}{bare}{empty}\ufeff{TABLE}\n# the end\n"))
    found = [(entry.graph.id, len(entry.graph.nodes)) for entry in entries]
    assert found == [("1", 8), ("2", 8), ("8", 0), ("7", 8)]
    assert entries[0].graph.text == "Zoë tries to nap ."


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("tries\t_", "tries\ttry", "left out lemmas, tags and features"),
        ("0\tH\t0:H", "4\tP\t_", "cut a cycle of heads"),
        ("0:H", "0:H|4:A", "left out remote edges that repeat an edge, close a cycle or have no unit"),
        ("3\tto", "3-4\ttonap" + "\t_" * 8 + "\n3\tto", "left out multiword tokens and empty nodes"),
        ("5\t.", "4.1\tnap" + "\t_" * 8 + "\n5\t.", "left out multiword tokens and empty nodes"),
    ],
)
def test_what_is_left_out_or_mended_is_noted(old, new, note):
    (entry,) = conllu.scan(TABLE.replace(old, new))
    assert note in entry.notes
    assert problems(entry.graph) == []


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("4\tF\t", "4\tmark\t", 6, "`mark` is no UCCA category"),
        ("4\tF\t", "9\tF\t", 6, "from 0 to 5, not 9"),
        ("4\tF\t", "_\t_\t", 6, "from 0 to 5, not _"),
        ("4\tF\t", "four\tF\t", 6, "not CoNLL-U"),
        ("|4:A", "|9:A", 4, "from 0 to 5, not 9"),
        ("|4:A", "|A", 4, "DEPS is not a list"),
        ("3\tto", "4\tto", 6, "token 3 has the ID `4`"),
        ("3\tto", "3 to", 6, "10 columns with tabs between them, not 9"),
        ("3\tto", "3\t", 6, "column 2 is empty"),
        ("to nap.", "to nap. More", 1, "where the text has 'More'"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, line, cause):
    ((found, message),) = mistakes(conllu, TABLE.replace(old, new))
    assert found == line
    assert cause in message


def test_an_edge_without_a_category_cannot_be_written():
    graph = graph_of("go", "H:go")
    graph.edges[0].label = "a|b"
    with pytest.raises(UserError, match="has no category"):
        conllu.encode(graph)


def test_a_change_of_nesting_alone_is_a_loss():
    one, other = (graph_of("a b c", notation) for notation in ("H[A[E:a C:b] P:c]", "H[A:a P[E:b C:c]]"))
    assert losses(one, other) == ["the nesting of some units"]
    assert losses(one, one) == []


def test_convert_says_what_is_lost_and_a_folder_is_read_back(tmp_path):
    app = typer.Typer()
    app.command()(convert)
    write_mrp(tmp_path / "in.mrp", [graph_of("Ann glad", "H[A:Ann S:glad]")])
    (tmp_path / "tables").mkdir()
    arguments = [tmp_path / "in.mrp", "--to", "conllu", "--output", tmp_path / "tables" / "a.conllu"]
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert "conllu does not keep some edges: 1 graph" in result.stderr
    (graph,) = read_graphs(tmp_path / "tables")
    assert isomorphic(graph, graph_of("Ann glad", "H[A:Ann P:glad]"))


def test_the_makers_files_give_valid_graphs(shared):
    texts = fetch_members(source("ucca-english-20k-conllu")).values()
    assert [problems(only_graph(conllu, text)) for text in texts] == [[]] * 492


def table(*endings):
    """Rows for "Ann tries to nap", each with its HEAD, DEPREL and DEPS. A comma repeats the row."""
    forms, rows = ["Ann", "tries", "to", "nap"], []
    for place, ending in enumerate(endings, start=1):
        rows += [f"{place} {forms[place - 1]} _ X _ _ {each} _" for each in ending.split(", ")]
    return "\n".join(rows).replace(" ", "\t") + "\n"


@pytest.mark.parametrize(
    "endings",
    [
        ["_ _ 2:ARG1|4:ARG1", "_ _ 0:root", "_ _ _", "_ _ 2:ARG2"],
        ["2 nsubj 2:ARG1|4:ARG1", "0 root 0:root", "4 mark _", "2 xcomp 2:ARG2"],
        ["2 ARG1 2:ARG1|4:ARG1", "0 root 0:root", "4 ARG3 _", "2 ARG2 2:ARG2"],
        ["2 ARG1 4:ARG1", "0 root _", "_ _ _", "2 ARG2 _"],
        ["2 ARG1 _, 4 ARG1 _", "0 ROOT _", "2 orphan _", "2 ARG2 _"],
    ],
    ids=["DEPS alone", "beside a tree", "beside the input's heads", "further heads in DEPS", "repeated rows"],
)
def test_dm_is_read_as_parsers_write_it(endings):
    one, other = (entry.graph for entry in conllu.scan(table(*endings) + "\n" + table(*endings)))
    assert (one.framework, one.text, one.tops, other.edges) == ("dm", "Ann tries to nap", [1], one.edges)
    assert one.edges == [Edge(1, 0, "ARG1"), Edge(3, 0, "ARG1"), Edge(1, 3, "ARG2")]
    assert [(node.label, node.get("pos")) for node in one.nodes] == [
        ("Ann", "X"),
        ("tries", "X"),
        ("nap", "X"),
    ]


@pytest.mark.parametrize(
    ("label", "framework"),
    [
        ("A", "ucca"),
        ("ACT-arg", "psd"),
        ("CONJ.member", "psd"),
        ("_and_c", "dm"),
        ("LOC", ""),
        ("Agt", ""),
        ("ARG0", ""),
    ],
)
def test_only_clear_labels_show_the_framework(label, framework):
    assert only_graph(conllu, table(f"2 {label} _", "0 root _")).framework == framework


@pytest.mark.parametrize("framework", [None, "dm", "ucca"])
def test_a_treebank_gets_one_message(tmp_path, framework):
    (tmp_path / "ud.conllu").write_text(table("2 nsubj 2:nsubj", "0 root 0:root") * 3)
    with pytest.raises(UserError, match=r"ud\.conllu: it holds syntactic trees"):
        read_graphs(tmp_path / "ud.conllu", framework=framework)


def test_dm_is_written_with_every_edge_in_deps():
    graph = only_graph(conllu, table("_ _ 4:ARG1|2:ARG1", "_ _ 0:root", "_ _ _", "_ _ 2:ARG2"))
    (sentence,) = library.parse(conllu.encode(graph))
    assert [row["deps"] for row in sentence] == [
        [("ARG1", 2), ("ARG1", 4)],
        [("root", 0)],
        None,
        [("ARG2", 2)],
    ]


@pytest.mark.parametrize(("text", "is_joined"), [("Ann  tries", False), ("Anne tries", True)])
def test_dm_is_anchored_in_its_text_unless_the_tokens_differ(text, is_joined):
    (entry,) = conllu.scan(f"#7\n# text = {text}\n" + table("_ _ 2:ARG1", "_ _ 0:root"))
    assert (entry.id, entry.is_joined, bool(entry.notes)) == ("7", is_joined, is_joined)
    assert entry.graph.text[slice(*entry.graph.nodes[1].anchors[0])] == "tries"
