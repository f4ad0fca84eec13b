"""What the official scorer does to a graph before any metric sees it."""

from dataclasses import replace

from hitachi_mrp.graphs.graph import Edge, Graph, Node, Span, Value, normal_role

SPACES = " \t\n\f"
PUNCTUATION = ".?!;,:“\"”‘'’()[]{}" + SPACES


def normalise(graph: Graph) -> Graph:
    """A copy in lower case, with trimmed anchors and no inverted edges."""
    nodes = [
        Node(node.id, _lower(node.label), _lower_pairs(node.properties), _trim(node.anchors, graph.text))
        for node in graph.nodes
    ]
    return replace(graph, nodes=nodes, edges=[_normalise_edge(edge) for edge in graph.edges])


def characters(anchors: list[Span], text: str | None) -> frozenset[int | Span]:
    """The positions under trimmed anchors, less the spaces. Without a text, the spans themselves."""
    if not text:
        return frozenset(anchors)
    return frozenset(at for start, end in anchors for at in range(start, end) if text[at] not in SPACES)


def _trim(anchors: list[Span], text: str | None) -> list[Span]:
    if not text:
        return anchors
    trimmed = []
    for start, end in anchors:
        start, end = max(start, 0), min(end, len(text))
        if start < end:
            start = end - len(text[start:end].lstrip(PUNCTUATION))
            end = start + len(text[start:end].rstrip(PUNCTUATION))
        trimmed.append((start, end))
    return trimmed


def _normalise_edge(edge: Edge) -> Edge:
    attributes = [pair for pair in _lower_pairs(edge.attributes) if pair != ("remote", "false")]
    if normal := edge.normal or normal_role(edge.label or ""):
        return Edge(edge.target, edge.source, normal.lower(), attributes=attributes)
    return Edge(edge.source, edge.target, _lower(edge.label), attributes=attributes)


def _lower(label: str | None) -> str | None:
    return None if label is None else label.lower()


def _lower_pairs(pairs: list[tuple[str, Value]]) -> list[tuple[str, Value]]:
    return [(name.lower(), str(value).lower()) for name, value in pairs]
