"""UCCA in CoNLL-U, as SemEval-2019 task 1 wrote it: primary edges in HEAD and DEPREL, remote ones in DEPS."""

import re
from collections import defaultdict
from collections.abc import Iterator

import networkx as nx
from conllu import Metadata, Token, TokenList
from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_line

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.bilexical import (
    PUNCTUATION,
    Dependency,
    Remote,
    from_dependencies,
    to_dependencies,
    to_remotes,
)
from hitachi_mrp.graphs.entries import Entry, NotationError, check_size, read_entry
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.graphs.tokens import anchored_tokens, joined_spans, with_text

_CATEGORY = re.compile(r"[A-Z][\w+-]*")
# What the organisers' converter writes for a token that it could not attach.
_UNATTACHED = {"root": "H", "ROOT": "H", "punct": PUNCTUATION, "orphan": "F"}
_WORD, _MARK = TOKEN_TYPES = "Word", "Punctuation"
_ID_LINE = re.compile(r"#\s*sent_id\s*=")
_FIRST_ROW = re.compile(r"1[\t-]")


def scan(text: str) -> Iterator[Entry]:
    for number, (line, block) in enumerate(_blocks(text), start=1):
        entry = read_entry(line, block, _decode)
        if entry.graph and not entry.graph.id:
            entry.graph.id = str(number)
            entry.notes.append("a graph without `sent_id` gets its number in the file")
        yield entry


def encode(graph: Graph) -> str:
    for edge in graph.edges:
        if not _CATEGORY.fullmatch(edge.label or ""):
            raise UserError(f"the edge from {edge.source} to {edge.target} has no category, such as A or P")
    tokens = anchored_tokens(graph) if graph.nodes else []
    spans = [span for span, _ in tokens]
    remotes = defaultdict(list)
    for each in to_remotes(graph, spans):
        remotes[each.dependent].append((each.label, each.head + 1))
    rows = []
    for place, ((_, form), (head, label)) in enumerate(
        zip(tokens, to_dependencies(graph, spans), strict=True)
    ):
        number, tag = 0 if head is None else head + 1, _MARK if label == PUNCTUATION else _WORD
        cells = place + 1, form, None, tag, tag, None, number, label, [(label, number), *remotes[place]], None
        rows.append(Token(zip(DEFAULT_FIELDS, cells, strict=True)))
    comments = {"format": "ucca", "sent_id": graph.id, "text": graph.text or ""}
    metadata = Metadata({key: re.sub(r"[\n\r]", " ", value) for key, value in comments.items() if value})
    return TokenList(rows, metadata).serialize().rstrip("\n") + "\n"


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """A sentence starts at its comments or at its first token, so blank lines do not matter."""
    first, has_id, has_words = 0, False, False
    lines: list[str] = []
    for number, line in enumerate(text.split("\n"), start=1):
        line = line.strip(" \t\ufeff")  # files that were joined with `cat` have byte-order marks inside
        is_comment, is_id = line.startswith("#"), bool(_ID_LINE.match(line))
        if (has_words and (is_comment or _FIRST_ROW.match(line))) or (has_id and is_id):
            yield first, "\n".join(lines)
            lines, has_id, has_words = [], False, False
        if line or lines:
            first = first if lines else number
            lines.append(line)
        has_id |= is_id
        has_words |= bool(line) and not is_comment and not re.match(r"[0-9]+[-.]", line)
    if has_id or any(line and not line.startswith("#") for line in lines):
        yield first, "\n".join(lines)


def _decode(block: str, entry: Entry) -> Graph:
    lines = [(number, line) for number, line in enumerate(block.split("\n"), start=1) if line]
    comments = dict(pair for _, line in lines if line.startswith("#") for pair in parse_comment_line(line))
    graph_id, text = comments.get("sent_id") or "", comments.get("text")
    lines = [(number, line) for number, line in lines if not line.startswith("#")]
    check_size(graph_id, len(lines))
    rows = [(number, _row(number, line)) for number, line in lines]
    words = [(number, row) for number, row in rows if isinstance(row["id"], int)]
    dependencies, remotes = [], []
    for place, (number, row) in enumerate(words):
        if row["id"] != place + 1:
            raise NotationError(f"token {place + 1} has the ID `{row['id']}`", number)
        dependencies.append(_dependency(row["head"], row["deprel"], len(words), number))
        for label, head in row["deps"] or []:
            if head and isinstance(head, int) and (label, head) != (row["deprel"], row["head"]):
                remotes.append(Remote(head - 1, place, _dependency(head, label, len(words), number).label))
    forms = [row["form"] for _, row in words]
    graph = from_dependencies(graph_id, " ".join(forms), joined_spans(forms), dependencies, remotes)

    if any(row["lemma"] != "_" or row["feats"] or row["upos"] not in ("_", *TOKEN_TYPES) for _, row in words):
        entry.notes.append("left out lemmas, tags and features")
    if not nx.is_directed_acyclic_graph(nx.DiGraph([(row["head"], row["id"]) for _, row in words])):
        entry.notes.append("cut a cycle of heads")
    if sum(edge.is_remote for edge in graph.edges) < len(remotes):
        entry.notes.append("left out remote edges that repeat an edge, close a cycle or have no unit")
    if len(words) < len(rows):
        entry.notes.append("left out multiword tokens and empty nodes")
    if text is None or any("-" in row["id"] for _, row in rows if isinstance(row["id"], tuple)):
        entry.notes.append("the text is the tokens joined by spaces")
        return graph
    return with_text(graph, text)


def _row(number: int, line: str) -> Token:
    cells = [cell.strip(" ") for cell in line.split("\t")]
    if len(cells) != len(DEFAULT_FIELDS):
        raise NotationError(f"CoNLL-U has 10 columns with tabs between them, not {len(cells)}", number)
    if "" in cells:
        raise NotationError(f"column {cells.index('') + 1} is empty; write _ for no value", number)
    try:
        row = parse_line("\t".join(cells), DEFAULT_FIELDS)
    except (ParseException, ValueError) as error:
        raise NotationError(f"not CoNLL-U ({str(error)[:100]})", number) from None
    if row["id"] is None:
        raise NotationError("the token has no ID", number)
    if isinstance(row["deps"], str):
        raise NotationError("DEPS is not a list such as 2:A|7:A", number)
    return row


def _dependency(head: int | None, label: str, count: int, line: int) -> Dependency:
    if head is None or not 0 <= head <= count:
        raise NotationError(f"a head must be from 0 to {count}, not {'_' if head is None else head}", line)
    label = _UNATTACHED.get(label, label)
    if not _CATEGORY.fullmatch(label):
        raise NotationError(
            f"`{label[:40]}` is no UCCA category; syntactic trees cannot be read as graphs", line
        )
    return Dependency(head - 1 if head else None, label)
