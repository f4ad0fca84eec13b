"""AMR fixtures in PENMAN notation."""

import penman
from penman.models.noop import model as as_written

from hitachi_mrp.frameworks.amr.codec import AmrCodec
from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.graphs.graph import Edge, Graph
from hitachi_mrp.improved.amr import ImprovedAmrCodec
from hitachi_mrp.text.sentence import Example
from tests.builders import sentence
from tests.networks import tiny_settings


def amr(notation):
    parsed = penman.decode(notation, model=as_written)
    graph = Graph("s", "amr", tops=[0])
    nodes = {variable: graph.add_node(concept) for variable, _, concept in parsed.instances()}
    for source, role, target in parsed.edges():
        graph.edges.append(Edge(nodes[source].id, nodes[target].id, role[1:]))
    for source, role, value in parsed.attributes():
        nodes[source].properties.append((role[1:], value.strip('"')))
    return graph


def example(tagged, notation):
    return Example(sentence(tagged), {"amr": amr(notation)})


def fitted(*examples, **switches):
    if switches:
        return ImprovedAmrCodec.fit(examples, Lexicons(), tiny_settings("amr", **switches))
    return AmrCodec.fit(examples, Lexicons())


def content(graph):
    """What a graph says, without its ids: its top, nodes and edges."""
    nodes = {node.id: (node.label, sorted(node.properties)) for node in graph.nodes}
    edges = [(nodes[edge.source], edge.label, nodes[edge.target]) for edge in graph.edges]
    return [nodes[top] for top in graph.tops], sorted(nodes.values()), sorted(edges)
