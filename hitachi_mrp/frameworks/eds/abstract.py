"""Section 5, step (ii): abstract nodes, their labels and their edges (Figure 2).

Where DM has lost what EDS tells apart, a rule of thumb makes a guess, and `classifier` has the last word.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from hitachi_mrp.frameworks.eds.classifier import (
    AbstractNodeClassifier,
    edge_features,
    part_features,
    word_features,
)
from hitachi_mrp.frameworks.eds.rules import Relation, rules
from hitachi_mrp.frameworks.eds.surface import (
    REVERSED,
    TOP,
    Part,
    Reading,
    Site,
    is_degree,
    is_quantifier,
    relation_site,
)
from hitachi_mrp.frameworks.eds.words import Dependency, Word
from hitachi_mrp.text.sentence import Sentence

_BEFORE_IMPERATIVE = ("do", "n't", "not", "please", "just", "now", "so", "but")


class Expansion:
    """The surface nodes of a sentence, completed to an EDS graph: `parts` and `top`."""

    def __init__(self, sentence: Sentence, readings: Sequence[Reading], classifier: AbstractNodeClassifier):
        self.parts = [part for reading in readings for part in reading.parts]
        self._classifier = classifier
        self._readings = {reading.head.word: reading for reading in readings}
        self._at: dict[Site, Part] = {}
        # The nodes whose incoming edges DM gave to a word, innermost first, each with its other word.
        self._phrases: dict[Word, list[tuple[Part, Word]]] = {word: [] for word in self._readings}

        edges = [self._as_meant(edge) for word in self._readings for edge in word.outgoing]
        relations = {edge: rule for edge in edges if (rule := rules().relation(edge.label))}
        for word in self._readings:
            self._add_degree(word)
        # A word is coordinated, then subordinated, and last set beside another clause.
        ordered = sorted(relations, key=lambda edge: (_joins_clauses(edge), not edge.coordinates))
        nodes = [self._add_relation(edge, relations[edge]) for edge in ordered]
        for node, edge in zip(nodes, ordered, strict=True):
            self._connect_relation(node, edge, relations[edge])
        for edge in edges:
            if edge not in relations:
                self._add_argument(edge)
        for word in self._readings:
            if _is_imperative(sentence, word):
                subject = self._add(("subject", word.position), "pron", word, is_instance=True)
                self._readings[word].head.arguments["ARG1"] = subject
            elif word.tag == "UH" and word.expects("ARG1") == "h" and not word.outgoing:  # "Yes."
                fragment = self._add(("fragment", word.position), "unknown", word)
                self._readings[word].head.arguments["ARG1"] = fragment
        self.top = self._find_top()
        self.parts += _missing_quantifiers(self.parts, classifier)

    def _add(self, site: Site, label: str, word: Word, is_instance: bool = False) -> Part:
        self._at[site] = Part(site, label, word, is_instance=is_instance)
        self.parts.append(self._at[site])
        return self._at[site]

    def _as_meant(self, edge: Dependency) -> Dependency:
        """Mend a predicted edge that treats "here" as a plain adverb, or "my" as a plain determiner."""
        relation = self._readings[edge.source].relation
        if relation and edge.label in ("ARG1", "BV"):
            return Dependency(edge.source, relation, edge.target)
        return edge

    def _add_degree(self, word: Word) -> None:
        """The `comp` of "taller" and the `superl` of "tallest"."""
        own = self._readings[word].own
        if not own or own.is_instance or is_degree(own.label):
            return
        site, features = ("degree", word.position), word_features(word)
        inflected = word.tag in ("JJR", "JJS", "RBR", "RBS") and not is_quantifier(own)
        if word.dependents("than") or self._classifier.exists(site, features, inflected):
            label = self._classifier.label(site, features, "superl" if word.tag.endswith("S") else "comp")
            self._add(site, label, word).arguments["ARG1"] = own
            self._phrases[word].append((self._at[site], word))

    def _add_relation(self, edge: Dependency, rule: Relation) -> Part:
        reading = self._readings[edge.source]
        site = relation_site(rule, edge.source.position, edge.target.position)
        node = self._add(site, rule.predicate, edge.source)
        if edge.label == reading.relation:
            node.anchor = reading.head.anchor
        if rule.heads_phrase:
            self._phrases[edge.source].append((node, edge.target))
        return node

    def _connect_relation(self, node: Part, edge: Dependency, rule: Relation) -> None:
        label = "conj" if rule.coordinates else edge.label
        source = self._reach(node.site, f"{label} source", edge.target, edge.source)
        target = self._reach(node.site, label, edge.source, edge.target)
        if rule.coordinates:
            self._coordinate(node, source, target)
        else:
            node.arguments = {rule.source: source, rule.target: target}

    def _coordinate(self, node: Part, left: Part | None, right: Part) -> None:
        """Things are joined by their indices, and anything else by its handle."""
        conjuncts = {"L": left, "R": right}
        of_things = all(self._is_thing(part) for part in conjuncts.values() if part)
        for side, part in conjuncts.items():
            if part:
                if not of_things and node.label == "implicit_conj":
                    part = self._as_clause(part)
                guess = f"{side}-INDEX" if of_things else f"{side}-HNDL"
                role = self._classifier.role(side, node.site, part.site, part_features(part), guess)
                node.arguments[role.removeprefix(REVERSED)] = part
        node.is_instance = of_things and left is not None

    def _is_thing(self, part: Part) -> bool:
        if part.site[0] == "coordination" and not part.arguments:  # a later one, not yet connected
            return self._readings[part.word].head.is_instance
        return part.is_instance

    def _add_argument(self, edge: Dependency) -> None:
        word = edge.source
        source, role = self._readings[word].head, edge.label
        if role == "than":
            source, role = self._at.get(("degree", word.position), source), "ARG2"
        elif role == "part":
            source, role = source if source.is_instance else self._stand_in(word), "ARG1"
            source.label = "part_of" if source.label in rules().stand_ins else source.label
        elif role == "neg" or is_degree(role):
            role = "ARG1"
        elif not re.fullmatch(r"ARG\d?|BV", role):
            return
        target = self._reach(source.site, edge.label, word, edge.target)
        if word.type == "c" and role == "ARG2":  # "But" at the start of a sentence
            self._coordinate(source, None, target)
        else:
            source.arguments.setdefault(role, target)

    def _reach(self, source: Site, label: str, other: Word | None, word: Word) -> Part:
        """The node at which an edge ends, given that in DM it ends at `word`."""
        head, stand_in = self._readings[word].head, ("stand-in", word.position)
        if head.is_instance and not self._phrases[word]:
            return head
        features = edge_features(label, other, word)
        # A phrase's own edge to its word can end only at a phrase inside it.
        phrases = list(takewhile(lambda phrase: phrase[0].site != source, self._phrases[word]))
        for node, partner in reversed(phrases):
            guess = _takes_whole_phrase(label, other, word, partner)
            if self._classifier.ends_at(source, node.site, features, guess):
                return node
        guess = _needs_thing(label, other, word)
        if head.is_instance or not self._classifier.ends_at(source, stand_in, features, guess):
            return head
        return self._stand_in(word)

    def _stand_in(self, word: Word) -> Part:
        """The thing that a word stands for when it is no noun: "some left", "by singing"."""
        site, head = ("stand-in", word.position), self._readings[word].head
        if site not in self._at:
            features = word_features(word)
            guess = "nominalization" if word.type[:1] == "v" else "generic_entity"
            label = "part_of" if word.dependents("part") else self._classifier.label(site, features, guess)
            node = self._add(site, label, word, is_instance=label != "eventuality")
            guess = REVERSED + ("BV" if is_quantifier(head) else "ARG1")
            guess = "ARG1" if label in ("nominalization", "eventuality") else guess
            role = self._classifier.role("stand-in", site, head.site, [*features, f"label {label}"], guess)
            source, target = (head, node) if role.startswith(REVERSED) else (node, head)
            source.arguments.setdefault(role.removeprefix(REVERSED), target)
        return self._at[site]

    def _as_clause(self, part: Part) -> Part:
        """A thing in the place of a clause is a fragment, which hangs from an `unknown` node."""
        if not self._is_thing(part):
            return part
        site = ("fragment", part.word.position)
        if site not in self._at:
            self._add(site, "unknown", part.word).arguments["ARG"] = part
        return self._at[site]

    def _find_top(self) -> Part | None:
        """DM's top or, failing that, the likeliest main predicate."""

        def prominence(word: Word) -> tuple[bool, bool, bool, int]:
            return word.is_top, word.type[:1] == "v", not word.incoming, len(word.outgoing)

        word = max(self._readings, key=prominence, default=None)
        return self._as_clause(self._reach(TOP, "top", None, word)) if word else None


