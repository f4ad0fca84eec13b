"""Reading profiles, and each way in which their graphs are taken back to ERG 1214."""

import gzip

import pytest
from delphin import tsdb
from delphin.codecs import simplemrs

from hitachi_mrp.corpora.open.redwoods import pinned_folder
from hitachi_mrp.corpora.redwoods import conversion, profiles
from hitachi_mrp.corpora.redwoods.erg_1214 import Predicates
from hitachi_mrp.corpora.redwoods.profiles import PlainText, read_profile
from hitachi_mrp.errors import UserError

RELATIONS = """item:
  i-id :integer :key
  i-input :string
  i-wf :integer

parse:
  parse-id :integer :key
  i-id :integer :key

result:
  parse-id :integer :key
  mrs :string
"""
SEMI = {
    "_in_p": ["p:e-u-i"],
    "_in_p_state": ["p_state:e-u-i"],
    "_in_p_temp": ["p_temp:e-u-i"],
    "_until_p": ["p:e-u-i"],
    "_until_x_h": ["x_h:e-h-h"],
    "_edge_n_1": ["n:x"],
    "_map_n_of": ["n_of:x-i"],
    "_tale_n_1": ["n:x"],
    "_tale_n_of": ["n_of:x-i"],
    "_unkind_a_1": ["a:e-p"],
    "_seem_v_to": ["v_to:e-u-h"],
    "_pm_x": ["x:i"],
    **{f"_{verb}_v_1": ["v:e-i"] for verb in ("sing", "hum")},
    **{f"_{noun}_n_1": ["n:x"] for noun in ("owl", "barn")},
}


def mrs(text, *predications, qeq=""):
    """Each predication is a predicate, the words that it lies on, and its roles. The top is h1."""
    written = []
    for predicate, words, roles in predications:
        span = f"{text.index(words)}:{text.index(words) + len(words)}" if words else "-1:-1"
        written.append(f"[ {predicate}<{span}> LBL: {roles.replace('=', ': ')} ]")
    return f"[ TOP: h0 RELS: < {' '.join(written)} > HCONS: < h0 qeq h1 {qeq} > ]"


def write_profile(folder, *items):
    """Each item is its input, whether it is grammatical, and its MRS or None."""
    folder.mkdir()
    (folder / "relations").write_text(RELATIONS)
    tables = {
        "item": [(n, text, well_formed) for n, (text, well_formed, _) in enumerate(items)],
        "parse": [(100 + n, n) for n in range(len(items))],
        "result": [(100 + n, item[2]) for n, item in enumerate(items) if item[2]],
    }
    for name, rows in tables.items():
        lines = "".join(tsdb.join(row) + "\n" for row in rows)
        (folder / f"{name}.gz").write_bytes(gzip.compress(lines.encode()))
    return folder


def outcomes(folder):
    return [conversion.convert(analysis, Predicates(SEMI)) for _, analysis in read_profile(folder)]


@pytest.fixture
def convert(tmp_path):
    def converted(text, *predications, qeq=""):
        folder = write_profile(tmp_path / "own", (text, 1, mrs(text, *predications, qeq=qeq)))
        [item] = outcomes(folder)
        return item

    return converted


def edges(item):
    labels = {node.id: node.get("carg") or node.label for node in item.eds.nodes}
    tops = {f"top {labels[top]}" for top in item.eds.tops}
    return tops | {f"{labels[edge.source]} {edge.label} {labels[edge.target]}" for edge in item.eds.edges}


def words(item):
    return [item.text[slice(*node.anchors[0])] for node in item.eds.nodes]


OWLS = ("_owl_n_1", "Owls", "h2 ARG0=x3")
SING = ("_sing_v_1", "sing", "h1 ARG0=e4 ARG1=x3")
FRAGMENT = "h1 ARG0=e2 ARG=x3"


def test_an_item_has_plain_text_and_the_types_of_unfilled_roles(convert):
    item = convert("⌊>Owls>⌋ sing.", OWLS, ("_sing_v_1", "sing", "h1 ARG0=e4 ARG1=x3 ARG2=p5"))
    assert (item.text, item.eds.text) == ("Owls sing.", "Owls sing.")
    assert words(item) == ["Owls", "sing."]
    assert edges(item) == {"top _sing_v_1", "_sing_v_1 ARG1 _owl_n_1"}
    assert item.variables == {0: {"ARG0": "x"}, 1: {"ARG0": "e", "ARG1": "x", "ARG2": "p"}}


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("⌊=Barn owls¦2=⌋", "Barn owls"),
        ("⌊•⌊#⌊>Owl>⌋s  hum , softly#⌋•⌋ ", "Owls hum, softly"),
        ("⌊λugle¦no¦Langλ⌋ is .5", "ugle is .5"),
    ],
)
def test_markup_is_stripped(marked, plain):
    assert PlainText(marked).text == plain


