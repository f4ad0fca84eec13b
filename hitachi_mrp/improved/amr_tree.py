"""The switch `repaired_amr`. Section 7.3 chooses each node and each role on its own, so they can clash."""

import re
from collections.abc import Sequence

import numpy as np

from hitachi_mrp.frameworks.amr.entities import anonymised_concept
from hitachi_mrp.frameworks.amr.tree import TreeNode, is_constant, relation
from hitachi_mrp.graphs.graph import Edge

# Unlike "he" or "they", these seldom mean two people in one sentence.
_SPEECH_PARTICIPANTS = {"i", "you", "we"}
_NUMBERED_ROLE = re.compile(r"(ARG|op|snt)[0-9]+")


def with_merged_mentions(tree: Sequence[TreeNode]) -> list[TreeNode]:
    """Make each later mention of an entity, the speaker or the hearer a replica of the first."""
    first: dict[str, int] = {}
    merged = []
    for index, node in enumerate(tree):
        has_one_referent = node.label in _SPEECH_PARTICIPANTS or anonymised_concept(node.label)
        if has_one_referent and first.setdefault(node.label, index) != index:
            node = node._replace(antecedent=first[node.label])
        merged.append(node)
    return merged


def with_distinct_roles(
    tree: Sequence[TreeNode], probabilities: np.ndarray, roles: Sequence[str]
) -> list[TreeNode]:
    """Give no node a numbered role twice. The surer edge keeps it, and the other takes its next likeliest.

    `probabilities` has a row for each edge, in the order of the children. It is negative for a role that
    the edge cannot have. An edge keeps its role if no other is free.
    """
    repaired = list(tree)
    origins = [index if node.antecedent is None else node.antecedent for index, node in enumerate(tree)]
    fillers: dict[tuple[int, str], int | str] = {}
    for child in 1 + np.argsort(-probabilities.max(axis=1), kind="stable"):
        node, row = tree[child], probabilities[child - 1]
        if origins[node.parent] == origins[child]:
            continue  # a loop, which the graph will not have
        for role in (roles[index] for index in np.argsort(-row, kind="stable") if row[index] >= 0):
            head, plain, other = relation(Edge(origins[node.parent], origins[child], role))
            filler = node.label if is_constant(node.label) else other  # equal properties become one
            if not _NUMBERED_ROLE.fullmatch(plain) or fillers.setdefault((head, plain), filler) == filler:
                repaired[child] = node._replace(role=role)
                break
    return repaired
