"""AMR's inverse roles, as the task's graphs mark them."""

import re

from hitachi_mrp.graphs.graph import Edge, normal_role


def inverse_role(role: str) -> str:
    """The role that says the same from the other end."""
    return normal_role(role) or ("mod" if role == "domain" else f"{role}-of")


def relation(edge: Edge) -> tuple[int, str, int]:
    """What an edge says, whichever way it is written."""
    role = edge.label or ""
    normal = normal_role(role)
    return (edge.target, normal, edge.source) if normal else (edge.source, role, edge.target)


def is_core(role: str) -> bool:
    return re.fullmatch(r"ARG\d", role) is not None
