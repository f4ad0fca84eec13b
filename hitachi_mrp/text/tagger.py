"""The tokeniser and tagger (section 3.1): spaCy's PTB-style tokens, lemmas, tags, entities and syntax."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex, get_lang_class
from spacy.vocab import Vocab
from thinc.api import Model

from hitachi_mrp.graphs.graph import Span
from hitachi_mrp.text.sentence import OUTSIDE, Sentence, Token
from hitachi_mrp.text.spacy_models import tagger_folder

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
_NO_TOKENIZER = "hitachi_mrp.NoTokenizer.v1"
BATCH = 256  # sentences


@dataclass(frozen=True)
class Word:
    """A token before tagging. Another tool may have supplied some of its fields."""

    form: str
    span: Span
    lemma: str | None = None
    upos: str | None = None
    xpos: str | None = None


@dataclass(frozen=True)
class Tokenised:
    """A sentence before tagging."""

    id: str
    text: str
    words: Sequence[Word]


def token_spans(text: str, language: str | None = None) -> list[Span]:
    """Where the tokens of `text` lie: PTB-style, or by spaCy's own rules for a `language`."""
    tokens = _tokenizer(language)(text)
    spans = [(token.idx, token.idx + len(token)) for token in tokens if not token.text.isspace()]
    # An abbreviation that ends the sentence gives up its period.
    period = _FINAL_PERIOD.search(text)
    for index, (start, end) in enumerate(spans):
        if period and start < period.start() == end - 1:
            return [*spans[:index], (start, end - 1), (end - 1, end), *spans[index + 1 :]]
    return spans


def tokenise(sentence_id: str, text: str, language: str | None = None) -> Tokenised:
    return with_tokens_at(sentence_id, text, token_spans(text, language))


def with_tokens_at(sentence_id: str, text: str, spans: Iterable[Span]) -> Tokenised:
    return Tokenised(sentence_id, text, [Word(text[start:end], (start, end)) for start, end in spans])


def annotate(texts: Mapping[str, str]) -> list[Sentence]:
    """Tokenise and tag texts, given by id."""
    return tag([tokenise(sentence_id, text) for sentence_id, text in texts.items()])


def tag(sentences: Sequence[Tokenised]) -> list[Sentence]:
    """Add the entities, and the lemmas and tags that the words lack."""
    return _analysed(sentences, _tagger(), with_heads=False)


def parse(sentences: Sequence[Tokenised], language: str = "en") -> list[Sentence]:
    """Add what `tag` does, and the syntactic heads. The parser is told that each is one sentence."""
    return _analysed(sentences, _tagger_for(language), with_heads=True)


def sentence_spans(text: str, language: str | None = None) -> list[Span]:
    """Where the sentences of running text lie."""
    spans, tagger = token_spans(text, language), _tagger_for(language)
    forms = _plain(text[start:end] for start, end in spans)
    spaces = [text[end : end + 1].isspace() for _, end in spans]
    document = tagger.get_pipe("senter")(Doc(tagger.vocab, forms, spaces))
    return [(spans[sentence.start][0], spans[sentence.end - 1][1]) for sentence in document.sents]


def _analysed(sentences: Sequence[Tokenised], model: Language, with_heads: bool) -> list[Sentence]:
    def document(words: Sequence[Word]) -> Doc:
        starts: list[bool | int | None] = [place == 0 for place in range(len(words))]
        return Doc(model.vocab, _plain(w.form for w in words), sent_starts=starts if with_heads else None)

    documents = model.pipe((document(each.words) for each in sentences), batch_size=BATCH)
    return [
        Sentence(each.id, each.text, tuple(map(_token, each.words, tagged, repeat(with_heads))))
        for each, tagged in zip(sentences, documents, strict=True)
    ]


def _plain(forms: Iterable[str]) -> list[str]:
    return [form.translate(_PLAIN_PUNCTUATION) for form in forms]


def _token(word: Word, tagged: spacy.tokens.Token, with_head: bool) -> Token:
    return Token(
        form=tagged.text,
        lemma=(word.lemma or "").translate(_PLAIN_PUNCTUATION) or tagged.lemma_ or tagged.text,
        upos=word.upos or tagged.pos_,
        xpos=word.xpos or tagged.tag_,
        start=word.span[0],
        end=word.span[1],
        entity=f"{tagged.ent_iob_}-{tagged.ent_type_}" if tagged.ent_type_ else OUTSIDE,
        head=tagged.head.i if with_head and tagged.head.i != tagged.i else None,
    )


@cache
def _tokenizer(language: str | None) -> Tokenizer:
    """It is built in one step, because it reads all its rules again whenever a part of it is replaced."""
    defaults = get_lang_class(language or "en").Defaults
    exceptions = defaults.tokenizer_exceptions
    return Tokenizer(
        Vocab(),
        rules={word: rule for word, rule in exceptions.items() if word.lower() not in _WHOLE_WORDS},
        prefix_search=compile_prefix_regex(defaults.prefixes or ()).search,
        suffix_search=compile_suffix_regex(defaults.suffixes or ()).search,
        infix_finditer=compile_infix_regex(defaults.infixes or () if language else _INFIXES).finditer,
        token_match=defaults.token_match,
        url_match=defaults.url_match,
    )


def _tagger_for(language: str | None) -> Language:
    return _tagger() if language in (None, "en") else _model(language)


def _tagger() -> Language:
    return _model("en")


@cache
def _model(language: str) -> Language:
    """The model without its tokenizer and, for English, without its strings, which are slow to load.

    Vectors are found by a word's hash, so English needs only its labels. A learnt lemmatizer needs more.
    """
    # It stays on spaCy's BLIS. OpenBLAS is faster, but rounds a sentence differently in each batch.
    model = spacy.load(
        tagger_folder(language),
        exclude=["tokenizer", "strings"] if language == "en" else ["tokenizer"],
        config={"nlp": {"tokenizer": {"@tokenizers": _NO_TOKENIZER}}},
    )
    for label in chain.from_iterable(model.pipe_labels.values()):
        model.vocab.strings.add(label)
    if model.meta.get("name") == "core_web_md":
        _shorten(model)
    return model


def _shorten(model: Any) -> None:
    """Two savings that change no bit of the English model's result. They rest on how it is built."""
    lemmas = model.get_pipe("lemmatizer").lookups.get_table("lemma_index")
    for pos, known in list(lemmas.items()):
        lemmas[pos] = frozenset(known)  # they come as lists, which each new word would search
    for name in ("tok2vec", "ner"):
        network = model.get_pipe(name).model
        [embed] = {node.get_ref("embed") for node in network.walk() if node.has_ref("embed")}
        network.replace_node(embed, Model("embed_types", _embed_types, attrs={"embed": embed}))


def _embed_types(layer: Model, documents: list[Doc], is_train: bool) -> tuple[list[Any], None]:
    """A token's embedding depends only on its form and on a space after it, so a batch needs each once."""
    tokens = np.concatenate([each.to_array(["ORTH", "SPACY"]) for each in documents])
    types, rows = np.unique(tokens, axis=0, return_inverse=True)
    vocab = documents[0].vocab
    words, spaces = [vocab.strings[form] for form in types[:, 0].tolist()], types[:, 1].astype(bool).tolist()
    [vectors] = layer.attrs["embed"].predict([Doc(vocab, words, spaces)])
    return np.split(vectors[rows], np.cumsum([len(each) for each in documents])[:-1]), None


@spacy.registry.tokenizers(_NO_TOKENIZER)
def _no_tokenizer() -> Callable[[Language], Tokenizer]:
    return lambda model: Tokenizer(model.vocab)
