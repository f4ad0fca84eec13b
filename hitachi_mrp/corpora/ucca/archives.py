"""The UCCA authors' archives of XML files, which have tokens and no raw text.

Wiki comes as passages. They are split into sentences at paragraph ends, and at a full stop that closes a top
scene.
"""

from collections.abc import Sequence
from dataclasses import replace

import networkx as nx

from hitachi_mrp.corpora.converter import PLAIN, Converter
from hitachi_mrp.corpora.downloads import fetch_members, source
from hitachi_mrp.graphs import ucca_xml
from hitachi_mrp.graphs.graph import Graph, Span
from hitachi_mrp.graphs.tokens import anchored_tokens
from hitachi_mrp.graphs.validation import usable_graph
from hitachi_mrp.text.tagger import Tokenised, Word

WIKI_TRAIN, WIKI_DEVELOPMENT = 300, 34  # passages, in the order of their ids; the rest are the test split


_FINAL_MARKS = {".", "?", "!"}


def archive_graphs(archive: str, converter: Converter = PLAIN) -> list[Graph]:
    return converter.map(_decoded, list(fetch_members(source(archive)).values()), Graph)


def _decoded(texts: Sequence[str]) -> list[Graph]:
    return [usable_graph(entry) for text in texts for entry in ucca_xml.scan(text)]


def in_order(graphs: list[Graph]) -> list[Graph]:
    return sorted(graphs, key=lambda graph: int(graph.id))


def wiki_split(converter: Converter = PLAIN) -> list[list[Graph]]:
    """The sentences for training, development and testing."""
    passages = converter.map(_sentences, in_order(archive_graphs("ucca-wiki", converter)), list[Graph])
    test_start = WIKI_TRAIN + WIKI_DEVELOPMENT
    return [
        [replace(graph, id=f"wiki/{graph.id}") for passage in part for graph in passage]
        for part in (passages[:WIKI_TRAIN], passages[WIKI_TRAIN:test_start], passages[test_start:])
    ]


def _sentences(passages: Sequence[Graph]) -> list[list[Graph]]:
    return list(map(split_passage, passages))


def annotators_tokens(graph: Graph) -> Tokenised:
    return Tokenised(graph.id, graph.text or "", [Word(form, span) for span, form in anchored_tokens(graph)])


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
