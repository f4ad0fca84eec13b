"""The node label that a source-side copy of each token yields (sections 7.1 and 7.2)."""

from collections.abc import Iterable
from functools import lru_cache

from hitachi_mrp.frameworks.amr.concepts import ConceptLexicon
from hitachi_mrp.frameworks.amr.entities import Mention, label_mentions
from hitachi_mrp.frameworks.amr.numerals import read_number, readable_spans, starts_number
from hitachi_mrp.text.sentence import Sentence


def token_labels(
    sentence: Sentence, mentions: Iterable[Mention], lexicon: ConceptLexicon | None = None
) -> tuple[str | None, ...]:
    """Every token of an entity or a number yields the whole. Punctuation yields nothing."""
    labels = [_word_label(token.form, token.lemma) for token in sentence.tokens]
    if lexicon:
        pairs = zip(labels, sentence.tokens, strict=True)
        labels = [label and lexicon.concept(label, token.xpos) for label, token in pairs]
    words = [token.form for token in sentence.tokens]
    for mention, label in label_mentions(mentions).items():
        for index in mention.tokens:
            labels[index], words[index] = label, ""  # no number reaches into an entity
    for start, end in readable_spans(words, read_number, starts_number):
        is_pronoun = (
            end == start + 1 and words[start].lower() == "one" and sentence.tokens[start].xpos != "CD"
        )
        if not is_pronoun:
            labels[start:end] = [read_number(words[start:end])] * (end - start)
    return tuple(labels)


@lru_cache(maxsize=2**16)
def _word_label(form: str, lemma: str) -> str | None:
    lemma = lemma.lower().strip('"')  # capitals and quotes mark the other kinds of label
    if not any(map(str.isalnum, lemma)):
        return None
    amount, _, unit = form.rpartition("-")  # "ten-day"
    return (read_number([amount]) if unit.isalpha() else None) or lemma
