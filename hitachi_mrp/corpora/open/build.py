"""Puts the treebanks together, and accounts for every sentence."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hitachi_mrp.corpora import splits
from hitachi_mrp.corpora.converter import PLAIN, Converter
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.lexicons import load_semi
from hitachi_mrp.corpora.open import amr, sources, ucca
from hitachi_mrp.corpora.open.redwoods import Redwoods
from hitachi_mrp.corpora.open.sources import EVERY, WHOLE, Slice
from hitachi_mrp.corpora.redwoods.dm_config import read_dm_config
from hitachi_mrp.corpora.sample import lpps_examples, sample_examples
from hitachi_mrp.corpora.treebank import Treebank, check_no_leak, remove_leaks
from hitachi_mrp.files import read_resource
from hitachi_mrp.text.sentence import Example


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
    return _with_sample(_sliced(_mini_slices(), redwoods, sample), sample, redwoods)


def build_open_ablations(converter: Converter = PLAIN) -> Corpus:
    """A part of `open-mini`. Its extra data is the rest of the Little Prince, without LPPS."""
    redwoods, sample = _redwoods(converter), sample_examples(converter)
    slices, changes = _mini_slices(), read_resource(sources.ABLATION_SLICES)
    for name, narrower in changes["train"].items():
        slices[name] = slices[name].model_copy(
            update={"train": slices[name].train.model_copy(update=narrower)}
        )
    slices["amr-little-prince"] = slices["amr-little-prince"].model_copy(update={"test": EVERY})
    treebanks = _sliced(slices, redwoods, sample)
    for each in treebanks:
        each.stopping, each.tuning = splits.divide(each.stopping + each.tuning, changes["stopping_share"])
        each.extra, each.test = each.test, []
    return _with_sample(treebanks, sample, redwoods)


def _mini_slices() -> dict[str, Slice]:
    return {name: Slice(**part) for name, part in read_resource(sources.MINI_SLICES).items()}


def _sliced(slices: Mapping[str, Slice], redwoods: Redwoods, sample: Sequence[Example]) -> list[Treebank]:
    converter = redwoods.converter
    return [
        redwoods.wsj(sources.MINI_WSJ_TRAIN, sample, slices["wsj"]),
        ucca.web(slices["ucca-ewt"], converter),
        amr.little_prince(slices["amr-little-prince"], converter),
        amr.wiser(slices["amr-wiser"], converter),
        amr.silver(slices["amr-silver"], converter),
    ]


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
