"""The task's JSON Lines format. Reads versions 0.9, 1.0 and 1.1, and writes 1.0."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import replacing
from hitachi_mrp.graphs.entries import MAX_NODES, Entry, check_size, read_entry
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Value
from hitachi_mrp.graphs.streams import input_name, packing, read_input
from hitachi_mrp.graphs.validation import broken_references, usable_graph

FLAVORS = {"dm": 0, "psd": 0, "eds": 1, "ucca": 1, "amr": 2, "ptg": 1, "drg": 2}
# The official scorer skips a graph that has no `time`. A fixed one keeps equal graphs in equal files.
UNDATED = "1970-01-01"


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="allow")


class _Anchor(_Record):
    start: int = Field(alias="from")
    end: int = Field(alias="to")


class _Node(_Record):
    id: int
    label: str | None = None
    properties: list[str] | None = None
    values: list[Value] | None = None
    anchors: list[_Anchor] | None = None


class _Edge(_Record):
    source: int
    target: int
    label: str | None = None
    normal: str | None = None
    attributes: list[str] | None = None
    properties: list[str] | None = None  # what version 0.9 calls the attributes
    values: list[Value] | None = None


class _Heading(_Record):
    model_config = ConfigDict(extra="ignore")

    id: str


class _Graph(_Record):
    id: str
    framework: str
    flavor: int | None = None
    input: str | None = None
    tops: list[int] | None = None
    nodes: list[_Node] | None = None
    edges: list[_Edge] | None = None


def read_mrp(path: Path | str, max_nodes: int = MAX_NODES) -> list[Graph]:
    entries = scan(read_input(Path(path)), max_nodes)
    return [usable_graph(replace(entry, file=input_name(Path(path)))) for entry in entries]


def write_mrp(path: Path | str, graphs: Iterable[Graph]) -> None:
    with replacing(Path(path)) as draft, draft.open("wb") as file, packing(Path(path), file) as write:
        write("".join(encode(graph) + "\n" for graph in graphs))


def scan(text: str, max_nodes: int = MAX_NODES) -> Iterator[Entry]:
    # Not splitlines(): JSON strings may hold U+2028 and its kin unescaped.
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield read_entry(number, line, partial(_decode, max_nodes=max_nodes))


def decode(line: str) -> Graph:
    graph = _decode(line, Entry(1))
    for fault in broken_references(graph):
        raise UserError(f"graph {graph.id}: {fault}")
    return graph


def _decode(line: str, entry: Entry, max_nodes: int = MAX_NODES) -> Graph:
    size = len(re.findall(r'"id"\s*:', line)) - 1  # counted first, as checking millions of nodes is slow
    try:
        if size > max_nodes:
            check_size(_Heading.model_validate_json(line).id, size, max_nodes)
        record = _Graph.model_validate_json(line)
    except ValidationError as error:
        cause = first_problem(error).replace("at line 1 column", "at column")  # the caller names the line
        raise UserError(f"not an MRP graph ({cause})") from None
    nodes, edges = record.nodes or [], record.edges or []
    check_size(record.id, len(nodes), max_nodes)
    graph = Graph(record.id, record.framework, record.input, record.tops or [])
    for node in nodes:
        anchors = [(anchor.start, anchor.end) for anchor in node.anchors or []]
        properties = _pair(node.properties, node.values, f"graph {graph.id}: node {node.id}")
        graph.nodes.append(Node(node.id, node.label, properties, anchors))
        if node.anchors == []:
            entry.problems.append(f"node {node.id} has an empty list of anchors")
    for edge in edges:
        owner = f"graph {graph.id}: an edge from {edge.source}"
        attributes = _pair(edge.attributes or edge.properties, edge.values, owner)
        graph.edges.append(Edge(edge.source, edge.target, edge.label, edge.normal, attributes))
    if record.flavor is not None and record.flavor != FLAVORS.get(graph.framework, record.flavor):
        entry.problems.append(f"the flavor is {record.flavor}, not {FLAVORS[graph.framework]}")
    extras = (each for part in (record, *nodes, *edges) for each in (part.model_extra or {}).items())
    others = dict.fromkeys(key for key, value in extras if (key, value) != ("time", UNDATED))
    entry.notes += [f"left out the field `{key}`" for key in others if key != "version"]
    return graph


def encode(graph: Graph, provenance: str | None = None) -> str:
    nodes = [
        _present(
            id=node.id,
            label=node.label,
            properties=[name for name, _ in node.properties],
            values=[value for _, value in node.properties],
            anchors=[{"from": start, "to": end} for start, end in node.anchors],
        )
        for node in graph.nodes
    ]
    edges = [
        _present(
            source=edge.source,
            target=edge.target,
            label=edge.label,
            normal=edge.normal,
            attributes=[name for name, _ in edge.attributes],
            values=[value for _, value in edge.attributes],
        )
        for edge in graph.edges
    ]
    flavor = FLAVORS.get(graph.framework)
    header = _present(
        id=graph.id,
        flavor=flavor,
        framework=graph.framework,
        version=1.0,
        time=UNDATED,
        provenance=provenance,
        input=graph.text,
    )
    return json.dumps(header | {"tops": graph.tops, "nodes": nodes, "edges": edges}, ensure_ascii=False)


def _pair(names: list[str] | None, values: list[Value] | None, owner: str) -> list[tuple[str, Value]]:
    names, values = names or [], values or []
    if len(names) != len(values):
        raise UserError(f"{owner} has {len(names)} names but {len(values)} values")
    return list(zip(names, values, strict=True))


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None and value != []}
