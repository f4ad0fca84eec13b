"""What a format did not keep of a graph, found by reading the output back."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Edge, Graph, Value, normal_role
from hitachi_mrp.graphs.tokens import with_text
from hitachi_mrp.graphs.ucca_heads import descent


def losses(original: Graph, copy: Graph) -> list[str]:
    """The parts that differ. Node ids, order and the direction in which an edge is written do not count."""
    found = ["the id"] if copy.id != original.id else []
    if original.text and copy.text != original.text:
        is_respaced = "".join((copy.text or "").split()) == "".join(original.text.split())
        found.append("the spacing of the text" if is_respaced else "the text")
        with suppress(UserError):  # the anchors are then compared as they are
            copy = with_text(copy, original.text)
    if len(copy.nodes) != len(original.nodes):
        return [*found, "some nodes"]
    ours, theirs = _parts(original), _parts(copy)
    changed = [name for name in ours if ours[name] != theirs[name]]
    if not changed and original.framework == "ucca" and _nesting(original) != _nesting(copy):
        found.append("the nesting of some units")
    return found + [f"some {name}" for name in changed]


def _parts(graph: Graph) -> dict[str, Counter[Hashable]]:
    """Each part apart from the others, so that a changed label does not count as changed edges too."""
    return {
        "labels": Counter(node.label for node in graph.nodes),
        "properties": Counter(_pairs(node.properties) for node in graph.nodes if node.properties),
        "anchors": Counter(tuple(sorted(node.anchors)) for node in graph.nodes if node.anchors),
        "tops": Counter({None: len(graph.tops)}),
        "edges": Counter(_role(edge) for edge in graph.edges),
        "edge attributes": Counter(pair for edge in graph.edges for pair in _attributes(edge)),
    }


def _nesting(graph: Graph) -> Counter[Hashable]:
    """The edges between yields. A sum of hashes stands for a yield, so a deep graph takes linear time."""
    yields = {node.id: sum(hash(str(anchor)) for anchor in node.anchors) for node in graph.nodes}
    for unit, parent, _ in reversed(descent(graph)):
        if parent is not None:
            yields[parent] += yields[unit]
    return Counter((yields[edge.source], yields[edge.target], edge.label) for edge in graph.edges)


def _role(edge: Edge) -> str | None:
    return edge.normal or normal_role(edge.label or "") or edge.label


def _attributes(edge: Edge) -> list[tuple[str, str]]:
    pairs = [(name, value.lower()) for name, value in _pairs(edge.attributes)]
    return [pair for pair in pairs if pair != ("remote", "false")]


def _pairs(pairs: list[tuple[str, Value]]) -> tuple[tuple[str, str], ...]:
    return tuple(sorted((name, str(value)) for name, value in pairs))
