"""A DM and PSD baseline that does no parsing. It is not in the paper.

The MRP metric counts labels, properties and anchors, which tags alone mostly give. This is the score that a
parser must pass to have shown anything.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from hitachi_mrp.corpora.sdp_nodes import dm_node, psd_node
from hitachi_mrp.errors import UserError
from hitachi_mrp.frameworks.sdp.preprocess import AlignedGraph, align_usable
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.text.sentence import Example, Sentence, Token

_Frames = dict[tuple[str | None, str], str]
"""The most frequent frame by lemma and tag. The lemma None stands for all of the tag's."""


def tag_baseline(
    framework: str, training_examples: Iterable[Example], sentences: Iterable[Sentence]
) -> list[Graph]:
    """Graphs without edges or tops, where a token is a node if most training tokens with its tag are."""
    if framework not in ("dm", "psd"):
        raise UserError(f"the tag baseline is for dm and psd, not {framework}")
    graphs = list(align_usable((each for each in training_examples if framework in each.graphs), framework))
    tags, frames = _node_tags(graphs), _commonest_frames(graphs)

    def node(index: int, token: Token) -> Node:
        if framework == "psd":
            return psd_node(index, token, None)
        return dm_node(index, token, frames.get((token.lemma, token.xpos)) or frames.get((None, token.xpos)))

    return [
        Graph(
            sentence.id,
            framework,
            sentence.text,
            nodes=[node(index, token) for index, token in enumerate(sentence.tokens) if token.xpos in tags],
        )
        for sentence in sentences
    ]


def _node_tags(graphs: Sequence[AlignedGraph]) -> set[str]:
    tokens = Counter(token.xpos for graph in graphs for token in graph.sentence.tokens)
    nodes = Counter(graph.token(position).xpos for graph in graphs for position in graph.nodes)
    return {tag for tag, count in tokens.items() if 2 * nodes[tag] > count}


def _commonest_frames(graphs: Sequence[AlignedGraph]) -> _Frames:
    counts: dict[tuple[str | None, str], Counter[str]] = defaultdict(Counter)
    for graph in graphs:
        for position, node in graph.nodes.items():
            if frame := node.get("frame"):
                token = graph.token(position)
                counts[token.lemma, token.xpos][frame] += 1
                counts[None, token.xpos][frame] += 1
    return {key: frames.most_common(1)[0][0] for key, frames in counts.items()}
