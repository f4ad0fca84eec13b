"""Short ways to write the graphs that the scoring tests compare."""

import random
from functools import partial
from itertools import accumulate, pairwise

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


def random_ucca_pair(seed):
    """A tree over a few words and a damaged copy, with cycles, loops, labels and any number of tops."""
    draw = random.Random(seed)
    words = ["a" * draw.randint(1, 3) if draw.random() < 0.8 else "." for _ in range(draw.randint(1, 6))]
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    units = draw.randint(1, 4)
    nodes = [None] * units + [[(start, end - 1)] for start, end in pairwise(starts)]
    edges = [(draw.randrange(min(at, units)), at, draw.choice("AAPC")) for at in range(1, len(nodes))]
    pair = []
    for damage in (draw.choice([0, 0, 0.2]), draw.choice([0.1, 0.3, 0.6])):
        ours = [node if draw.random() > damage / 3 else draw.choice([None, "x", "y"]) for node in nodes]
        ours += [None] * draw.randint(0, 2)
        pick = partial(draw.randrange, len(ours))
        links = [
            edge if draw.random() > damage else (pick(), edge[1], draw.choice("AP"))
            for edge in edges
            if draw.random() > damage / 3
        ]
        links += [
            (pick(), pick(), draw.choice("AP"), None, draw.choice([REMOTE, REMOTE, []]))
            for _ in range(draw.randint(0, 3))
        ]
        tops = [0] if draw.random() > damage else {pick() for _ in range(draw.randint(0, 3))}
        pair.append(graph("ucca", ours, links, tops, " ".join(words)))
        draw.shuffle(pair[-1].nodes)
    return pair
