"""`nlp.add_pipe("hitachi_mrp")`, with tiny random networks."""

import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from hitachi_mrp.graphs.validation import problems
from tests.models import blank_tagger, tiny_model
from tests.networks import tiny_pretrained

TEXT = "Owls hunt.\n\n  Ann's well-fed mice  hide!"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("component")
    with blank_tagger(folder / "cache"):
        yield str(tiny_model(folder / "model", ["dm", "ucca", "amr"], tiny_pretrained(folder)))


@pytest.fixture(scope="module")
def nlp(model):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("hitachi_mrp", config={"model": model})
    return pipeline


def graphs_of(doc):
    return [sentence._.graphs for sentence in doc.sents]


def anchors(graph):
    return sorted(span for node in graph.nodes for span in node.anchors)


def test_each_sentence_has_graphs_over_the_documents_tokens_and_offsets(nlp):
    doc = nlp(TEXT)
    assert [sentence.text.strip() for sentence in doc.sents] == ["Owls hunt.", "Ann's well-fed mice  hide!"]
    for sentence in doc.sents:
        graphs = sentence._.graphs
        assert {name: problems(graph) for name, graph in graphs.items()} == {"dm": [], "ucca": [], "amr": []}
        assert anchors(graphs["ucca"]) == [(t.idx, t.idx + len(t)) for t in sentence if not t.is_space]
        assert all(node.text == doc.char_span(*node.anchors[0]).text for node in graphs["dm"].nodes)
        assert graphs["amr"].text == sentence.text
    assert doc[1:3]._.graphs == {}


def test_the_documents_own_sentences_stand(nlp):
    doc = nlp(Doc(nlp.vocab, ["New York", "sleeps", ".", "Go"], sent_starts=[True, False, False, False]))
    [graphs] = graphs_of(doc)
    assert anchors(graphs["ucca"]) == [(0, 8), (9, 15), (16, 17), (18, 20)]


def test_saved_and_joined_documents_keep_their_graphs(nlp, tmp_path):
    doc = nlp(TEXT)
    [copy] = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    nlp.to_disk(tmp_path / "pipeline")
    assert graphs_of(copy) == graphs_of(doc) == graphs_of(spacy.load(tmp_path / "pipeline")(TEXT))
    joined = graphs_of(Doc.from_docs([nlp("Go."), doc]))
    assert anchors(joined[1]["ucca"]) == [(4, 8), (9, 13), (13, 14)]


def test_the_component_is_pickled_without_its_networks(nlp):
    doc, pickled = nlp(TEXT), pickle.dumps(nlp.get_pipe("hitachi_mrp"))
    assert len(pickled) < 1000 and graphs_of(pickle.loads(pickled)(nlp.make_doc(TEXT))) == graphs_of(doc)


def test_two_components_add_up(model):
    nlp = spacy.blank("en")
    for name in ("dm", "amr"):
        nlp.add_pipe("hitachi_mrp", name=name, config={"model": model, "frameworks": name})
    assert list(nlp("Owls hunt.")[:]._.graphs) == ["dm", "amr"]


def test_a_sentence_past_the_limit_costs_only_its_own_graphs(nlp):
    with pytest.warns(UserWarning, match="sentence 2 of a document has no graphs: a sentence of 601 tokens"):
        empty, blank, doc = nlp.pipe(["", " \n", "Go. " + "a " * 601])
    assert graphs_of(empty) == [] and graphs_of(blank) == [{}]
    assert [list(graphs) for graphs in graphs_of(doc)] == [["dm", "ucca", "amr"], []]


@pytest.mark.slow
def test_spacy_finds_it_without_an_import_and_can_fork_after_a_parse(model):
    program = f"""
import spacy, sys
nlp = spacy.blank("en")
assert "chainer" not in sys.modules
nlp.add_pipe("hitachi_mrp", config={{"model": {model!r}, "frameworks": ["dm"]}})
first = nlp("Owls hunt.")[:]._.graphs
print([doc[:]._.graphs == first for doc in nlp.pipe(["Owls hunt."] * 2, n_process=2, batch_size=1)], *first)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True, timeout=300)
        == "[True, True] dm\n"
    )
