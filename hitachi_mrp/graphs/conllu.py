"""Graphs in CoNLL-U.

UCCA is written as in SemEval-2019 task 1: primary edges in HEAD and DEPREL, and remote ones in DEPS.
DM and PSD have every edge in DEPS, and a top has the head 0, as SuPar reads and writes them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.bilexical import (
    PUNCTUATION,
    Dependency,
    Remote,
    from_dependencies,
    to_dependencies,
    to_remotes,
)
from hitachi_mrp.graphs.entries import (
    BYTE_ORDER_MARK,
    DEFAULTS,
    Entry,
    NotationError,
    Options,
    check_size,
    read_entry,
)
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.sdp import (
    EMPTY,
    SYNTAX,
    Word,
    add_words,
    choose_framework,
    shown_by,
    split_row,
    to_words,
)
from hitachi_mrp.graphs.tokens import anchored_tokens, joined_spans, with_text

_WORD, _MARK = TOKEN_TYPES = "Word", "Punctuation"
_CATEGORY = re.compile(r"[A-Z][\w+-]*")
# What the organisers' converter writes for a token that it could not attach.
_UNATTACHED = {"root": "H", "ROOT": "H", "punct": PUNCTUATION, "orphan": "F"}
_NO_EDGE = (EMPTY, "orphan")  # labels with which parsers fill the row of a word that has no head
_ID_LINE = re.compile(r"#\s*sent_id\s*=")
_DECLARATION = re.compile(r"#\s*(framework\s*=|format\s*=\s*(ucca|sdp|dm|psd))")
_FIRST_ROW = re.compile(r"1[\t -]")
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+\b")  # a multiword token or an empty node
_HEAD = re.compile(r"-?[0-9]{1,9}")
_DEPENDENCY = re.compile(r"([0-9]{1,9})(\.[0-9]+)?:(.+)")


class _Row(NamedTuple):
    line: int
    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    deprel: str
    deps: str
    misc: str


def scan(text: str, options: Options = DEFAULTS) -> Iterator[Entry]:
    """A comment or the edge labels show the framework. Failing those and the options, it is left empty."""
    blocks = list(_blocks(text))
    reader = _survey(blocks, options)
    if reader.shown == SYNTAX and not _DECLARATION.search(text):
        raise UserError("it holds syntactic trees, such as Universal Dependencies, and not semantic graphs")
    for number, (line, block) in enumerate(blocks, start=1):
        yield read_entry(number, line, block, reader.decode)


def encode(graph: Graph) -> str:
    is_ucca = graph.framework == "ucca"
    kind = {"format": "ucca"} if is_ucca else {"format": "sdp", "framework": graph.framework}
    comments = kind | {"sent_id": graph.id, "text": graph.text or ""}
    lines = [re.sub(r"[\n\r]", " ", f"# {key} = {value}") for key, value in comments.items() if value]
    rows = _ucca_rows(graph) if is_ucca else _sdp_rows(graph)
    lines += ["\t".join(map(str, (number, *row))) for number, row in enumerate(rows, start=1)]
    return "\n".join(lines) + "\n"


def _ucca_rows(graph: Graph) -> Iterator[tuple[str | int, ...]]:
    for edge in graph.edges:
        if not _CATEGORY.fullmatch(edge.label or ""):
            raise UserError(f"the edge from {edge.source} to {edge.target} has no category, such as A or P")
    tokens = anchored_tokens(graph) if graph.nodes else []
    spans = [span for span, _ in tokens]
    remotes: dict[int, str] = defaultdict(str)
    for each in to_remotes(graph, spans):
        remotes[each.dependent] += f"|{each.head + 1}:{each.label}"
    for place, (head, label) in enumerate(to_dependencies(graph, spans)):
        number, tag = 0 if head is None else head + 1, _MARK if label == PUNCTUATION else _WORD
        yield (
            tokens[place][1],
            EMPTY,
            tag,
            tag,
            EMPTY,
            number,
            label,
            f"{number}:{label}{remotes[place]}",
            EMPTY,
        )


def _sdp_rows(graph: Graph) -> Iterator[tuple[str | int, ...]]:
    """HEAD and DEPREL repeat the first edge. MISC has the frame, and marks a node that has no edge."""
    words = to_words(graph)
    sources = {head for word in words for head, _ in word.heads}
    for place, word in enumerate(words):
        heads = [(0, "root")] * word.is_top + sorted((head + 1, label) for head, label in word.heads)
        misc = [f"Frame={word.frame}"] * (word.frame != EMPTY)
        misc += ["Node=Yes"] * (word.is_predicate and place not in sources)
        first = heads[0] if heads else (EMPTY, EMPTY)
        deps = "|".join(f"{head}:{label}" for head, label in heads)
        yield word.form, word.lemma, word.pos, word.pos, EMPTY, *first, deps or EMPTY, "|".join(misc) or EMPTY


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """A sentence starts at its comments or at its first token, so blank lines do not matter."""
    first, has_id, has_words = 0, False, False
    lines: list[str] = []
    for number, line in enumerate(text.split("\n"), start=1):
        line = line.strip(f" \t{BYTE_ORDER_MARK}")
        is_comment = line.startswith("#")
        is_id = is_comment and bool(_ID_LINE.match(line))
        is_first = has_words and _FIRST_ROW.match(line) and split_row(line)[:2] != split_row(lines[-1])[:2]
        if is_first or (has_words and is_comment) or (has_id and is_id):
            yield first, "\n".join(lines)
            lines, has_id, has_words = [], False, False
        if line or lines:
            first = first if lines else number
            lines.append(line)
        has_id |= is_id
        has_words = has_words or (bool(line) and not is_comment and not _NOT_A_WORD.match(line))
    if has_id or any(line and not line.startswith("#") for line in lines):
        yield first, "\n".join(lines)


@dataclass(frozen=True)
class _Reader:
    """What only the whole file shows, and the reading of one sentence in that light."""

    options: Options
    shown: str  # by the edge labels
    uses_heads: bool  # whether HEAD and DEPREL hold edges of DM or PSD that DEPS does not repeat

    def decode(self, block: str, entry: Entry) -> Graph:
        lines = {number: line for number, line in enumerate(block.split("\n"), start=1) if line}
        pairs = (line[1:].partition("=") for line in lines.values() if line[0] == "#")
        comments = {key.strip(): value.strip() for key, _, value in pairs if value.strip()}
        # Converters from the SDP format keep its line `#ID`.
        heading = re.match(r"#([^\s=]*\d[^\s=]*)\n", block)
        own_id = comments.get("sent_id") or (heading[1] if heading else None)
        graph = entry.start(own_id, self._framework(comments, entry), text := comments.get("text"))
        lines = {number: line for number, line in lines.items() if line[0] != "#"}
        check_size(graph.id, len(lines))
        rows = [_row(number, line) for number, line in lines.items()]
        words = _words([row for row in rows if row.id.isdecimal() or not _NOT_A_WORD.fullmatch(row.id)])
        if sum(map(len, words)) < len(rows):
            entry.notes.append("left out multiword tokens and empty nodes")
        if text is None or any("-" in row.id for row in rows):
            entry.text, entry.is_joined = " ".join(row.form for row, *_ in words), True
        if graph.framework == "ucca":
            graph = _ucca_graph(graph.id, words, entry)
        else:
            add_words(graph, self._sdp_words(words, entry), entry)
        if entry.is_joined or text is None:
            return graph
        try:
            return with_text(graph, text)
        except UserError:
            if graph.framework == "ucca":
                raise
        # The tokens of DM and PSD do differ from their text: the Penn Treebank repeats the period of "U.S."
        entry.notes.append("left out `# text`, as it differs from the tokens")
        entry.is_joined = True
        return graph

    def _framework(self, comments: dict[str, str], entry: Entry) -> str:
        declared = comments.get("framework", comments.get("format", "")).lower()
        if "framework" in comments or declared in ("ucca", "dm", "psd"):
            return declared
        possible = ("dm", "psd") if declared == "sdp" else ("dm", "psd", "ucca")
        return choose_framework(self.shown if self.shown in possible else "", self.options, entry)

    def _sdp_words(self, words: list[list[_Row]], entry: Entry) -> list[Word]:
        edges, has_tree = [], False
        for rows in words:
            found = [pair for row in rows for pair in _deps(row, len(words))]
            for row in rows:
                if row.deprel not in _NO_EDGE and self.uses_heads:
                    found.append((_head(row.head, len(words), row.line), row.deprel))
                elif row.deprel not in _NO_EDGE and f"{row.head}:{row.deprel}" not in row.deps:
                    has_tree = True
            edges.append([pair for pair in sorted(set(found)) if pair[1] not in _NO_EDGE])
        if has_tree:
            entry.notes.append("left out HEAD and DEPREL, as the graph is in DEPS")
        sources, result = {head for pairs in edges for head, _ in pairs}, []
        for number, ((row, *_), pairs) in enumerate(zip(words, edges, strict=True), start=1):
            fields = dict(each.partition("=")[::2] for each in row.misc.split("|"))
            pos, frame = row.upos if row.xpos == EMPTY else row.xpos, fields.get("Frame") or EMPTY
            heads = [(head - 1, label) for head, label in pairs if head]
            is_predicate = number in sources or "Node" in fields
            result.append(Word(row.form, row.lemma, pos, frame, len(heads) < len(pairs), is_predicate, heads))
        return result


def _survey(blocks: list[tuple[int, str]], options: Options) -> _Reader:
    """A parser that fills DEPS leaves HEAD and DEPREL as they were in its input, so DEPS comes first."""
    rows = (split_row(line) for _, block in blocks for line in block.split("\n") if line[:1].isdecimal())
    basic, enhanced, repeats = Counter[str](), Counter[str](), False
    for (head, label, deps), count in Counter(tuple(row[6:9]) for row in rows if len(row) > 8).items():
        basic[label] += count
        for pair in deps.split("|") if deps != EMPTY else ():
            enhanced[pair.partition(":")[2]] += count
            repeats |= pair == f"{head}:{label}"
    has_deps = bool(enhanced)
    for label in (*_NO_EDGE, *_UNATTACHED):
        del basic[label], enhanced[label]
    uses_heads = not has_deps or (not repeats and shown_by(basic) in ("dm", "psd", "ucca"))
    return _Reader(options, shown_by(basic + enhanced if uses_heads else enhanced), uses_heads)


def _row(number: int, line: str) -> _Row:
    cells = split_row(line)
    if len(cells) != 10:
        raise NotationError(f"CoNLL-U has 10 columns with tabs between them, not {len(cells)}", number)
    if "" in cells:
        raise NotationError(f"column {cells.index('') + 1} is empty; write _ for no value", number)
    return _Row(number, *cells)


def _words(rows: list[_Row]) -> list[list[_Row]]:
    """The rows of each word. HanLP repeats a word's row for each of its heads."""
    words: list[list[_Row]] = []
    for row in rows:
        if row.id == str(len(words) + 1):
            words.append([row])
        elif words and (row.id, row.form) == (words[-1][0].id, words[-1][0].form):
            words[-1].append(row)
        else:
            raise NotationError(f"token {len(words) + 1} has the ID `{row.id[:40]}`", row.line)
    return words


