"""The metrics that need no node mapping, because they know a node by its place in the text.

- SDP (Oepen et al. 2014), for DM and PSD, counts dependencies between anchors, with one more for each top.
- EDM (Dridan and Oepen 2011), for EDS, counts tuples in which a node is the set of its characters.
- The MRP task's UCCA metric counts edges between yields. SemEval's is another metric, in `semeval`.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import compress
from typing import Any

from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.score import Counts, Rows, Score
from hitachi_mrp.scoring.tuples import characters, dominance, normalise

LabelCounts = dict[tuple[str, str], Counts]  # by `edges` or `nodes`, and label


class SdpScore(Score):
    HEADLINE = "labeled"

    def as_json(self) -> dict[str, Any]:
        """Each row also has `m`, the share of the graphs that match completely."""
        result = super().as_json()
        for row in self.rows:
            complete = [each.gold == each.system == each.correct for each in self.by_graph(row).values()]
            result[row]["m"] = sum(complete) / len(complete)
        return result


def score_sdp(gold: Iterable[Graph], system: Iterable[Graph]) -> SdpScore:
    return SdpScore.of(_sdp_rows, gold, system)


def labeled_dependencies(gold: Iterable[Graph], system: Iterable[Graph]) -> Counts:
    return score_sdp(gold, system).total()


def _sdp_rows(gold: Graph, system: Graph) -> Rows:
    sides = _dependencies(gold), _dependencies(system)
    return {
        "labeled": Counts.of(*sides),
        "unlabeled": Counts.of(*({ends for ends, _ in side} for side in sides)),
    }


def _dependencies(graph: Graph) -> set[tuple[Hashable, str | None]]:
    graph = normalise(graph)
    anchors = {node.id: tuple(node.anchors) for node in graph.nodes}
    virtual = {((None, anchors[top]), None) for top in graph.tops}
    return {*virtual, *(((anchors[edge.source], anchors[edge.target]), edge.label) for edge in graph.edges)}


def score_edm(gold: Iterable[Graph], system: Iterable[Graph]) -> Score:
    return Score.of(_edm_rows, gold, system)


def _edm_rows(gold: Graph, system: Graph) -> Rows:
    offered = _edm_tuples(system)
    rows = {kind: Counts.of(wanted, offered[kind]) for kind, wanted in _edm_tuples(gold).items()}
    return rows | {"all": sum(rows.values(), Counts())}


def _edm_tuples(graph: Graph) -> dict[str, set[tuple[Hashable, Hashable]]]:
    graph = normalise(graph)
    place = {node.id: characters(node.anchors, graph.text) for node in graph.nodes}
    return {
        "names": {(place[node.id], node.label) for node in graph.nodes if node.label is not None},
        "arguments": {((place[edge.source], place[edge.target]), edge.label) for edge in graph.edges},
        "tops": {(place[top], None) for top in graph.tops},
        "properties": {(place[node.id], pair) for node in graph.nodes for pair in node.properties},
    }


class UccaScore(Score):
    HEADLINE = "labeled all"

    def as_json(self) -> dict[str, Any]:
        """The official scorer's keys, which leave the pooling to the reader."""
        result = super().as_json()
        for group in ("labeled", "unlabeled"):
            result.get(group, {}).pop("all", None)
        return result


def score_ucca(gold: Iterable[Graph], system: Iterable[Graph]) -> UccaScore:
    return UccaScore.of(_ucca_rows, gold, system)


def labeled_yields(gold: Iterable[Graph], system: Iterable[Graph]) -> Counts:
    return score_ucca(gold, system).total()


def edge_rows(group: str, primary: Counts, remote: Counts) -> Rows:
    return {f"{group} primary": primary, f"{group} remote": remote, f"{group} all": primary + remote}


def _ucca_rows(gold: Graph, system: Graph) -> Rows:
    kinds = list(zip(_ucca_edges(gold), _ucca_edges(system), strict=True))
    labeled = (Counts.of(*sides) for sides in kinds)
    unlabeled = (Counts.of(*({ends for ends, _ in side} for side in sides)) for sides in kinds)
    return edge_rows("labeled", *labeled) | edge_rows("unlabeled", *unlabeled)


def _ucca_edges(graph: Graph) -> list[set[tuple[Hashable, str | None]]]:
    """The primary edges, and the remote ones."""
    graph = normalise(graph)
    own = [characters(node.anchors, graph.text) for node in graph.nodes]
    yields = {
        node.id: positions.union(*compress(own, below))
        for node, positions, below in zip(graph.nodes, own, dominance(graph).tolist(), strict=True)
    }
    kinds: list[set[tuple[Hashable, str | None]]] = [set(), set()]
    for edge in graph.edges:
        kinds[edge.is_remote].add(((yields[edge.source], yields[edge.target]), edge.label))
    return kinds


def label_counts(metric: str, gold: Graph, system: Graph) -> LabelCounts:
    """The counts of `sdp`, `edm` or `ucca` for each label. Only EDM sees the labels of nodes."""
    wanted, offered = (set(_labeled_tuples(metric, graph)) for graph in (gold, system))
    tallies = [
        Counter((kind, str(label)) for kind, _, label in side if label is not None)
        for side in (wanted, offered, wanted & offered)
    ]
    return {key: Counts(*(tally[key] for tally in tallies)) for key in tallies[0] | tallies[1]}


def _labeled_tuples(metric: str, graph: Graph) -> Iterator[tuple[str, Hashable, Hashable]]:
    """Each tuple's kind, place and label."""
    if metric == "sdp":
        yield from (("edges", *each) for each in _dependencies(graph))
    elif metric == "ucca":
        for is_remote, edges in enumerate(_ucca_edges(graph)):
            yield from (("edges", (ends, is_remote), label) for ends, label in edges)
    else:
        tuples = _edm_tuples(graph)
        yield from (("edges", *each) for each in tuples["arguments"])
        yield from (("nodes", *each) for each in tuples["names"])
