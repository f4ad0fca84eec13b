"""The demo corpus in the shape of the task's corpora. A rule on the tags stands in for the parser."""

from dataclasses import replace

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.demo import Part, demo_examples
from hitachi_mrp.corpora.semeval.parts import categories, thinned
from hitachi_mrp.text.sentence import Example, Sentence

_VERBS, _NOUNS = ("VERB",), ("NOUN", "PROPN", "PRON")
_LEANS_ON = dict.fromkeys(("DET", "ADJ", "NUM", "ADP"), _NOUNS) | dict.fromkeys(("AUX", "PART"), _VERBS)


def toy_corpus(limit: int | None) -> Corpus:
    def examples(*parts: Part) -> list[Example]:
        chosen = thinned([example for part in parts for example in demo_examples(part)], limit)
        return [Example(with_heads(each.sentence), {"ucca": each.graphs["ucca"]}) for each in chosen]

    train, development, test = examples("train"), examples("stopping", "tuning"), examples("test")
    labels = {"train": categories(train), "development": categories(development), "test": categories(test)}
    sizes = {"train": len(train), "development": len(development), "test": len(test)}
    report = {"limit": limit, "sources": {"demo": {"used": sizes, "categories": labels}}}
    return Corpus(train, development, list(development), test, report=report)


def with_heads(sentence: Sentence) -> Sentence:
    """The first verb is the root. A word in `_LEANS_ON` takes the next of its kind, and others the root."""
    tags = [token.upos for token in sentence.tokens]

    def following(start: int, kinds: tuple[str, ...], otherwise: int) -> int:
        return next((place for place in range(start, len(tags)) if tags[place] in kinds), otherwise)

    root = following(0, _VERBS, following(0, ("AUX",), 0))
    heads: list[int | None] = [following(at + 1, _LEANS_ON.get(tag, ()), root) for at, tag in enumerate(tags)]
    heads[root] = None
    tokens = (replace(token, head=head) for token, head in zip(sentence.tokens, heads, strict=True))
    return replace(sentence, tokens=tuple(tokens))
