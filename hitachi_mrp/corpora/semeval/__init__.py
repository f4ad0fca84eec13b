"""The UCCA corpora of SemEval-2019 task 1, with the annotators' tokens and their syntactic heads.

Each has one development set, which is both `stopping` and `tuning`. `limit` keeps at most that many sentences
of each part, spread evenly over it. The builders import on demand, as spaCy takes seconds to load.
"""

from collections.abc import Callable
from dataclasses import dataclass

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.ingredients import Ingredients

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


def english(limit: int | None = None) -> Corpus:
    """Wiki 1.2 as annotated. English-20K and French-20K are its `own_tests`."""
    from hitachi_mrp.corpora.semeval import build

    return build.assemble([build.wiki(), build.english_20k(), build.french_20k()], limit)


def german(limit: int | None = None) -> Corpus:
    from hitachi_mrp.corpora.semeval import build

    return build.assemble([build.german_20k()], limit)


def demo(limit: int | None = None) -> Corpus:
    """The UCCA graphs of the demo corpus. It needs no download and no tagger."""
    from hitachi_mrp.corpora.semeval.toy import toy_corpus

    return toy_corpus(limit)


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
