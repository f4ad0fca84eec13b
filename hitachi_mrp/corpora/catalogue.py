"""The corpora that `--corpus` names."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from hitachi_mrp.corpora import DEFAULT, DEMO, FOR_ABLATIONS, MRP2019, OPEN, SAMPLE, splits
from hitachi_mrp.corpora.converter import Converter, SentenceCache
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.corpora.downloads import Ingredients
from hitachi_mrp.corpora.mrp2019 import Release
from hitachi_mrp.corpora.open import sources
from hitachi_mrp.corpora.open.sources import SAMPLE_DOWNLOADS
from hitachi_mrp.digests import file_digest
from hitachi_mrp.graphs.graph import Graph
from hitachi_mrp.settings import Strict
from hitachi_mrp.text.spacy_models import TAGGER, TAGGER_VERSION
from hitachi_mrp.workers import Workers

_LPPS = "LPPS, the public Little Prince part of the evaluation set"
_FROM_SPACY = f"from spaCy ({TAGGER} {TAGGER_VERSION})"


class Supplied(Strict):
    """What a corpus takes from the user."""

    redwoods: tuple[Path, ...] = ()  # further profiles for `open`
    data: Path | None = None  # these three are for `mrp2019`
    czengvallex: Path | None = None
    held_out: dict[str, tuple[int, int]] = {}

    def digests(self) -> dict[str, str]:
        files = [path for folder in self.redwoods for path in sorted(folder.rglob("*")) if path.is_file()]
        files += Release.find(self.data).files() if self.data else []
        files += [self.czengvallex] if self.czengvallex else []
        return {str(path): file_digest(path) for path in files}


@dataclass(frozen=True)
class CorpusSource(Ingredients):
    """How a corpus is built, and what the tables say of it."""

    builder: Callable[[Supplied, Converter], Corpus]
    training_data: str  # these three are phrases for the notes under a table
    test_data: str
    companion_data: str
    tests_on_lpps: bool = False
    derives_psd: bool = False  # its PSD for training and validation is mostly derived from DM
    has_extra_data: bool = False
    own_tests: tuple[str, ...] = ()
    evaluation_set: tuple[str, ...] = ()  # those of `own_tests` that rebuild the task's
    provenance: Callable[[Graph], str | None] = lambda _: None

    def build(self, supplied: Supplied | None = None, processes: int = 1) -> Corpus:
        """The result depends neither on the number of processes nor on what is in the cache."""
        with Workers(processes) as workers:
            return self.builder(supplied or Supplied(), Converter(workers, SentenceCache()))


# The builders import on demand: spaCy takes seconds to load, and most jobs only read the result.


def _sample(_: Supplied, converter: Converter) -> Corpus:
    from hitachi_mrp.corpora.lexicons import load_semi
    from hitachi_mrp.corpora.sample import lpps_examples, sample_examples

    parts = splits.split(sample_examples(converter), splits.SAMPLE)
    return Corpus(*parts, lpps_examples(converter), load_semi(), report={"treebank": SAMPLE})


def _open(supplied: Supplied, converter: Converter) -> Corpus:
    from hitachi_mrp.corpora.open.build import build_open

    return build_open(supplied.redwoods, converter)


def _open_mini(_: Supplied, converter: Converter) -> Corpus:
    from hitachi_mrp.corpora.open.build import build_open_mini

    return build_open_mini(converter)


def _open_ablations(_: Supplied, converter: Converter) -> Corpus:
    from hitachi_mrp.corpora.open.build import build_open_ablations

    return build_open_ablations(converter)


def _mrp2019(supplied: Supplied, _: Converter) -> Corpus:
    """The release is under a licence, so none of it goes to the sentence cache."""
    from hitachi_mrp.corpora.lexicons import load_semi, read_czengvallex
    from hitachi_mrp.corpora.mrp2019.build import build_mrp2019

    assert supplied.data
    corpus = build_mrp2019(Release.find(supplied.data), splits.appendix_a(supplied.held_out))
    valency = read_czengvallex(supplied.czengvallex) if supplied.czengvallex else {}
    return replace(corpus, semi=load_semi(), valency=valency, report=corpus.report | {"treebank": MRP2019})


def _demo(*_: object) -> Corpus:
    from hitachi_mrp.corpora.demo import demo_examples

    parts = demo_examples("train"), demo_examples("stopping"), demo_examples("tuning"), demo_examples("test")
    return Corpus(*parts, report={"treebank": DEMO})


CORPORA: dict[str, CorpusSource] = {
    DEMO: CorpusSource(
        _demo,
        training_data="a model-labelled toy corpus, which says nothing about accuracy",
        test_data="the toy corpus's held-out part",
        companion_data="model-labelled",
        resources="demo/*.yaml",
        provenance=lambda _: "model-labelled",
    ),
    SAMPLE: CorpusSource(
        _sample,
        training_data="the organisers' public WSJ sample",
        test_data=_LPPS,
        companion_data=_FROM_SPACY,
        downloads=SAMPLE_DOWNLOADS,
        taggers=("en",),
        tests_on_lpps=True,
    ),
    DEFAULT: CorpusSource(
        _open_mini,
        training_data="a slice of the open corpus: Redwoods' WSJ section 01 with derived PSD, UCCA EWT, "
        "dialogue and silver AMR, and the organisers' sample",
        test_data=_LPPS,
        companion_data=_FROM_SPACY,
        downloads=sources.MINI_DOWNLOADS,
        resources=sources.MINI_SLICES,
        taggers=("en",),
        tests_on_lpps=True,
        derives_psd=True,
        provenance=sources.provenance,
    ),
    FOR_ABLATIONS: CorpusSource(
        _open_ablations,
        training_data="a slice of the open corpus: short sentences of Redwoods' WSJ section 01 with derived "
        "PSD, of UCCA EWT, and of dialogue and silver AMR, and the organisers' sample",
        test_data=_LPPS,
        companion_data=_FROM_SPACY,
        downloads=sources.MINI_DOWNLOADS,
        resources="open_*.yaml",
        taggers=("en",),
        tests_on_lpps=True,
        derives_psd=True,
        has_extra_data=True,
        provenance=sources.provenance,
    ),
    OPEN: CorpusSource(
        _open,
        training_data="Redwoods' WSJ sections 01 to 20 with derived PSD, UCCA Wiki and EWT, silver AMR with "
        "two small gold corpora, and the organisers' sample",
        test_data=_LPPS,
        companion_data=_FROM_SPACY,
        downloads=sources.DOWNLOADS,
        taggers=("en",),
        tests_on_lpps=True,
        derives_psd=True,
        has_extra_data=True,
        own_tests=sources.TEST_SPLITS,
        evaluation_set=sources.EVALUATION_SET,
        provenance=sources.provenance,
    ),
    MRP2019: CorpusSource(
        _mrp2019,
        training_data="the supplied copy of the task's release",
        test_data="the release's evaluation set",
        companion_data="the release's",
        downloads=tuple(name for name in SAMPLE_DOWNLOADS if name.startswith("semi-")),
        taggers=("en",),
    ),
}
