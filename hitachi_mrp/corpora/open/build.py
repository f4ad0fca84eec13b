"""Puts the treebanks together, and accounts for every sentence."""

from collections.abc import Sequence
from pathlib import Path

from hitachi_mrp.corpora import splits
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.leakage import check_no_leak, remove_leaks
from hitachi_mrp.corpora.open import amr, ucca
from hitachi_mrp.corpora.open.redwoods import Redwoods
from hitachi_mrp.corpora.redwoods.dm_config import read_dm_config
from hitachi_mrp.corpora.sample import lpps_examples, sample_examples
from hitachi_mrp.corpora.semi import load_semi
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.corpora.treebank import Treebank


def build_open(extra_profiles: Sequence[Path] = ()) -> Corpus:
    semi, sample = load_semi(), sample_examples()
    redwoods = Redwoods(semi, read_dm_config(fetch(source("dm-config"))))
    # The user's profiles come first, so that a bad one is met at once.
    treebanks = [redwoods.added(folder, number) for number, folder in enumerate(extra_profiles, 1)]
    treebanks += [Treebank("sample", *splits.split(sample, splits.SAMPLE)), redwoods.pinned()]
    treebanks += [ucca.wiki(), ucca.web(), amr.little_prince(), amr.wiser(), amr.qald()]
    corpus = merge(treebanks, lpps_examples())
    corpus.semi = semi
    corpus.report["conversions"] = redwoods.conversions(sample)
    return corpus


def merge(treebanks: Sequence[Treebank], test: list[Example]) -> Corpus:
    remove_leaks(treebanks, test)
    corpus = Corpus(
        [example for treebank in treebanks for example in treebank.train],
        [example for treebank in treebanks for example in treebank.stopping],
        [example for treebank in treebanks for example in treebank.tuning],
        test,
        own_tests={treebank.name: treebank.test for treebank in treebanks if treebank.test},
    )
    check_no_leak(corpus)
    corpus.report["sources"] = {
        treebank.name: {name: len(part) for name, part in treebank.parts.items()}
        | {"skipped": dict(treebank.skipped), "removed": dict(treebank.removed)}
        for treebank in treebanks
    }
    return corpus
