"""The tuples that the MRP metric does not match, and where each is in the pictures of the two graphs."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import networkx as nx

from hitachi_mrp.graphs.drawing.canvas import node_name
from hitachi_mrp.graphs.drawing.labels import anchored_text, shorten
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.scoring.mrp import Search, align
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
    exact: bool  # if not, the search met its limit, and a better mapping may exist


def differences(gold: Graph, predicted: Graph, search: Search = "exact") -> Differences:
    aligned = align(gold, predicted, search)
    ours, theirs = (
        _Side(gold, aligned.gold, aligned.gold_facts),
        _Side(predicted, aligned.system, aligned.system_facts),
    )
    mapping = aligned.mapping
    _number_namesakes(ours, theirs, mapping)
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
            alike = ours.place(fact).words == theirs.place(rival).words  # as the same word elsewhere is
            found.append(Difference("wrong", fact.kind, ours.place(fact, alike), theirs.place(rival, alike)))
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
        aligned.exact,
    )


def _question(fact: Fact) -> Fact:
    """A tuple without its value. Two unmatched tuples that share it are one wrong answer."""
    is_named = fact.kind in {"properties", "attributes"} and isinstance(fact.content, tuple)
    return fact._replace(content=fact.content[-2] if is_named else None)  # type: ignore[index]


class _Side:
    """Normalising keeps the order of nodes, properties and edges, so a tuple leads back to what was drawn."""

    def __init__(self, graph: Graph, normal: Graph, facts: list[Fact]) -> None:
        self.graph, self.normal, self.facts = graph, normal, facts
        self.nodes = {node.id: node for node in graph.nodes}
        self.tree = nx.DiGraph([(edge.source, edge.target) for edge in graph.edges if not edge.is_remote])
        self.spans = {node.id: self._span(node) for node in graph.nodes}
        self.names = {node.id: self._plain_name(node) for node in graph.nodes}
        self.numbers: dict[int, str] = {}  # by id, what tells a node from others of its name

    def place(self, fact: Fact, with_offsets: bool = False) -> Place:
        node = self.graph.nodes[fact.source]
        part = node_name(node.id)
        match fact.kind:
            case "tops":
                return Place(f"top{node.id}", 0, self._name(node))
            case "labels":
                return Place(part, 0, (node.label or "") + self.numbers.get(node.id, ""))
            case "anchors":
                quoted = f"“{anchored_text(node, self.graph.text)}”"
                number = self.numbers.get(node.id, "")
                words = f"{node.label}{number} {quoted}" if node.label else quoted + number
                offsets = "".join(f" ⟨{start}:{end}⟩" for start, end in node.anchors if with_offsets)
                return Place(part, 0, words + offsets)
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

    def _name(self, node: Node) -> str:
        return self.names[node.id] + self.numbers.get(node.id, "")

    def _plain_name(self, node: Node) -> str:
        """A node is named by its label or its words. A UCCA unit has neither, so by the words under it."""
        if node.label:
            return shorten(node.label, LONGEST_NAME)
        words = shorten(
            anchored_text(Node(node.id, anchors=self.spans[node.id]), self.graph.text), LONGEST_NAME
        )
        return words if node.anchors else f"[{words or '∅'}]"

    def _span(self, node: Node) -> list[tuple[int, int]]:
        if node.label or node.anchors or node.id not in self.tree:
            return sorted(node.anchors)
        below = (self.nodes[key] for key in nx.descendants(self.tree, node.id))
        return sorted(anchor for each in below for anchor in each.anchors)


def _number_namesakes(gold: _Side, predicted: _Side, mapping: Mapping[int, int]) -> None:
    """Number the nodes that share a name, in text order, so that a name means one node in both graphs.

    A gold node and the node that it is mapped to count as one.
    """
    golds, answers = ([(side, node.id) for node in side.graph.nodes] for side in (gold, predicted))
    mapped = set(mapping.values())
    groups = [[node, answers[mapping[at]]] if at in mapping else [node] for at, node in enumerate(golds)]
    groups += [[node] for at, node in enumerate(answers) if at not in mapped]
    groups.sort(key=lambda group: group[0][0].spans[group[0][1]][:1])
    bearers: dict[str, list[list[tuple[_Side, int]]]] = defaultdict(list)
    for group in groups:
        for name in {side.names[key] for side, key in group}:
            bearers[name].append([(side, key) for side, key in group if side.names[key] == name])
    for namesakes in (each for each in bearers.values() if len(each) > 1):
        for number, group in enumerate(namesakes, start=1):
            for side, key in group:
                side.numbers[key] = f"#{number}"
