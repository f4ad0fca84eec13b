"""Strips sense indices, so that `read-01` can be copied from "read", and restores them (section 7.1)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from hitachi_mrp.frameworks.amr.entities import anonymised_concept
from hitachi_mrp.frameworks.amr.roles import is_core, relation
from hitachi_mrp.graphs.graph import Graph

FIRST_SENSE = "-01"

_SENSE = re.compile(r"(?<=[^\W\d])-[0-9]{2,3}$")


def strip_senses(graph: Graph) -> Graph:
    return replace(graph, nodes=[replace(node, label=_lemma(node.label or "")) for node in graph.nodes])


def usual_senses(graphs: Iterable[Graph], with_arguments: bool | None = None) -> dict[str, str]:
    """Each lemma's most frequent concept, which may have no sense index. The lower index wins a tie.

    `with_arguments` counts only the nodes that have numbered arguments, or only those that have none.
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for graph in graphs:
        frames = _frames(graph)
        for node in graph.nodes:
            is_counted = with_arguments in (None, node.id in frames)
            if is_counted and node.label and not anonymised_concept(node.label):
                counts[_lemma(node.label)][node.label] += 1
    return {lemma: max(sorted(concepts), key=concepts.__getitem__) for lemma, concepts in counts.items()}


def restore_senses(
    graph: Graph, senses: Mapping[str, str], frame_senses: Mapping[str, str] | None = None
) -> None:
    """In place. An unseen lemma takes the first sense if it has numbered arguments, as only frames do."""
    frames = _frames(graph)
    names = {edge.target for edge in graph.edges if edge.label == "name"}
    for node in graph.nodes:
        lemma = node.label or ""
        if node.id in names:
            continue  # anonymisation hides most `name` nodes from the counts, which then favour `name-01`
        as_frame = (frame_senses or {}).get(lemma)
        if known := (as_frame if node.id in frames else None) or senses.get(lemma) or as_frame:
            node.label = known
        elif node.id in frames and not anonymised_concept(lemma) and not _SENSE.search(lemma):
            node.label = lemma + FIRST_SENSE


def _frames(graph: Graph) -> set[int]:
    return {head for head, role, _ in map(relation, graph.edges) if is_core(role)}


def _lemma(concept: str) -> str:
    return _SENSE.sub("", concept)
