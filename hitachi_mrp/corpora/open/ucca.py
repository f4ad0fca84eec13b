"""UCCA from English Wikipedia and from the English Web Treebank's reviews."""

from collections.abc import Sequence
from dataclasses import replace

import conllu

from hitachi_mrp.corpora.converter import PLAIN, Converter
from hitachi_mrp.corpora.downloads import fetch, fetch_members, source
from hitachi_mrp.corpora.open.sources import WHOLE, Slice
from hitachi_mrp.corpora.splits import divide
from hitachi_mrp.corpora.treebank import Treebank, examples_of
from hitachi_mrp.corpora.ucca.archives import annotators_tokens, archive_graphs, wiki_split
from hitachi_mrp.corpora.ucca.guidelines import to_later_guidelines
from hitachi_mrp.files import read_text
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.tokens import with_text
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.text.tagger import tag

STOPPING_SHARE = 0.3  # as in Appendix A


def wiki(converter: Converter = PLAIN) -> Treebank:
    """Wiki in the guidelines that the task follows. Its raw text is lost, so it keeps its tokens."""
    train, development, test = (
        converter.map(_wiki_examples, part, Example) for part in wiki_split(converter)
    )
    return Treebank("ucca-wiki", train, *divide(development, STOPPING_SHARE), test)


def web(part: Slice = WHOLE, converter: Converter = PLAIN) -> Treebank:
    graphs = web_graphs(converter)
    train, development, test = (
        # A share of none saves a download.
        examples_of(sample.of(web_split(graphs, split)), converter) if sample.share else []
        for split, sample in {"train": part.train, "dev": part.development, "test": part.test}.items()
    )
    return Treebank("ucca-ewt", train, *divide(development, STOPPING_SHARE), test)


def web_graphs(converter: Converter = PLAIN) -> dict[str, Graph]:
    """The reviews' graphs by id. Universal Dependencies supplies their raw text."""
    texts = {
        sentence.metadata["sent_id"].removeprefix("reviews-"): sentence.metadata["text"]
        for document in fetch_members(source("ud-ewt-reviews")).values()
        for sentence in conllu.parse(document, fields=["id"])
    }
    return {graph.id: with_text(graph, texts[graph.id]) for graph in archive_graphs("ucca-ewt", converter)}


def web_split(graphs: dict[str, Graph], split: str) -> list[Graph]:
    names = read_text(fetch(source(f"ucca-ewt-{split}"))).split()
    return [replace(graphs[name], id=f"ewt/{name}") for name in sorted(names)]


def _wiki_examples(graphs: Sequence[Graph]) -> list[Example]:
    pairs = zip(tag([annotators_tokens(graph) for graph in graphs]), graphs, strict=True)
    return [Example(sentence, {"ucca": to_later_guidelines(graph, sentence)}) for sentence, graph in pairs]
