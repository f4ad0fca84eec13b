"""Splits the authors' corpora as the task did, as far as that is known, and tags them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.semeval import PUBLISHED_SIZES, categories, thinned
from hitachi_mrp.corpora.treebank import Treebank, check_no_leak, remove_leaks
from hitachi_mrp.corpora.ucca.archives import annotators_tokens, archive_graphs, in_order, wiki_split
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.text.sentence import Example, Sentence
from hitachi_mrp.text.spacy_models import TAGGER_VERSION, TAGGERS
from hitachi_mrp.text.tagger import parse

PARTS = ("train", "development", "test")
# The last ids of the training and development parts, inferred from the task's sizes. An id is the passage's
# and three digits more.
GERMAN_ENDS = 25_784_020, 25_814_033
FRENCH_ENDS = 83_999, 790_999


@dataclass(frozen=True)
class Split:
    name: str
    language: str
    parts: Sequence[list[Graph]]  # as in `PARTS`


def wiki() -> Split:
    return Split("english-wiki", "en", wiki_split())


def english_20k() -> Split:
    return _by_id("english-20k", "en", (0, 0))


def german_20k() -> Split:
    return _by_id("german-20k", "de", GERMAN_ENDS)


def french_20k() -> Split:
    return _by_id("french-20k", "fr", FRENCH_ENDS)


def assemble(splits: Sequence[Split], limit: int | None) -> Corpus:
    """The first split gives the training, development and test parts, and the others their test parts."""
    treebanks = [_untagged(split, is_trained_on=split is splits[0]) for split in splits]
    remove_leaks(treebanks, main_test=[])
    for treebank, split in zip(treebanks, splits, strict=True):
        for part in treebank.parts.values():
            part[:] = _tagged(thinned(part, limit), split.language)
    main, *others = treebanks
    sources = {split.name: _account(split, each) for split, each in zip(splits, treebanks, strict=True)}
    corpus = Corpus(
        main.train,
        main.stopping,
        list(main.stopping),
        main.test,
        own_tests={treebank.name: treebank.test for treebank in others},
        report={"limit": limit, "sources": sources},
    )
    check_no_leak(corpus)
    return corpus


def _by_id(name: str, language: str, ends: tuple[int, int]) -> Split:
    parts: list[list[Graph]] = [[] for _ in PARTS]
    for graph in in_order(archive_graphs(f"ucca-{name}")):
        parts[sum(int(graph.id) > end for end in ends)].append(replace(graph, id=f"{name}/{graph.id}"))
    return Split(name, language, parts)


def _untagged(split: Split, is_trained_on: bool) -> Treebank:
    train, development, test = (
        [Example(Sentence(graph.id, graph.text or "", ()), {"ucca": graph}) for graph in part]
        for part in split.parts
    )
    if not is_trained_on:
        train, development = [], []
    return Treebank(split.name, train, development, test=test)


def _tagged(examples: list[Example], language: str) -> list[Example]:
    sentences = parse([annotators_tokens(example.graphs["ucca"]) for example in examples], language)
    return [Example(sentence, each.graphs) for sentence, each in zip(sentences, examples, strict=True)]


def _account(split: Split, treebank: Treebank) -> dict[str, Any]:
    used = dict(zip(PARTS, (treebank.train, treebank.stopping, treebank.test), strict=True))
    return {
        "published": dict(zip(PARTS, PUBLISHED_SIZES[split.name], strict=True)),
        "split": dict(zip(PARTS, map(len, split.parts), strict=True)),
        "removed": dict(treebank.removed),
        "used": {name: len(part) for name, part in used.items()},
        "categories": {name: categories(part) for name, part in used.items() if part},
        "tagger": f"{TAGGERS[split.language]} {TAGGER_VERSION}",
    }
