"""UCCA from English Wikipedia and from the English Web Treebank's reviews."""

from dataclasses import replace

import conllu

from hitachi_mrp.corpora.companion import Tokenised, Word, tag
from hitachi_mrp.corpora.downloads import fetch, fetch_members, source
from hitachi_mrp.corpora.passages import split_passage
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.corpora.splits import divide
from hitachi_mrp.corpora.treebank import Treebank, examples_of
from hitachi_mrp.corpora.ucca_guidelines import to_later_guidelines
from hitachi_mrp.files import read_text
from hitachi_mrp.graphs import ucca_xml
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.tokens import tokenise, with_text
from hitachi_mrp.graphs.validation import usable_graph

WIKI_TRAIN, WIKI_DEVELOPMENT = 300, 34  # passages, in the order of their ids; the rest are the test split
STOPPING_SHARE = 0.3  # as in Appendix A


def wiki() -> Treebank:
    """Converted to the guidelines that the task follows. Its raw text is lost, so it keeps its tokens."""
    passages = sorted(_graphs("ucca-wiki"), key=lambda passage: int(passage.id))
    test_start = WIKI_TRAIN + WIKI_DEVELOPMENT
    train, development, test = map(
        _wiki_examples, (passages[:WIKI_TRAIN], passages[WIKI_TRAIN:test_start], passages[test_start:])
    )
    return Treebank("ucca-wiki", train, *divide(development, STOPPING_SHARE), test)


def web() -> Treebank:
    """Universal Dependencies supplies the raw text."""
    texts = {
        sentence.metadata["sent_id"].removeprefix("reviews-"): sentence.metadata["text"]
        for document in fetch_members(source("ud-ewt-reviews")).values()
        for sentence in conllu.parse(document, fields=["id"])
    }
    graphs = {graph.id: with_text(graph, texts[graph.id]) for graph in _graphs("ucca-ewt")}

    def listed(split: str) -> list[Example]:
        names = read_text(fetch(source(f"ucca-ewt-{split}"))).split()
        return examples_of([replace(graphs[name], id=f"ewt/{name}") for name in sorted(names)])

    return Treebank("ucca-ewt", listed("train"), *divide(listed("dev"), STOPPING_SHARE), listed("test"))


def _graphs(archive: str) -> list[Graph]:
    texts = fetch_members(source(archive)).values()
    return [usable_graph(entry) for text in texts for entry in ucca_xml.scan(text)]


def _wiki_examples(passages: list[Graph]) -> list[Example]:
    graphs = [replace(graph, id=f"wiki/{graph.id}") for each in passages for graph in split_passage(each)]
    pairs = zip(tag([_annotators_tokens(graph) for graph in graphs]), graphs, strict=True)
    return [Example(sentence, {"ucca": to_later_guidelines(graph, sentence)}) for sentence, graph in pairs]


def _annotators_tokens(graph: Graph) -> Tokenised:
    tokens = tokenise(graph, (anchor for node in graph.nodes for anchor in node.anchors))
    return Tokenised(graph.id, graph.text or "", [Word(form, span) for span, form in tokens])
