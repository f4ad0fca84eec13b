"""UCCA's XML, one passage a file, read as the MRP 2019 task represents it.

Layer 0 has the tokens and layer 1 the units. Implicit units and linkage are left out, a unit's terminals
become its anchors, and several categories on one edge become parallel edges. The text is the tokens joined
by spaces, with a newline between paragraphs.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from hitachi_mrp.errors import UserError
from hitachi_mrp.graphs.entries import DEFAULTS, Entry, NotationError, Options, check_size, read_entry
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Span, Value
from hitachi_mrp.graphs.tokens import anchored_tokens, joined_spans

ROOT = "1.1"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def scan(text: str, options: Options = DEFAULTS) -> Iterator[Entry]:
    yield read_entry(1, 1, text, _decode)


def encode(graph: Graph) -> str:
    if graph.nodes and len(graph.tops) != 1:
        raise UserError(f"it has {len(graph.tops)} tops, and a passage has one")
    units = sorted(graph.nodes, key=lambda node: node.id not in graph.tops) or [Node(0)]
    names = {unit.id: f"1.{number}" for number, unit in enumerate(units, start=1)}
    marks = {edge.target for edge in graph.edges if edge.label == "U"}
    punctuation = {unit.id for unit in units if unit.anchors and unit.id in marks}
    passage = _add(None, "root", {}, passageID=graph.id, annotationID="0")
    owners = {anchor: unit.id in punctuation for unit in units for anchor in unit.anchors}
    terminals = _add_terminals(passage, graph, owners)
    layer, elements = _add(passage, "layer", {}, layerID="1"), {}
    for unit in units:
        kind = "PNCT" if unit.id in punctuation else "FN"
        elements[unit.id] = _add(layer, "node", {}, ID=names[unit.id], type=kind)
        for anchor in unit.anchors:
            _add_edge(elements[unit.id], terminals[anchor], ["Terminal"], remote=False)
    categories: dict[tuple[int, int, bool], list[str]] = {}
    for edge in graph.edges:
        if not edge.label:
            raise UserError(f"the edge from {edge.source} to {edge.target} has no label")
        categories.setdefault((edge.source, edge.target, edge.is_remote), []).append(edge.label)
    for (source, target, remote), labels in categories.items():
        _add_edge(elements[source], names[target], labels, remote)
    indent(passage)
    return _NOT_IN_XML.sub("\ufffd", tostring(passage, encoding="unicode")) + "\n"


def _add_terminals(passage: Element, graph: Graph, is_punctuation: dict[Span, bool]) -> dict[Span, str]:
    layer = _add(passage, "layer", {}, layerID="0")
    names: dict[Span, str] = {}
    paragraph, position, done = 1, 0, 0
    for span, form in anchored_tokens(graph):
        if names and "\n" in (graph.text or "")[done : span[0]]:
            paragraph, position = paragraph + 1, 0
        position, done = position + 1, span[1]
        names[span] = f"0.{len(names) + 1}"
        kind = "Punctuation" if is_punctuation.get(span, not any(map(str.isalnum, form))) else "Word"
        attributes = {"paragraph": str(paragraph), "paragraph_position": str(position), "text": form}
        _add(layer, "node", attributes, ID=names[span], type=kind)
    return names


def _add_edge(unit: Element, target: str, categories: list[str], remote: bool) -> None:
    edge = _add(unit, "edge", {"remote": "True"} if remote else {}, toID=target, type=categories[0])
    for category in categories:
        SubElement(edge, "category", {"tag": category})


def _add(parent: Element | None, tag: str, attributes: dict[str, str], **identity: str) -> Element:
    element = Element(tag, identity) if parent is None else SubElement(parent, tag, identity)
    SubElement(element, "attributes", attributes)
    return element


def _decode(text: str, entry: Entry) -> Graph:
    entry.framework, entry.is_joined = "ucca", True
    passage = _parse(text)
    graph = entry.start(passage.attrib["passageID"], "ucca")
    terminals, written = (_layer(graph.id, passage, number) for number in "01")
    graph.text, spans = _text(graph.id, terminals)
    entry.text = graph.text
    units = {name: unit for name, unit in written.items() if _is_kept(unit, entry)}
    if written and ROOT not in units:
        raise UserError(f"graph {graph.id} lacks the root unit, {ROOT}")
    anchors: dict[str, list[Span]] = {name: [] for name in units}
    links = []
    for name, unit in units.items():
        for link in unit.iterfind("edge"):
            target = link.get("toID", "")
            if target in spans:
                anchors[name].append(spans[target])
            elif target in units:
                links.append((name, target, link))
            elif target not in written:
                raise UserError(f"graph {graph.id} has an edge from {name} to `{target}`, which is no node")
    if len(units) <= 1 and not links and not any(anchors.values()):
        return graph
    # As in the task's graphs, the anchored units come first, in the order of the text.
    order = sorted(units, key=lambda name: (not anchors[name], sorted(anchors[name])))
    ids = {name: place for place, name in enumerate(order)}
    graph.tops = [ids[ROOT]]
    graph.nodes = [Node(ids[name], anchors=sorted(anchors[name])) for name in order]
    for source, target, link in links:
        remote: list[tuple[str, Value]] = [("remote", True)] if _flag(link, "remote") else []
        for label in [category.get("tag") for category in link.iterfind("category")] or [link.get("type")]:
            graph.edges.append(Edge(ids[source], ids[target], label, attributes=list(remote)))
    if any(passage.find(f".//{path}") is not None for path in ("extra", "attributes[@uncertain]")):
        entry.notes.append("left out `extra` elements and marks of uncertainty")
    return graph


def _parse(text: str) -> Element:
    try:
        passage = fromstring(text, forbid_dtd=True)
    except ParseError as error:
        raise NotationError(f"not XML: {ErrorString(error.code)}", error.position[0]) from None
    except DefusedXmlException:
        raise UserError("a document type declaration is not allowed in UCCA XML") from None
    if passage.tag != "root" or "passageID" not in passage.attrib or passage.find("layer") is None:
        raise UserError("not UCCA XML, which has `layer` elements in a `root` with a passageID")
    return passage


def _layer(graph_id: str, passage: Element, number: str) -> dict[str, Element]:
    elements = passage.findall(f"layer[@layerID='{number}']/node")
    check_size(graph_id, len(elements))
    by_name = {element.get("ID", ""): element for element in elements}
    if len(by_name) < len(elements) or "" in by_name:
        raise UserError(f"graph {graph_id} has a node without an ID of its own in layer {number}")
    return by_name


def _text(graph_id: str, terminals: dict[str, Element]) -> tuple[str, dict[str, Span]]:
    forms, pieces, paragraph = [], [], None
    for name, terminal in terminals.items():
        attributes = _attributes(terminal)
        if not attributes.get("text"):
            raise UserError(f"graph {graph_id} has no text for terminal {name}")
        forms.append(attributes["text"])
        pieces += [" " if attributes.get("paragraph") == paragraph else "\n", forms[-1]]
        paragraph = attributes.get("paragraph")
    return "".join(pieces[1:]), dict(zip(terminals, joined_spans(forms), strict=True))


def _is_kept(unit: Element, entry: Entry) -> bool:
    if unit.get("type") == "LKG":
        entry.notes.append("left out linkage")
    elif _flag(unit, "implicit"):
        entry.notes.append("left out implicit units")
    else:
        return True
    return False


def _flag(element: Element, name: str) -> bool:
    return _attributes(element).get(name, "").lower() == "true"


def _attributes(element: Element) -> dict[str, str]:
    found = element.find("attributes")
    return {} if found is None else found.attrib
