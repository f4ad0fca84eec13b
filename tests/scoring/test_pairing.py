"""Which graphs of two files are scored against each other, and what is mended first."""

import json
import re
from dataclasses import replace

import pytest

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Node
from hitachi_mrp.graphs.mrp import encode
from hitachi_mrp.scoring.pairing import same_sentence
from tests.scoring.commands import run, scored
from tests.scoring.graphs import graph

SENTENCES = {"a": ("Bees hum.", "hum-01", "bee"), "b": ("Cats nap.", "nap-01", "cat")}
SENTENCES["c"] = ("Dogs dig.", "dig-01", "dog")


def amr(order, ids=None, texts=True):
    blocks = []
    for at, key in enumerate(order):
        text, verb, noun = SENTENCES[key]
        comments = (f"# ::id {ids[at]}\n" if ids and ids[at] != " " else "") + f"# ::snt {text}\n" * texts
        blocks.append(f"{comments}(v / {verb} :ARG0 (n / {noun}))\n")
    return "\n".join(blocks)


@pytest.fixture
def smatch(tmp_path):
    def counts(gold, system, *options):
        result, warnings = scored(tmp_path, {"g.amr": gold, "s.amr": system}, "--metric", "smatch", *options)
        return tuple(result["amr"][key] for key in "gsc"), warnings

    return counts


@pytest.mark.parametrize(
    ("gold", "system"),
    [
        (amr("abc", "xyz"), amr("cab", "zxy", texts=False)),
        (amr("abc", "012"), amr("cab")),
        (amr("abc"), amr("cab", "123")),
        (amr("abc", "012"), amr("abc", texts=False)),
        (amr("abc", "2 1"), amr("cba", "1 2")),
        (amr("aba"), amr("aab")),
        (amr("abc"), amr("cab").replace(".", " .").lower()),
    ],
)
def test_graphs_pair_by_id_or_text_or_position(smatch, gold, system):
    assert smatch(gold, system) == ((12, 12, 12), "")


def test_ids_that_are_off_by_one_give_way_to_the_text(smatch):
    counts, warnings = smatch(amr("abc", "012"), amr("abc", "123"))
    assert counts == (12, 12, 12)
    assert re.search(r"another sentence .*: 2 \(amr 1, amr 2\)", warnings)


@pytest.mark.parametrize("ids", ["12", None])
def test_different_sentences_pair_only_on_request(smatch, ids):
    counts, warnings = smatch(amr("ab", ids), amr("ac", ids))
    assert (counts, "another sentence" in warnings) == ((8, 4, 4), True)
    counts, warnings = smatch(amr("ab", ids), amr("ac", ids), "--pair-by", "position")
    assert (counts, "their sentences differ" in warnings) == ((8, 8, 5), True)


def test_ids_on_both_sides_decide_unless_the_text_is_asked_for(smatch):
    counts, warnings = smatch(amr("ab", "1x"), amr("ab", "12"))
    assert (counts, "--pair-by text" in warnings) == ((8, 4, 4), True)
    assert smatch(amr("ab", "1x"), amr("ab", "12"), "--pair-by", "text") == ((8, 8, 8), "")


def test_files_that_share_no_id_pair_by_text_and_say_so(smatch):
    counts, warnings = smatch(amr("ab", "xy"), amr("ba", "12"))
    assert (counts, "paired by their text" in warnings) == ((8, 8, 8), True)


def test_a_skipped_sentence_shifts_nothing(smatch):
    assert smatch(amr("abc"), amr("ac"))[0] == (12, 8, 8)
    with pytest.raises(UserError, match="by position, as the files have 3 and 2 graphs"):
        smatch(amr("abc"), amr("ac", texts=False))


def test_a_broken_system_graph_is_named_and_keeps_its_place(smatch):
    broken = amr("abc", texts=False).replace("bee))", "bee)")
    counts, warnings = smatch(amr("abc"), broken)
    assert counts == (12, 8, 8)
    assert re.search(r"s\.amr, line \d: .*counts as an empty graph", warnings)
    with pytest.raises(UserError, match=r"g\.amr, line"):
        smatch(broken, amr("abc"))