def _missing_quantifiers(parts: Sequence[Part], classifier: AbstractNodeClassifier) -> list[Part]:
    """The quantifiers that no word expresses, such as udef_q on "chicken" in Figure 2."""
    bound = {part.arguments.get("BV") for part in parts}
    possessives = {part.arguments.get("ARG1"): part for part in parts if part.label == "poss"}
    quantifiers = []
    for part in parts:
        if part in bound or is_quantifier(part):
            continue
        site, features = ("quantifier", *part.site), part_features(part)
        # Only words are in doubt. A generated thing, such as _and_c between nouns, implies a quantifier.
        if not (
            classifier.exists(site, features, part.is_instance) if part.takes_dm_edges else part.is_instance
        ):
            continue
        if possessive := possessives.get(part):
            quantifier = Part(site, "def_explicit_q", possessive.word, possessive.anchor)
        elif part.label == "pron":
            quantifier = Part(site, "pronoun_q", part.word)
        else:
            guess = "proper_q" if part.label in rules().proper_types else "udef_q"
            quantifier = Part(site, classifier.label(site, features, guess), part.word)
        quantifier.arguments["BV"] = part
        quantifiers.append(quantifier)
    return quantifiers


def _takes_whole_phrase(label: str, other: Word | None, word: Word, partner: Word) -> bool:
    """Whether an edge from `other`, or a top, is meant for the phrase that joins `word` to `partner`."""
    if partner is word:  # a degree, as in "far taller"
        return label == "measure" or (other is not None and other.frame == "x:e-u")
    if other is None:
        return True
    if any(edge.label == label for edge in partner.incoming if label == "BV" or edge.source is other):
        return False
    modifies = label in ("ARG1", "compound", "loc") and other.type[:1] != "v" and other.signature[:3] != "e-h"
    return not modifies and not word.position < other.position < partner.position


def _needs_thing(label: str, other: Word | None, word: Word) -> bool:
    """Whether an edge to a word that is no noun is meant for a thing that the word stands for."""
    if other is None or other.type == "c":  # a conjunction's frame says nothing of what it joins
        return False
    if word.type[:1] == "q" or word.type == "card":
        return not word.dependents("BV", "ARG1", "times", "plus") and other.type not in ("x", "card")
    return other.expects(label.removesuffix(" source")) in ("x", "p", "i")


def _is_imperative(sentence: Sentence, word: Word) -> bool:
    """Whether this is a bare verb that opens its clause and lacks the subject that its frame calls for."""
    if word.tag != "VB" or not word.signature.startswith(("e-i", "e-p")) or word.dependents("ARG1"):
        return False
    earlier = (sentence.tokens[index].form.lower() for index in reversed(range(word.tokens[0])))
    before = next((form for form in earlier if form not in _BEFORE_IMPERATIVE), "")
    return not before[-1:].isalnum()


def _joins_clauses(edge: Dependency) -> bool:
    return edge.label == "conj" and not edge.source.is_noun
