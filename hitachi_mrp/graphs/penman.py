"""PENMAN notation: AMR as the MRP 2019 task represents it, and EDS as PyDelphin writes it."""

import logging
import re
import sys
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise

import penman
from penman.tree import Node as Branching

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import (
    BYTE_ORDER_MARK,
    DEFAULTS,
    MAX_NODES,
    Entry,
    NotationError,
    Options,
    check_size,
    read_entry,
)
from hitachi_mrp.graphs.graph import Edge, Graph, Node, normal_role

MAX_INDENTED = 500  # nodes; indenting a chain takes the square of its length
STRING = r'"(?:[^"\\\n]|\\.)*+"'

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
WIKI_NOTE = "left out :wiki, as the task does"
_CURLY_STRING = r'[“„”«][^“”»"\n]*[”“»"]|‘[^’\n]*’'  # as word processors write
_TOKEN = re.compile(
    rf"{STRING}|(?P<comment>#.*)|(?P<open>\()|(?P<close>\))|(?P<curly>{_CURLY_STRING})"
    r'|[^\s"()\u200b\ufeff]+|".*'
)
_TOKEN_OR_ODD_SPACE = re.compile(rf"{_TOKEN.pattern}|(?P<space>[^ \t\n])")
_FIELD = re.compile(r"(?<![^\s#])::(\S+)")
_NOT_IN_A_SYMBOL = re.compile(r'[\s"()/:~\u200b\ufeff]|^[#“„”«‘]|^$')
_ALIGNMENT = re.compile(r"~(?:[a-z]\.?)?[0-9]+(?:,[0-9]+)*$")
_BARE_CONSTANT = re.compile(r"[-+]|-?[0-9]+(\.[0-9]+)?|imperative|expressive|interrogative")
_VARIABLE = re.compile(r"[a-z]|ii|([a-z]{1,2}|var)_?[0-9]+|s[0-9]+[a-z]+[0-9]*")
_CORE_ROLE = re.compile(r":ARG[0-9]+(-of)?", re.IGNORECASE)
# PyDelphin leaves the predicate of an unknown word unquoted, although its slash is a mark of PENMAN.
_UNKNOWN_WORD = re.compile(rf'{STRING}|(?<=/ )(_[^\s"]+?/[^\s"]+?_u_unknown)')
# A whole graph on one line, before the next graph or the end of the file.
_LONE_LINE = re.compile(r"(.*+)\s*(?:^[(#]|\Z)", re.MULTILINE)
_EDS_ROLE = re.compile(r".*[A-Z].*|(arg[0-9]?|bv|[lr]-.*)(-of)?")  # PyDelphin has properties in lower case
_EDS_MARK = re.compile(
    r':(?:lnk\s+"<|carg\s+"|BV\b)|/\s*(?:_\S+_[acnpquvx]|udef_q|proper_q|pronoun_q)(?![a-z])'
)
_AMR_MARK = re.compile(r":(?:ARG0|op1|name|polarity|mod)\b|/\s*[a-z-]+-[0-9]{2}\b")

logging.getLogger("penman").setLevel(logging.ERROR)  # what it warns of is refused here


def scan(text: str, options: Options = DEFAULTS) -> Iterator[Entry]:
    """The id and the text come from `::id` and `::snt`. A graph is AMR unless it looks like EDS."""
    has_eds = bool(_EDS_MARK.search(text))
    wants_eds = (options.framework or options.default_framework) == "eds"
    usual = _framework(text, "eds" if wants_eds else "amr") if has_eds or wants_eds else "amr"
    for number, (line, block, end) in enumerate(_blocks(text), start=1):
        framework = _framework(block, usual) if has_eds else usual
        yield read_entry(number, line, block, partial(_decode_block, framework, options.keep_wiki, end))


def decode(text: str, id: str, sentence_text: str | None) -> Graph:
    """Variables become nodes and constants properties. Edges keep the direction they are written in."""
    return _add_instances(Graph(id, "amr", sentence_text), _instances(id, text, []), Entry(1))


def encode(graph: Graph) -> str:
    """An edge is turned round only where the top cannot reach it otherwise. An empty graph is `()`."""
    fields = {"id": graph.id, "snt": graph.text}
    lines = [
        re.sub("[\r\n]", " ", f"# ::{key} {value}") for key, value in fields.items() if value is not None
    ]
    graph = _eds_as_written(graph) if graph.framework == "eds" else graph
    tree = penman.Tree(_layout(graph) if graph.nodes else (None, []))
    with _room_to_nest(len(graph.nodes)):
        lines.append(penman.format(tree, indent=6 if len(graph.nodes) <= MAX_INDENTED else None))
    return "\n".join(lines) + "\n"


def metadata(block: str) -> dict[str, str]:
    """The `::key value` fields. A `::snt` that starts its line takes all of it, as a text can hold `::`."""
    fields = {}
    for line in block.split("\n"):
        line = line.strip(f" \t{BYTE_ORDER_MARK}")
        if sentence := re.fullmatch(r"#\s*::snt(?:[ \t\xa0][ \t]*(.*))?", line):
            fields["snt"] = sentence[1] or ""
        elif line.startswith("#"):
            _, *parts = _FIELD.split(line)
            fields |= {key: value.strip() for key, value in zip(parts[::2], parts[1::2], strict=True)}
        elif line:
            break
    return fields


