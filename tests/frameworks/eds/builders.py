"""Short ways to write DM input and to read EDS output."""

from hitachi_mrp.frameworks.codec import Lexicons
from hitachi_mrp.frameworks.eds.codec import EdsCodec, EdsScores
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.improved.eds import ImprovedEdsCodec
from hitachi_mrp.text.sentence import Example
from tests.builders import sentence


def parsed(words, edges="", text=None):
    """A sentence and its DM graph, from `form|XPOS|frame|lemma` items and `source label target` edges.

    An item without a frame is no node, and a star marks the top. Edges name tokens by index.
    """
    items = [[*item.split("|"), "", "", ""][:4] for item in words.split()]
    tokens = sentence(" ".join(f"{form.lstrip('*')}|{tag}|{lemma}" for form, tag, _, lemma in items), text)
    dm = Graph(tokens.id, "dm", tokens.text, edges=_edges(edges))
    for index, (token, (form, tag, frame, _)) in enumerate(zip(tokens.tokens, items, strict=True)):
        if frame:
            dm.nodes.append(Node(index, token.lemma, [("pos", tag), ("frame", frame)], [token.span]))
            dm.tops += [index] if form.startswith("*") else []
    return tokens, dm


def example(words, dm_edges, eds_nodes, eds_edges):
    """With a gold EDS graph, from `label@first-last=carg` items. Its edges name those items by index."""
    tokens, dm = parsed(words, dm_edges)
    eds = Graph(tokens.id, "eds", tokens.text, edges=_edges(eds_edges))
    for index, item in enumerate(eds_nodes.split()):
        label, _, rest = item.partition("@")
        span, _, constant = rest.partition("=")
        covered = [tokens.tokens[int(end)] for end in span.split("-")]
        properties = [("carg", constant)] if constant else []
        eds.nodes.append(Node(index, label.lstrip("*"), properties, [(covered[0].start, covered[-1].end)]))
        eds.tops += [index] if label.startswith("*") else []
    return Example(tokens, {"dm": dm, "eds": eds})


def convert(words, edges="", text=None, semi=None, codec=None):
    """The EDS graph, by the rules alone unless a codec is given. Abstract nodes span their T_i."""
    codec = codec or EdsCodec.fit([], Lexicons(semi or {}))
    tokens, dm = parsed(words, edges, text)
    draft = codec.draft(tokens, dm)
    return codec.decode(tokens, EdsScores(draft, [query.default_span for query in draft.queries]))


def repairing(*examples):
    """A codec with the switch `repaired_dm` on, as it is after saving and loading."""
    saved = ImprovedEdsCodec.fit(examples, Lexicons()).model_dump_json()
    return ImprovedEdsCodec.model_validate_json(saved).model_copy(update={"repaired_dm": True})


def labels(graph):
    return sorted(node.label for node in graph.nodes)


def triples(graph):
    label = {node.id: node.label for node in graph.nodes}
    return sorted(f"{label[edge.source]} {edge.label} {label[edge.target]}" for edge in graph.edges)


def top(graph):
    [label] = [node.label for node in graph.nodes if node.id in graph.tops]
    return label


def anchored(graph):
    return sorted((node.label, graph.text[slice(*node.anchors[0])]) for node in graph.nodes)


def _edges(edges):
    items = (edge.split() for edge in edges.split(",") if edge)
    return [Edge(int(source), int(target), label) for source, label, target in items]
