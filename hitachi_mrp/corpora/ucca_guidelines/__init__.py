"""Rewrites a sentence of UCCA Wiki 1.2 in the later guidelines that the MRP 2019 graphs follow.

The paper needed no such step, as the task's own release of Wiki was revised. These rules come from comparing
Wiki's training sentences with those of EWT and the public sample. What they give is derived data.
"""

from hitachi_mrp.corpora.ucca_guidelines import nouns, phrases, scenes, units
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text.sentence import Sentence

# Each rule sees the whole tree as the rules before it left it.
_RULES = (
    phrases.point_remotes_at_centres,
    phrases.split_date,
    phrases.flatten_centre,
    scenes.unpack_main_relation,
    scenes.merge_secondary_verb,
    phrases.raise_partitive_of,
    phrases.mark_article,
    phrases.mark_quantities,
    scenes.mark_time,
    scenes.mark_relative_word,
    scenes.mark_state,
    nouns.evoke_event_scene,
    nouns.evoke_role_scene,
    nouns.evoke_modifier_scenes,
)


def to_later_guidelines(graph: Graph, sentence: Sentence) -> Graph:
    """A new graph with the same anchors. `graph` must be well-formed, and `sentence` have its tokens."""
    if not graph.nodes:
        return graph
    root = units.from_graph(graph, sentence)
    for unit in root.walk():
        phrases.centre_currency(unit)
    marks = units.detach_punctuation(root)
    for rule in _RULES:
        for unit in reversed(root.walk()):
            rule(unit)
    units.attach_punctuation(root, marks)
    return units.to_graph(root, graph)