def test_a_skipped_item_has_a_reason(tmp_path):
    text = "Owls sing."
    good = mrs(text, OWLS, SING)
    folder = write_profile(
        tmp_path / "own",
        (text, 0, good),
        (text, 1, None),
        (text, 1, good[:40]),
        (text, 1, mrs(text, OWLS, OWLS, SING)),
        (text, 1, mrs(text, ("_owl_n_1", "", "h2 ARG0=x3"), SING)),
        ("Owls", 1, good),
        ("Owls ⌊×x^2×⌋", 1, good),
        (text, 1, mrs(text, ("quoted", "Owls", 'h1 ARG0=i3 CARG="⌊/Owls/⌋"'))),
        (text, 1, good),
    )
    *reasons, item = outcomes(folder)
    assert item.text == text
    assert reasons == [
        *("ungrammatical", "no result", "unreadable MRS", "ill-formed MRS", "invalid anchors"),
        *("invalid anchors", "formula or code", "analysis rests on markup"),
    ]


def test_escapes_are_undone(tmp_path):
    [(_, analysis)] = read_profile(write_profile(tmp_path / "own", ("owl@barn \\s\n", 1, None)))
    assert analysis == ("owl@barn \\s\n", True, None)


def essentials(decoded):
    tenses = {name: properties.get("TENSE") for name, properties in decoded.variables.items() if properties}
    rels = [(each.id, each.predicate, each.label, each.lnk, list(each.args.items())) for each in decoded.rels]
    return decoded.top, decoded.index, rels, decoded.hcons, {name: t for name, t in tenses.items() if t}


PLAIN_MRS = (
    "[ LTOP: h0 INDEX: e2 [ e SF: prop TENSE: past PROG: - ] RELS: < "
    '[ named<0:3> LBL: h4 CARG: "Ada" ARG0: x3 [ x NUM: sg ] ]  '
    "[ _sing_v_1<4:8> LBL: h1 ARG0: e2 ARG1: x3 ] > HCONS: < h0 qeq h1 > ICONS: < e2 topic x3 > ]"
)


@pytest.mark.parametrize(
    ("old", "new", "is_plain"),
    [
        ("Ada", "", True),
        ("Ada", "A ARG1: x9 > HCONS: <", True),
        ("_sing_v_1", "_Sing/VBD_u_unknown", True),
        ("Ada", r"A\"da", False),
        ("Ada", "A e2 [ e TENSE: fut ]", False),
        ("_sing_v_1", '"_sing_v_1_rel"', False),
        ("TENSE: past", "tense: PAST", False),
        ("ARG1: x3", "ARG1: X3", False),
    ],
)
def test_an_mrs_is_decoded_as_pydelphin_does_it(old, new, is_plain):
    text = PLAIN_MRS.replace(old, new)
    assert (profiles.decode_plain_mrs(text) is not None) == is_plain
    assert essentials(profiles.decode_mrs(text)) == essentials(simplemrs.decode(text))


def test_a_real_profile_is_in_the_plain_form(shared):
    texts = [analysis.mrs for _, analysis in read_profile(pinned_folder("hike")) if analysis.mrs]
    assert len(texts) > 300
    for text in texts:
        assert essentials(profiles.decode_plain_mrs(text)) == essentials(simplemrs.decode(text))


def test_a_profile_that_was_saved_on_windows_is_the_same(tmp_path):
    folder = write_profile(tmp_path / "own", *[("Owls sing.", 1, mrs("Owls sing.", OWLS, SING))] * 2)
    for path in folder.glob("*.gz"):
        text = gzip.decompress(path.read_bytes()).decode()
        path.write_bytes(gzip.compress(text.replace("\n", "\r\n\r\n").encode("utf-8-sig")))
    assert [name for name, _ in read_profile(folder)] == ["own/0", "own/1"]
    assert [item.text for item in outcomes(folder)] == ["Owls sing."] * 2


