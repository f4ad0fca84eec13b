"""The switch `concept_lexicon`: a token offers the concept that it stands for, and not only its lemma.

Section 7.2 can copy "explain" but must generate it for "explanation", which little data cannot teach.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from os.path import commonprefix
from typing import Self

from pydantic import BaseModel, ConfigDict

from hitachi_mrp.frameworks.amr.numerals import WORDS

NO_WORD = ""
ROUNDS = 5
SHARED_PREFIX = 4  # letters that make a word and a concept look related
RELATED_WEIGHT = 20.0
LEAST_EVIDENCE = 2.5  # occurrences, for a word and a concept that do not look related

Pair = tuple[set[str], set[str]]
"""The labels that a sentence's tokens offer, and those of its nodes."""


class ConceptLexicon(BaseModel):
    model_config = ConfigDict(extra="forbid")

    learned: dict[str, str]  # by lemma; one that is mostly its own concept maps to itself
    stems: dict[str, list[str]]  # the SEM-I's verbs (v) and adjectives (a), for lemmas that training lacks

    @classmethod
    def fit(cls, pairs: Sequence[Pair], semi: Mapping[str, Sequence[str]]) -> Self:
        themselves = Counter(word for words, concepts in pairs for word in words & concepts)
        learned = {word: word for word in themselves}
        offers = defaultdict(list)
        for words, _ in pairs:
            for word in words:
                offers[word].append(words)
        for (word, concept), links in sorted(_links(pairs).items(), key=lambda item: item[::-1]):
            chances = sum(concept not in words for words in offers[word])
            is_supported = links >= LEAST_EVIDENCE or _look_related(word, concept)
            if word != NO_WORD and is_supported and links > max(chances / 2, themselves[word]):
                learned[word] = concept
        predicates = [name.split("_") for name in semi if name.startswith("_")]
        stems = {kind: sorted({parts[1] for parts in predicates if parts[2] == kind}) for kind in "va"}
        return cls(learned=dict(sorted(learned.items())), stems=stems)

    def concept(self, lemma: str, tag: str) -> str:
        if lemma in self.learned:
            return self.learned[lemma]
        for rule in WORDS["derivations"]:
            for suffix, ending in rule["suffixes"] if tag.startswith(rule["tag"]) else ():
                stem = lemma.removesuffix(suffix) + ending
                if lemma.endswith(suffix) and len(stem) > 2 and stem in self._stems[rule["stem"]]:
                    return stem
        return lemma

    @cached_property
    def _stems(self) -> dict[str, set[str]]:
        return {kind: set(stems) for kind, stems in self.stems.items()}


def _links(pairs: Sequence[Pair]) -> dict[tuple[str, str], float]:
    """IBM model 1 over what copying leaves unexplained: how often each word gave each concept."""
    choices = [
        [(word, concept) for word in [NO_WORD, *sorted(words - concepts)]]
        for words, concepts in pairs
        for concept in sorted(concepts - words)
    ]
    priors = {link: RELATED_WEIGHT if _look_related(*link) else 1.0 for links in choices for link in links}
    occurrences = Counter(word for words, _ in pairs for word in [NO_WORD, *words])
    counts = dict.fromkeys(priors, 1.0)
    for _ in range(ROUNDS):
        # The added one keeps a rare word from claiming all that its sentence has.
        weights = {link: priors[link] * count / (occurrences[link[0]] + 1) for link, count in counts.items()}
        counts = dict.fromkeys(priors, 0.0)
        for links in choices:
            total = sum(weights[link] for link in links)
            for link in links:
                counts[link] += weights[link] / total
    return counts


def _look_related(word: str, concept: str) -> bool:
    return len(commonprefix([word, concept])) >= SHARED_PREFIX  # noqa: RUF071 (characters, not folders)
