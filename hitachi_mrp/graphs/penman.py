"""AMR in PENMAN notation, read as the MRP 2019 task represents it."""

from collections.abc import Iterator

import penman
from penman.tree import Node as Branching

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.graph import Edge, Graph, Node


def decode(text: str, id: str, sentence_text: str | None) -> Graph:
    """Variables become nodes and constants properties. Edges keep the direction they are written in."""
    try:
        instances = list(_instances(penman.parse(text).node))
    except penman.DecodeError as error:
        raise UserError(f"graph {id} is not PENMAN: {error.message}") from None
    ids = {variable: index for index, (variable, _) in enumerate(instances)}
    if len(ids) < len(instances):
        raise UserError(f"graph {id} gives one variable to two nodes")
    graph = Graph(id, "amr", sentence_text, tops=[0])
    for variable, branches in instances:
        node = Node(ids[variable])
        graph.nodes.append(node)
        for written_role, target in branches:
            role = written_role.removeprefix(":")
            value = target[0] if isinstance(target, tuple) else target
            if value is None:
                raise UserError(f"graph {id} has nothing after {written_role}")
            if role == "/":
                node.label = value
            elif value in ids:
                graph.edges.append(Edge(node.id, ids[value], role, normal_role(role)))
            elif role != "wiki":  # the task leaves out wikification
                node.properties.append((role, value.removeprefix('"').removesuffix('"')))
        if node.label is None:
            raise UserError(f"graph {id} has a node without a concept")
    return graph


def normal_role(role: str) -> str | None:
    """The role that an inverse role reverses. The task's sample counts `consist-of` as an inverse."""
    if role == "mod":
        return "domain"
    if role.endswith("-of") and not role.startswith("prep-"):
        return role.removesuffix("-of")
    return None


def _instances(node: Branching) -> Iterator[Branching]:
    yield node
    for _, target in node[1]:
        if isinstance(target, tuple):
            yield from _instances(target)
