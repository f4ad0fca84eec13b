"""Compares our conversion to dependencies with that of the organisers."""

from collections import Counter
from dataclasses import dataclass, field

import conllu

from hitachi_mrp.corpora.downloads import Ingredients, fetch_members, source
from hitachi_mrp.corpora.ucca.archives import archive_graphs
from hitachi_mrp.graphs.bilexical import Dependency, Heads, from_dependencies, to_dependencies
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.tokens import anchored_tokens

GRAPHS, DEPENDENCIES = "ucca-english-20k", "ucca-english-20k-conllu"
INGREDIENTS = Ingredients(downloads=(GRAPHS, DEPENDENCIES))
REMOTE, OTHER_ROOT, OTHER = "heads a unit with a remote parent", "another scene is the root", "other"


@dataclass
class Agreement:
    """Counts of tokens."""

    tokens: int = 0
    heads: int = 0
    labels: int = 0
    both: int = 0
    residual: dict[str, int] = field(default_factory=dict)  # those that differ, by kind


def round_trip(graph: Graph) -> Graph:
    """What a perfect parser of primary dependencies would give."""
    spans = [span for span, _ in anchored_tokens(graph)]
    return from_dependencies(graph.id, graph.text or "", spans, to_dependencies(graph, spans))


def agreement() -> Agreement:
    """How well our dependencies agree with the corpus authors' CoNLL-U of English-20K."""
    tables = (table for text in fetch_members(source(DEPENDENCIES)).values() for table in conllu.parse(text))
    published = {table.metadata["sent_id"]: table for table in tables}
    found, residual = Agreement(), Counter[str]()
    for graph in archive_graphs(GRAPHS):
        spans = [span for span, _ in anchored_tokens(graph)]
        ours = to_dependencies(graph, spans)
        theirs = [
            Dependency(row["head"] - 1 if row["head"] else None, row["deprel"]) for row in published[graph.id]
        ]
        heads = Heads(graph, spans).token
        remote = {heads.get(edge.target) for edge in graph.edges if edge.is_remote}
        keeps_root = theirs[[each.head for each in ours].index(None)].head is None
        for token, (mine, other) in enumerate(zip(ours, theirs, strict=True)):
            found.tokens += 1
            found.heads += mine.head == other.head
            found.labels += mine.label == other.label
            found.both += mine == other
            if mine != other:
                residual[REMOTE if token in remote else OTHER if keeps_root else OTHER_ROOT] += 1
    found.residual = dict(residual.most_common())
    return found
