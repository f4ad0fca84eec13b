"""AMR from The Little Prince, WISeR's dialogue and QALD-9's questions."""

import re
from dataclasses import replace

from hitachi_mrp.corpora.downloads import fetch, source
from hitachi_mrp.corpora.sentence import Example
from hitachi_mrp.corpora.splits import divide
from hitachi_mrp.corpora.treebank import Treebank, examples_of
from hitachi_mrp.graphs.formats import read_graphs

DEVELOPMENT_END, TEST_END = 145, 288  # sentences of The Little Prince; the rest are the training split
STOPPING_SHARE = 0.5  # Appendix A's quarter would be 36 sentences

_CLITIC = re.compile(r" (n't|' ?(?:s|m|d|re|ve|ll))\b|(?<=n) (' t)\b", re.IGNORECASE)
_HYPHEN = re.compile(r"(?<=\w) - (?=\w)")


def little_prince() -> Treebank:
    examples = _examples("amr-little-prince", "little-prince")
    development, test = examples[:DEVELOPMENT_END], examples[DEVELOPMENT_END:TEST_END]
    return Treebank("amr-little-prince", examples[TEST_END:], *divide(development, STOPPING_SHARE), test)


def wiser() -> Treebank:
    return Treebank("amr-wiser", _examples("amr-wiser", "wiser"))


def qald() -> Treebank:
    train, test = (_examples(f"amr-qald-{split}", f"qald-{split}") for split in ("train", "test"))
    return Treebank("amr-qald-9", train, test=test)


def rejoined(text: str) -> str:
    """Undo the splits at clitics and hyphens, so that the text gets the tokens that raw text would."""
    return _HYPHEN.sub("-", _CLITIC.sub(lambda clitic: clitic[0].replace(" ", ""), text))


def _examples(name: str, prefix: str) -> list[Example]:
    graphs = read_graphs(fetch(source(name)), "penman")
    return examples_of([replace(g, id=f"{prefix}/{g.id}", text=rejoined(g.text or "")) for g in graphs])
