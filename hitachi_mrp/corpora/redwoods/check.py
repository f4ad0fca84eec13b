"""How well converted Redwoods graphs agree with the task's own EDS of the same sentences."""

from collections.abc import Sequence
from dataclasses import replace

from hitachi_mrp.corpora.redwoods.profiles import Item
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.scoring.mrp import MrpScore, score_graph


def agreement(items: Sequence[Item], gold: Sequence[Graph]) -> MrpScore:
    """The score on those gold graphs whose text an item has too."""
    converted = {item.text: item.eds for item in items}
    return MrpScore(
        {
            graph.id: score_graph(graph, replace(converted[graph.text], id=graph.id))
            for graph in gold
            if graph.text in converted
        }
    )