def test_broken_lines_of_mrp_cost_only_their_own_tuples(tmp_path):
    gold = [graph("amr", "ab", id=each) for each in "123"]
    twice = graph("amr", [Node(0, "a"), Node(0, "b")], id="2")
    system = "\n".join([encode(gold[0])[:-5], encode(twice), encode(gold[2])])
    result, warnings = scored(tmp_path, {"g.mrp": gold, "s.mrp": system})
    assert (result["amr"]["null"], result["amr"]["all"]["c"]) == (2, 2)
    assert re.findall(r"s\.mrp, line (\d)", warnings) == ["1", "2"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("“Hi” (twice)", "`` hi '' -LRB- twice -RRB-", True),
        ("The café won't open.", "The cafe wo n't open", True),
        ("The colour of the sky is grey.", "The color of the sky is gray.", True),
        ("The old clock in the hall struck 11.", "The old clock in the hall struck 12.", False),
        (
            "The old clock in the long hall did strike.",
            "The old clock in the long hall did not strike.",
            False,
        ),
        ("Bees hum.", "Bees hug.", False),
    ],
)
def test_what_counts_as_one_sentence(one, other, same):
    assert same_sentence(one, other) == same


@pytest.mark.parametrize(
    ("text", "tokens", "words"),
    [
        ("“Bees” (all) hum.", "`` Bees '' -LRB- all -RRB- hum .", {1: "Bees", 6: "hum"}),
        ("Bees can't hum", "Bees ca n't hum", {1: "ca", 2: "n't"}),
        ("Well, Bees hum in the U.S.", "well , bees hum in the U.S. .", {2: "Bees", 6: "U.S."}),
        ("So, the programme shows a colour", "So , the program shows a color", {3: "programme", 6: "colour"}),
    ],
)
@pytest.mark.parametrize("metric", ["mrp", "sdp"])
def test_tokens_are_anchored_in_the_gold_text(tmp_path, text, tokens, words, metric):
    spans = [(text.index(word), text.index(word) + len(word)) for word in words.values()]
    nodes = [Node(at, "w", [], [span]) for at, span in enumerate(spans)]
    cells = dict(zip(words, ["w\t_\t+\t+\t_\t_", "w\t_\t-\t-\t_\tlink"], strict=True))
    rows = [
        f"{at + 1}\t{form}\t" + cells.get(at, "_\t_\t-\t-\t_\t_") for at, form in enumerate(tokens.split())
    ]
    files = {
        "g.mrp": [graph("dm", nodes, [(0, 1, "link")], [0], text)],
        "s.sdp": "\n".join(["#SDP 2015", "#g", *rows, ""]),
    }
    assert scored(tmp_path, files, "--metric", metric)[0]["macro"] == 1


def test_the_organisers_dm_sample_is_the_same_in_both_formats(tmp_path, shared):
    [folder] = (shared / "corpora/cfmrp/mtool").glob("*/data/sample/dm")
    files = {name: (folder / name).read_text(encoding="utf-8") for name in ("wsj.mrp", "wsj.sdp")}
    assert scored(tmp_path, files)[0]["macro"] == 1


def test_the_nodes_of_dm_are_in_the_order_of_the_text_unless_the_search_is_official(tmp_path):
    gold = graph("dm", [[(0, 4)], [(5, 8)]], text="Bees hum")
    files = {"g.mrp": [gold], "s.mrp": [replace(gold, nodes=gold.nodes[::-1])]}
    result, warnings = scored(tmp_path, files)
    assert (result["macro"], "order of the text" in warnings) == (1, True)
    assert scored(tmp_path, files, "--search", "official")[0]["macro"] == 0.5


@pytest.mark.parametrize("metric", ["mrp", "edm"])
def test_variable_properties_count_only_if_the_gold_mrp_has_them(tmp_path, metric):
    def gold(*properties):
        return [
            graph("eds", [Node(0, "named", [("carg", "Bo"), *properties], [(0, 2)])], tops=[0], text="Bo")
        ]

    def result(gold):
        native = '#g\n{x:\n x:named<0:2>("Bo"){x PERS 3, NUM sg}[]\n}\n'
        return scored(tmp_path, {"g.mrp": gold, "s.eds": native}, "--metric", metric)

    plain, warnings = result(gold())
    assert (plain["macro"], "keeps only carg" in warnings) == (1, True)
    properties = result(gold(("PERS", "3"), ("NUM", "pl")))[0]["eds"]["properties"]
    assert [properties[key] for key in "gsc"] == [3, 3, 2]


def test_wiki_is_left_out_with_a_note_or_counted(smatch):
    gold, system = (f'(r / river :wiki "{page}" :name (n / name :op1 "Aire"))' for page in ("Aire", "Ouse"))
    counts, warnings = smatch(gold, system)
    assert (counts, "--wiki counts it" in warnings) == ((5, 5, 5), True)
    assert smatch(gold, system, "--wiki") == ((6, 6, 5), "")


def test_either_file_can_be_standard_input(tmp_path):
    for files in ({"-": None, "a.amr": amr("ab")}, {"a.amr": amr("ab"), "-": None}):
        assert json.loads(run(tmp_path, "score", files, "--json", input=amr("ab")).stdout)["macro"] == 1
