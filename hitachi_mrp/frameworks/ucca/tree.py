"""UCCA decoded as a tree, where section 6.3 adopts each arc on its own.

The primary edges are the likeliest tree with one root. Remote edges keep the paper's threshold, but close no
cycle. Where the paper's decoding gives a well-formed graph, this gives the same one.
"""

from collections.abc import Sequence

import numpy as np

from hitachi_mrp.frameworks.arcs import ROOT, Arcs
from hitachi_mrp.frameworks.spanning_tree import maximum_spanning_tree
from hitachi_mrp.frameworks.ucca.codec import UccaCodec, UccaScores
from hitachi_mrp.frameworks.ucca.postprocess import LabelledArc, build_graph, units
from hitachi_mrp.frameworks.ucca.preprocess import DEFAULT_CATEGORY, interleave
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text.sentence import Sentence

_LEAST_PROBABILITY = 1e-300


def decode_tree(codec: UccaCodec, sentence: Sentence, scores: UccaScores, competing: bool = False) -> Graph:
    """`competing` says that the probabilities of a node's parents sum to one."""
    sequence = interleave(len(sentence.tokens), scores.pointers)
    tokens = {place for place, position in enumerate(sequence) if position}
    parents = _above(tokens, _likeliest_parents(scores.primary.edges, competing))
    pairs = tuple(sorted((parent, child) for child, parent in parents.items()))
    tree = Arcs(len(sequence), pairs, tuple(int(scores.primary.labels[pair].argmax()) for pair in pairs))
    named = {arc[:2]: arc[2] for arc in codec.labelled(tree, scores.primary, mergeable=tokens)}
    primary = [(*pair, named.get(pair, DEFAULT_CATEGORY)) for pair in pairs if pair[0] != ROOT]
    remote = [
        arc
        for arc in codec.labelled(scores.remote.threshold(), scores.remote, mergeable=set())
        if arc[0] in parents and arc[1] in parents
    ]
    return build_graph(sentence, sequence, tree.tops, primary, _acyclic(primary, remote, scores.remote.edges))


def _likeliest_parents(probabilities: np.ndarray, competing: bool) -> list[int]:
    """Where arcs are independent, the likeliest tree has the greatest sum of log-odds."""
    present = np.nan_to_num(probabilities.astype(np.float64)).clip(0, 1)
    weights = np.log(present.clip(_LEAST_PROBABILITY))
    if not competing:
        weights -= np.log((1 - present).clip(_LEAST_PROBABILITY))
    # A second top then costs more than any choice of the other arcs could gain.
    weights[ROOT] -= len(weights) * np.ptp(weights) + 1
    return maximum_spanning_tree(weights)


def _above(tokens: set[int], parents: Sequence[int]) -> dict[int, int]:
    """The parents of the tokens and their ancestors. Other non-terminals cover nothing, and are dropped."""
    kept: dict[int, int] = {}
    for place in sorted(tokens):
        while place != ROOT and place not in kept:
            kept[place] = parents[place]
            place = parents[place]
    return kept


def _acyclic(
    primary: Sequence[LabelledArc], remote: Sequence[LabelledArc], probabilities: np.ndarray
) -> list[LabelledArc]:
    """The remote arcs that close no cycle once CT has merged tokens. The likelier ones choose first."""
    unit_of = units(len(probabilities), primary)
    reaches = np.eye(len(probabilities), dtype=bool)

    def add(arc: LabelledArc) -> bool:
        source, target = unit_of[arc[0]], unit_of[arc[1]]
        if reaches[target, source]:
            return False
        if not reaches[source, target]:
            reaches[reaches[:, source]] |= reaches[target]
        return True

    for arc in primary:
        add(arc)
    return sorted(filter(add, sorted(remote, key=lambda arc: -probabilities[arc[:2]])))
