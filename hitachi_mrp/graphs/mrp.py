"""The task's JSON format. Versions 0.9 to 1.1 are read, indented or in an array too, and 1.0 is written."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import replacing
from hitachi_mrp.graphs.entries import (
    DEFAULTS,
    MAX_NODES,
    Entry,
    NotationError,
    Options,
    check_size,
    read_entry,
)
from hitachi_mrp.graphs.graph import Edge, Graph, Node, Value
from hitachi_mrp.graphs.streams import input_name, packing, read_input
from hitachi_mrp.graphs.validation import broken_references, usable_graph

FLAVORS = {"dm": 0, "psd": 0, "eds": 1, "ucca": 1, "amr": 2, "ptg": 1, "drg": 2}
_UNANCHORED = 2
# The official scorer skips a graph that has no `time`. A fixed one keeps equal graphs in equal files.
UNDATED = "1970-01-01"
NO_FRAMEWORK = "framework: Field required"  # as pydantic reports it

_NEW_LINE_OF_JSON = re.compile(r"\n(?<![\[,]\n)(?=\ufeff?\{)")
_TOUCHING_OBJECTS = re.compile(r"\}[\s\ufeff]*\{")
_BETWEEN_OBJECTS = re.compile(r"(?:[\s\ufeff,\]]|\[(?=\s*(?:\{|\Z)))*+")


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
    id: str | None = None
    framework: str = ""
    input: str | None = None


class _Graph(_Record):
    id: str | None = None
    framework: str
    flavor: int | None = None
    input: str | None = None
    tops: list[int] | None = None
    nodes: list[_Node] | None = None
    edges: list[_Edge] | None = None


def read_mrp(path: Path | str) -> list[Graph]:
    entries = scan(read_input(Path(path)))
    return [usable_graph(replace(entry, file=input_name(Path(path)))) for entry in entries]


def write_mrp(path: Path | str, graphs: Iterable[Graph]) -> None:
    """Write the graphs as MRP, gzipped if the path ends in `.gz`. The file appears only when it is whole."""
    with replacing(Path(path)) as draft, draft.open("wb") as file, packing(Path(path), file) as write:
        write("".join(encode(graph) + "\n" for graph in graphs))


def scan(text: str, options: Options = DEFAULTS) -> Iterator[Entry]:
    for number, (line, record) in enumerate(json_objects(text), start=1):
        yield read_entry(number, line, record, _decode)


def decode(line: str) -> Graph:
    graph = _decode(line, Entry(1, "1"))
    for fault in broken_references(graph):
        raise UserError(f"graph {graph.id}: {fault}")
    return graph


def json_objects(text: str) -> Iterator[tuple[int, str]]:
    """Each object with its first line, however they are laid out. A broken one does not hide the next."""
    if re.fullmatch(r"\s*\[\s*\]\s*", text):
        return
    line = 1
    for start, end in pairwise([0, *(cut.end() for cut in _NEW_LINE_OF_JSON.finditer(text)), len(text)]):
        chunk, done = text[start:end], 0
        for first, last in _extents(chunk):
            line, done = line + chunk.count("\n", done, first), first
            yield line, chunk[first:last].rstrip()
        line += chunk.count("\n", done)


def json_fault(kind: str, error: ValidationError) -> NotationError:
    """Pydantic's report, without the line within the object, as the caller names the line of the file."""
    cause = first_problem(error)
    place = re.search(r"at line (\d+) column", cause)
    cause = cause.replace(place[0], "at column") if place else cause
    return NotationError(f"not {kind} ({cause})", int(place[1]) if place else 1)


def _extents(chunk: str) -> Iterator[tuple[int, int]]:
    bare = chunk.rstrip()
    if bare[:1] + bare[-1:] == "{}" and "\n" not in bare and not _TOUCHING_OBJECTS.search(bare):
        yield 0, len(bare)  # one object on one line, as nearly always, is parsed only once
        return
    end = 0
    while (gap := _BETWEEN_OBJECTS.match(chunk, end)) and (start := gap.end()) < len(chunk):
        end = _end_of_object(chunk, start)
        yield start, end


def _end_of_object(chunk: str, start: int) -> int:
    """A broken object ends where the next starts at the same indentation, and anything else with its line."""
    ending = r"\n"
    if chunk[start] == "{":
        with suppress(ValueError, RecursionError):
            return json.JSONDecoder().raw_decode(chunk, start)[1]
        indentation = start - chunk.rfind("\n", 0, start) - 1
        ending = rf"\n[ \t\ufeff]{{0,{indentation}}}\{{"
    found = re.compile(ending).search(chunk, start)
    return found.start() if found else len(chunk)


def _start_unread(text: str, entry: Entry) -> None:
    """Record the id, the framework and the text from as much of the object as is JSON."""
    with suppress(ValueError):
        heading = _Heading.model_validate(from_json(text, allow_partial=True))
        entry.start(heading.id, heading.framework, heading.input)


def _decode(text: str, entry: Entry) -> Graph:
    size = len(re.findall(r'"id"\s*:', text)) - 1  # counted first, as checking millions of nodes is slow
    if size > MAX_NODES:
        _start_unread(text, entry)
        check_size(entry.id, size)
    try:
        record = _Graph.model_validate_json(text)
    except ValidationError as error:
        _start_unread(text, entry)
        raise json_fault("an MRP graph", error) from None
    graph = entry.start(record.id, record.framework, record.input)
    graph.tops, nodes, edges = record.tops or [], record.nodes or [], record.edges or []
    check_size(graph.id, len(nodes))
    for node in nodes:
        anchors = [(anchor.start, anchor.end) for anchor in node.anchors or []]
        properties = _pair(node.properties, node.values, f"graph {graph.id}: node {node.id}")
        graph.attach(Node(node.id, node.label, properties, anchors))
        if node.anchors == [] and FLAVORS.get(graph.framework) != _UNANCHORED:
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
    return json.dumps(json_object(graph, provenance), ensure_ascii=False)


def json_object(graph: Graph, provenance: str | None = None) -> dict[str, Any]:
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
    return header | {"tops": [*graph.tops], "nodes": nodes, "edges": edges}


def _pair(names: list[str] | None, values: list[Value] | None, owner: str) -> list[tuple[str, Value]]:
    names, values = names or [], values or []
    if len(names) != len(values):
        raise UserError(f"{owner} has {len(names)} names but {len(values)} values")
    return list(zip(names, values, strict=True))


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None and value != []}
