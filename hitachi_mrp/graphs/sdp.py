"""The SDP 2015 format of DM and PSD: a row for each token, a column for each predicate."""

import re
from collections.abc import Iterator

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import MAX_CHARACTERS, Entry, NotationError, check_size, read_entry
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Value
from hitachi_mrp.graphs.tokens import joined_spans, tokenise

HEADER = "#SDP 2015"
EMPTY = "_"
COLUMNS = ("ID", "FORM", "LEMMA", "POS", "TOP", "PRED", "FRAME")
_PRED = COLUMNS.index("PRED")
_TYPICAL_LABELS = {"dm": r"\t(ARG\d|BV)\b", "psd": r"\t((ACT|PAT)-arg|RSTR)\b"}


def scan(text: str) -> Iterator[Entry]:
    """The file does not name its framework. If its edge labels do not show it either, that is left empty."""
    shown = [name for name, labels in _TYPICAL_LABELS.items() if re.search(labels, text)]
    for line, block in _blocks(text):
        entry = read_entry(line, block, _decode)
        if entry.graph and len(shown) == 1:
            entry.graph.framework = shown[0]
        yield entry


def encode(graph: Graph) -> str:
    """Words that are not nodes get no lemma or tag, as the graph has none for them."""
    node_at = {}
    for node in graph.nodes:
        if not node.anchors:
            raise UserError(f"node {node.id} has no anchors")
        node_at[node.id] = min(start for start, _ in node.anchors), max(end for _, end in node.anchors)
    tokens = tokenise(graph, node_at.values())
    nodes = {node_at[node.id]: node for node in graph.nodes}
    labels = {(edge.source, edge.target): edge.label for edge in reversed(graph.edges)}
    sources, targets = {edge.source for edge in graph.edges}, {edge.target for edge in graph.edges}
    # Only as a predicate does a node without edges differ from a word that is no node.
    marked = sources | (set(node_at) - targets - set(graph.tops))
    predicates = sorted(marked, key=node_at.__getitem__)
    if 2 * len(tokens) * len(predicates) > MAX_CHARACTERS:
        raise UserError(f"its table would pass the limit of {MAX_CHARACTERS:,} characters")
    rows = [f"#{_cell(graph.id)}"]
    for number, (span, form) in enumerate(tokens, start=1):
        cells: list[str | None] = [None, None, "-", "-", None, *[None] * len(predicates)]
        if held := nodes.get(span):
            flags = ("+" if held.id in ids else "-" for ids in (graph.tops, marked))
            arguments = (labels.get((predicate, held.id)) for predicate in predicates)
            cells = [held.label, held.get("pos"), *flags, held.get("frame"), *arguments]
        rows.append("\t".join([str(number), form, *map(_cell, cells)]))
    return "\n".join(rows) + "\n"


def _cell(value: str | None) -> str:
    if not value:  # as nearly all of a table is
        return EMPTY
    return re.sub(r"[\t\n\r]", " ", value).strip(" ") or EMPTY


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """A graph starts at its `#id` line, so blank lines do not matter."""
    first = 0
    lines: list[str] = []
    for number, line in enumerate(text.split("\n"), start=1):
        line = "" if line.strip() == HEADER else line.strip(" \t")
        if line.startswith("#") or (line and not lines):
            if lines:
                yield first, "\n".join(lines)
            first, lines = number, [line]
        elif lines:
            lines.append(line)
    if lines:
        yield first, "\n".join(lines)


def _decode(block: str, entry: Entry) -> Graph:
    heading, *lines = block.split("\n")
    graph = Graph(heading[1:].strip(" "), "")
    if not heading.startswith("#") or not graph.id:
        raise UserError("not SDP 2015: a graph starts with a line `#ID`")
    rows = _rows(graph.id, lines)
    graph.text = " ".join(row[1] for row in rows)
    predicates = [place for place, row in enumerate(rows) if row[_PRED] == "+"]
    for place, (row, span) in enumerate(zip(rows, joined_spans(row[1] for row in rows), strict=True)):
        _, form, lemma, pos, top, predicate, frame, *arguments = row
        labelled = zip(predicates, arguments, strict=True)
        edges = [Edge(source, place, label) for source, label in labelled if label != EMPTY]
        named = (("pos", pos), ("frame", frame))
        properties: list[tuple[str, Value]] = [(name, value) for name, value in named if value != EMPTY]
        if edges or "+" in (top, predicate):
            graph.nodes.append(Node(place, form if lemma == EMPTY else lemma, properties, [span]))
            graph.edges += edges
            graph.tops += [place] * (top == "+")
        elif properties or lemma != EMPTY:
            entry.notes = ["left out the lemmas and tags of words that are not nodes"]
    return graph


def _rows(graph_id: str, lines: list[str]) -> list[list[str]]:
    numbered = [(number, line) for number, line in enumerate(lines, start=2) if line]
    check_size(graph_id, len(numbered))
    rows = [[cell.strip(" ") for cell in line.split("\t")] for _, line in numbered]
    predicates = sum(row[_PRED : _PRED + 1] == ["+"] for row in rows)
    for place, ((number, _), row) in enumerate(zip(numbered, rows, strict=True), start=1):
        if len(row) != len(COLUMNS) + predicates:
            cause = (
                f"the row has {len(row)} tab-separated columns, not {len(COLUMNS) + predicates} "
                f"({' '.join(COLUMNS)}, and one for each of {predicates} predicates)"
            )
        elif row[0] != str(place):
            cause = f"token {place} has the ID `{row[0]}`"
        elif not {row[_PRED - 1], row[_PRED]} <= {"+", "-"}:
            cause = "TOP and PRED must be + or -"
        elif "" in row:
            cause = f"column {row.index('') + 1} is empty; write {EMPTY} for no value"
        else:
            continue
        raise NotationError(f"graph {graph_id}: {cause}", number)
    return rows
