"""Tiny GCN-Sem settings, and a corpus with syntactic trees that needs no spaCy."""

from dataclasses import replace
from functools import cache

from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.gcn_sem.settings import GcnSemSettings
from hitachi_mrp.graphs.bilexical import Dependency, from_dependencies
from hitachi_mrp.text.sentence import Example
from tests.builders import sentence

# They lie directly on the paper's values, so that tuning a preset moves no test.
_PAPER = GcnSemSettings.resolve()
_ELMO = {"size": 12, "cells": 7, "character_size": 3, "filters": (3, 4, 5), "highways": 1}
_TAGGER = {"gcn_size": 11, "lstm_size": 9}
_SCHEDULE = {"batch_size": 2, "epochs": 3, "learning_rate": 0.02}


def elmo_settings(**changes):
    return _PAPER.elmo.model_copy(update=_ELMO | _SCHEDULE | changes)


def tagger_settings(**changes):
    return _PAPER.tagger.model_copy(update=_TAGGER | _SCHEDULE | changes)


def parsed(items, id="s"):
    """From `form/UPOS/head` items. Heads count from 1, and 0 is the root."""
    forms, tags, heads = zip(*(item.split("/")[:3] for item in items.split()), strict=True)
    plain = sentence(" ".join(forms), id=id)
    tokens = (
        replace(token, upos=upos, head=int(head) - 1 if int(head) else None)
        for token, upos, head in zip(plain.tokens, tags, heads, strict=True)
    )
    return replace(plain, tokens=tuple(tokens))


def example(items, id="s"):
    """From `form/UPOS/head/label` items. The graph follows the syntactic tree."""
    words = parsed(items, id)
    labels = (item.split("/")[3] for item in items.split())
    tree = [Dependency(token.head, label) for token, label in zip(words.tokens, labels, strict=True)]
    return Example(words, {"ucca": from_dependencies(id, words.text, [t.span for t in words.tokens], tree)})


@cache
def tiny_corpus():
    train = [
        "Owls/NOUN/2/A hunt/VERB/0/H mice/NOUN/2/A ./PUNCT/2/U",
        "The/DET/2/E mice/NOUN/3/A hide/VERB/0/H well/ADV/3/D",
        "Hide/VERB/0/H",
        "Old/ADJ/2/E owls/NOUN/3/A hunt/VERB/0/H in/ADP/5/R barns/NOUN/3/A ./PUNCT/3/U",
        "The/DET/2/E owls/NOUN/3/A sleep/VERB/0/H",
    ]
    dev = ["The/DET/2/E voles/NOUN/3/A hunt/VERB/0/H ./PUNCT/3/U", "Voles/NOUN/2/A hide/VERB/0/H"]
    return Corpus(
        *([example(items, str(n)) for n, items in enumerate(part)] for part in (train, dev)), [], []
    )
