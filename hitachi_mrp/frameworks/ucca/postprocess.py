"""Builds a UCCA graph from predicted arcs (section 6.3), undoing the serialisation of section 6.1.

The paper adopts each arc on its own, so the primary edges need not form a tree. `tree` chooses ones that do.
"""

from collections.abc import Iterable, Mapping, Sequence

from networkx.utils import UnionFind

from hitachi_mrp.frameworks.ucca.preprocess import COMPOUND, JOINER
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Span
from hitachi_mrp.text.sentence import Sentence

LabelledArc = tuple[int, int, str]
"""Two places in the sequence of equation 21, and the label between them."""


def build_graph(
    sentence: Sentence,
    sequence: Sequence[int | None],
    tops: Iterable[int],
    primary: Sequence[LabelledArc],
    remote: Sequence[LabelledArc],
) -> Graph:
    """Merge the tokens that CT joins, and discard the non-terminals that are not tops and have no edge."""
    unit_of = units(len(sequence), primary)
    top_units = sorted({unit_of[top] for top in tops})
    edges = [*_edges(primary, unit_of, remote=False), *_edges(remote, unit_of, remote=True)]

    spans: dict[int, list[Span]] = {}  # one for each token, as in the gold graphs
    for place, position in enumerate(sequence):
        if position:  # neither <ROOT> nor a non-terminal
            spans.setdefault(unit_of[place], []).append(sentence.tokens[position - 1].span)
    kept = sorted({*spans, *top_units, *(edge.source for edge in edges), *(edge.target for edge in edges)})

    ids = {unit: number for number, unit in enumerate(kept)}
    for edge in edges:
        edge.source, edge.target = ids[edge.source], ids[edge.target]
    nodes = [Node(ids[unit], anchors=spans.get(unit, [])) for unit in kept]
    return Graph(sentence.id, "ucca", sentence.text, [ids[top] for top in top_units], nodes, edges)


def units(size: int, primary: Iterable[LabelledArc]) -> dict[int, int]:
    """For each place, the leftmost one that CT edges connect it to."""
    compounds = UnionFind(range(size))
    for source, target, label in primary:
        if label == COMPOUND:
            compounds.union(source, target)
    return {place: min(places) for places in compounds.to_sets() for place in places}


def _edges(arcs: Iterable[LabelledArc], unit_of: Mapping[int, int], remote: bool) -> list[Edge]:
    labels: dict[tuple[int, int], str] = {}
    for source, target, label in arcs:
        if unit_of[source] != unit_of[target]:
            labels.setdefault((unit_of[source], unit_of[target]), label)
    return [
        Edge(source, target, category, attributes=[("remote", True)] if remote else [])
        for (source, target), label in labels.items()
        for category in label.split(JOINER)
    ]
