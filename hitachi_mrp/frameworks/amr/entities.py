"""Entity anonymisation and its inverse (section 7.1).

A node with a `name` subgraph, or an `*-entity` node, becomes one node such as PERSON.0 or DATE-ENTITY.0.
Its tokens are found by longest common prefix. What they do not spell could not be restored from them, so it
stays in the graph as it is.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix
from typing import NamedTuple

from hitachi_mrp.frameworks.amr.values import LONGEST_PHRASE, has_value, read_name, read_value
from hitachi_mrp.graphs.graph import Edge, Graph, Node

# Every other label is in lower case or in quotes, so none can be mistaken for one of these.
_ANONYMISED = re.compile(r"([A-Z][A-Z0-9-]*)\.[0-9]+")
SHORTEST_PREFIX = 4  # letters that a word must share with a name that it does not spell in full


@dataclass(frozen=True, order=True)
class Mention:
    """The tokens from `start` on that stand for an entity."""

    start: int
    words: tuple[str, ...]
    concept: str
    name: tuple[str, ...] = ()  # what the gold graph calls it; for learning, never for restoring

    @property
    def tokens(self) -> range:
        return range(self.start, self.start + len(self.words))

    @property
    def phrase(self) -> str:
        return " ".join(self.words)


class _Match(NamedTuple):
    shared: int  # characters that the span has in common with the entity
    excess: int  # characters of the span beyond those
    start: int
    end: int

    @property
    def rank(self) -> tuple[int, int, int]:
        """The best match has the lowest rank."""
        return -self.shared, self.excess, self.start


@dataclass(frozen=True)
class _Entity:
    concept: str
    name: tuple[str, ...] = ()
    properties: tuple[tuple[str, str], ...] = ()

    def matches(self, words: Sequence[str]) -> Iterator[_Match]:
        if self.name:
            return _name_matches(self.name, words)
        return _value_matches(self.concept, dict(self.properties), words)


def anonymised_concept(label: str) -> str | None:
    """`person` for PERSON.0, and None for a label that is not anonymised."""
    match = _ANONYMISED.fullmatch(label)
    return match[1].lower() if match else None


def label_mentions(mentions: Iterable[Mention]) -> dict[Mention, str]:
    """Number each concept's entities from left to right. A repeated phrase keeps its number."""
    phrases: dict[str, dict[str, int]] = {}
    labels = {}
    for mention in sorted(mentions):
        numbers = phrases.setdefault(mention.concept, {})
        labels[mention] = f"{mention.concept.upper()}.{numbers.setdefault(mention.phrase, len(numbers))}"
    return labels


def anonymise(graph: Graph, words: Sequence[str]) -> tuple[Graph, list[Mention]]:
    """A copy of the graph with its entities anonymised, and where `words` mention them."""
    names = _name_nodes(graph)
    entities = {node.id: entity for node in graph.nodes if (entity := _entity(node, names.get(node.id)))}
    aligned = _align(list(dict.fromkeys(entities.values())), words)
    labels = label_mentions(_with_repeats(list(aligned.values()), words))
    nodes, absorbed = [], set()
    for node in graph.nodes:
        if node.id in entities and (mention := aligned.get(entities[node.id])):
            if mention.name:
                absorbed.add(names[node.id].id)
            spelled = {} if mention.name else read_value(mention.concept, mention.words)
            kept = [(key, value) for key, value in node.properties if key not in spelled]
            node = Node(node.id, labels[mention], kept)
        nodes.append(node)
    nodes = [node for node in nodes if node.id not in absorbed]
    edges = [edge for edge in graph.edges if edge.target not in absorbed]
    return replace(graph, nodes=nodes, edges=edges), list(labels)


def restore_entities(graph: Graph, mentions: Iterable[Mention], names: Mapping[str, Sequence[str]]) -> None:
    """Expand the anonymised nodes in place. `names` has the phrases that do not spell their own name."""
    by_label = {label: mention for mention, label in label_mentions(mentions).items()}
    used = {node.label for node in graph.nodes}
    spare = [mention for label, mention in by_label.items() if label not in used]
    for node in list(graph.nodes):
        if concept := anonymised_concept(label := node.label or ""):
            node.label = concept
            if not (mention := by_label.get(label) or _take(spare, concept)):
                continue
            if has_value(concept):
                spelled = read_value(concept, mention.words)
                node.properties = [*spelled.items(), *(p for p in node.properties if p[0] not in spelled)]
            else:
                parts = names.get(mention.phrase) or read_name(mention.words)
                name = graph.add_node("name", [(f"op{i}", part) for i, part in enumerate(parts, start=1)])
                graph.edges.append(Edge(node.id, name.id, "name"))


