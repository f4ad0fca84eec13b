"""Section 3.1: the frozen features (GloVe, ELMo, BERT) that a model reads, opened together."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from hitachi_mrp.digests import digest_of
from hitachi_mrp.encoder.bert import Bert
from hitachi_mrp.encoder.bert_files import NAMES, find_bert
from hitachi_mrp.encoder.cache import Extractor, FeatureStore
from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.encoder.glove import WordVectors
from hitachi_mrp.nn.device import Device
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.text.sentence import Sentence
from hitachi_mrp.text.spacy_models import tagger_folder

TAGGER_VECTORS = "spacy"


def surfaces(sentence: Sentence) -> tuple[str, ...]:
    """The pretrained models see <ROOT> as one more word."""
    return ("<ROOT>", *(token.form for token in sentence.tokens))


class Pretrained:
    def __init__(self, sources: FeatureSources, device: Device = "@numpy") -> None:
        """ELMo and BERT run on `device`. Their features come back as NumPy arrays."""
        self.sources = sources
        self.glove = None
        if sources.glove:
            self.glove = WordVectors(
                tagger_folder() if sources.glove == TAGGER_VECTORS else Path(sources.glove)
            )
        self.extractors: dict[str, Extractor] = {}
        if sources.elmo:
            self.extractors["elmo"] = Elmo(Path(sources.elmo), device)
        if sources.bert:
            self.extractors["bert"] = Bert(sources.bert, device, sources.precision)
        self._stores: dict[str, FeatureStore] = {}
        self._remembered: dict[str, dict[tuple[str, ...], np.ndarray]] | None = None

    @property
    def fingerprints(self) -> dict[str, str]:
        contextual = {name: extractor.fingerprint for name, extractor in self.extractors.items()}
        return ({"glove": self.glove.fingerprint} if self.glove else {}) | contextual

    def files(self, name: str) -> Mapping[str, Path | str]:
        """What a folder needs to be the source of one feature: by name, a file or a text."""
        if name == "glove" and self.glove:
            return self.glove.files()
        if name == "bert":
            return dict(zip(NAMES, find_bert(self.sources.bert or ""), strict=True))
        return Elmo(Path(self.sources.elmo or "")).files()

    def cache(self, sentences: Sequence[Sentence], corpus: str | None = None) -> None:
        """From now on read these sentences' features from disk, computing them first if need be.

        `corpus` is the digest of a corpus that they are part of. By default they are all of it.
        """
        words = [surfaces(sentence) for sentence in sentences]
        if self.glove:
            self.glove.lookup([])  # converts the file on first use
        for name, extractor in self.extractors.items():
            self._stores[name] = FeatureStore(extractor, corpus or digest_of(sorted(set(words))))
            self._stores[name].add(words)

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Inside it, several networks that read the same sentences cost one pass of ELMo and BERT."""
        self._remembered = {name: {} for name in self.extractors}
        try:
            yield
        finally:
            self._remembered = None

    def contextual(self, name: str, sentences: Sequence[Sentence]) -> np.ndarray:
        """The ELMo or BERT features of a packed batch."""
        words = [surfaces(sentence) for sentence in sentences]
        if (store := self._stores.get(name)) and all(key in store for key in words):
            return np.concatenate([store[key] for key in words])
        known = self._remembered[name] if self._remembered else {}
        if missing := [key for key in words if key not in known]:
            known.update(zip(missing, self.extractors[name].embed(missing), strict=True))
        return np.concatenate([known[key] for key in words])
