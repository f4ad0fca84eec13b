"""The native notation of EDS, through PyDelphin. It has character positions, but no text."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from delphin import eds as native
from delphin.codecs import eds as codec
from delphin.lnk import Lnk

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import Entry, NotationError, check_size, read_entry
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.graphs.penman import STRING, quote, unquote

_NOT_IN_A_SYMBOL = re.compile(r"[\s:,<(\[\]{}]|^[#|]|^$")
_BOUNDARY = re.compile(rf"\({STRING}\)|^[ \t]*(?P<heading>#)|(?P<open>{{)|(?P<close>}})", re.MULTILINE)


def scan(text: str) -> Iterator[Entry]:
    """A graph without an identifier gets its number in the file."""
    for number, (line, block) in enumerate(_blocks(text), start=1):
        yield read_entry(line, block, partial(_decode, str(number)))


def encode(graph: Graph) -> str:
    """A character that a symbol cannot hold becomes `+`, as a space does in the grammar's predicates."""
    names = {node.id: f"_{place}" for place, node in enumerate(graph.nodes, start=1)}
    arguments: dict[int, dict[str, str]] = {node.id: {} for node in graph.nodes}
    for edge in graph.edges:
        arguments[edge.source].setdefault(_symbol(edge.label).upper(), names[edge.target])
    nodes = []
    for node in graph.nodes:
        carg = node.get("carg")
        properties = {
            _symbol(name): _symbol(str(value)) for name, value in node.properties if name.lower() != "carg"
        }
        ends = [position for anchor in node.anchors for position in anchor]
        nodes.append(
            native.Node(
                names[node.id],
                _symbol(node.label),
                edges=arguments[node.id],
                properties=properties,
                carg=None if carg is None else quote(carg)[1:-1],
                lnk=Lnk.charspan(min(ends), max(ends)) if ends else None,
            )
        )
    top = names[graph.tops[0]] if graph.tops else None
    return f"#{_symbol(graph.id)}\n{codec.encode(native.EDS(top, nodes))}\n"


def _symbol(text: str | None) -> str:
    return _NOT_IN_A_SYMBOL.sub("+", text or "")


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


def _decode(number: str, block: str, entry: Entry) -> Graph:
    heading = re.match(r"#\s*([^\s{]+)", block)
    graph = Graph(heading[1] if heading else number, "eds")
    structure = _parse(graph.id, block[heading.end() :] if heading else block)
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
            node.properties.append(("carg", unquote(f'"{written.carg}"')))
        if written.lnk and written.lnk.type == Lnk.CHARSPAN:
            node.anchors.append((written.cfrom, written.cto))
        elif written.lnk:
            entry.notes.append("left out links that are not character spans")
        if written.type:
            entry.notes.append("left out the types of variables")
        graph.nodes.append(node)
        graph.edges += [Edge(node.id, ids[target], role) for role, target in written.edges.items()]
    if any(label != label.lower() for label in re.findall(r":([^\s:<(\[{]+)<", block)):
        entry.notes.append("put predicates in lower case")
    return graph


def _parse(graph_id: str, body: str) -> native.EDS:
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