def _take(spare: list[Mention], concept: str) -> Mention | None:
    """Take an unused mention of the concept, or else any unused name, for a label that no span has."""
    fitting = [mention for mention in spare if mention.concept == concept]
    if not has_value(concept):
        fitting += [mention for mention in spare if not has_value(mention.concept)]
    return spare.pop(spare.index(fitting[0])) if fitting else None


def _name_nodes(graph: Graph) -> dict[int, Node]:
    """The `name` nodes that nothing else refers to, and that can therefore be removed, by their owner."""
    degrees = Counter([*graph.tops, *(end for edge in graph.edges for end in (edge.source, edge.target))])
    leaves = {node.id: node for node in graph.nodes if node.label == "name" and degrees[node.id] == 1}
    return {e.source: leaves[e.target] for e in graph.edges if e.label == "name" and e.target in leaves}


def _entity(node: Node, name: Node | None) -> _Entity | None:
    concept = node.label or ""
    if anonymised_concept(f"{concept.upper()}.0") != concept:
        return None  # its label would not lead back to the concept
    if has_value(concept):
        properties = tuple(sorted((key, str(value)) for key, value in node.properties))
        return _Entity(concept, properties=properties) if properties else None
    if name is None or not name.properties:
        return None
    parts = [name.get(f"op{index + 1}") or "" for index in range(len(name.properties))]
    return _Entity(concept, name=tuple(parts)) if all(parts) else None


def _align(entities: Sequence[_Entity], words: Sequence[str]) -> dict[_Entity, Mention]:
    """The longest matches choose first, and no token serves two entities."""
    candidates = [(match, entity) for entity in entities for match in entity.matches(words)]
    aligned: dict[_Entity, Mention] = {}
    taken: set[int] = set()
    for match, entity in sorted(candidates, key=lambda candidate: candidate[0].rank):
        mention = Mention(match.start, tuple(words[match.start : match.end]), entity.concept, entity.name)
        if entity not in aligned and taken.isdisjoint(mention.tokens):
            aligned[entity] = mention
            taken.update(mention.tokens)
    return aligned


def _with_repeats(mentions: Sequence[Mention], words: Sequence[str]) -> list[Mention]:
    """Add the other places where the same words stand, as the graph does not say which one is meant."""
    found = list(mentions)
    taken = {index for mention in mentions for index in mention.tokens}
    for mention in mentions:
        for start in range(len(words)):
            repeat = replace(mention, start=start)
            if tuple(words[start : repeat.tokens.stop]) == mention.words and taken.isdisjoint(repeat.tokens):
                found.append(repeat)
                taken.update(repeat.tokens)
    return found


def _name_matches(name: Sequence[str], words: Sequence[str]) -> Iterator[_Match]:
    """Spans that begin as the name does. Only letters and digits count, as tokenisers differ."""
    wanted = _letters("".join(name))
    for start, word in enumerate(words):
        if not _letters(word):
            continue
        for end in range(start + 1, min(start + len(name), len(words)) + 1):
            if read_name(words[start:end]) == list(name):  # also an adjective, such as "French"
                yield _Match(len(wanted), 0, start, end)
        match = _common_prefix(wanted, words, start)
        is_exact = match.shared == len(wanted) and not match.excess
        if match.shared and (is_exact or (match.shared >= SHORTEST_PREFIX and word[0].isupper())):
            yield match


def _value_matches(concept: str, properties: Mapping[str, str], words: Sequence[str]) -> Iterator[_Match]:
    """Spans that spell some of the properties of an `*-entity` node, and contradict none."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1):
            found = read_value(concept, words[start:end])
            if found and found.items() <= properties.items():
                yield _Match(len(_letters("".join(words[start:end]))), 0, start, end)


def _common_prefix(wanted: str, words: Sequence[str], start: int) -> _Match:
    match = _Match(0, 0, start, start)
    for index in range(start, len(words)):
        letters, rest = _letters(words[index]), wanted[match.shared :]
        shared = len(commonprefix([letters, rest]))  # noqa: RUF071 (characters are meant, not folders)
        if shared < len(letters):
            if rest and shared >= min(SHORTEST_PREFIX, len(rest)):
                return _Match(match.shared + shared, len(letters) - shared, start, index + 1)
            break
        if letters:
            match = _Match(match.shared + shared, 0, start, index + 1)
    return match


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
