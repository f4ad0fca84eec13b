"""Splits a UCCA passage into sentences: at paragraph ends, and at a full stop that closes a top scene."""

from dataclasses import replace

import networkx as nx

from hitachi_mrp.graphs.graph import Graph, Span

_FINAL_MARKS = {".", "?", "!"}


def split_passage(passage: Graph) -> list[Graph]:
    """Each sentence gets a root of its own, and loses its remote edges to other sentences."""
    text, [root] = passage.text or "", passage.tops
    tree = nx.DiGraph((edge.source, edge.target) for edge in passage.edges if not edge.is_remote)
    anchors = {node.id: node.anchors for node in passage.nodes}
    branches = []
    for child in tree[root]:
        units = {child, *nx.descendants(tree, child)}
        if spans := sorted(span for unit in units for span in anchors[unit]):
            branches.append((spans, units))
    branches.sort(key=lambda branch: branch[0])
    scenes = {edge.target for edge in passage.edges if edge.source == root and edge.label == "H"}

    sentences: list[Graph] = []
    kept: set[int] = set()
    last: Span = (0, 0)
    start, is_final = 0, False
    for place, (spans, units) in enumerate(branches):
        kept |= units
        last = max(last, spans[-1])
        following = branches[place + 1][0] if place + 1 < len(branches) else [(len(text), len(text))]
        if following[0][0] < last[1]:  # the next branch lies in a gap of this one
            continue
        closes_a_scene = bool(scenes & units) or (place > 0 and bool(scenes & branches[place - 1][1]))
        is_final |= text[last[0] : last[1]] in _FINAL_MARKS and closes_a_scene
        next_text = text[following[0][0] : following[-1][1]]
        ends_paragraph = not next_text or "\n" in text[last[1] : following[0][0]]
        if ends_paragraph or (is_final and not _closes(next_text, text[start : last[1]])):
            sentences.append(_part(passage, f"{passage.id}-{len(sentences) + 1}", kept, (start, last[1])))
            kept, start, is_final = set(), following[0][0], False
    return sentences


def _closes(mark: str, sentence: str) -> bool:
    """Whether a mark after the full stop still belongs to the sentence."""
    return mark in (")", "]", "”") or (mark == '"' and sentence.count('"') % 2 == 1)


def _part(passage: Graph, name: str, units: set[int], span: Span) -> Graph:
    start, end = span
    nodes = [node for node in passage.nodes if node.id in units or node.id in passage.tops]
    ids = {node.id: place for place, node in enumerate(nodes)}
    return Graph(
        name,
        "ucca",
        (passage.text or "")[start:end].replace("\n", " "),
        [ids[top] for top in passage.tops],
        [
            replace(node, id=ids[node.id], anchors=[(a - start, b - start) for a, b in node.anchors])
            for node in nodes
        ],
        [
            replace(edge, source=ids[edge.source], target=ids[edge.target])
            for edge in passage.edges
            if edge.source in ids and edge.target in ids
        ],
    )
