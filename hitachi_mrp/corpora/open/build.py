"""Puts the treebanks together, and accounts for every sentence."""

from collections.abc import Sequence
from pathlib import Path

from hitachi_mrp.corpora import splits
from hitachi_mrp.corpora.converter import PLAIN, Converter
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.leakage import check_no_leak, remove_leaks
from hitachi_mrp.corpora.open import amr, sources, ucca
from hitachi_mrp.corpora.open.redwoods import Redwoods
from hitachi_mrp.corpora.open.slices import WHOLE, Slice
from hitachi_mrp.corpora.redwoods.dm_config import read_dm_config
from hitachi_mrp.corpora.sample import lpps_examples, sample_examples
from hitachi_mrp.corpora.semi import load_semi
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.corpora.treebank import Treebank
from hitachi_mrp.files import read_resource


def build_open(added_profiles: Sequence[Path] = (), converter: Converter = PLAIN) -> Corpus:
    redwoods, sample = _redwoods(converter), sample_examples(converter)
    # The user's profiles come first, so that a bad one is met at once.
    treebanks = [redwoods.added(folder, number) for number, folder in enumerate(added_profiles, 1)]
    treebanks += [redwoods.wsj(sources.WSJ_TRAIN, sample), redwoods.other_domains()]
    treebanks += map(redwoods.test_split, (*sources.EVALUATION_SET, sources.OTHER_DOMAINS_TEST))
    treebanks += [ucca.wiki(converter), ucca.web(WHOLE, converter), amr.little_prince(WHOLE, converter)]
    treebanks += [amr.wiser(WHOLE, converter), amr.qald(converter), amr.silver(WHOLE, converter)]
    corpus = _with_sample(treebanks, sample, redwoods)
    corpus.evaluation_set = list(sources.EVALUATION_SET)
    return corpus


def build_open_mini(converter: Converter = PLAIN) -> Corpus:
    """Each of its training and validation sentences is one of `open`'s, with the same graphs."""
    redwoods, sample = _redwoods(converter), sample_examples(converter)
    parts = {name: Slice(**part) for name, part in read_resource(sources.MINI_SLICES).items()}
    treebanks = [
        redwoods.wsj(sources.MINI_WSJ_TRAIN, sample, parts["wsj"]),
        ucca.web(parts["ucca-ewt"], converter),
        amr.little_prince(parts["amr-little-prince"], converter),
        amr.wiser(parts["amr-wiser"], converter),
        amr.silver(parts["amr-silver"], converter),
    ]
    return _with_sample(treebanks, sample, redwoods)


def merge(treebanks: Sequence[Treebank], test: list[Example]) -> Corpus:
    remove_leaks(treebanks, test)
    corpus = Corpus(
        [example for treebank in treebanks for example in treebank.train],
        [example for treebank in treebanks for example in treebank.stopping],
        [example for treebank in treebanks for example in treebank.tuning],
        test,
        own_tests={treebank.name: treebank.test for treebank in treebanks if treebank.test},
        extra=[example for treebank in treebanks for example in treebank.extra],
    )
    check_no_leak(corpus)
    corpus.report["sources"] = {
        treebank.name: {name: len(part) for name, part in treebank.parts.items()}
        | {"skipped": dict(treebank.skipped), "removed": dict(treebank.removed)}
        for treebank in treebanks
    }
    return corpus


def _redwoods(converter: Converter) -> Redwoods:
    return Redwoods(load_semi(), read_dm_config(fetch(source("dm-config"))), converter)


def _with_sample(treebanks: Sequence[Treebank], sample: Sequence[Example], redwoods: Redwoods) -> Corpus:
    divided = Treebank("sample", *splits.split(sample, splits.SAMPLE))
    corpus = merge([divided, *treebanks], lpps_examples(redwoods.converter))
    corpus.semi = dict(redwoods.semi)
    corpus.report["agreement"] = redwoods.agreement(sample)
    return corpus
