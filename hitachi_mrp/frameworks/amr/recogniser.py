"""Entities at prediction: the tagger's spans, mapped to concepts by frequency in training (section 7.1).

A span is mapped by its tag. With the switch `known_phrases`, which is not in the paper, a phrase met in
training is mapped by its words instead, whether or not the tagger marks it.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Self

from pydantic import BaseModel, ConfigDict

from hitachi_mrp.frameworks.amr.attributes import DATE, PERCENTAGE, has_value, read_name, read_value
from hitachi_mrp.frameworks.amr.entities import Mention
from hitachi_mrp.frameworks.amr.numerals import readable_spans
from hitachi_mrp.text.sentence import OUTSIDE, Sentence

LONGEST_KNOWN_PHRASE = 12  # tokens

# The tagger's spans of these types take in more than the entity: "early 1990", "1990 to 1995", "about 5 %".
_LOOSE_TAGS = {"DATE": DATE, "PERCENT": PERCENTAGE}
_NOT_FIRST = ("the", "The", "a", "an", '"')
_NOT_LAST = ("'s", "'", '"', ",", ".")


class Recogniser(BaseModel):
    model_config = ConfigDict(extra="forbid")

    concept_by_phrase: dict[str, str | None]  # None: mostly not an entity
    concept_by_tag: dict[str, str | None]
    names: dict[str, list[str]]  # the phrases that AMR mostly names in other words

    @classmethod
    def fit(cls, aligned: Sequence[tuple[Sentence, Sequence[Mention]]], known_phrases: bool = False) -> Self:
        """Learn from sentences and their gold-aligned mentions."""
        by_phrase: dict[str, Counter[str | None]] = {}
        by_tag: dict[str, Counter[str | None]] = defaultdict(Counter)
        names: dict[tuple[str, ...], Counter[tuple[str, ...]]] = defaultdict(Counter)
        for sentence, mentions in aligned:
            concepts = {index: mention.concept for mention in mentions for index in mention.tokens}
            for span, tag in _tagged_spans(sentence).items():
                by_tag[tag][next((concepts[index] for index in span if index in concepts), None)] += 1
                by_phrase[" ".join(_words(sentence, span))] = Counter()
            for mention in mentions:
                by_phrase[mention.phrase] = Counter()
                if mention.name:
                    names[mention.words][mention.name] += 1
        beginnings = _beginnings(by_phrase)
        for sentence, mentions in aligned if known_phrases else ():
            _count_phrases(_phrases(sentence, beginnings), mentions, by_phrase)
        usual = {words: list(counts.most_common(1)[0][0]) for words, counts in names.items()}
        return cls(
            concept_by_phrase={phrase: _usual(counts) for phrase, counts in by_phrase.items() if counts},
            concept_by_tag={tag: _usual(counts) for tag, counts in by_tag.items()},
            names={" ".join(words): name for words, name in usual.items() if name != read_name(words)},
        )

    def mentions(self, sentence: Sentence) -> list[Mention]:
        """The sentence's entities. Where two overlap, the longer wins."""
        concepts = {span: self.concept_by_tag.get(tag) for span, tag in _tagged_spans(sentence).items()}
        for span, phrase in _phrases(sentence, self._beginnings):
            if phrase in self.concept_by_phrase:
                concepts[span] = self.concept_by_phrase[phrase]
        found = []
        taken: set[int] = set()
        for span in sorted(concepts, key=lambda span: (-len(span), span.start)):
            concept, words = concepts[span], _words(sentence, span)
            if concept and taken.isdisjoint(span) and (not has_value(concept) or read_value(concept, words)):
                found.append(Mention(span.start, words, concept))
                taken.update(span)
        return sorted(found)

    @cached_property
    def _beginnings(self) -> set[str]:
        return _beginnings(self.concept_by_phrase)


def _count_phrases(
    phrases: Iterable[tuple[range, str]], mentions: Sequence[Mention], counts: dict[str, Counter[str | None]]
) -> None:
    concepts = {mention.tokens: mention.concept for mention in mentions}
    for span, phrase in phrases:
        # "York" within "New York" says nothing about "York" alone.
        is_part = any(span[0] in whole and span[-1] in whole and span != whole for whole in concepts)
        if phrase in counts and not is_part:
            counts[phrase][concepts.get(span)] += 1


def _usual(counts: Counter[str | None]) -> str | None:
    """The most frequent concept, unless most occurrences were no entity at all."""
    if 2 * counts[None] > counts.total():
        return None
    return next(concept for concept, _ in counts.most_common() if concept)


def _tagged_spans(sentence: Sentence) -> dict[range, str]:
    """The tagger's spans, cut down to the words that AMR keeps in an entity."""
    return {
        span[start:end]: tag
        for span, tag in _bio_spans(sentence)
        for start, end in _kept_parts(_words(sentence, span), tag)
        if start < end
    }


@lru_cache(maxsize=2**12)  # each network of a model asks about the same spans
def _kept_parts(words: tuple[str, ...], tag: str) -> tuple[tuple[int, int], ...]:
    if concept := _LOOSE_TAGS.get(tag):
        return tuple(readable_spans(words, partial(read_value, concept)))
    return ((int(words[0] in _NOT_FIRST), len(words) - (words[-1] in _NOT_LAST)),)


def _bio_spans(sentence: Sentence) -> list[tuple[range, str]]:
    spans: list[tuple[range, str]] = []
    for index, token in enumerate(sentence.tokens):
        if token.entity == OUTSIDE:
            continue
        position, _, tag = token.entity.partition("-")
        if position == "I" and spans and (spans[-1][0].stop, spans[-1][1]) == (index, tag):
            spans[-1] = range(spans[-1][0].start, index + 1), tag
        else:
            spans.append((range(index, index + 1), tag))
    return spans


def _beginnings(phrases: Iterable[str]) -> set[str]:
    """Each phrase up to each of its spaces, and whole."""
    return {phrase[:end] for phrase in phrases for end, letter in enumerate(f"{phrase} ") if letter == " "}


def _phrases(sentence: Sentence, beginnings: Container[str]) -> Iterator[tuple[range, str]]:
    """The runs of tokens that are among `beginnings`."""
    words = [token.form for token in sentence.tokens]
    for start in (index for index, word in enumerate(words) if word in beginnings):
        for end in range(start + 1, min(start + LONGEST_KNOWN_PHRASE, len(words)) + 1):
            if (phrase := " ".join(words[start:end])) not in beginnings:
                break
            yield range(start, end), phrase


def _words(sentence: Sentence, span: range) -> tuple[str, ...]:
    return tuple(sentence.tokens[index].form for index in span)