def _deps(row: _Row, count: int) -> Iterator[tuple[int, str]]:
    for pair in row.deps.split("|") if row.deps != EMPTY else ():
        if not (parts := _DEPENDENCY.fullmatch(pair)):
            raise NotationError("DEPS is not a list such as 2:A|7:A", row.line)
        if not parts[2]:  # the head is no empty node
            yield _head(parts[1], count, row.line), parts[3]


def _head(cell: str, count: int, line: int) -> int:
    if cell != EMPTY and not _HEAD.fullmatch(cell):
        raise NotationError(f"not CoNLL-U (the head `{cell[:40]}` is no number)", line)
    if cell == EMPTY or not 0 <= int(cell) <= count:
        raise NotationError(f"a head must be from 0 to {count}, not {cell}", line)
    return int(cell)


def _ucca_graph(graph_id: str, words: list[list[_Row]], entry: Entry) -> Graph:
    rows, dependencies, remotes = [row for row, *_ in words], [], []
    for place, same in enumerate(words):
        line = same[0].line
        primary, *others = ((_head(row.head, len(rows), row.line), row.deprel) for row in same)
        dependencies.append(Dependency(primary[0] - 1 if primary[0] else None, _category(primary[1], line)))
        for head, label in (*others, *_deps(same[0], len(rows))):
            if head and (head, label) != primary:
                remotes.append(Remote(head - 1, place, _category(label, line)))
    forms = [row.form for row in rows]
    graph = from_dependencies(graph_id, " ".join(forms), joined_spans(forms), dependencies, remotes)
    if any(row.lemma != EMPTY or row.feats != EMPTY or row.upos not in (EMPTY, *TOKEN_TYPES) for row in rows):
        entry.notes.append("left out lemmas, tags and features")
    if not nx.is_directed_acyclic_graph(nx.DiGraph([(row.head, row.id) for row in rows])):
        entry.notes.append("cut a cycle of heads")
    if sum(edge.is_remote for edge in graph.edges) < len(remotes):
        entry.notes.append("left out remote edges that repeat an edge, close a cycle or have no unit")
    return graph


def _category(label: str, line: int) -> str:
    label = _UNATTACHED.get(label, label)
    if not _CATEGORY.fullmatch(label):
        raise NotationError(f"`{label[:40]}` is no UCCA category", line)
    return label
