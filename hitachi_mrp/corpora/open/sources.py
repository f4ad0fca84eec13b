"""What `open` is made of, and which of those sentences its slices take.

The downloads have the names in `resources/sources.yaml`.
"""

import hashlib
from collections.abc import Iterable

from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph
from hitachi_mrp.settings import Share, Strict

SAMPLE_DOWNLOADS = (
    *(f"sample-{name}" for name in FRAMEWORKS),
    *(f"semi-{name}" for name in ("erg", "abstract", "surface", "hierarchy")),
    "lpps",
)

# Redwoods' profiles. The task's own sentences are WSJ sections 00 to 20; 13 and 16 are not pinned.
WSJ_TRAIN = tuple(f"wsj{section:02}" for section in range(1, 21) if section not in (13, 16))
WSJ_DEVELOPMENT = "wsj00"
EVALUATION_SET = ("wsj21", "bcs")
# Without `scm`, which is Brown text as `bcs` is, and without the development profiles `ecpa` and `ws212`.
OTHER_DOMAINS = (
    *("csli", "ecoc", "ecos", "ecpr", "fracas", "hike", "ps", "rtc000", "rtc001", "sh-spec", "tg", "trec"),
    *("vm6", "vm13", "vm31", "vm32", "wlb03", "wnb03"),
    *(f"ws{number}" for number in range(201, 215) if number != 212),
)
OTHER_DOMAINS_TEST = "rondane"
MINI_WSJ_TRAIN = ("wsj01",)
MINI_SLICES, ABLATION_SLICES = "open_mini.yaml", "open_ablations.yaml"

TEST_SPLITS = (
    *(*EVALUATION_SET, OTHER_DOMAINS_TEST),
    *("ucca-wiki", "ucca-ewt", "amr-little-prince", "amr-qald-9"),
)


def redwoods_files(profiles: Iterable[str]) -> list[str]:
    relations = "relations", "item", "parse", "result"
    return [f"redwoods-{profile}-{relation}" for profile in profiles for relation in relations]


_OF_BOTH = (
    *(*SAMPLE_DOWNLOADS, "dm-config"),
    *("ucca-ewt", "ucca-ewt-train", "ucca-ewt-dev", "ud-ewt-reviews"),
    *("amr-little-prince", "amr-wiser", "amr-silver"),
)
MINI_DOWNLOADS = (*_OF_BOTH, *redwoods_files([WSJ_DEVELOPMENT, *MINI_WSJ_TRAIN]))
DOWNLOADS = (
    *(*_OF_BOTH, "ucca-wiki", "ucca-ewt-test", "amr-qald-train", "amr-qald-test"),
    *redwoods_files([WSJ_DEVELOPMENT, *WSJ_TRAIN, *EVALUATION_SET, *OTHER_DOMAINS, OTHER_DOMAINS_TEST]),
)

_OF_REDWOODS = {
    "eds": "converted by rule from Redwoods",
    "dm": "derived by rule from Redwoods' EDS",
    "psd": "derived by rule from DM",
}
SILVER = "silver"  # starts the id of a graph that a parser made
_BY_ID_PREFIX = {SILVER: "silver: a parser's output", "wiki": "converted by rule from UCCA Wiki 1.2"}


def provenance(graph: Graph) -> str | None:
    """How a graph came about, unless it is its annotators' own. Only the organisers' ids have no prefix."""
    prefix, has_prefix, _ = graph.id.partition("/")
    return (_OF_REDWOODS.get(graph.framework) or _BY_ID_PREFIX.get(prefix)) if has_prefix else None


def is_derived_psd(graph: Graph) -> bool:
    return provenance(graph) == _OF_REDWOODS["psd"]


class Sample(Strict):
    """A choice of sentences, by default all. Whether it has a sentence depends on that sentence alone."""

    share: Share = 1  # drawn by a hash of the id
    max_words: int | None = None
    without: frozenset[str] = frozenset()  # ids

    def has(self, sentence_id: str, text: str) -> bool:
        if sentence_id in self.without or (self.max_words and len(text.split()) > self.max_words):
            return False
        # Salted, as the validation sets are drawn by a hash of the same ids.
        return (
            int.from_bytes(hashlib.sha256(f"slice {sentence_id}".encode()).digest()[:4]) < self.share * 2**32
        )

    def of(self, graphs: Iterable[Graph]) -> list[Graph]:
        return [graph for graph in graphs if self.has(graph.id, graph.text or "")]


class Slice(Strict):
    """What a corpus takes of a treebank. It is chosen before the costly conversion and tagging."""

    train: Sample = Sample()
    development: Sample = Sample()
    test: Sample = Sample()


EVERY, WHOLE = Sample(), Slice()
