"""DM and PSD as tables of words, and the SDP format: a row for each token, a column for each predicate."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import (
    BYTE_ORDER_MARK,
    DEFAULTS,
    MAX_CHARACTERS,
    Entry,
    NotationError,
    Options,
    check_size,
    id_lines,
    read_entry,
)
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Value
from hitachi_mrp.graphs.tokens import joined_spans, tokenise

HEADER = "#SDP 2015"
EMPTY = "_"
COLUMNS = ("ID", "FORM", "LEMMA", "POS", "TOP", "PRED", "FRAME")
SYNTAX = "syntax"

_SURVEYED = 1000  # the graphs whose labels decide the framework, so that the rest can be streamed
_PRED = COLUMNS.index("PRED")
_ANY_HEADER = re.compile(r"#\s*SDP\s+20\d\d", re.IGNORECASE)
# Labels that only one kind of annotation has. Some kinds are listed so as not to be taken for another.
_TYPICAL_LABELS = {
    "dm": r"ARG[1-4]|BV|_\S+_c",
    "psd": r"[A-Z\d]+-arg|[A-Z]+\.member|RSTR|TWHEN|RHEM|PREC|MANN|ACMP|[CD]PHR|DIR[123]",
    "ucca": r"([ACDEFGHLNPQRSTU]|L[AR])([+|][A-Z])*|Terminal",
    SYNTAX: r"(nsubj\w*|[dip]?obj|det|case|a(dv)?mod|nmod|obl|aux|mark|cop|prep|SBJ|OBJ|[NP]MOD)(:.*)?",
    "": r"[a-z]+_(ARG\d|MOD)|([BI]-)?(ARG0|ARGM-.*|A\d|AM-.*)",  # Enju's PAS, and semantic roles
}


class Word(NamedTuple):
    """A row of a table, with `EMPTY` for what it does not give."""

    form: str
    lemma: str = EMPTY
    pos: str = EMPTY
    frame: str = EMPTY
    is_top: bool = False
    is_predicate: bool = False  # it has outgoing edges, or is a node without any edge
    heads: Sequence[tuple[int, str]] = ()  # the index of the word and the label, for each incoming edge


def scan(text: str, options: Options = DEFAULTS) -> Iterator[Entry]:
    """The file does not name its framework. If neither its labels nor the options do, it is left empty."""
    needs_frames = text.lstrip().startswith(HEADER)
    entries = (
        read_entry(number, line, block, partial(_decode, own_id, needs_frames))
        for number, (line, own_id, block) in enumerate(_blocks(text), start=1)
    )
    first = list(islice(entries, _SURVEYED))
    labels = Counter(edge.label or "" for entry in first if entry.graph for edge in entry.graph.edges)
    shown = shown_by(labels)
    for entry in chain(first, entries):
        entry.framework = choose_framework(shown if shown in ("dm", "psd") else "", options, entry)
        if entry.graph:
            entry.graph.framework = entry.framework
        yield entry


def encode(graph: Graph) -> str:
    words = to_words(graph)
    predicates = [place for place, word in enumerate(words) if word.is_predicate]
    if 2 * len(words) * len(predicates) > MAX_CHARACTERS:
        raise UserError(f"its table would pass the limit of {MAX_CHARACTERS:,} characters")
    rows = [f"#{_cell(graph.id)}"]
    for number, word in enumerate(words, start=1):
        flags = ("+" if flag else "-" for flag in (word.is_top, word.is_predicate))
        labels = dict(reversed(word.heads))
        arguments = (labels.get(predicate, EMPTY) for predicate in predicates)
        rows.append("\t".join([str(number), word.form, word.lemma, word.pos, *flags, word.frame, *arguments]))
    return "\n".join(rows) + "\n"


def to_words(graph: Graph) -> list[Word]:
    """Words that are not nodes get no lemma or tag, as the graph has none for them."""
    node_at = {}
    for node in graph.nodes:
        if not node.anchors:
            raise UserError(f"node {node.id} has no anchors")
        node_at[node.id] = min(start for start, _ in node.anchors), max(end for _, end in node.anchors)
    tokens = tokenise(graph, node_at.values())
    places = {span: place for place, (span, _) in enumerate(tokens)}
    heads: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for edge in graph.edges:
        heads[edge.target].append((places[node_at[edge.source]], _cell(edge.label)))
    sources, words = {edge.source for edge in graph.edges}, [Word(form) for _, form in tokens]
    for node in graph.nodes:
        place, is_top = places[node_at[node.id]], node.id in graph.tops
        # Only as a predicate does a node without edges differ from a word that is no node.
        is_predicate = node.id in sources or not (is_top or heads[node.id])
        lemma, pos, frame = map(_cell, (node.label, node.get("pos"), node.get("frame")))
        words[place] = Word(words[place].form, lemma, pos, frame, is_top, is_predicate, heads[node.id])
    return words


def add_words(graph: Graph, words: Sequence[Word], entry: Entry) -> Graph:
    """Make a node of each word that is a top or a predicate, or has a head. The text is the joined forms."""
    graph.text, drops_tags = " ".join(word.form for word in words), False
    for place, (word, span) in enumerate(zip(words, joined_spans(word.form for word in words), strict=True)):
        form, lemma, pos, frame, is_top, is_predicate, heads = word
        if heads or is_top or is_predicate:
            named = (("pos", pos), ("frame", frame))
            properties: list[tuple[str, Value]] = [(name, value) for name, value in named if value != EMPTY]
            graph.attach(Node(place, form if lemma == EMPTY else lemma, properties, [span]))
            graph.edges += [Edge(source, place, label) for source, label in heads]
            graph.tops += [place] * is_top
        elif not lemma == pos == frame == EMPTY:
            drops_tags = True
    if drops_tags:
        entry.notes.append("left out the lemmas and tags of words that are not nodes")
    return graph


def shown_by(labels: Mapping[str, int]) -> str:
    """The framework, or `SYNTAX`, that these counts of edge labels clearly show; otherwise nothing."""
    votes = {
        kind: sum(count for label, count in labels.items() if re.fullmatch(pattern, label))
        for kind, pattern in _TYPICAL_LABELS.items()
    }
    best = max(votes, key=votes.__getitem__)
    # Many schemes have a label of one letter, so those of UCCA must be the most.
    others = sum((labels if best == "ucca" else votes).values()) - votes[best]
    return best if votes[best] > (1 if best == "ucca" else 3) * others else ""


def choose_framework(shown: str, options: Options, entry: Entry) -> str:
    """The user may overrule the labels between DM and PSD, and is then told of it."""
    if {shown, options.framework} == {"dm", "psd"}:
        entry.notes.append(f"read as {options.framework}, though the edge labels are those of {shown}")
        return options.framework
    return shown or options.framework or options.default_framework


def split_row(line: str) -> list[str]:
    """The cells of a row. An editor may have padded them, or turned every tab into spaces."""
    if "\t" not in line:
        return line.split()
    return [cell.strip(" ") for cell in line.split("\t")] if " " in line else line.split("\t")


def _cell(value: str | None) -> str:
    return re.sub(r"[\t\n\r]", " ", value or "").strip(" ") or EMPTY


def _blocks(text: str) -> Iterator[tuple[int, str | None, str]]:
    """The first line, the id and the lines of each graph. It starts at its `#id` line or its first token."""
    lines = [line.strip(f" \t{BYTE_ORDER_MARK}") for line in text.split("\n")]
    starts: list[tuple[int, str | None]] = []
    comments: list[int] = []
    for at, line in enumerate([*lines, "1"]):
        if line.startswith("#"):
            comments += [] if _ANY_HEADER.fullmatch(line) else [at]
        elif line:
            is_first = line[:2] in ("1", "1\t", "1 ") or not starts
            if comments or is_first:
                ids = id_lines([lines[each] for each in comments])
                starts += [(comments[index], own_id) for index, own_id in ids.items()]
                starts += [(at, None)] * (is_first and not ids and at < len(lines))
                comments = []
    for (start, own_id), (end, _) in zip(starts, [*starts[1:], (len(lines), None)], strict=False):
        yield start + 1, own_id, "\n".join(lines[start:end])


def _decode(own_id: str | None, needs_frames: bool, block: str, entry: Entry) -> Graph:
    graph = entry.start(own_id, "")
    lines = {
        number: line for number, line in enumerate(block.split("\n"), start=1) if line and line[0] != "#"
    }
    check_size(graph.id, len(lines))
    rows = {number: split_row(line) for number, line in lines.items()}
    entry.is_joined = True
    if all(len(row) > _PRED for row in rows.values()):
        entry.text = " ".join(row[1] for row in rows.values())
    predicates = [place for place, row in enumerate(rows.values()) if row[_PRED : _PRED + 1] == ["+"]]
    width = len(COLUMNS) + len(predicates)
    if not needs_frames and all(len(row) == width - 1 for row in rows.values()):  # as in 2014
        for row in rows.values():
            row.insert(_PRED + 1, EMPTY)
    words = []
    for place, (number, row) in enumerate(rows.items(), start=1):
        if cause := _mistake(row, place, width):
            raise NotationError(f"graph {graph.id}: {cause}", number)
        _, form, lemma, pos, top, predicate, frame, *arguments = row
        heads = [pair for pair in zip(predicates, arguments, strict=True) if pair[1] != EMPTY]
        words.append(Word(form, lemma, pos, frame, top == "+", predicate == "+", heads))
    return add_words(graph, words, entry)


def _mistake(row: list[str], place: int, width: int) -> str | None:
    if len(row) != width:
        return (
            f"the row has {len(row)} tab-separated columns, not {width} "
            f"({' '.join(COLUMNS)}, and one for each of {width - len(COLUMNS)} predicates)"
        )
    if row[0] != str(place):
        return f"token {place} has the ID `{row[0]}`"
    if row[_PRED - 1] not in ("+", "-") or row[_PRED] not in ("+", "-"):
        return "TOP and PRED must be + or -"
    if "" in row:
        return f"column {row.index('') + 1} is empty; write {EMPTY} for no value"
    return None
