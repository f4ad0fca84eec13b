"""The tuples that the MRP metric does not match, and where each is in the pictures of the two graphs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import networkx as nx

from hitachi_mrp.graphs.drawing.canvas import node_name
from hitachi_mrp.graphs.drawing.labels import anchored_text, shorten
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.scoring.mrp import align
from hitachi_mrp.scoring.score import Counts
from hitachi_mrp.scoring.tuples import KINDS, Fact, count_matches

LONGEST_NAME = 40


class Place(NamedTuple):
    part: str  # its name in the picture
    row: int  # of a label or a property, among those of its node
    words: str


class Difference(NamedTuple):
    mark: Literal["missing", "spurious", "wrong"]
    kind: str
    gold: Place | None
    predicted: Place | None


@dataclass(frozen=True)
class Differences:
    """A wrong tuple costs both recall and precision. A missing one costs recall, a spurious one precision."""

    counts: Counts
    found: list[Difference]
    partners: dict[str, str]  # the predicted node that each gold node is mapped to


def differences(gold: Graph, predicted: Graph) -> Differences:
    aligned = align(gold, predicted)
    ours, theirs = (
        _Side(gold, aligned.gold, aligned.gold_facts),
        _Side(predicted, aligned.system, aligned.system_facts),
    )
    mapping = aligned.mapping
    images = {
        fact: fact._replace(source=mapping.get(fact.source, -1), target=mapping.get(fact.target, -1))
        for fact in ours.facts
    }
    matched = set(images.values()) & set(theirs.facts)
    unclaimed = [fact for fact in theirs.facts if fact not in matched]
    questions = {fact: _question(fact) for fact in unclaimed}
    found = []
    for fact, image in images.items():
        if image in matched:
            continue
        question = _question(image)
        if rival := next((other for other in unclaimed if questions[other] == question), None):
            unclaimed.remove(rival)
            found.append(Difference("wrong", fact.kind, ours.place(fact), theirs.place(rival)))
        else:
            found.append(Difference("missing", fact.kind, ours.place(fact), None))
    found += [Difference("spurious", fact.kind, None, theirs.place(fact)) for fact in unclaimed]
    return Differences(
        sum(count_matches(ours.facts, theirs.facts, mapping).values(), Counts()),
        sorted(found, key=lambda difference: (KINDS.index(difference.kind), difference.mark)),
        {
            node_name(gold.nodes[one].id): node_name(predicted.nodes[other].id)
            for one, other in mapping.items()
        },
    )


def _question(fact: Fact) -> Fact:
    """What a tuple gives an answer to: all of it but the value."""
    is_named = fact.kind in {"properties", "attributes"} and isinstance(fact.content, tuple)
    return fact._replace(content=fact.content[-2] if is_named else None)  # type: ignore[index]


class _Side:
    """Normalising keeps the order of nodes, properties and edges, so a tuple leads back to what was drawn."""

    def __init__(self, graph: Graph, normal: Graph, facts: list[Fact]) -> None:
        self.graph, self.normal, self.facts = graph, normal, facts
        self.nodes = {node.id: node for node in graph.nodes}

    def place(self, fact: Fact) -> Place:
        node = self.graph.nodes[fact.source]
        part = node_name(node.id)
        match fact.kind:
            case "tops":
                return Place(f"top{node.id}", 0, self._name(node))
            case "labels":
                return Place(part, 0, node.label or "")
            case "anchors":
                quoted = f"“{anchored_text(node, self.graph.text)}”"
                return Place(part, 0, f"{node.label} {quoted}" if node.label else quoted)
            case "properties":
                row = [*map(tuple, self.normal.nodes[fact.source].properties)].index(fact.content)  # type: ignore[arg-type]
                name, value = node.properties[row]
                return Place(part, bool(node.label) + row, f"{self._name(node)}: {name} {value}")
        return self._edge_place(fact)

    def _edge_place(self, fact: Fact) -> Place:
        ends = self.graph.nodes[fact.source].id, self.graph.nodes[fact.target].id
        for index, (edge, normal) in enumerate(zip(self.graph.edges, self.normal.edges, strict=True)):
            if (normal.source, normal.target) != ends:
                continue
            remarks = {normal.label: ""} | {
                (normal.label, name, value): f": {name} {value}" for name, value in normal.attributes
            }
            if fact.content in remarks:
                source, target = (self._name(self.nodes[end]) for end in (edge.source, edge.target))
                words = f"{source} –{edge.label or ''}→ {target}{remarks[fact.content]}"
                return Place(f"e{index}", 0, words)
        raise LookupError(fact)

    @cached_property
    def _tree(self) -> nx.DiGraph:
        return nx.DiGraph([(edge.source, edge.target) for edge in self.graph.edges if not edge.is_remote])

    def _name(self, node: Node) -> str:
        """Its label, or its words. A UCCA unit has neither, and is named by the words under it."""
        if node.label or node.anchors:
            return shorten(node.label or anchored_text(node, self.graph.text), LONGEST_NAME)
        below = nx.descendants(self._tree, node.id) if node.id in self._tree else ()
        unit = Node(node.id, anchors=[anchor for key in below for anchor in self.nodes[key].anchors])
        return f"[{shorten(anchored_text(unit, self.graph.text), LONGEST_NAME)}]"
