"""Section 3.1: ids for surfaces, lemmas, tags and entity labels, with <UNK>, <NUM> and <ROOT>."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Self

from hitachi_mrp.settings import Strict
from hitachi_mrp.text.sentence import Sentence

# The special tokens have ids and no spelling, so a text that says "<ROOT>" stays text.
UNK, NUM, ROOT = _SPECIAL = range(3)


@lru_cache(maxsize=1 << 16)  # raising an error is slow
def is_number(word: str) -> bool:
    """Footnote 1: whatever Python's `float` accepts."""
    try:
        float(word)
    except ValueError:
        return False
    return True


class Vocabulary(Strict):
    """Lower-cased entries."""

    entries: list[str]

    @classmethod
    def fit(cls, words: Iterable[str], min_count: int = 1) -> Self:
        counts = Counter(word.lower() for word in words if not is_number(word))
        return cls(entries=sorted(word for word, count in counts.items() if count >= min_count))

    def __len__(self) -> int:
        return len(_SPECIAL) + len(self.entries)

    def id(self, word: str) -> int:
        return self._ids.get(word.lower()) or (NUM if is_number(word) else UNK)

    def ids(self, words: Sequence[str]) -> list[int]:
        distinct = {word: self.id(word) for word in set(words)}
        return [distinct[word] for word in words]

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.entries, start=len(_SPECIAL))}


class Vocabularies(Strict):
    """One vocabulary for each field of a token that is embedded."""

    form: Vocabulary
    lemma: Vocabulary
    upos: Vocabulary
    xpos: Vocabulary
    entity: Vocabulary
    glove_tries_lower_case: bool = True  # before <UNK>. Networks of format 1 always did, and do not say so.

    @classmethod
    def fit(
        cls,
        sentences: Sequence[Sentence],
        min_count: int,
        node_labels: Mapping[str, int],
        entity_labels: Iterable[str] | None = None,
        glove_tries_lower_case: bool = False,
    ) -> Self:
        """`node_labels` counts the labels that a decoder will embed as lemmas (section 7.2).

        The entity labels are by default the tagger's tags.
        """
        tokens = [token for sentence in sentences for token in sentence.tokens]
        lemmas = Counter(token.lemma.lower() for token in tokens) | Counter(node_labels)
        return cls(
            form=Vocabulary.fit((token.form for token in tokens), min_count),
            lemma=Vocabulary.fit(lemmas.elements(), min_count),
            upos=Vocabulary.fit(token.upos for token in tokens),
            xpos=Vocabulary.fit(token.xpos for token in tokens),
            entity=Vocabulary.fit(
                (token.entity for token in tokens) if entity_labels is None else entity_labels
            ),
            glove_tries_lower_case=glove_tries_lower_case,
        )
