"""The one graph type that all frameworks share, as the MRP 2019 task defines it."""

from copy import copy
from dataclasses import dataclass, field
from textwrap import shorten
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import networkx

FRAMEWORKS = ("dm", "psd", "eds", "ucca", "amr")
"""The five frameworks of the 2019 task. A graph may name any other."""

Span = tuple[int, int]
"""Character positions in the text: the first, and one past the last."""

Value = str | bool | int | float


@dataclass
class Node:
    """A concept, a word or a unit. Its `anchors` are spans of its graph's text."""

    id: int
    label: str | None = None
    properties: list[tuple[str, Value]] = field(default_factory=list)  # AMR can repeat a name
    anchors: list[Span] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._graph_text: str | None = None  # its graph sets it

    @property
    def text(self) -> str | None:
        """The words under the anchors, with a space for each gap. It is None without anchors, as in AMR."""
        if not self.anchors or self._graph_text is None:
            return None
        pieces, position = [], min(self.anchors)[0]
        for start, end in sorted(self.anchors):
            pieces += [" " * (start > position), self._graph_text[max(start, position) : end]]
            position = max(position, end)
        return "".join(pieces)

    def get(self, name: str) -> str | None:
        """The first value of the property `name`, in any case: MRP 1.0's `carg` is MRP 1.1's `CARG`."""
        return next((str(value) for key, value in self.properties if key.lower() == name.lower()), None)


@dataclass
class Edge:
    """A directed edge between the nodes with these ids."""

    source: int
    target: int
    label: str | None = None
    normal: str | None = None  # AMR: the label that the edge has when reversed, if it is an inverse
    attributes: list[tuple[str, Value]] = field(default_factory=list)

    @property
    def is_remote(self) -> bool:
        return any(name == "remote" and str(value).lower() == "true" for name, value in self.attributes)


@dataclass(repr=False)
class Graph:
    """The meaning of one sentence in one framework. `tops` has node ids."""

    id: str
    framework: str
    text: str | None = None
    tops: list[int] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._share_text()  # pydantic sets the fields without `__setattr__`

    def __setattr__(self, name: str, value: Any) -> None:
        """Keep each node's `text` up to date. The nodes of a graph with another text are copied."""
        if name == "nodes" and any(node._graph_text not in (None, self.text) for node in value):
            value = list(map(copy, value))
        object.__setattr__(self, name, value)
        if name in ("text", "nodes"):
            self._share_text()

    def _share_text(self) -> None:
        for node in getattr(self, "nodes", ()):
            node._graph_text = self.text

    def __repr__(self) -> str:
        text = f" {shorten(self.text, 50, placeholder=' ...')!r}" if self.text else ""
        return f"<Graph {self.framework} {self.id!r}{text}: {len(self.nodes)} nodes, {len(self.edges)} edges>"

    def attach(self, node: Node) -> Node:
        """Append a node that has its id already."""
        node._graph_text = self.text
        self.nodes.append(node)
        return node

    def add_node(
        self,
        label: str | None = None,
        properties: list[tuple[str, Value]] | None = None,
        anchors: list[Span] | None = None,
    ) -> Node:
        """Append a node under the next free id."""
        free_id = max((node.id for node in self.nodes), default=-1) + 1
        return self.attach(Node(free_id, label, properties or [], anchors or []))

    def to_dict(self) -> dict[str, Any]:
        """The graph as the JSON object of the MRP format."""
        from hitachi_mrp.graphs.mrp import json_object

        return json_object(self)

    def to_penman(self) -> str:
        """The graph in PENMAN notation. That needs one top, a label on each node, and no part unconnected."""
        from hitachi_mrp.graphs.penman import encode

        return encode(self)

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """A copy whose nodes are the ids. The graph, its nodes and its edges keep their fields as data."""
        import networkx

        result = networkx.MultiDiGraph(
            id=self.id, framework=self.framework, text=self.text, tops=[*self.tops]
        )
        for node in self.nodes:
            properties, anchors = [*node.properties], [*node.anchors]
            result.add_node(node.id, label=node.label, properties=properties, anchors=anchors, text=node.text)
        for edge in self.edges:
            data = {"label": edge.label, "normal": edge.normal, "attributes": [*edge.attributes]}
            result.add_edge(edge.source, edge.target, **data)
        return result

    def _repr_svg_(self) -> str | None:
        """The picture that a notebook shows."""
        from hitachi_mrp.graphs.drawing import notebook_svg

        return notebook_svg(self)


def normal_role(role: str) -> str | None:
    """The role that an inverse role reverses. The task's data and scorer count `consist-of` as an inverse."""
    if role == "mod":
        return "domain"
    is_inverse = role.endswith("-of-of" if role.startswith("prep-") else "-of")  # not `prep-out-of`
    return role.removesuffix("-of") if is_inverse else None