def quote(text: str) -> str:
    return f'"{text.translate(str.maketrans(_ESCAPES))}"'


def unquote(text: str) -> str:
    """The content of a string. Anything else is returned unchanged."""
    if not text.startswith('"'):
        return text
    return re.sub(r"\\.", lambda escape: _UNESCAPES.get(escape[0], escape[0]), text[1:-1])


def _blocks(text: str) -> Iterator[tuple[int, str, int]]:
    """The first line of each graph, its text with the comments before it, and where in that text it closes.

    What follows a graph in the same paragraph belongs to it, unless the file has no paragraphs.
    """
    pieces = list(_extents(text))
    apart = [
        text[start] == "#" or text.count("\n", end, start) > 1 for (_, end), (start, _) in pairwise(pieces)
    ]
    has_paragraphs = 4 * sum(apart) >= len(apart)
    blocks = [[start, end, end] for start, end in pieces[:1]]
    for (start, end), is_apart in zip(pieces[1:], apart, strict=True):
        first, _, last = blocks[-1]
        is_leftover = text[start] in ":)" or (text[start] != "(" and "\n" not in text[last:start])
        is_second_root = text[start] == "(" and text[first] in ("#(" if has_paragraphs else "#")
        if not is_apart and (is_leftover or is_second_root):
            blocks[-1][2] = end
        else:
            blocks.append([start, end, end])
    line, done = 1, 0
    for start, close, end in blocks:
        line, done = line + text.count("\n", done, start), start
        yield line, text[start:end], close - start


def _extents(text: str) -> Iterator[tuple[int, int]]:
    """A graph ends at its closing parenthesis, and a broken one at the next metadata or the next root.

    The penman package alone stops at the first mistake, at times silently.
    """
    start, end, depth, has_body, last = None, 0, 0, False, ""
    seen: set[str] = set()
    for token in _TOKEN.finditer(text):
        kind, keys, is_next = token.lastgroup, [], False
        if kind == "comment":
            keys = _FIELD.findall(token[0])
            keys = keys[:1] if keys[:1] == ["snt"] else keys
            is_next = bool(keys) and (has_body or bool(seen & {"id", "snt"} & {*keys}))
        elif kind == "open" and has_body and text[token.start() - 1] in f"\n{BYTE_ORDER_MARK}":
            is_apart = text.count("\n", end, token.start()) > 1
            is_next = not last.startswith(":") or is_apart or _is_whole_line(text, token.start())
        elif start is not None and has_body and not depth:  # such as the `None` of a parser that failed
            is_next = text.count("\n", end, token.start()) > (text[start] == "#")
        if start is not None and is_next:
            yield start, end
            start = None
        if start is None:
            if kind == "comment" and not keys:
                continue
            start, depth, has_body, seen = token.start(), 0, False, set()
        end = token.end()
        if kind == "comment":
            seen.update(keys)
            continue
        has_body, last = True, token[0]
        depth += (kind == "open") - (kind == "close")
        if kind == "close" and depth <= 0:
            yield start, end
            start = None
    if start is not None and (has_body or seen & {"id", "snt"}):
        yield start, end


def _is_whole_line(text: str, start: int) -> bool:
    """Whether the line is a graph of its own, and not the value of a role at which a parser was cut off."""
    line = _LONE_LINE.match(text, start)
    return line is not None and line[1].count("(") == line[1].count(")")


def _framework(text: str, otherwise: str) -> str:
    eds, amr = len(_EDS_MARK.findall(text)), len(_AMR_MARK.findall(text))
    return "eds" if eds > amr else "amr" if amr else otherwise


def _decode_block(framework: str, keep_wiki: bool, end: int, block: str, entry: Entry) -> Graph:
    """The graph closes at `end`. Whatever the block has after that is a mistake."""
    fields = metadata(block)
    entry.is_joined = "snt" not in fields and "tok" in fields
    if "tok" in fields:  # transition-based parsers add this token
        fields["tok"] = fields["tok"].removesuffix(" <ROOT>")
    graph = entry.start(fields.get("id") or None, framework, fields.get("snt", fields.get("tok")))
    if fields.keys() - {"id", "tok" if entry.is_joined else "snt"}:
        entry.notes.append("left out metadata other than ::id and ::snt")
    instances = _instances(graph.id, block, entry.notes)
    if extra := next((each for each in _TOKEN.finditer(block, end) if not each["comment"]), None):
        cause = (
            "a second root; a blank line goes between graphs" if extra["open"] else "more after its last `)`"
        )
        raise NotationError(f"graph {graph.id} has {cause}", block.count("\n", 0, extra.start()) + 1)
    _add_instances(graph, instances, entry, keep_wiki)
    return _eds_as_meant(graph, entry.notes) if framework == "eds" else graph