def test_a_folder_that_is_no_profile_is_refused(tmp_path):
    with pytest.raises(UserError, match="no `relations` file"):
        read_profile(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("result.gz", None),
        ("result.gz", b"plain"),
        ("item.gz", gzip.compress(b"0@\xff@1\n")),
        ("item.gz", gzip.compress(b"0\n")),
        ("item.gz", gzip.compress(b"0@Owls sing.@1\n")[:-9]),
        ("item.gz", gzip.compress(b"0@Owls sing.@1\r1@Owls hum.@1\r")),
        ("relations", b""),
        ("relations", b"no schema"),
    ],
    ids=["missing", "not gzip", "not UTF-8", "short row", "cut off", "CR only", "empty schema", "bad schema"],
)
def test_a_damaged_profile_is_refused(tmp_path, name, content):
    folder = write_profile(tmp_path / "own", ("Owls sing.", 1, mrs("Owls sing.", OWLS, SING)))
    (folder / name).unlink()
    if content is not None:
        (folder / name).write_bytes(content)
    with pytest.raises(UserError, match=r"^cannot read the profile .*own: .+$"):
        read_profile(folder)


@pytest.mark.parametrize(
    ("predicate", "signature", "word", "expected"),
    [
        ("more_comp", "ee", "taller", "comp"),
        ("_in_p_loc", "exx", "in", "_in_p"),
        ("_in_p_state", "eex", "in", "_in_p"),
        ("_in_p_temp", "eex", "in", "_in_p_temp"),
        ("_tale_n_of-about", "x", "tale", "_tale_n_1"),
        ("_tale_n_of-about", "xx", "tale", "_tale_n_of"),
        ("_newt_n_1", "x", "newts", "_newt_n_unknown"),
        ("_glum_a_1", "ee", "glumly", "_glumly_a_unknown"),
        ("_poppies/nns_u_unknown", "x", "poppies", "_poppy_n_unknown"),
        ("_trudged/vbd_u_unknown", "ex", "trudged", "_trudge_v_unknown"),
        ("_plodding/vbg_u_unknown", "ex", "plodding", "_plod_v_unknown"),
        ("_plod/vb_u_unknown", "ex", "plod", "_plod/vb_u_unknown"),
    ],
)
def test_predicates_get_their_old_names(predicate, signature, word, expected):
    assert Predicates(SEMI).name(predicate, signature, word) == expected


def test_a_verbal_conjunction_heads_its_phrase_and_takes_handles(convert):
    item = convert(
        "Owls sing and never hum",
        OWLS,
        SING,
        ("_and_c", "and", "h1 ARG0=e5 ARG1=e4 ARG2=e6"),
        ("neg", "never", "h1 ARG0=e7 ARG1=h8"),
        ("_hum_v_1", "hum", "h9 ARG0=e6 ARG1=x3"),
        qeq="h8 qeq h9",
    )
    assert {edge for edge in edges(item) if "_and_c" in edge} == {
        "top _and_c",
        "_and_c L-HNDL _sing_v_1",
        "_and_c R-HNDL neg",
    }
    assert item.variables[2] == {"ARG0": "e", "L-HNDL": "h", "L-INDEX": "e", "R-HNDL": "h", "R-INDEX": "e"}


def test_a_nominal_conjunction_takes_indices(convert):
    both = ("_and_c", "and", "h1 ARG0=x5 ARG1=x3 ARG2=x6")
    item = convert("Owls and barns", OWLS, both, ("_barn_n_1", "barns", "h7 ARG0=x6"))
    assert edges(item) == {"top _and_c", "_and_c L-INDEX _owl_n_1", "_and_c R-INDEX _barn_n_1"}


def test_the_last_numeral_heads_a_number(convert):
    item = convert(
        "two hundred Owls",
        ("card", "two", 'h4 ARG0=i5 ARG1=i6 CARG="2"'),
        ("card", "hundred", 'h7 ARG0=i8 ARG1=i9 CARG="100"'),
        ("times", "hundred", "h1 ARG0=e10 ARG1=x3 ARG2=h4 ARG3=h7"),
        ("_owl_n_1", "Owls", "h1 ARG0=x3"),
    )
    assert edges(item) == {"top _owl_n_1", "100 ARG1 _owl_n_1", "times ARG2 2", "times ARG3 100"}


def test_the_hour_heads_a_time_of_day(convert):
    item = convert(
        "six ten p.m.",
        ("unknown", "six ten p.m.", FRAGMENT),
        ("plus_c", "", "h4 ARG0=x3 ARG1=x5 ARG2=x6"),
        ("udef_q", "", "h7 ARG0=x3 RSTR=h8 BODY=h9"),
        ("minute_n", "", "h10 ARG0=x6"),
        ("basic_numbered_hour", "six", 'h11 ARG0=x5 CARG="6"'),
        ("card", "ten", 'h10 ARG0=i12 ARG1=x6 CARG="10"'),
        ("_pm_x", "p.m.", "h13 ARG0=x14 ARG1=x5"),
        qeq="h8 qeq h4",
    )
    assert [node.label for node in item.eds.nodes] == ["unknown", "numbered_hour", "minute", "_pm_x"]
    assert edges(item) == {"top unknown", "unknown ARG 6", "6 ARG1 10", "6 ARG2 _pm_x"}


