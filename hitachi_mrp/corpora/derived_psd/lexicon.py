"""The word lists of `resources/derived_psd.yaml`, arranged for look-up."""

from dataclasses import dataclass
from functools import cache

from hitachi_mrp.files import read_resource


@dataclass(frozen=True)
class Lexicon:
    prepositions: dict[str, dict[str, str]]  # functors, by word and context
    subordinators: dict[str, str]  # functors, by word
    coordinators: dict[str, str]
    adverbs: dict[str, str]
    adjectives: dict[str, str]
    governed: dict[tuple[str, str], str]  # functors, by lemma and preposition
    verbs: dict[str, frozenset[str]]  # by class
    nouns: dict[str, frozenset[str]]
    words: dict[str, frozenset[str]]
    light_verbs: dict[str, frozenset[str]]
    deed_endings: tuple[str, ...]


@cache
def lexicon() -> Lexicon:
    lists = read_resource("derived_psd.yaml")
    return Lexicon(
        prepositions={word: uses for words, uses in lists["prepositions"].items() for word in words.split()},
        subordinators=_by_word(lists["subordinators"]),
        coordinators=_by_word(lists["coordinators"]),
        adverbs=_by_word(lists["adverbs"]),
        adjectives=_by_word(lists["adjectives"]),
        governed={
            (lemma, preposition): functor
            for functor, governors in lists["governed"].items()
            for prepositions, lemmas in governors.items()
            for preposition in prepositions.split()
            for lemma in lemmas.split()
        },
        verbs=_classes(lists["verbs"]),
        nouns=_classes(lists["nouns"]),
        words=_classes(lists["words"]),
        light_verbs=_classes(lists["light_verbs"]),
        deed_endings=tuple(lists["deed_endings"].split()),
    )


def _by_word(lists: dict[str, str]) -> dict[str, str]:
    return {word: functor for functor, words in lists.items() for word in words.split()}


def _classes(lists: dict[str, str]) -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in lists.items()}