def _add_instances(graph: Graph, instances: list[Branching], entry: Entry, keep_wiki: bool = False) -> Graph:
    ids = {variable: index for index, (variable, _) in enumerate(instances)}
    if len(ids) < len(instances):
        raise UserError(f"graph {graph.id} gives one variable to two nodes")
    graph.tops = [0] if instances else []
    notes, is_eds = entry.notes, graph.framework == "eds"
    for variable, branches in instances:
        node = Node(ids[variable])
        graph.attach(node)
        for role, target in branches:
            value = target[0] if isinstance(target, tuple) else target
            if value is None:
                raise UserError(f"graph {graph.id} has nothing after {role}")
            if "~" in role or _ALIGNMENT.search(value):
                role, value = _ALIGNMENT.sub("", role), _ALIGNMENT.sub("", value)
                notes.append("left out alignments")
            if role == "/":
                node.label = unquote(value)
            elif is_eds and not isinstance(target, tuple) and not _EDS_ROLE.fullmatch(role[1:]):
                node.properties.append((role[1:], unquote(value)))
            elif value in ids:
                graph.edges.append(Edge(node.id, ids[value], role[1:], normal_role(role[1:])))
            elif role == ":wiki" and not keep_wiki:
                notes.append(WIKI_NOTE)
            else:
                if _is_meant_as_variable(node, role, value, is_eds):  # gold corpora have a few, so it is read
                    entry.problems.append(f"`{value}` after {role} is no variable of the graph")
                    notes.append("read an undefined variable as a constant")
                node.properties.append((role[1:], unquote(value)))
        if node.label is None:
            raise UserError(f"graph {graph.id} has a node without a concept")
    return graph


def _is_meant_as_variable(node: Node, role: str, value: str, is_eds: bool) -> bool:
    """Parsers leave the quotes off names and list markers, so those may look like variables."""
    is_literal = node.label == "name" or role.lower() in (":wiki", ":value", ":li", ":carg")
    is_bare_argument = _CORE_ROLE.fullmatch(role) and value[0].isalpha()  # its constants are numbers or signs
    return not is_literal and bool(
        _VARIABLE.fullmatch(value) or is_bare_argument or (is_eds and value[0] == "_")
    )


def _eds_as_meant(graph: Graph, notes: list[str]) -> Graph:
    """Turn inverted edges back, and `:lnk` into an anchor. Names get the case of the native notation."""
    for node in graph.nodes:
        written, node.properties = node.properties, []
        for name, value in written:
            if name == "type":
                notes.append("left out the types of variables")
            elif name != "lnk":
                node.properties.append(("carg" if name.lower() == "carg" else name.upper(), value))
            elif span := re.fullmatch(r"<([0-9]{1,9}):([0-9]{1,9})>", str(value)):
                node.anchors.append((int(span[1]), int(span[2])))
            else:
                notes.append("left out links that are not character spans")
    for edge in graph.edges:
        role = edge.label or ""
        if role.endswith("-of"):
            edge.source, edge.target = edge.target, edge.source
        edge.label, edge.normal = role.removesuffix("-of").upper(), None
    return graph


def _eds_as_written(graph: Graph) -> Graph:
    nodes = []
    for node in graph.nodes:
        ends = [position for anchor in node.anchors for position in anchor]
        link = [("lnk", f"<{min(ends)}:{max(ends)}>")] if ends else []
        nodes.append(
            replace(node, properties=[*link, *((name.lower(), each) for name, each in node.properties)])
        )
    edges = [Edge(edge.source, edge.target, (edge.label or "").upper()) for edge in graph.edges]
    return replace(graph, nodes=nodes, edges=edges)


def _instances(graph_id: str, text: str, notes: list[str]) -> list[Branching]:
    """The nodes in the order of writing."""

    def tidied(token: re.Match[str]) -> str:
        if token["curly"]:
            notes.append("read curly quotes as straight ones")
            return quote(token[0][1:-1])
        return " " if token["comment"] or token["space"] else token[0]

    if "_u_unknown" in text:
        text = _UNKNOWN_WORD.sub(lambda found: quote(found[1]) if found[1] else found[0], text)
    # Given one string, penman would also split it at U+2028, and would refuse a comment inside a graph.
    lines = ["" if line.lstrip().startswith("#") else line for line in text.split("\n")]
    lines = [
        line if line.isascii() and "#" not in line else _TOKEN_OR_ODD_SPACE.sub(tidied, line)
        for line in lines
    ]
    if (size := text.count("(")) > MAX_NODES:
        check_size(graph_id, size := sum(bool(token["open"]) for token in _TOKEN.finditer(text)))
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
        is_numbered = uses[letter] > 1 or graph.framework == "eds"  # which has values such as `:gend n`
        branches = [("/", quote(node.label) if _NOT_IN_A_SYMBOL.search(node.label) else node.label)]
        for name, value in node.properties:
            if graph.framework == "eds":
                is_bare = name not in ("lnk", "carg") and not _NOT_IN_A_SYMBOL.search(str(value))
            else:
                is_bare = node.label != "name" and bool(_BARE_CONSTANT.fullmatch(str(value)))
            branches.append((_role(name), str(value) if is_bare else quote(str(value))))
        branchings[node.id] = (f"{letter}{uses[letter]}" if is_numbered else letter, branches)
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
