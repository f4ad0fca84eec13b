"""The switch `grammar_labels`: DM's labels as the grammar spells them, where section 4.4 takes lemmas."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Self

from networkx.utils import UnionFind
from pydantic import BaseModel, ConfigDict

from hitachi_mrp.corpora.sdp_nodes import dm_node
from hitachi_mrp.frameworks.sdp.preprocess import AlignedGraph
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.text.sentence import Sentence, Token

MULTIWORD = "mwe"


class GrammarLabels(BaseModel):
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
        """In place. A node's id is its token's index."""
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
