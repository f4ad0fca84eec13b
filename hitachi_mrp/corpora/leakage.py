"""Keeps test sentences out of the training and validation data, whichever framework they are in."""

import re
from collections.abc import Iterable, Sequence

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.corpora.treebank import Treebank
from hitachi_mrp.errors import UserError

IN_MAIN_TEST, IN_OWN_TEST, IN_VALIDATION = "in LPPS", "in a corpus's test split", "in the validation data"


def wording(example: Example) -> str:
    """Some corpora are tokenised or lower-cased, and a gentler comparison misses their copies."""
    return re.sub(r"\W", "", example.sentence.text.lower())


def remove_leaks(treebanks: Sequence[Treebank], main_test: Iterable[Example]) -> None:
    """Also removes validation sentences from the training data. Each treebank counts what it lost."""
    barred = {wording(example): IN_OWN_TEST for treebank in treebanks for example in treebank.test}
    barred |= {wording(example): IN_MAIN_TEST for example in main_test}

    def remove(treebank: Treebank, part: list[Example]) -> None:
        treebank.removed.update(barred[words] for words in map(wording, part) if words in barred)
        part[:] = [example for example in part if wording(example) not in barred]

    for treebank in treebanks:
        remove(treebank, treebank.stopping)
        remove(treebank, treebank.tuning)
    barred |= {wording(e): IN_VALIDATION for each in treebanks for e in each.stopping + each.tuning}
    for treebank in treebanks:
        remove(treebank, treebank.train)


def check_no_leak(corpus: Corpus) -> None:
    tested = {wording(e): e.sentence.id for part in (corpus.test, *corpus.own_tests.values()) for e in part}
    for example in corpus.train + corpus.stopping + corpus.tuning:
        if (twin := tested.get(wording(example))) is not None:
            raise UserError(f"{example.sentence.id} has the words of the test sentence {twin}")
