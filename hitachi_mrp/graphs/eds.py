"""EDS in its native notation and in PyDelphin's JSON. Both have character positions, but no text."""

import io
import json
import re
from collections.abc import Iterator
from itertools import pairwise

from delphin import eds as native
from delphin.codecs import eds as codec
from delphin.codecs import edsjson
from delphin.lnk import Lnk
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import (
    BYTE_ORDER_MARK,
    DEFAULTS,
    Entry,
    NotationError,
    Options,
    check_size,
    id_lines,
    read_entry,
)
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.mrp import json_fault, json_objects
from hitachi_mrp.graphs.penman import STRING, quote, unquote

_NOT_IN_A_SYMBOL = re.compile(r"[\s:,<(\[\]{}]|^[#|]|^$")
_BOUNDARY = re.compile(rf"\({STRING}\)|^[ \t]*(?P<heading>#)|(?P<open>{{)|(?P<close>}})", re.MULTILINE)
_HEADING = re.compile(r"#\s*([^\s{]+)")
_COMMENT_LINES = re.compile(
    r"^[ \t]*#(?!\s*[^\s{]+[ \t]*\{).*(?:\n\s*#(?!\s*[^\s{]+[ \t]*\{).*)*", re.MULTILINE
)
_LISP_COMMENT = re.compile(r"^;.*", re.MULTILINE)  # as the grammar's own tools write
_END_COMMENT = re.compile(rf"(\({STRING}\))|(?<=[\]}}:])[ \t]+#[ \t](?!\S+[ \t]*{{).*")
# The grammar names an unknown word after its form, such as `_10:30/NN_u_unknown`, which PyDelphin cannot
# read. So the marks of its notation are hidden from it as private-use characters.
_PREDICATE = re.compile(rf"\({STRING}\)|(?<=[\s|])(\w+:)(_\S+?/\S+?_u_unknown|_[^\s<(\[{{]+)")
_MARKS, _HIDDEN_MARKS = ":,<([]", "\U0010ff00\U0010ff01\U0010ff02\U0010ff03\U0010ff04\U0010ff05"
_HIDE, _SHOW = str.maketrans(_MARKS, _HIDDEN_MARKS), str.maketrans(_HIDDEN_MARKS, _MARKS)


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Link(_Record):
    start: int = Field(alias="from")
    end: int = Field(alias="to")


class _Node(_Record):
    label: str
    type: str | None = None
    edges: dict[str, str] = {}
    properties: dict[str, str] = {}
    carg: str | None = None
    lnk: _Link | None = None


class _Structure(_Record):
    id: str | None = None
    input: str | None = None
    top: str | None = None
    nodes: dict[str, _Node]


def scan(text: str, options: Options = DEFAULTS) -> Iterator[Entry]:
    for number, (line, block) in enumerate(_blocks(_without_comments(text)), start=1):
        yield read_entry(number, line, block, _decode)


def scan_json(text: str, options: Options = DEFAULTS) -> Iterator[Entry]:
    for number, (line, record) in enumerate(json_objects(text), start=1):
        yield read_entry(number, line, record, _decode_json)


def encode(graph: Graph) -> str:
    """A character that a symbol cannot hold becomes `+`, as a space does in the grammar's predicates."""
    structure = _structure(graph)
    for node in structure.nodes:
        node.predicate = _symbol(node.predicate)
        node.carg = None if node.carg is None else quote(node.carg)[1:-1]
    return f"#{_symbol(graph.id)}\n{codec.encode(structure)}\n"


def encode_json(graph: Graph) -> str:
    """The id and the text go in two further keys, which PyDelphin ignores."""
    heading = {"id": graph.id} | ({} if graph.text is None else {"input": graph.text})
    return json.dumps(heading | edsjson.to_dict(_structure(graph)), ensure_ascii=False)


def _structure(graph: Graph) -> native.EDS:
    names = {node.id: f"_{place}" for place, node in enumerate(graph.nodes, start=1)}
    arguments: dict[int, dict[str, str]] = {node.id: {} for node in graph.nodes}
    for edge in graph.edges:
        arguments[edge.source].setdefault(_symbol(edge.label).upper(), names[edge.target])
    nodes = []
    for node in graph.nodes:
        properties = {
            _symbol(name): _symbol(str(value)) for name, value in node.properties if name.lower() != "carg"
        }
        ends = [position for anchor in node.anchors for position in anchor]
        nodes.append(
            native.Node(
                names[node.id],
                node.label or "",
                edges=arguments[node.id],
                properties=properties,
                carg=node.get("carg"),
                lnk=Lnk.charspan(min(ends), max(ends)) if ends else None,
            )
        )
    return native.EDS(names[graph.tops[0]] if graph.tops else None, nodes)


def _symbol(text: str | None) -> str:
    return _NOT_IN_A_SYMBOL.sub("+", text or "")


