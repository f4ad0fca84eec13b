"""The UCCA makers' archives of XML files, which have tokens and no raw text."""

from collections.abc import Sequence
from dataclasses import replace

from hitachi_mrp.corpora.converter import PLAIN, Converter
from hitachi_mrp.corpora.downloads import fetch_members, source
from hitachi_mrp.corpora.passages import split_passage
from hitachi_mrp.graphs import ucca_xml
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.tokens import anchored_tokens
from hitachi_mrp.graphs.validation import usable_graph
from hitachi_mrp.text.tagger import Tokenised, Word

WIKI_TRAIN, WIKI_DEVELOPMENT = 300, 34  # passages, in the order of their ids; the rest are the test split


def archive_graphs(archive: str, converter: Converter = PLAIN) -> list[Graph]:
    return converter.map(_decoded, list(fetch_members(source(archive)).values()), Graph)


def _decoded(texts: Sequence[str]) -> list[Graph]:
    return [usable_graph(entry) for text in texts for entry in ucca_xml.scan(text)]


def in_order(graphs: list[Graph]) -> list[Graph]:
    return sorted(graphs, key=lambda graph: int(graph.id))


def wiki_split(converter: Converter = PLAIN) -> list[list[Graph]]:
    """The sentences for training, development and testing."""
    passages = converter.map(_sentences, in_order(archive_graphs("ucca-wiki", converter)), list[Graph])
    test_start = WIKI_TRAIN + WIKI_DEVELOPMENT
    return [
        [replace(graph, id=f"wiki/{graph.id}") for passage in part for graph in passage]
        for part in (passages[:WIKI_TRAIN], passages[WIKI_TRAIN:test_start], passages[test_start:])
    ]


def _sentences(passages: Sequence[Graph]) -> list[list[Graph]]:
    return list(map(split_passage, passages))


def annotators_tokens(graph: Graph) -> Tokenised:
    return Tokenised(graph.id, graph.text or "", [Word(form, span) for span, form in anchored_tokens(graph)])
