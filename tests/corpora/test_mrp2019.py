"""Reading the licensed release, on a miniature of it."""

import json
import shutil
from dataclasses import replace

import pytest

from hitachi_mrp.corpora.lexicons import read_czengvallex
from hitachi_mrp.corpora.mrp2019 import Release
from hitachi_mrp.corpora.mrp2019.build import build_mrp2019
from hitachi_mrp.corpora.splits import appendix_a
from hitachi_mrp.errors import UserError
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.frameworks.sdp.codec import PsdCodec
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.graphs.mrp import encode
from tests.models import blank_tagger
from tests.releases import EVALUATION, HELD_OUT, TRAINING, VALLEX, append, udpipe, write_release

LONG = "la " * 601


@pytest.fixture(scope="module", autouse=True)
def tagger(tmp_path_factory):
    with blank_tagger(tmp_path_factory.mktemp("cache")):
        yield


def build(folder):
    return build_mrp2019(Release.find(folder), appendix_a(HELD_OUT))


def amr(name, text):
    return encode(Graph(name, "amr", text, [0], [Node(0, "sing-01")]))


def request(name, text, targets=("amr",)):
    return json.dumps({"id": name, "input": text, "targets": targets})


def test_validation_is_drawn_from_the_sentences_of_one_group(tmp_path):
    corpus = build(write_release(tmp_path))
    assert [list(example.graphs) for example in corpus.stopping] == [
        ["dm", "psd", "eds"],
        ["ucca"],
        ["ucca"],
        ["amr"],
    ]
    assert (len(corpus.train), len(corpus.tuning)) == (32, 4)
    assert sum(len(example.graphs) == 5 for example in corpus.train) == 10
    assert corpus.report == {"flaws": {"training": {}, "evaluation": {}}, "seen_in_evaluation": 0}


@pytest.mark.parametrize("as_conllu", [False, True])
def test_the_tokens_are_the_companion_datas(tmp_path, as_conllu):
    write_release(tmp_path / "mrp" / "2019", as_conllu=as_conllu)
    read = {e.sentence.id: e.sentence.tokens for part in build(tmp_path).parts.values() for e in part}
    assert read == {
        e.sentence.id: tuple(replace(token, entity="O") for token in e.sentence.tokens)
        for e, _ in TRAINING + EVALUATION
    }


def test_gold_graphs_are_found_by_their_content(tmp_path):
    write_release(tmp_path)
    first = EVALUATION[0][0].sentence
    append(tmp_path / "evaluation" / "tokens.mrp", [udpipe(first)])
    append(tmp_path / "evaluation" / "blanks.mrp", [encode(Graph(first.id, "dm", first.text))])
    append(tmp_path / "evaluation" / "._name.mrp", ["\0"])
    append(tmp_path / "evaluation" / ".backups" / "input-1.mrp", [request("new", "Hi.")])
    corpus = build(tmp_path)
    assert [e.graphs for e in corpus.test] == [{n: e.graphs[n] for n in names} for e, names in EVALUATION]
    assert corpus.unscored == []


def test_without_gold_graphs_each_target_is_still_asked_for(tmp_path):
    corpus = build(write_release(tmp_path, gold=False))
    assert corpus.test == []
    assert [tuple(example.graphs) for example in corpus.unscored] == [names for _, names in EVALUATION]


def test_flawed_training_data_is_counted(tmp_path):
    write_release(tmp_path)
    in_all, in_sdp = TRAINING[0][0], TRAINING[1][0]
    lines = [
        *(
            amr("long", LONG),
            amr("alone", "Birds sing."),
            amr("alone", "Birds sing."),
            amr("blank", " "),
            "{",
        ),
        amr("garbled", "Owls hoot."),
        amr("seen", EVALUATION[0][0].sentence.text.upper()),
        amr(in_sdp.sentence.id, "Spelled otherwise ."),
    ]
    append(tmp_path / "training" / "amr" / "more.mrp", lines)
    append(tmp_path / "companion" / "udpipe.mrp", [udpipe(replace(in_all.sentence, id="garbled"))])
    moved = replace(in_all.graphs["ucca"], id=in_sdp.sentence.id)
    append(tmp_path / "training" / "ucca" / "more.mrp", [encode(moved)])
    corpus = build(tmp_path)
    assert corpus.report["flaws"]["training"] == {
        "UCCA graphs left out as anchored in another text than their id has": 1,
        "AMR graphs left out as repeats of an id": 1,
        "AMR graphs left out as ill-formed": 1,
        "AMR graphs left out as unreadable": 1,
        "sentences left out as too long": 1,
        "sentences tagged by spaCy, as there is no companion entry": 2,
        "sentences tagged by spaCy, as the companion entry is unusable": 1,
    }
    assert corpus.report["seen_in_evaluation"] == 1
    assert len(corpus.train + corpus.stopping + corpus.tuning) == len(TRAINING) + 3


