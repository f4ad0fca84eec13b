"""Companion data from spaCy (section 3.1): PTB-style tokens, lemmas, tags and named entities."""

import re
from collections.abc import Mapping
from functools import cache

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex

from hitachi_mrp.corpora.sentence import OUTSIDE, Sentence, Token
from hitachi_mrp.corpora.tagger import tagger_folder
from hitachi_mrp.graphs.graph import Span

# The tagger knows the typewriter forms best, and one spelling keeps the vocabularies small.
_PLAIN_PUNCTUATION = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "--", "—": "--", "…": "..."})

# Unlike spaCy's own rules, the Penn Treebank's do not split at a single hyphen or a slash.
_INFIXES = [
    r"\.\.+|…",
    r"--+|[–—]",
    r'["“”()\[\]{};!?]',
    r"(?<=[^\W\d])[,:](?=[^\W\d])",
    r"(?<=[a-z]{2})\.(?=[A-Z][a-z])",
]
# spaCy reads these words as I'd and we'd.
_WHOLE_WORDS = ("id", "wed")
_FINAL_PERIOD = re.compile(r"""(?<=\w)\.["'’”)\]\s]*$""")


def token_spans(text: str) -> list[Span]:
    """Where the PTB-style tokens of `text` lie."""
    spans = [(token.idx, token.idx + len(token)) for token in _tokenizer()(text) if not token.is_space]
    # An abbreviation that ends the sentence gives up its period.
    period = _FINAL_PERIOD.search(text)
    for index, (start, end) in enumerate(spans):
        if period and start < period.start() == end - 1:
            return [*spans[:index], (start, end - 1), (end - 1, end), *spans[index + 1 :]]
    return spans


def annotate(texts: Mapping[str, str]) -> list[Sentence]:
    """Tokenise and tag texts, given by id."""
    tagger = _tagger()
    sentences = []
    for sentence_id, text in texts.items():
        spans = token_spans(text)
        forms = [text[start:end].translate(_PLAIN_PUNCTUATION) for start, end in spans]
        tokens = tuple(
            Token(
                form=token.text,
                lemma=token.lemma_ or token.text,
                upos=token.pos_,
                xpos=token.tag_,
                start=start,
                end=end,
                entity=f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type_ else OUTSIDE,
            )
            for token, (start, end) in zip(tagger(Doc(tagger.vocab, words=forms)), spans, strict=True)
        )
        sentences.append(Sentence(sentence_id, text, tokens))
    return sentences


@cache
def _tokenizer() -> Tokenizer:
    tokenizer = spacy.blank("en").tokenizer
    assert isinstance(tokenizer, Tokenizer)
    tokenizer.infix_finditer = compile_infix_regex(_INFIXES).finditer
    tokenizer.rules = {
        word: rule for word, rule in tokenizer.rules.items() if word.lower() not in _WHOLE_WORDS
    }
    return tokenizer


@cache
def _tagger() -> Language:
    return spacy.load(tagger_folder())
