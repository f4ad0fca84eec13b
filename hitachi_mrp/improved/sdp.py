"""The switches `likely_nodes`, `single_top` and `grammar_labels`, for section 4.4's post-processing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from networkx.utils import UnionFind
from pydantic import BaseModel, ConfigDict

from hitachi_mrp.corpora.sdp_nodes import dm_node
from hitachi_mrp.frameworks.arcs import ROOT, THRESHOLD, ArcScores
from hitachi_mrp.frameworks.codec import Lexicons, from_settings
from hitachi_mrp.frameworks.sdp.codec import DmCodec, PsdCodec, SdpCodec, SdpScores
from hitachi_mrp.frameworks.sdp.preprocess import AlignedGraph, align_usable
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.improved.settings import SdpSwitches
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Example, Sentence, Token

MULTIWORD = "mwe"


class GrammarLabels(BaseModel):
    """DM's labels as the grammar spells them, where section 4.4 takes the lemmas."""

    model_config = ConfigDict(extra="forbid")

    learned: dict[str, str]  # by `_key`, where the commonest label is not the rule's

    @classmethod
    def collect(cls, graphs: Iterable[AlignedGraph]) -> Self:
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        by_rule = {}
        for graph in graphs:
            for position, node in graph.nodes.items():
                token, label = graph.token(position), node.label or ""
                if "+" not in label and not _contraction(graph.sentence, position - 1):
                    seen[_key(token, node)][label.lower()] += 1
                    by_rule[_key(token, node)] = _single_label(token).lower()
        commonest = {key: max(sorted(labels), key=labels.__getitem__) for key, labels in sorted(seen.items())}
        return cls(learned={key: label for key, label in commonest.items() if label != by_rule[key]})

    def relabel(self, sentence: Sentence, graph: Graph) -> None:
        """Relabel the nodes in place. A node's id is its token's index."""
        words = UnionFind()
        for edge in graph.edges:
            if edge.label == MULTIWORD:
                words.union(edge.source, edge.target)
        multiword = {
            index: "+".join(sentence.tokens[each].form for each in sorted(indices))
            for indices in words.to_sets()
            for index in indices
        }
        for node in graph.nodes:
            token = sentence.tokens[node.id]
            joined = _contraction(sentence, node.id) or multiword.get(node.id)
            node.label = (joined or self.learned.get(_key(token, node)) or _single_label(token)).replace(
                "'", "’"
            )


class _LikelyNodesCodec(SdpCodec):
    likely_nodes: bool = from_settings(False)

    def decode(self, sentence: Sentence, scores: SdpScores) -> Graph:
        if self.likely_nodes:
            scores = replace(scores, arcs=with_likely_nodes(scores.arcs))
        return super().decode(sentence, scores)


class ImprovedDmCodec(_LikelyNodesCodec, DmCodec):
    labels: GrammarLabels | None = None
    single_top: bool = from_settings(False)

    @classmethod
    def fit(
        cls, examples: Sequence[Example], lexicons: Lexicons, settings: CommonSettings | None = None
    ) -> Self:
        codec = super().fit(examples, lexicons, settings)
        if isinstance(settings, SdpSwitches) and settings.grammar_labels:
            codec.labels = GrammarLabels.collect(align_usable(examples, cls.framework))
        return codec

    def decode(self, sentence: Sentence, scores: SdpScores) -> Graph:
        if self.single_top:
            scores = replace(scores, arcs=with_single_top(scores.arcs))
        graph = super().decode(sentence, scores)
        if self.labels:
            self.labels.relabel(sentence, graph)
        return graph


class ImprovedPsdCodec(_LikelyNodesCodec, PsdCodec):
    pass


def with_likely_nodes(scores: ArcScores) -> ArcScores:
    """Make the likeliest top certain, and also the likeliest arc of each likely node.

    A token whose parent is in doubt is otherwise lost, with all its tuples.
    """
    edges = scores.edges.copy()
    edges[:, ROOT] = 0
    np.fill_diagonal(edges, 0)
    touching = np.concatenate([edges, edges.T], axis=1)
    for position in np.flatnonzero(touching.sum(axis=1) > THRESHOLD):
        is_incoming, other = divmod(int(touching[position].argmax()), len(edges))
        edges[(other, position) if is_incoming else (position, other)] = 1
    if len(edges) > 1:
        edges[ROOT, 1 + scores.edges[ROOT, 1:].argmax()] = 1
    return ArcScores(edges, scores.labels)


def with_single_top(scores: ArcScores) -> ArcScores:
    """Rule out every top but the likeliest, as a DM graph has at most one."""
    edges = scores.edges.copy()
    tops = edges[ROOT, 1:]
    tops[np.argsort(-tops, kind="stable")[1:]] = 0
    return ArcScores(edges, scores.labels)


def _key(token: Token, node: Node) -> str:
    """The form, and the frame's part of speech: the noun "mining" is `mining`, and the verb `mine`."""
    return f"{token.form.lower()}/{(node.get('frame') or '').partition(':')[0].partition('_')[0]}"


def _single_label(token: Token) -> str:
    """The grammar splits at hyphens, and the last part names the token."""
    label = (dm_node(0, token, None).label or "").replace("'", "’")
    first, _, last = label.rpartition("-")
    return last if first and last else label


def _contraction(sentence: Sentence, index: int) -> str:
    """Both halves of "couldn't" are labelled so."""
    return "".join(sentence.tokens[each].form for each in sentence.negated_auxiliary(index) or ()).lower()