def test_a_gold_graph_of_another_text_is_counted(tmp_path):
    append(write_release(tmp_path) / "evaluation" / "input.mrp", [request("new", "Hi.", ["dm"])])
    graph = Graph("new", "dm", "Hello.", [0], [Node(0, "hello", anchors=[(0, 5)])])
    append(tmp_path / "evaluation" / "more.mrp", [encode(graph)])
    flaws = build(tmp_path).report["flaws"]["evaluation"]
    assert flaws["gold graphs scored although anchored in another text than input.mrp has"] == 1


def test_an_evaluation_sentence_over_the_limit_stays_without_its_tokens(tmp_path):
    append(write_release(tmp_path) / "evaluation" / "input.mrp", [request("long", LONG)])
    corpus = build(tmp_path)
    assert [(example.sentence.id, example.sentence.tokens) for example in corpus.unscored] == [("long", ())]
    assert corpus.report["flaws"]["evaluation"] == {"sentences given empty graphs as too long": 1}


@pytest.mark.parametrize(
    ("file", "line", "message"),
    [
        ("input.mrp", request("new", "Hi.", ["drg"]), "input.mrp, line 9: `targets` must name"),
        ("input.mrp", request(EVALUATION[0][0].sentence.id, "Hi."), "line 9: the id .* stands for another"),
        ("input.mrp", "{", "line 9: not the task's input"),
        ("mine.mrp", amr(EVALUATION[0][0].sentence.id, "Hi."), r"mine.mrp and .*name.mrp have different amr"),
        ("some/name.mrp", "{", "name.mrp, line 21: not an MRP graph"),
    ],
)
def test_a_flaw_that_would_falsify_the_scores_is_refused(tmp_path, file, line, message):
    append(write_release(tmp_path) / "evaluation" / file, [line])
    with pytest.raises(UserError, match=message):
        build(tmp_path)


def test_the_companion_data_of_other_sentences_is_refused(tmp_path):
    write_release(tmp_path)
    shutil.copy(tmp_path / "evaluation" / "udpipe.mrp", tmp_path / "companion")
    with pytest.raises(UserError, match=r"most dm, psd, eds, ucca, amr sentences .*companion\. For"):
        build(tmp_path)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(lambda text: "", "none with its id"), (lambda text: text.replace("\t", " "), "line 2: CoNLL-U has 10")],
)
def test_a_framework_without_its_companion_data_is_refused(tmp_path, damage, cause):
    path = write_release(tmp_path, as_conllu=True) / "companion" / "amr" / "all.conllu"
    path.write_text(damage(path.read_text()))
    append(tmp_path / "training" / "amr" / "more.mrp", [amr("alone", "Birds sing.")])
    with pytest.raises(UserError, match=f"most amr sentences have no usable companion entry .*{cause}"):
        build(tmp_path)


def test_every_framework_without_a_usable_graph_is_named(tmp_path):
    write_release(tmp_path)
    for path in (*tmp_path.glob("training/psd/*"), *tmp_path.glob("training/amr/*")):
        path.write_text("a pointer to a large file\n")
    with pytest.raises(UserError, match="training has no usable graph in psd, amr"):
        build(tmp_path)


@pytest.mark.parametrize("given", [".", "mrp", "mrp/2019"])
def test_the_release_is_found_at_any_level_of_its_archive_and_an_empty_file_is_missing(tmp_path, given):
    (write_release(tmp_path / "mrp" / "2019") / "evaluation" / "input.mrp").write_text("")
    assert Release.find(tmp_path / given).missing() == ["evaluation/input.mrp"]


def test_czengvallex_gives_the_psd_frames_their_required_arguments(tmp_path):
    (tmp_path / "vallex_en.xml").write_text(VALLEX)
    valency = read_czengvallex(tmp_path / "vallex_en.xml")
    assert valency == {"sell": {"ev-w9001f1": ["ACT", "PAT"], "ev-w9001f2": ["ACT"]}}
    selling = [TRAINING[0][0]]  # with the first frame, an ACT and a PAT
    lexicon = PsdCodec.fit(selling, Lexicons(valency=valency | {"nap": {"ev-w1f1": []}})).lexicon
    assert lexicon.choose("sell", "VBD", ["ACT-arg", "PAT-arg"]) == "ev-w9001f1"
    assert lexicon.choose("sell", "VBD", ["ACT-arg"]) == "ev-w9001f2"
    assert [lexicon.choose("nap", tag, []) for tag in ("VBZ", "NN")] == ["ev-w1f1", None]
    looser = PsdCodec.fit(selling, Lexicons(valency={"sell": {"ev-w9001f1": ["ACT"], "ev-w9001f2": ["ACT"]}}))
    assert looser.lexicon.choose("sell", "VBD", ["ACT-arg"]) == "ev-w9001f1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<a>\n<b></a>", "line 2: not XML"),
        ("<frames_pairs><body/></frames_pairs>", "has no English valency frames"),
        (VALLEX.replace("ev-w", "v-w"), "has no English valency frames"),
        ('<?xml version="1.0" encoding="unheard-of"?><a/>', "unknown encoding"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a/>', "declares XML entities"),
    ],
)
def test_another_file_than_czengvallex_is_refused(tmp_path, text, message):
    (tmp_path / "other.xml").write_text(text)
    with pytest.raises(UserError, match=message):
        read_czengvallex(tmp_path / "other.xml")
