"""AMR in PENMAN notation, read as the MRP 2019 task represents it."""

import logging
import re
import sys
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import penman
from penman.tree import Node as Branching

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import Entry, NotationError, check_size, read_entry
from hitachi_mrp.graphs.graph import Edge, Graph, Node, normal_role

MAX_INDENTED = 500  # nodes; indenting a chain takes the square of its length
STRING = r'"(?:[^"\\\n]|\\.)*+"'

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_TOKEN = re.compile(rf'{STRING}|(?P<comment>#.*)|(?P<open>\()|(?P<close>\))|[^\s"()]+|".*')
_FIELD = re.compile(r"(?<![^\s#])::(\S+)")
_NOT_IN_A_SYMBOL = re.compile(r'[\s"()/:~]|^#|^$')
_ALIGNMENT = re.compile(r"~(?:[a-z]\.?)?[0-9]+(?:,[0-9]+)*$")
_BARE_CONSTANT = re.compile(r"[-+]|-?[0-9]+(\.[0-9]+)?|imperative|expressive|interrogative")

logging.getLogger("penman").setLevel(logging.ERROR)  # what it warns of is refused here


def scan(text: str) -> Iterator[Entry]:
    """The id and the text come from `::id` and `::snt`. A graph without an id gets its number in the file."""
    for number, (line, block) in enumerate(_blocks(text), start=1):
        yield read_entry(line, block, partial(_decode_block, str(number)))


def decode(text: str, id: str, sentence_text: str | None) -> Graph:
    """Variables become nodes and constants properties. Edges keep the direction they are written in."""
    return _decode(text, Graph(id, "amr", sentence_text), [])


def encode(graph: Graph) -> str:
    """An edge is turned round only where the top cannot reach it otherwise. An empty graph is `()`."""
    fields = {"id": graph.id, "snt": graph.text}
    lines = [
        re.sub("[\r\n]", " ", f"# ::{key} {value}") for key, value in fields.items() if value is not None
    ]
    tree = penman.Tree(_layout(graph) if graph.nodes else (None, []))
    with _room_to_nest(len(graph.nodes)):
        lines.append(penman.format(tree, indent=6 if len(graph.nodes) <= MAX_INDENTED else None))
    return "\n".join(lines) + "\n"


def _decode_block(number: str, block: str, entry: Entry) -> Graph:
    fields = metadata(block)
    if fields.keys() - {"id", "snt"}:
        entry.notes.append("left out metadata other than ::id and ::snt")
    return _decode(block, Graph(fields.get("id") or number, "amr", fields.get("snt")), entry.notes)


def _decode(text: str, graph: Graph, notes: list[str]) -> Graph:
    instances = _instances(graph.id, text)
    ids = {variable: index for index, (variable, _) in enumerate(instances)}
    if len(ids) < len(instances):
        raise UserError(f"graph {graph.id} gives one variable to two nodes")
    graph.tops = [0] if instances else []
    for variable, branches in instances:
        node = Node(ids[variable])
        graph.nodes.append(node)
        for written_role, target in branches:
            written = target[0] if isinstance(target, tuple) else target
            if written is None:
                raise UserError(f"graph {graph.id} has nothing after {written_role}")
            role = _ALIGNMENT.sub("", written_role)
            value = _ALIGNMENT.sub("", written)
            if (role, value) != (written_role, written):
                notes.append("left out alignments")
            if role == "/":
                node.label = unquote(value)
            elif value in ids:
                graph.edges.append(Edge(node.id, ids[value], role[1:], normal_role(role[1:])))
            elif role == ":wiki":
                notes.append("left out :wiki, as the task does")
            else:
                node.properties.append((role[1:], unquote(value)))
        if node.label is None:
            raise UserError(f"graph {graph.id} has a node without a concept")
    return graph


def _instances(graph_id: str, text: str) -> list[Branching]:
    """The nodes in the order of writing."""
    size = _count_nodes(text)
    check_size(graph_id, size)
    # Given one string, penman would also split it at U+2028, and would refuse a comment inside a graph.
    lines = ["" if line.lstrip().startswith("#") else line for line in text.split("\n")]
    try:
        with _room_to_nest(size):
            tree = next(penman.iterparse(lines), None)
    except penman.DecodeError as error:
        raise NotationError(f"graph {graph_id} is not PENMAN: {error.message}", error.lineno or 1) from None
    if tree is None:
        raise UserError(f"graph {graph_id} is not PENMAN: Expected: (")
    instances, waiting = [], [tree.node] if tree.node[0] else []
    while waiting:
        instances.append(waiting.pop())
        waiting += [target for _, target in reversed(instances[-1][1]) if isinstance(target, tuple)]
    return instances


