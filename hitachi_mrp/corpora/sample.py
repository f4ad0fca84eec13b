"""The organisers' public sample and the LPPS test sentences, with companion data from spaCy."""

from collections.abc import Iterable

from hitachi_mrp.corpora.companion import annotate
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.graphs.mrp import read_mrp


def sample_examples() -> list[Example]:
    return _examples(graph for name in FRAMEWORKS for graph in read_mrp(fetch(source(f"sample-{name}"))))


def lpps_examples() -> list[Example]:
    return _examples(read_mrp(fetch(source("lpps"))))


def _examples(graphs: Iterable[Graph]) -> list[Example]:
    by_id: dict[str, dict[str, Graph]] = {}
    texts: dict[str, str] = {}
    for graph in graphs:
        by_id.setdefault(graph.id, {})[graph.framework] = graph
        texts.setdefault(graph.id, graph.text or "")
    return [Example(sentence, by_id[sentence.id]) for sentence in annotate(texts)]
