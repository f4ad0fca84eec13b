"""Derives a DM graph from an EDS, by the rules of `dm.cfg` (Ivanova et al., 2012; Oepen et al., 2015).

A lexical predicate becomes its token, a relational one becomes an edge between two of its arguments, and a
transparent one is merged with an argument. Any other is dropped with its edges.
A node's label, tag and frame all come from the grammar's word, whose tokens share them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from hitachi_mrp.corpora.redwoods.dm_config import DmConfig, Relation, Treatment
from hitachi_mrp.corpora.redwoods.dm_frames import Frames
from hitachi_mrp.graphs.graph import Edge, Graph, Node
from hitachi_mrp.text.sentence import Sentence, Token

_ITSELF = "ARG0"
_MULTIWORD = "mwe"


# The grammar attaches these to the word beside them. Signs such as % and & are words.
_PUNCTUATION = re.compile(r"""[-.,;:!?'"`()\[\]{}*_]+""")


# A word with several predicates has the frame of the first of these that it has, as "here" has `place_n:x`.
_KEY_PREDICATES = (
    *("free_relative_q", "free_relative_ever_q"),
    *("time_n", "place_n", "person", "thing", "manner", "reason", "abstr_deg"),
)
_DEMONSTRATIVE_PRONOUN = "x:x"
_DETERMINER = "q:i-h-h"
_NEGATED_HAVE = "v:e-p-i"
_NEGATION = "neg:e-h"
_PRONOUN = "pron:x"
_INFLECTED = re.compile(r"_([^_/]+)(?:_[nv](?:_|$)|/[nv])", re.IGNORECASE)


def derive_dm(
    eds: Graph,
    sentence: Sentence,
    config: DmConfig,
    semi: Mapping[str, list[str]],
    variables: Mapping[int, Mapping[str, str]] | None = None,
) -> Graph:
    """The DM graph, in which a node's id is its token's index.

    `variables` gives the MRS variable type of each role of each EDS node. It shows the arguments that are
    not expressed, and so makes the frames surer.
    """
    words = _find_words(eds, sentence)
    reduction = _Reduction(eds, words, config)
    labels: dict[tuple[int, int], str] = {}
    for source, target, label in reduction.dependencies():
        if source is not None and target is not None and source != target:
            labels.setdefault((source, target), label)
    tops = [top for top in map(reduction.token, eds.tops[:1]) if top is not None]
    kept = {*tops, *(index for pair in labels for index in pair)}
    for word in words:
        if not word.is_negated_auxiliary and word.indices[-1] in kept:
            labels.update({(word.indices[-1], index): _MULTIWORD for index in word.indices[:-1]})
            kept.update(word.indices)
    frames = Frames(eds, semi, variables or {})
    nodes = [
        node
        for word in words
        if not kept.isdisjoint(word.indices)
        for node in _word_nodes(word, frames)
        if node.id in kept
    ]
    edges = [Edge(source, target, label) for (source, target), label in sorted(labels.items())]
    return Graph(sentence.id, "dm", sentence.text, tops, nodes, edges)


@dataclass(frozen=True)
class _Word:
    """One entry of the grammar's lexicon, such as "ad hoc" or "won't", or one token with several entries."""

    indices: tuple[int, ...]
    tokens: tuple[Token, ...]
    nodes: tuple[Node, ...]

    def find(self, *predicates: str) -> Node | None:
        """The node with the first of these predicates that the word has."""
        return next((node for each in predicates for node in self.nodes if node.label == each), None)

    @property
    def is_negated_auxiliary(self) -> bool:
        """Whether it is like "won't" or the "do not" of a command, whose tokens each take their own part."""
        forms = [token.form.lower() for token in self.tokens[1:]]
        return bool(forms) and forms[0] in ("n't", "nt", "not") and self.find("neg") is not None

    def index_of(self, node: Node) -> int | None:
        """The token that stands for one of the word's predicates."""
        if not self.is_negated_auxiliary:
            return self.indices[-1]
        if node.label == "pron":  # whoever is commanded, who has a token only in "don't you"
            return self.indices[2] if len(self.indices) > 2 else None
        return self.indices[node.label == "neg"]


def _find_words(eds: Graph, sentence: Sentence) -> list[_Word]:
    """The grammar's words, each with its tokens and the predicates that it brought in.

    A node whose tokens include all of another's, and more, comes from a construction and is in no word.
    """
    is_punctuation = [bool(_PUNCTUATION.fullmatch(token.form)) for token in sentence.tokens]
    by_span: dict[tuple[tuple[int, int], ...], list[Node]] = defaultdict(list)
    for node in eds.nodes:
        by_span[tuple(node.anchors)].append(node)
    by_tokens: dict[tuple[int, ...], list[Node]] = defaultdict(list)
    for anchors, nodes in sorted(by_span.items()):
        under = sentence.tokens_under(anchors)
        if indices := [index for index in under if not is_punctuation[index]] or under[:1]:
            by_tokens[tuple(indices)] += nodes
    words = []
    taken: set[int] = set()
    for key in sorted(by_tokens, key=len):
        if taken.isdisjoint(key):
            taken.update(key)
            words.append(_Word(key, tuple(sentence.tokens[index] for index in key), tuple(by_tokens[key])))
    return sorted(words, key=lambda word: word.indices)


class _Reduction:
    """The EDS's nodes as tokens, and its edges as dependencies between them."""

    def __init__(self, eds: Graph, words: list[_Word], config: DmConfig) -> None:
        self.config = config
        self.treatments: dict[int, Treatment] = {n.id: config.treatment(n.label or "") for n in eds.nodes}
        self.own_tokens = {node.id: word.index_of(node) for word in words for node in word.nodes}
        self.arguments: dict[int, dict[str, int]] = {node.id: {_ITSELF: node.id} for node in eds.nodes}
        for edge in eds.edges:
            self.arguments[edge.source].setdefault(edge.label or "", edge.target)
        for node, arguments in self.arguments.items():
            for kept, dropped in self.treatments[node].redundant:
                if kept in arguments:
                    arguments.pop(dropped, None)

    def dependencies(self) -> Iterator[tuple[int | None, int | None, str]]:
        """Source token, target token and label. An end that has no token is None."""
        for node, arguments in self.arguments.items():
            relations = self._relations(node)
            for relation in relations:
                yield (
                    self.token(arguments[relation.head]),
                    self.token(arguments[relation.dependent]),
                    relation.label,
                )
            if not relations and self.treatments[node].is_lexical:
                for role, argument in arguments.items():
                    if role != _ITSELF:
                        yield self.own_tokens.get(node), self.token(argument), self.config.role_label(role)

    def token(self, node: int) -> int | None:
        """The token that edges to this node end at."""
        passed = set()
        while node not in passed:
            passed.add(node)
            treatment, arguments = self.treatments[node], self.arguments[node]
            roles = [*treatment.stands_for, *(relation.head for relation in self._relations(node))]
            role = next((role for role in roles if role in arguments), None)
            if role == _ITSELF or (role is None and treatment.is_lexical):
                return self.own_tokens.get(node)
            if role is None:
                return None
            node = arguments[role]
        return None

    def _relations(self, node: int) -> list[Relation]:
        """The node's relations that have both ends. A conjunction may pair a handle with an index."""
        arguments, relations = self.arguments[node], self.treatments[node].relations
        complete = [each for each in relations if each.head in arguments and each.dependent in arguments]
        mixed = [
            Relation(one.head, other.dependent, one.label)
            for one in relations
            for other in relations
            if one.head in arguments and other.dependent in arguments
        ]
        return complete or mixed[:1]


def _word_nodes(word: _Word, frames: Frames) -> list[Node]:
    if word.is_negated_auxiliary:
        return _negated_auxiliary(word, frames)
    main = _main_node(word)
    label, frame = _label(word, main), _frame(word, main, frames)
    return [_node(index, token, label, frame) for index, token in zip(word.indices, word.tokens, strict=True)]


def _negated_auxiliary(word: _Word, frames: Frames) -> list[Node]:
    """Both halves of "couldn't" are labelled so, and have the negation's frame. A full verb keeps its own."""
    verb, negation, *subject = word.tokens
    label = (verb.form + negation.form if verb.end == negation.start else negation.form).lower()
    frame = _NEGATED_HAVE if word.find("_have_v_1") else _NEGATION
    if copula := word.find("_be_v_id", "_be_v_there", "_be_v_nv", "_be_v_itcleft", "_be_v_do"):
        frame = frames.of(copula)
    names = [(label, frame)] * 2 + [(token.form.lower(), _PRONOUN) for token in subject]
    return [_node(word.indices[place], word.tokens[place], *name) for place, name in enumerate(names)]


def _node(index: int, token: Token, label: str, frame: str) -> Node:
    return Node(index, label.replace("'", "’"), [("pos", token.penn_tag), ("frame", frame)], [token.span])


def _main_node(word: _Word) -> Node:
    """The last predicate that is spelt out, so that "sea-green" is a kind of green."""
    spelt = [node for node in word.nodes if (node.label or "").startswith("_") or node.get("carg")]
    content = [node for node in spelt if not _is_quantifier(node)]
    others = (node for node in word.nodes if not _is_quantifier(node))
    abstract = word.find("pron", "much-many_a", "little-few_a", "neg") or next(others, word.nodes[0])
    return (content or spelt or [abstract])[-1]


def _frame(word: _Word, main: Node, frames: Frames) -> str:
    predicate = main.label or ""
    if "-" in word.tokens[0].form.strip("-") and predicate.startswith("_"):
        return frames.of(main)
    if key := word.find(*_KEY_PREDICATES):
        return frames.of(key)
    if predicate.endswith("_q_dem"):
        if part := word.find("part_of"):
            return frames.of(part)
        if word.find("generic_entity"):
            return _DEMONSTRATIVE_PRONOUN
    # Possessive pronouns, and "next" in "next spring", are determiners.
    is_possessive = predicate == "pron" and word.find("poss")
    if is_possessive or ("_a_" in predicate and word.find("def_implicit_q")):
        return _DETERMINER
    return frames.of(main, is_graded=word.find("comp", "superl", "comp_equal") is not None)


def _label(word: _Word, main: Node) -> str:
    """The spelling of the lexicon's entry. Only nouns and full verbs are reduced to a stem."""
    forms = [token.form for token in word.tokens]
    if main.label in ("named", "named_n", "mofy", "dofw", "holiday"):
        return "+".join(forms)
    form = "+".join(forms).lower()
    predicate = main.label or ""
    if not (inflected := _INFLECTED.match(predicate)):
        return form
    stem = inflected[1].lower()
    if "/" in predicate:  # an unknown word, left as it was spelt
        return word.tokens[-1].lemma.lower()
    if predicate.endswith("modal") and stem not in ("have", "need"):
        return form
    is_abbreviation = form.endswith(".") or len(form) < len(stem) - 1 or not any(map(str.isalpha, form))
    return form if stem == "be" or is_abbreviation or len(forms) > 1 else stem


def _is_quantifier(node: Node) -> bool:
    return (node.label or "").endswith(("_q", "_q_dem", "_q_i", "_q_indiv"))
