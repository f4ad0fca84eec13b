"""What makes a graph ill-formed: general checks for any framework, and further ones for the five of 2019."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

import networkx as nx

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import Entry, one_line
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph

Item = TypeVar("Item", bound=Hashable)

LABELLED = ("dm", "psd", "eds", "amr")
ANCHORED = ("dm", "psd", "eds")
IDS_SHOWN = 8


def problems(graph: Graph) -> list[str]:
    """Every fault of the graph. Without a text, anchors are not checked against its length."""
    found = [*broken_references(graph), *_repeats(graph), *_missing_parts(graph), *_bad_anchors(graph)]
    if not graph.framework:
        found.append("the framework has no name")
    elif (name := graph.framework.strip().lower()) in FRAMEWORKS and name != graph.framework:
        found.append(f"the framework `{graph.framework}` should be written `{name}`")
    if not graph.nodes:
        if any(character.isalnum() for character in graph.text or ""):
            found.append("no nodes, though the text has words")
    elif graph.framework == "ucca":
        found += [*_one_top(graph), *_ucca(graph)]
    elif graph.framework == "amr":
        found += [*_one_top(graph), *_connected(graph)]
    return found


def file_problems(entries: Iterable[Entry]) -> Iterator[list[str]]:
    """The faults of each entry, with its place. An id may come once in each framework."""
    first_places: dict[tuple[str, str], str] = {}
    for entry in entries:
        found = entry.problems
        if graph := entry.graph:
            found = [*found, *problems(graph)]
            if entry.has_id:
                if earlier := first_places.get((graph.framework, graph.id)):
                    found.append(f"the same id as at {earlier}")
                first_places.setdefault((graph.framework, graph.id), entry.place)
            found = [f"{graph.framework} graph {graph.id}: {problem}" for problem in found]
        yield [f"{entry.place}: {problem}" for problem in found]


def fault(entry: Entry) -> str | None:
    """Why the entry's graph cannot be scored, drawn or converted. An ill-formed graph often can."""
    if entry.graph is None:
        return one_line(f"{entry.place}: {entry.problems[0]}")
    cause = next(broken_references(entry.graph), None)
    return cause and one_line(f"{entry.place}: graph {entry.graph.id}: {cause}")


def usable_graph(entry: Entry) -> Graph:
    """The entry's graph, or its fault as an error."""
    if (message := fault(entry)) or entry.graph is None:
        raise UserError(message)
    return entry.graph


def broken_references(graph: Graph) -> Iterator[str]:
    """The faults after which an id does not name one node. Nothing can work on such a graph."""
    for node_id in _repeated(node.id for node in graph.nodes):
        yield f"node {node_id} comes twice, which gives one id to two nodes"
    ids = {node.id for node in graph.nodes}
    for top in graph.tops:
        if top not in ids:
            yield f"a top is node {top}, which does not exist"
    for edge in graph.edges:
        for end in sorted({edge.source, edge.target} - ids):
            yield f"the edge from {edge.source} to {edge.target} needs node {end}, which does not exist"


def _repeats(graph: Graph) -> Iterator[str]:
    for top in _repeated(graph.tops):
        yield f"node {top} is listed as a top more than once"
    keys = ((edge.source, edge.target, edge.label, edge.is_remote) for edge in graph.edges)
    for source, target, label, _ in _repeated(keys):
        yield f"the {label or 'unlabelled'} edge from {source} to {target} comes more than once"


def _missing_parts(graph: Graph) -> Iterator[str]:
    for node in graph.nodes:
        if graph.framework in LABELLED and not node.label:
            yield f"node {node.id} has no label"
        if graph.framework in ANCHORED and not node.anchors:
            yield f"node {node.id} has no anchors"
    for edge in graph.edges:
        if graph.framework in FRAMEWORKS and not edge.label:  # DRG has edges without labels
            yield f"the edge from {edge.source} to {edge.target} has no label"


def _bad_anchors(graph: Graph) -> Iterator[str]:
    for node in graph.nodes:
        for start, end in node.anchors:
            anchor = f"the anchor {start}:{end} of node {node.id}"
            if start > end:
                yield f"{anchor} is reversed"
            elif start == end:
                yield f"{anchor} covers no characters"
            if min(start, end) < 0:
                yield f"{anchor} starts before the text"
            if graph.text is not None and max(start, end) > len(graph.text):
                yield f"{anchor} goes past the end of the text, which has {len(graph.text)} characters"


def _one_top(graph: Graph) -> Iterator[str]:
    tops = set(graph.tops)
    if len(tops) != 1:
        found = f"{len(tops)} tops ({_listed(tops)})" if tops else "no top"
        yield f"{found}; {graph.framework.upper()} needs exactly one"


def _ucca(graph: Graph) -> Iterator[str]:
    """Primary edges form a tree over anchored leaves. Parallel edges are one edge with several categories."""
    tree = _links(graph, remote=False)
    for node in graph.nodes:
        parents = list(tree.predecessors(node.id))
        if len(parents) > 1:
            yield f"node {node.id} has {len(parents)} primary parents ({_listed(parents)})"
        elif parents and node.id in graph.tops:
            yield f"node {node.id} is a top, but has the primary parent {parents[0]}"
        elif not parents and node.id not in graph.tops:
            yield f"node {node.id} has no primary parent, and is not the top"
        if not node.anchors and not tree.out_degree(node.id):
            yield f"node {node.id} is a leaf without anchors"
    links = _links(graph, remote=True)
    for ring in sorted(map(sorted, nx.strongly_connected_components(links))):
        if len(ring) > 1 or links.has_edge(ring[0], ring[0]):
            yield f"a cycle runs through {_nodes(ring)}"


def _connected(graph: Graph) -> Iterator[str]:
    parts = sorted(map(sorted, nx.weakly_connected_components(_links(graph, remote=True))))
    main = next((part for part in parts if graph.tops and graph.tops[0] in part), parts[0])
    for part in parts:
        if part is not main:
            yield f"disconnected: no edge joins {_nodes(part)} to the rest"


def _links(graph: Graph, remote: bool) -> nx.DiGraph:
    links = nx.DiGraph()
    links.add_nodes_from(node.id for node in graph.nodes)
    for edge in graph.edges:
        if edge.source in links and edge.target in links and (remote or not edge.is_remote):
            links.add_edge(edge.source, edge.target)
    return links


def _repeated(items: Iterable[Item]) -> list[Item]:
    return [item for item, count in Counter(items).items() if count > 1]


def _nodes(ids: list[int]) -> str:
    return f"{'node' if len(ids) == 1 else 'nodes'} {_listed(ids)}"


def _listed(ids: Iterable[int]) -> str:
    names = [str(each) for each in sorted(ids)]
    return ", ".join(names[:IDS_SHOWN] + ["..."] * (len(names) > IDS_SHOWN))
