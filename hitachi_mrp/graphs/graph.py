"""The one graph type that all frameworks share, as the MRP 2019 task defines it."""

from dataclasses import dataclass, field

FRAMEWORKS = ("dm", "psd", "eds", "ucca", "amr")
"""The five frameworks of the 2019 task. A graph may name any other."""

Span = tuple[int, int]
"""Character positions in the text: the first, and one past the last."""

Value = str | bool | int | float


@dataclass
class Node:
    id: int
    label: str | None = None
    properties: list[tuple[str, Value]] = field(default_factory=list)  # AMR can repeat a name
    anchors: list[Span] = field(default_factory=list)

    def get(self, name: str) -> str | None:
        """The first value of the property `name`, in any case: MRP 1.0's `carg` is MRP 1.1's `CARG`."""
        return next((str(value) for key, value in self.properties if key.lower() == name.lower()), None)


@dataclass
class Edge:
    source: int
    target: int
    label: str | None = None
    normal: str | None = None  # AMR: the label that the edge has when reversed, if it is an inverse
    attributes: list[tuple[str, Value]] = field(default_factory=list)

    @property
    def is_remote(self) -> bool:
        return any(name == "remote" and str(value).lower() == "true" for name, value in self.attributes)


@dataclass
class Graph:
    id: str
    framework: str
    text: str | None = None
    tops: list[int] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    def add_node(
        self,
        label: str | None = None,
        properties: list[tuple[str, Value]] | None = None,
        anchors: list[Span] | None = None,
    ) -> Node:
        """Append a node under the next free id."""
        free_id = max((node.id for node in self.nodes), default=-1) + 1
        self.nodes.append(Node(free_id, label, properties or [], anchors or []))
        return self.nodes[-1]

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
