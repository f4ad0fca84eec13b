"""The MRP metric as it was applied to the published systems. Every test score of the tables is from it."""

from collections.abc import Sequence
from dataclasses import replace

from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.scoring.mrp import MrpScore, score_mrp

OFFICIAL_UCCA = (
    "UCCA is scored with the official scorer's search, as the published systems were. It can stop short of "
    "the best node mapping, which costs real parsers a point or two."
)
EXACT_UCCA = (
    "Our UCCA scores are exact. The published ones are the official scorer's, whose search can stop short of "
    "the best node mapping. That costs real parsers a point or two."
)
PUBLISHED_ON_LPPS = (
    "The published row is the paper's ensemble on our test set (its Table 2), trained on the licensed data."
)
CHARGED_FRAMES = (
    "LPPS has no PSD frames, so the paper lost a tuple on each verb that it gave one. Every predicted verb "
    "is charged that tuple here, the baseline's too."
)


def score_as_published(gold: Sequence[Graph], system: Sequence[Graph]) -> dict[str, MrpScore]:
    """UCCA gets the official search. Where gold PSD has no frames, each verb is charged a wrong one."""
    if not any(node.get("frame") for graph in gold if graph.framework == "psd" for node in graph.nodes):
        system = [
            replace(graph, nodes=list(map(_with_placeholder_frame, graph.nodes)))
            if graph.framework == "psd"
            else graph
            for graph in system
        ]
    return score_mrp(gold, system, search="official")


def _with_placeholder_frame(node: Node) -> Node:
    """The paper's valency lexicon has a frame for nearly every verb, and ours for few."""
    if node.get("frame") or not (node.get("pos") or "").startswith("VB"):
        return node
    return replace(node, properties=[*node.properties, ("frame", "unknown")])
