"""Reduces an MRS to an EDS that rules can edit, and that keeps the MRS's variable types."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from delphin import eds, mrs, variable

from hitachi_mrp.corpora.redwoods.profiles import PlainText
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Span

_type_of = cache(variable.type)


@dataclass(eq=False)
class Predication:
    label: str
    span: Span
    types: dict[str, str]  # by role, with ARG0 and the roles that nothing fills
    arguments: dict[str, "Predication"] = field(default_factory=dict, repr=False)
    carg: str | None = None
    scope: str = ""  # the MRS label, which a head shares with its modifiers

    @property
    def signature(self) -> str:
        """The variable types from ARG0 to the last numbered role that is filled."""
        last = max((int(role[3]) for role in self.arguments if role[3:].isdigit()), default=0)
        return "".join(self.types.get(f"ARG{number}", "u") for number in range(last + 1))

    def rename_roles(self, names: dict[str, str]) -> None:
        self.types = {names.get(role, role): kind for role, kind in self.types.items()}
        self.arguments = {names.get(role, role): target for role, target in self.arguments.items()}


@dataclass
class Semantics:
    text: str
    nodes: list[Predication]
    top: Predication | None

    def labelled(self, *labels: str) -> list[Predication]:
        return [node for node in self.nodes if node.label in labels]

    def incoming(self, target: Predication) -> Iterator[tuple[Predication, str]]:
        for node in self.nodes:
            yield from ((node, role) for role, each in list(node.arguments.items()) if each is target)

    def words(self, node: Predication) -> str:
        return self.text[node.span[0] : node.span[1]]

    def redirect(self, node: Predication, heir: Predication | None) -> None:
        """Whatever pointed to the node now points to its heir, or to nothing."""
        for source, role in self.incoming(node):
            if heir and heir is not source:
                source.arguments[role] = heir
            else:
                del source.arguments[role]
        if self.top is node:
            self.top = heir

    def drop_quantifier(self, node: Predication) -> None:
        for quantifier in [source for source, role in self.incoming(node) if role == "BV"]:
            self.remove(quantifier)

    def remove(self, node: Predication, heir: Predication | None = None) -> None:
        """Remove the node with its quantifier."""
        self.drop_quantifier(node)
        self.nodes = [each for each in self.nodes if each is not node]
        self.redirect(node, heir)

    def graph(self, graph_id: str) -> Graph:
        ids = {node: index for index, node in enumerate(self.nodes)}
        nodes = [
            Node(index, node.label, [] if node.carg is None else [("carg", node.carg)], [node.span])
            for node, index in ids.items()
        ]
        edges = [
            Edge(index, ids[target], role)
            for node, index in ids.items()
            for role, target in node.arguments.items()
        ]
        return Graph(graph_id, "eds", self.text, [ids[self.top]] if self.top else [], nodes, edges)


def from_mrs(source: mrs.MRS, plain: PlainText) -> Semantics:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", eds.EDSWarning)  # about a handle that leads nowhere, and so no edge
        reduced = eds.from_mrs(source, predicate_modifiers=True, unique_ids=False)
    nodes = {
        each.id: Predication(
            each.predicate,
            plain.moved((each.cfrom, each.cto)),
            {role: _type_of(value) for role, value in each.args.items() if role != mrs.CONSTANT_ROLE},
            carg=each.carg,
            scope=each.label,
        )
        for each in source.rels
    }
    for node in reduced.nodes:
        nodes[node.id].arguments = {role: nodes[target] for role, target in node.edges.items()}
        for role in node.edges:
            if role != eds.BOUND_VARIABLE_ROLE:
                nodes[node.id].types.setdefault(role, "u")  # a predicate modifier's edge is not in the MRS
    return Semantics(plain.text, list(nodes.values()), nodes.get(reduced.top))
