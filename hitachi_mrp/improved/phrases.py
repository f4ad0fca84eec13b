"""The switch `known_phrases`: a phrase that was an entity in training is one again, whatever the tagger says.

Section 7.1 maps only the tagger's tags. The recogniser serves AMR, and every network's entity feature.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self

from hitachi_mrp.frameworks.amr.entities import Mention
from hitachi_mrp.frameworks.amr.recogniser import (
    Recogniser,
    tagged_spans,
    usual_concept,
    words_of,
)
from hitachi_mrp.improved.settings import AmrSwitches
from hitachi_mrp.settings import CommonSettings
from hitachi_mrp.text.sentence import Sentence

LONGEST_KNOWN_PHRASE = 12  # tokens


class PhraseRecogniser(Recogniser):
    concept_by_phrase: dict[str, str | None] = {}  # empty while the switch is off

    @classmethod
    def fit(
        cls, aligned: Sequence[tuple[Sentence, Sequence[Mention]]], settings: CommonSettings | None = None
    ) -> Self:
        recogniser = super().fit(aligned)
        if isinstance(settings, AmrSwitches) and settings.known_phrases:
            recogniser.concept_by_phrase = _usual_concepts(aligned)
        return recogniser

    def candidates(self, sentence: Sentence) -> dict[range, str | None]:
        phrases = _phrases(sentence, self._beginnings)
        known = self.concept_by_phrase
        return super().candidates(sentence) | {
            span: known[phrase] for span, phrase in phrases if phrase in known
        }

    @cached_property
    def _beginnings(self) -> set[str]:
        return _beginnings(self.concept_by_phrase)


def _usual_concepts(aligned: Sequence[tuple[Sentence, Sequence[Mention]]]) -> dict[str, str | None]:
    """The usual concept of each phrase that the tagger or a graph ever marked, over all its occurrences."""
    counts: dict[str, Counter[str | None]] = {}
    for sentence, mentions in aligned:
        tagged = (" ".join(words_of(sentence, span)) for span in tagged_spans(sentence))
        counts |= {phrase: Counter() for phrase in (*tagged, *(mention.phrase for mention in mentions))}
    beginnings = _beginnings(counts)
    for sentence, mentions in aligned:
        _count_phrases(_phrases(sentence, beginnings), mentions, counts)
    return {phrase: usual_concept(concepts) for phrase, concepts in counts.items() if concepts}


def _count_phrases(
    phrases: Iterable[tuple[range, str]], mentions: Sequence[Mention], counts: dict[str, Counter[str | None]]
) -> None:
    concepts = {mention.tokens: mention.concept for mention in mentions}
    for span, phrase in phrases:
        # "York" within "New York" says nothing about "York" alone.
        is_part = any(span[0] in whole and span[-1] in whole and span != whole for whole in concepts)
        if phrase in counts and not is_part:
            counts[phrase][concepts.get(span)] += 1


def _beginnings(phrases: Iterable[str]) -> set[str]:
    """The phrases, and their prefixes of whole words."""
    return {phrase[:end] for phrase in phrases for end, letter in enumerate(f"{phrase} ") if letter == " "}


def _phrases(sentence: Sentence, beginnings: Container[str]) -> Iterator[tuple[range, str]]:
    """The runs of tokens that are among `beginnings`."""
    words = [token.form for token in sentence.tokens]
    for start in (index for index, word in enumerate(words) if word in beginnings):
        for end in range(start + 1, min(start + LONGEST_KNOWN_PHRASE, len(words)) + 1):
            if (phrase := " ".join(words[start:end])) not in beginnings:
                break
            yield range(start, end), phrase