def _layout(graph: Graph) -> Branching:
    if len(graph.tops) != 1:
        raise UserError(f"it has {len(graph.tops)} tops, and PENMAN needs exactly one")
    branchings = _branchings(graph)
    outgoing: dict[int, list[Edge]] = {node.id: [] for node in graph.nodes}
    incoming: dict[int, list[Edge]] = {node.id: [] for node in graph.nodes}
    for edge in graph.edges:
        outgoing[edge.source].append(edge)
        incoming[edge.target].append(edge)
    placed, ahead, behind = set(graph.tops), deque(graph.tops), deque[Edge]()
    while ahead or behind:
        if ahead:
            source = ahead.popleft()
            behind += incoming[source]
            steps = [(source, edge.label or "", edge.target) for edge in outgoing[source]]
        elif (edge := behind.popleft()).source in placed:
            continue
        else:
            outgoing[edge.source].remove(edge)
            steps = [(edge.target, _reversed_role(edge), edge.source)]
        for source, role, target in steps:
            is_new = target not in placed
            branchings[source][1].append(
                (_role(role), branchings[target] if is_new else branchings[target][0])
            )
            if is_new:
                placed.add(target)
                ahead.append(target)
    if apart := branchings.keys() - placed:
        raise UserError(f"node {min(apart)} is not connected to the top")
    return branchings[graph.tops[0]]


def _branchings(graph: Graph) -> dict[int, Branching]:
    """Each node with its variable, concept and constants."""
    branchings: dict[int, Branching] = {}
    uses: Counter[str] = Counter()
    for node in graph.nodes:
        if node.label is None:
            raise UserError(f"node {node.id} has no concept")
        letter = node.label[0].lower() if re.match("[A-Za-z]", node.label) else "x"
        uses[letter] += 1
        branches = [("/", quote(node.label) if _NOT_IN_A_SYMBOL.search(node.label) else node.label)]
        for name, value in node.properties:
            is_bare = node.label != "name" and _BARE_CONSTANT.fullmatch(str(value))
            branches.append((_role(name), str(value) if is_bare else quote(str(value))))
        branchings[node.id] = (f"{letter}{uses[letter]}" if uses[letter] > 1 else letter, branches)
    return branchings


def _role(name: str) -> str:
    return ":" + _NOT_IN_A_SYMBOL.sub("_", name)


def _reversed_role(edge: Edge) -> str:
    role = edge.label or ""
    return edge.normal or normal_role(role) or ("mod" if role == "domain" else f"{role}-of")


@contextmanager
def _room_to_nest(depth: int) -> Iterator[None]:
    """penman parses and formats by recursion, two calls a level."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 2 * depth)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Each graph with the comments before it, and its first line.

    A graph ends at its closing parenthesis. A broken one ends at the next metadata, or at a parenthesis
    after a blank line, so that it does not hide the graphs that follow.
    """
    line, done = 1, 0
    for start, end in _extents(text):
        line += text.count("\n", done, start)
        done = start
        yield line, text[start:end]


def metadata(block: str) -> dict[str, str]:
    """The `::key value` fields. A `::snt` that starts its line takes all of it, as a text can hold `::`."""
    fields = {}
    for line in block.split("\n"):
        line = line.strip(" \t")
        if sentence := re.fullmatch(r"#\s*::snt(?:[ \t]+(.*))?", line):
            fields["snt"] = sentence[1] or ""
        elif line.startswith("#"):
            _, *parts = _FIELD.split(line)
            fields |= {key: value.strip() for key, value in zip(parts[::2], parts[1::2], strict=True)}
        elif line:
            break
    return fields


def _count_nodes(block: str) -> int:
    return sum(bool(token["open"]) for token in _TOKEN.finditer(block))


def _extents(text: str) -> Iterator[tuple[int, int]]:
    start, depth, has_body, has_id, end = None, 0, False, False, 0
    for token in _TOKEN.finditer(text):
        keys = _FIELD.findall(token["comment"] or "")
        is_id = keys[:1] != ["snt"] and "id" in keys
        after_blank = (
            token["open"] and text.count("\n", end, token.start()) > 1 and text[token.start() - 1] == "\n"
        )
        if start is not None and ((has_body and (keys or after_blank)) or (has_id and is_id)):
            yield start, end
            start = None
        if start is None:
            if token["comment"] and not keys:
                continue
            start, depth, has_body, has_id = token.start(), 0, False, False
        end = token.end()
        has_id |= is_id
        has_body |= not token["comment"]
        depth += bool(token["open"]) - bool(token["close"])
        if token["close"] and depth <= 0:
            yield start, end
            start = None
    if start is not None and (has_body or has_id):
        yield start, end


def quote(text: str) -> str:
    return f'"{text.translate(str.maketrans(_ESCAPES))}"'


def unquote(text: str) -> str:
    """The content of a string. Anything else is returned unchanged."""
    if not text.startswith('"'):
        return text
    return re.sub(r"\\.", lambda escape: _UNESCAPES.get(escape[0], escape[0]), text[1:-1])
