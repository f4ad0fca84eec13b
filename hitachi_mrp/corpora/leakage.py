"""Keeps test sentences out of the training and validation data, whichever framework they are in."""

import re
from collections.abc import Iterable, Sequence

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.treebank import Treebank
from hitachi_mrp.errors import UserError
from hitachi_mrp.text.sentence import Example

IN_MAIN_TEST, IN_OWN_TEST, IN_VALIDATION = "in LPPS", "in a corpus's test split", "in the validation data"


def wording(text: str) -> str:
    """Some corpora are tokenised or lower-cased, and a gentler comparison misses their copies."""
    return re.sub(r"\W", "", text.lower())


def remove_leaks(treebanks: Sequence[Treebank], main_test: Iterable[Example]) -> None:
    """Also removes validation sentences from the training data. Each treebank counts what it lost."""
    barred = {_words(example): IN_OWN_TEST for treebank in treebanks for example in treebank.test}
    barred |= {_words(example): IN_MAIN_TEST for example in main_test}

    def remove(treebank: Treebank, part: list[Example]) -> None:
        treebank.removed.update(barred[words] for words in map(_words, part) if words in barred)
        part[:] = [example for example in part if _words(example) not in barred]

    for treebank in treebanks:
        remove(treebank, treebank.stopping)
        remove(treebank, treebank.tuning)
    barred |= {_words(e): IN_VALIDATION for each in treebanks for e in each.stopping + each.tuning}
    for treebank in treebanks:
        remove(treebank, treebank.train)
        remove(treebank, treebank.extra)


def check_no_leak(corpus: Corpus) -> None:
    tested = {_words(e): e.sentence.id for part in (corpus.test, *corpus.own_tests.values()) for e in part}
    for example in corpus.train + corpus.extra + corpus.stopping + corpus.tuning:
        if (twin := tested.get(_words(example))) is not None:
            raise UserError(f"{example.sentence.id} has the words of the test sentence {twin}")


def _words(example: Example) -> str:
    return wording(example.sentence.text)
