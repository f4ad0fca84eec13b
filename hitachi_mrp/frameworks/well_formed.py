"""What DM, PSD and EDS need, beyond sections 4.4 and 5, for every graph to be well-formed.

UCCA's counterpart is `ucca.tree`. AMR needs none, as section 7.3 already decodes a tree.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hitachi_mrp.frameworks.arcs import ROOT, ArcScores
from hitachi_mrp.frameworks.eds.codec import Draft, EdsCodec, TokenSpan
from hitachi_mrp.frameworks.sdp.codec import SdpCodec, SdpScores
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text.sentence import Sentence

FRAGMENT = "unknown"  # the ERG's predicate for an utterance that is no sentence


def decode_sdp(codec: SdpCodec, sentence: Sentence, scores: SdpScores) -> Graph:
    """If no arc passes the threshold, the likeliest word becomes the top."""
    graph = codec.decode(sentence, scores)
    if not graph.nodes and (words := _words(sentence)):
        tops = np.nan_to_num(scores.arcs.edges[ROOT, 1:])
        edges = np.zeros_like(scores.arcs.edges)
        edges[ROOT, 1 + max(words, key=lambda index: tops[index])] = 1
        graph = codec.decode(sentence, replace(scores, arcs=ArcScores(edges, scores.arcs.labels)))
    # A model that was trained on graphs without edges knows no label.
    return replace(graph, edges=[edge for edge in graph.edges if edge.label])


def decode_eds(codec: EdsCodec, sentence: Sentence, scores: tuple[Draft, Sequence[TokenSpan]]) -> Graph:
    """If DM's nodes give no predicate, one node stands for the whole text."""
    graph = codec.decode(sentence, *scores)
    if not graph.nodes and _words(sentence):
        whole = sentence.tokens[0].start, sentence.tokens[-1].end
        graph.tops = [graph.add_node(FRAGMENT, anchors=[whole]).id]
    return graph


def _words(sentence: Sentence) -> list[int]:
    """The tokens that are more than punctuation."""
    spellings = (sentence.text[token.start : token.end] for token in sentence.tokens)
    return [index for index, spelling in enumerate(spellings) if any(map(str.isalnum, spelling))]