def test_a_day_is_joined_to_its_month(convert):
    month, day = ("mofy", "May", 'h2 ARG0=x3 CARG="May"'), ("dofm", "sixth", 'h1 ARG0=x4 ARG1=x3 CARG="6"')
    assert edges(convert("May the sixth", month, day)) == {"top 6", "of_p ARG1 6", "of_p ARG2 May"}


def test_a_lone_modifier_modifies_the_unknown_event(convert):
    item = convert(
        "In barns",
        ("unknown", "In barns", "h1 ARG0=e2 ARG=u3"),
        ("_in_p_loc", "In", "h1 ARG0=e4 ARG1=i5 ARG2=x6"),
        ("_barn_n_1", "barns", "h7 ARG0=x6"),
    )
    assert edges(item) == {"top unknown", "_in_p ARG1 unknown", "_in_p ARG2 _barn_n_1"}


@pytest.mark.parametrize(
    ("text", "label"), [("in barns Owls sing", "_in_p_state"), ("Owls sing in barns", "_in_p")]
)
def test_only_a_fronted_preposition_is_static(convert, text, label):
    place = ("_in_p_state", "in ", "h1 ARG0=e5 ARG1=e4 ARG2=x6"), ("_barn_n_1", "barns", "h7 ARG0=x6")
    assert f"{label} ARG1 _sing_v_1" in edges(convert(text, OWLS, SING, *place))


def test_a_preposition_before_a_clause_is_a_subordinator(convert):
    clause = ("_until_p", "until", "h1 ARG0=e5 ARG1=e4 ARG2=h6"), ("_hum_v_1", "hum", "h7 ARG0=e8")
    item = convert("Owls sing until we hum", OWLS, SING, *clause, qeq="h6 qeq h7")
    assert {"top _until_x_h", "_until_x_h ARG1 _sing_v_1", "_until_x_h ARG2 _hum_v_1"} < edges(item)


def test_a_raising_verb_has_its_clause_second(convert):
    verbs = ("_seem_v_to", "seem", "h1 ARG0=e5 ARG1=h6"), ("_sing_v_1", "sing", "h7 ARG0=e4 ARG1=x3")
    item = convert("Owls seem to sing", OWLS, *verbs, qeq="h6 qeq h7")
    assert "_seem_v_to ARG2 _sing_v_1" in edges(item)
    assert item.variables[1] == {"ARG0": "e", "ARG1": "u", "ARG2": "h"}


def test_a_noun_that_had_no_complement_gets_a_preposition(convert):
    item = convert("edges of Owls", ("_edge_n_of", "edges", "h1 ARG0=x4 ARG1=x3"), OWLS)
    assert edges(item) == {"top _edge_n_1", "_of_p ARG1 _edge_n_1", "_of_p ARG2 _owl_n_1"}
    assert words(item) == ["edges", "Owls", "of"]


def test_a_noun_that_had_a_complement_takes_it(convert):
    noun, of = ("_map_n_of", "maps", "h1 ARG0=x4 ARG1=i5"), ("_of_p", "of", "h1 ARG0=e6 ARG1=x4 ARG2=x3")
    assert edges(convert("maps of Owls", noun, of, OWLS)) == {"top _map_n_of", "_map_n_of ARG1 _owl_n_1"}


def test_a_prefix_returns_to_its_stem(convert):
    kind = ("_kind_a_1", "unkind", "h1 ARG0=e4 ARG1=x3"), ("_un-_a_neg", "unkind", "h1 ARG0=i5 ARG1=e4")
    assert edges(convert("Owls are unkind", OWLS, *kind)) == {"top _unkind_a_1", "_unkind_a_1 ARG1 _owl_n_1"}


def test_anchors_take_in_punctuation_and_hyphenated_words_but_no_possessive(convert):
    item = convert(
        "(Owls' 3-barn), say",
        OWLS,
        ("poss", "'", "h1 ARG0=e4 ARG1=x5 ARG2=x3"),
        ("card", "3", 'h1 ARG0=e6 ARG1=x5 CARG="3"'),
        ("_barn_n_1", "barn", "h1 ARG0=x5"),
    )
    assert words(item) == ["(Owls", "'", "3-barn),", "3-barn),"]
    assert item.eds.nodes[2].properties == [("carg", "3-")]
