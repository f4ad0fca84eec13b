"""Entities at prediction (section 7.1), and the encoder's entity feature (section 3.1).

The feature is each token's anonymised label, such as PERSON.0. Where AMR's loss is computed, the labels are
aligned from the gold graph. Otherwise they are the tagger's spans, mapped to concepts as in training.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import Self

from pydantic import BaseModel, ConfigDict

from hitachi_mrp.frameworks.amr.entities import Mention, label_mentions
from hitachi_mrp.frameworks.amr.preprocess import Preprocessing
from hitachi_mrp.frameworks.amr.values import (
    DATE,
    PERCENTAGE,
    has_value,
    read_name,
    read_value,
    readable_spans,
)
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import OUTSIDE, Example, Sentence

# The tagger's spans of these types take in more than the entity: "early 1990", "1990 to 1995", "about 5 %".
_LOOSE_TAGS = {"DATE": DATE, "PERCENT": PERCENTAGE}
_NOT_FIRST = ("the", "The", "a", "an", '"')
_NOT_LAST = ("'s", "'", '"', ",", ".")


class Recogniser(BaseModel):
    """Maps each of the tagger's entity tags to the concept that it most often had in training."""

    model_config = ConfigDict(extra="forbid")

    concept_by_tag: dict[str, str | None]  # None: mostly not an entity
    names: dict[str, list[str]]  # the phrases that AMR mostly names in other words

    @classmethod
    def for_entity_feature(
        cls, examples: Iterable[Example], settings: CommonSettings | None = None
    ) -> Self | None:
        """Learn from the examples that have an AMR graph. Without any, there is no recogniser."""
        aligned = [(each.sentence, aligned_mentions(each)) for each in examples if "amr" in each.graphs]
        return cls.fit(aligned, settings) if aligned else None

    @classmethod
    def fit(
        cls, aligned: Sequence[tuple[Sentence, Sequence[Mention]]], settings: CommonSettings | None = None
    ) -> Self:
        """Learn from sentences and their gold-aligned mentions. Only a subclass has settings."""
        by_tag: dict[str, Counter[str | None]] = defaultdict(Counter)
        names: dict[tuple[str, ...], Counter[tuple[str, ...]]] = defaultdict(Counter)
        for sentence, mentions in aligned:
            concepts = {index: mention.concept for mention in mentions for index in mention.tokens}
            for span, tag in tagged_spans(sentence).items():
                by_tag[tag][next((concepts[index] for index in span if index in concepts), None)] += 1
            for mention in mentions:
                if mention.name:
                    names[mention.words][mention.name] += 1
        usual = {words: list(counts.most_common(1)[0][0]) for words, counts in names.items()}
        return cls(
            concept_by_tag={tag: usual_concept(counts) for tag, counts in by_tag.items()},
            names={" ".join(words): name for words, name in usual.items() if name != read_name(words)},
        )

    def mentions(self, sentence: Sentence) -> list[Mention]:
        """The sentence's entities. Where two overlap, the longer wins."""
        concepts = self.candidates(sentence)
        found = []
        taken: set[int] = set()
        for span in sorted(concepts, key=lambda span: (-len(span), span.start)):
            concept, words = concepts[span], words_of(sentence, span)
            if concept and taken.isdisjoint(span) and (not has_value(concept) or read_value(concept, words)):
                found.append(Mention(span.start, words, concept))
                taken.update(span)
        return sorted(found)

    def candidates(self, sentence: Sentence) -> dict[range, str | None]:
        """The spans that may be entities, each with its concept."""
        return {span: self.concept_by_tag.get(tag) for span, tag in tagged_spans(sentence).items()}


def predicted_labels(recogniser: Recogniser | None, sentence: Sentence) -> list[str]:
    """Each token's entity feature at prediction. Without a recogniser, it is the tagger's own tag."""
    if recogniser is None:
        return [token.entity for token in sentence.tokens]
    return _by_token(sentence, recogniser.mentions(sentence))


def aligned_labels(example: Example) -> list[str]:
    """Each token's entity feature where AMR's loss is computed."""
    return _by_token(example.sentence, aligned_mentions(example))


def aligned_mentions(example: Example) -> list[Mention]:
    return Preprocessing().anonymised(example)[1]


def usual_concept(counts: Counter[str | None]) -> str | None:
    """The most frequent concept, unless most occurrences were no entity at all."""
    if 2 * counts[None] > counts.total():
        return None
    return next(concept for concept, _ in counts.most_common() if concept)


def tagged_spans(sentence: Sentence) -> dict[range, str]:
    """The tagger's spans, cut down to the words that AMR keeps in an entity."""
    return {
        span[start:end]: tag
        for span, tag in _bio_spans(sentence)
        for start, end in _kept_parts(words_of(sentence, span), tag)
        if start < end
    }


def words_of(sentence: Sentence, span: range) -> tuple[str, ...]:
    return tuple(sentence.tokens[index].form for index in span)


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


def _by_token(sentence: Sentence, mentions: Sequence[Mention]) -> list[str]:
    labels = {index: label for mention, label in label_mentions(mentions).items() for index in mention.tokens}
    return [labels.get(index, OUTSIDE) for index in range(len(sentence.tokens))]
