"""Finds the gold EDS node that corresponds to each node that section 5 generates."""

import re
from collections import defaultdict
from collections.abc import Sequence

from hitachi_mrp.frameworks.eds.lexicon import CONSTANTS
from hitachi_mrp.frameworks.eds.rules import rules
from hitachi_mrp.frameworks.eds.surface import REVERSED, TOP, Part, Reading, Site, is_degree, relation_site
from hitachi_mrp.graphs.graph import Graph, Node
from hitachi_mrp.text.sentence import Sentence


class Gold:
    """A gold graph whose nodes are named by site, as far as the rules can explain them."""

    def __init__(self, sentence: Sentence, graph: Graph, readings: Sequence[Reading]):
        self.nodes: dict[Site, Node] = {}
        self._tokens = {node.id: sentence.tokens_under(node.anchors) for node in graph.nodes}
        self._graph = graph
        self._nodes_over: dict[int, list[Node]] = defaultdict(list)
        for node in graph.nodes:
            for index in self._tokens[node.id]:
                self._nodes_over[index].append(node)
        self._labels = {node.id: node.label or "" for node in graph.nodes}
        self._arguments: dict[int, dict[str, int]] = {node.id: {} for node in graph.nodes}
        for edge in graph.edges:
            self._arguments[edge.source][edge.label or ""] = edge.target
        self._word_at = {
            index: each.head.word.position for each in readings for index in each.head.word.tokens
        }
        self._sites: dict[int, Site] = {}

        for reading in readings:
            for part in reading.parts:
                self._match(part, [node for node in self._free_at(part) if node.label == part.label])
        for reading in readings:
            if reading.own and reading.own.site not in self.nodes:
                self._match(reading.own, [node for node in self._free_at(reading.own) if _is_lexical(node)])
        # Quantifiers go last, as they are named after what they bind.
        for node in sorted(graph.nodes, key=lambda node: "BV" in self._arguments[node.id]):
            if node.id not in self._sites and (site := self._abstract_site(node.id)):
                self._name(node, site)

    def label(self, site: Site) -> str | None:
        return self.nodes[site].label if site in self.nodes else None

    def span(self, site: Site) -> tuple[int, int] | None:
        """The first token and the last."""
        tokens = self._tokens[self.nodes[site].id] if site in self.nodes else []
        return (tokens[0], tokens[-1]) if tokens else None

    def links(self, source: Site, target: Site) -> bool | None:
        """Whether an edge or a top leads to `target`. None if the source is not in the graph."""
        if source != TOP and source not in self.nodes:
            return None
        ends = self._graph.tops if source == TOP else self._arguments[self.nodes[source].id].values()
        # A rule adds the `unknown` of a fragment afterwards, so look through it.
        return any(self._sites.get(self._arguments[end].get("ARG", end)) == target for end in ends)

    def role(self, site: Site, other: Site) -> str | None:
        if site in self.nodes and other in self.nodes:
            for source, target, mark in ((site, other, ""), (other, site, REVERSED)):
                arguments = self._arguments[self.nodes[source].id]
                # Of an index and a handle with one target, dm.cfg keeps the handle, which sorts first.
                if roles := sorted(role for role, end in arguments.items() if end == self.nodes[target].id):
                    return mark + roles[0]
        return None

    def _free_at(self, part: Part) -> list[Node]:
        return [node for node in self._nodes_over[part.word.position] if node.id not in self._sites]

    def _match(self, part: Part, candidates: list[Node]) -> None:
        """Take the narrowest. Of the pieces of a hyphenated word, DM keeps the last."""

        def misfit(node: Node) -> tuple[int, bool, int]:
            return len(self._tokens[node.id]), node.get("carg") != part.constant, -node.id

        if candidates:
            self._name(min(candidates, key=misfit), part.site)

    def _name(self, node: Node, site: Site) -> None:
        if site not in self.nodes:
            self.nodes[site], self._sites[node.id] = node, site

    def _abstract_site(self, node: int) -> Site | None:
        label, arguments = self._labels[node], self._arguments[node]
        if "BV" in arguments:
            bound = self._sites.get(arguments["BV"])
            return ("quantifier", *bound) if bound else None
        if relation := rules().relation_named(label):
            source, target = (
                self._head(self._argument(node, role)) for role in (relation.source, relation.target)
            )
            return None if source is None or target is None else relation_site(relation, source, target)
        if label == "pron":
            verbs = (other for other, roles in self._arguments.items() if roles.get("ARG1") == node)
            kind, position = "subject", self._head(next(verbs, None))
        elif is_degree(label):
            kind, position = "degree", self._head(arguments.get("ARG1"))
        elif label == "unknown" or label in rules().stand_ins:
            kind, position = "fragment" if label == "unknown" else "stand-in", self._head(node)
        else:
            return None
        return None if position is None else (kind, position)

    def _argument(self, node: int, role: str) -> int | None:
        arguments = self._arguments[node]
        return arguments.get(role.replace("INDEX", "HNDL"), arguments.get(role))

    def _head(self, node: int | None) -> int | None:
        """The position of the word to which DM gives a node's edges."""
        for _ in self._graph.nodes:  # a cyclic graph has no longer path
            if node is None:
                break
            site = self._sites.get(node)
            if site and site[0] == "word":
                return int(site[1])
            label = self._labels[node]
            relation = rules().relation_named(label)
            if relation and relation.heads_phrase:
                node = self._argument(node, relation.source)
            elif label in ("nominalization", "eventuality", "unknown") and self._arguments[node]:
                node = next(iter(self._arguments[node].values()))
            else:
                return next(
                    (self._word_at[index] for index in self._tokens[node] if index in self._word_at), None
                )
        return None


def _is_lexical(node: Node) -> bool:
    """Whether a node can be a word's own, whatever label the rules gave that word."""
    return bool(re.match(r"_|much-many_a|little-few_a", node.label or "")) or node.label in CONSTANTS
