"""Short ways to write the graphs that the scoring tests compare."""

from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.scoring.mrp import score_mrp

REMOTE = [("remote", True)]


def graph(framework, nodes, edges=(), tops=(), text=None, id="g"):
    """A node is a label, a list of anchors, None or a `Node`; an edge is the arguments of `Edge`."""
    built = Graph(id, framework, text, list(tops), edges=[Edge(*edge) for edge in edges])
    for at, node in enumerate(nodes):
        if isinstance(node, list):
            node = Node(at, anchors=node)
        built.nodes.append(node if isinstance(node, Node) else Node(at, node))
    return built


def compare(gold, system, search="exact"):
    return score_mrp([gold], [system], search)[gold.framework]
