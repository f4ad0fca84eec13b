"""The organisers' public sample and the LPPS test sentences, with companion data from spaCy."""

from collections.abc import Iterable

from hitachi_mrp.corpora.converter import PLAIN, Converter
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.treebank import sentences_of
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.graphs.mrp import read_mrp
from hitachi_mrp.text.sentence import Example


def sample_examples(converter: Converter = PLAIN) -> list[Example]:
    graphs = (graph for name in FRAMEWORKS for graph in read_mrp(fetch(source(f"sample-{name}"))))
    return _examples(graphs, converter)


def lpps_examples(converter: Converter = PLAIN) -> list[Example]:
    return _examples(read_mrp(fetch(source("lpps"))), converter)


def _examples(graphs: Iterable[Graph], converter: Converter) -> list[Example]:
    by_id: dict[str, dict[str, Graph]] = {}
    for graph in graphs:
        by_id.setdefault(graph.id, {})[graph.framework] = graph
    firsts = [next(iter(each.values())) for each in by_id.values()]
    return [Example(sentence, by_id[sentence.id]) for sentence in sentences_of(firsts, converter)]
