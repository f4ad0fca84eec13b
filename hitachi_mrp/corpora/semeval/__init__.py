"""The UCCA corpora of SemEval-2019 task 1, with the annotators' tokens and their syntactic heads.

Each has one development set, which is both `stopping` and `tuning`. `limit` keeps at most that many sentences
of each part, spread evenly over it. The builders import on demand, as spaCy takes seconds to load.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.downloads import Ingredients
from hitachi_mrp.text.sentence import Example, Sentence

# Training, development and test sentences in the task, as published.
PUBLISHED_SIZES = {
    "english-wiki": (4113, 514, 515),
    "english-20k": (0, 0, 492),
    "german-20k": (5211, 651, 652),
    "french-20k": (15, 238, 239),
}
SPLIT_NOTES = {
    "english-wiki": (
        "Wiki 1.2 is older than the task's release, and is split here by passage id (300 / 34 / 33 passages) "
        "and by our own sentence rule, so the test sentences are not the task's."
    ),
    "english-20k": (
        "All 492 sentences are tested, as in the task, but training is on the older Wiki 1.2, "
        "which lacks their category T."
    ),
    "german-20k": (
        "The task's lists could not be had, so the sentences are cut in the order of their ids to its sizes "
        "(5,211 / 651 / 652), and the test sentences may not be the task's."
    ),
    "french-20k": (
        "The task's lists could not be had, so the test set is the passages after 790, which give its size "
        "(239) and may not be its sentences."
    ),
    "demo": "The toy corpus is model-labelled and no part of the task, and says nothing about accuracy.",
}


_VERBS, _NOUNS = ("VERB",), ("NOUN", "PROPN", "PRON")
_LEANS_ON = dict.fromkeys(("DET", "ADJ", "NUM", "ADP"), _NOUNS) | dict.fromkeys(("AUX", "PART"), _VERBS)


def english(limit: int | None = None) -> Corpus:
    """Wiki 1.2 as annotated. English-20K and French-20K are its `own_tests`."""
    from hitachi_mrp.corpora.semeval import build

    return build.assemble([build.wiki(), build.english_20k(), build.french_20k()], limit)


def german(limit: int | None = None) -> Corpus:
    from hitachi_mrp.corpora.semeval import build

    return build.assemble([build.german_20k()], limit)


def demo(limit: int | None = None) -> Corpus:
    """The UCCA graphs of the demo corpus. It needs no download and no tagger."""
    from hitachi_mrp.corpora.demo import Part, demo_examples

    def examples(*parts: Part) -> list[Example]:
        chosen = thinned([example for part in parts for example in demo_examples(part)], limit)
        return [Example(_with_heads(each.sentence), {"ucca": each.graphs["ucca"]}) for each in chosen]

    train, development, test = examples("train"), examples("stopping", "tuning"), examples("test")
    labels = {"train": categories(train), "development": categories(development), "test": categories(test)}
    sizes = {"train": len(train), "development": len(development), "test": len(test)}
    report = {"limit": limit, "sources": {"demo": {"used": sizes, "categories": labels}}}
    return Corpus(train, development, list(development), test, report=report)


def _with_heads(sentence: Sentence) -> Sentence:
    """A rule on the tags stands in for the parser.

    The first verb is the root. A word in `_LEANS_ON` takes the next of its kind, and others the root.
    """
    tags = [token.upos for token in sentence.tokens]

    def following(start: int, kinds: tuple[str, ...], otherwise: int) -> int:
        return next((place for place in range(start, len(tags)) if tags[place] in kinds), otherwise)

    root = following(0, _VERBS, following(0, ("AUX",), 0))
    heads: list[int | None] = [following(at + 1, _LEANS_ON.get(tag, ()), root) for at, tag in enumerate(tags)]
    heads[root] = None
    tokens = (replace(token, head=head) for token, head in zip(sentence.tokens, heads, strict=True))
    return replace(sentence, tokens=tuple(tokens))


def thinned(examples: list[Example], limit: int | None) -> list[Example]:
    if limit is None or limit >= len(examples):
        return examples
    return [examples[place * len(examples) // limit] for place in range(limit)]


def categories(examples: Iterable[Example]) -> dict[str, int]:
    """How many primary edges have each label, the commonest first."""
    edges = (edge for example in examples for edge in example.graphs["ucca"].edges)
    return dict(Counter(str(edge.label) for edge in edges if not edge.is_remote).most_common())


@dataclass(frozen=True)
class SemevalSource(Ingredients):
    build: Callable[[int | None], Corpus]
    test: str  # these name the corpus's `test` and its `own_tests`, as in `SPLIT_NOTES`
    own_tests: tuple[str, ...] = ()


SOURCES = {
    "english": SemevalSource(
        english,
        "english-wiki",
        ("english-20k", "french-20k"),
        downloads=("ucca-wiki", "ucca-english-20k", "ucca-french-20k"),
        taggers=("en", "fr"),
    ),
    "german": SemevalSource(german, "german-20k", downloads=("ucca-german-20k",), taggers=("de",)),
    "demo": SemevalSource(demo, "demo", resources="demo/*.yaml"),
}
