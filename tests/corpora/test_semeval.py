from collections import Counter
from dataclasses import replace

import networkx as nx
import pytest

from hitachi_mrp.corpora import semeval
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.corpora.semeval import build, conversion
from hitachi_mrp.corpora.store import CorpusStore
from hitachi_mrp.corpora.ucca.archives import archive_graphs, wiki_split
from hitachi_mrp.errors import UnavailableError
from hitachi_mrp.frameworks.ucca.preprocess import serialise
from hitachi_mrp.scoring.semeval import score_semeval
from tests.models import blank_tagger


def is_one_tree(sentence):
    heads = [(-1 if token.head is None else token.head, place) for place, token in enumerate(sentence.tokens)]
    return nx.is_arborescence(nx.DiGraph(heads)) and [head for head, _ in heads].count(-1) == 1


def test_the_demo_has_trees_and_is_stored_with_them(tmp_path):
    corpus = semeval.demo()
    assert [len(part) for part in corpus.parts.values()] == [32, 8, 8, 8]
    assert [token.head for token in corpus.train[0].sentence.tokens] == [1, None, 3, 1, 5, 1, 1]
    CorpusStore(tmp_path / "demo").save(corpus)
    for name, part in corpus.parts.items():
        assert all(is_one_tree(example.sentence) for example in part)
        assert CorpusStore(tmp_path / "demo").examples(name, "ucca") == part


def test_a_corpus_without_heads_is_stored_without_the_field(tmp_path):
    """The feature cache is keyed by the stored sentences."""
    CorpusStore(tmp_path / "demo").save(replace(semeval.demo(), train=demo_examples("train")))
    assert b'"head"' not in (tmp_path / "demo" / "train" / "sentences.jsonl").read_bytes()


@pytest.mark.parametrize(("limit", "train"), [(None, [3, 4, 5, 6]), (2, [3, 5])])
def test_copies_leave_the_training_data_and_never_a_test_set(tmp_path, limit, train):
    graphs = [example.graphs["ucca"] for example in demo_examples("train")]
    main = build.Split("english-wiki", "en", [graphs[:7], [graphs[0]], [graphs[1], graphs[1]]])
    other = build.Split("french-20k", "en", [[graphs[3]], [graphs[4]], [graphs[2]]])
    with blank_tagger(tmp_path):
        corpus = build.assemble([main, other], limit)
    parts = [*corpus.parts.values(), corpus.own_tests["french-20k"]]
    found = [[graphs.index(example.graphs["ucca"]) for example in part] for part in parts]
    assert found == [train, [0], [0], [1, 1], [2]]
    report = corpus.report["sources"]["english-wiki"]
    assert report["removed"] == {"in the validation data": 1, "in a corpus's test split": 2}
    assert (report["split"]["train"], report["used"]["train"]) == (7, len(train))


def test_only_the_demo_needs_no_download(tmp_path, monkeypatch):
    monkeypatch.setenv("HITACHI_MRP_MIRROR", str(tmp_path))
    semeval.SOURCES["demo"].obtain()
    with pytest.raises(UnavailableError, match=r"has no .*German-20K"):
        semeval.SOURCES["german"].obtain()
    assert {name: len(each.digests()) for name, each in semeval.SOURCES.items()} == {
        "english": 3,
        "german": 1,
        "demo": 4,
    }


@pytest.mark.slow
def test_german_and_french_have_the_tasks_sizes_and_their_own_parsers(shared):
    for split, tag in ((build.german_20k(), "ART"), (build.french_20k(), "DET")):
        assert tuple(map(len, split.parts)) == semeval.PUBLISHED_SIZES[split.name]
        test = build.assemble([split], limit=15).test
        assert Counter(token.xpos for example in test for token in example.sentence.tokens)[tag] > 10
        for example in test:
            assert is_one_tree(example.sentence)
            assert serialise(example.sentence, example.graphs["ucca"]).primary


@pytest.mark.slow
@pytest.mark.parametrize(("name", "organisers"), [("wiki", 0.890), ("english-20k", 0.906)])
def test_the_round_trip_is_within_a_point_of_the_organisers(shared, name, organisers):
    parts = wiki_split() if name == "wiki" else [archive_graphs(conversion.GRAPHS)]
    gold = [graph for part in parts for graph in part]
    score = score_semeval(gold, map(conversion.round_trip, gold))
    assert score.rows["labeled primary"].f == pytest.approx(organisers, abs=0.01)
    assert score.categories["S"].system == 0


@pytest.mark.slow
def test_the_dependencies_agree_with_the_makers(shared):
    residual = {conversion.REMOTE: 78, conversion.OTHER_ROOT: 18, conversion.OTHER: 1}
    assert conversion.agreement() == conversion.Agreement(12638, 12544, 12563, 12541, residual)