def _without_comments(text: str) -> str:
    """The text with its comments blank, so that a `#` starts an id and the lines keep their numbers."""

    def ids_only(comments: re.Match[str]) -> str:
        lines = [line.strip() for line in comments[0].split("\n")]
        ids = id_lines(lines)
        return "\n".join(f"#{_symbol(ids[at])}" if at in ids else "" for at in range(len(lines)))

    text = _LISP_COMMENT.sub("", text.replace(f"\n{BYTE_ORDER_MARK}", "\n"))
    text = _COMMENT_LINES.sub(ids_only, text)
    return _END_COMMENT.sub(lambda found: found[1] or "", text) if re.search(r"#[ \t]", text) else text


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """A graph ends at its closing brace or, failing that, at the next `#id` line."""
    cuts, depth = [0], 0
    for mark in _BOUNDARY.finditer(text):
        depth = 0 if mark["heading"] else max(0, depth + bool(mark["open"]) - bool(mark["close"]))
        if mark["heading"] or (mark["close"] and not depth):
            cuts.append(mark.start() if mark["heading"] else mark.end())
    line = 1
    for start, end in pairwise([*cuts, len(text)]):
        piece = text[start:end]
        if block := piece.lstrip():
            yield line + piece.count("\n", 0, len(piece) - len(block)), block
        line += piece.count("\n")


def _decode(block: str, entry: Entry) -> Graph:
    heading = _HEADING.match(block)
    graph = entry.start(heading[1] if heading else None, "eds")
    structure = _parse(graph.id, block[heading.end() :] if heading else block)
    for node in structure.nodes:
        node.predicate = node.predicate.translate(_SHOW)
        node.carg = None if node.carg is None else unquote(f'"{node.carg}"')
    if any(label != label.lower() for label in re.findall(r":([^\s:<(\[{]+)<", block)):
        entry.notes.append("put predicates in lower case")
    return _add_structure(graph, structure, entry)


def _decode_json(text: str, entry: Entry) -> Graph:
    entry.framework = "eds"
    try:
        record = _Structure.model_validate_json(text)
    except ValidationError as error:
        raise json_fault("an EDS graph", error) from None
    graph = entry.start(record.id, "eds", record.input)
    check_size(graph.id, len(record.nodes))
    nodes = []
    for name, each in record.nodes.items():
        link = Lnk.charspan(each.lnk.start, each.lnk.end) if each.lnk else None
        nodes.append(native.Node(name, each.label, each.type, each.edges, each.properties, each.carg, link))
    return _add_structure(graph, native.EDS(record.top, nodes), entry)


def _add_structure(graph: Graph, structure: native.EDS, entry: Entry) -> Graph:
    ids = {node.id: place for place, node in enumerate(structure.nodes)}
    if len(ids) < len(structure.nodes):
        raise UserError(f"graph {graph.id} gives one identifier to two nodes")
    tops = [structure.top] if structure.top else []
    for name in [*tops, *(target for node in structure.nodes for target in node.edges.values())]:
        if name not in ids:
            raise UserError(f"graph {graph.id} has its top or an edge at {name}, which is no node")
    graph.tops = [ids[top] for top in tops]
    for written in structure.nodes:
        node = Node(ids[written.id], written.predicate, list(written.properties.items()))
        if written.carg is not None:
            node.properties.append(("carg", written.carg))
        if written.lnk and written.lnk.type == Lnk.CHARSPAN:
            node.anchors.append((written.cfrom, written.cto))
        elif written.lnk:
            entry.notes.append("left out links that are not character spans")
        if written.type:
            entry.notes.append("left out the types of variables")
        graph.attach(node)
        graph.edges += [Edge(node.id, ids[target], role) for role, target in written.edges.items()]
    return graph


def _parse(graph_id: str, body: str) -> native.EDS:
    def hidden(found: re.Match[str]) -> str:
        return found[1] + found[2].translate(_HIDE) if found[1] else found[0]

    body = _PREDICATE.sub(hidden, body)
    bare = re.sub(rf"\({STRING}\)", "", body)
    check_size(graph_id, bare.count("["))
    try:
        structures = codec.load(io.StringIO(body))
    except native.EDSSyntaxError as error:
        raise NotationError(f"graph {graph_id} is not EDS: {error.message}", error.lineno or 1) from None
    except (IndexError, ValueError):
        structures = []
    if len(structures) != 1:
        raise UserError(f"graph {graph_id} is not EDS: it is incomplete")
    # PyDelphin keeps the last of two equal roles, and says nothing.
    written = sum(len(items.split(",")) for items in re.findall(r"\[\s*([^\s\[\]][^\[\]]*)\]", bare))
    if written != sum(len(node.edges) for node in structures[0].nodes):
        raise UserError(f"graph {graph_id} gives one node the same role twice")
    return structures[0]
