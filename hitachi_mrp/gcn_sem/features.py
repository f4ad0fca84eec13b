"""Section 3: the input for each token, which is its ELMo vector and its one-hot POS and entity tags."""

from collections.abc import Sequence

import numpy as np

from hitachi_mrp.digests import digest_of
from hitachi_mrp.encoder.cache import FeatureStore
from hitachi_mrp.encoder.elmo import Elmo
from hitachi_mrp.text.sentence import OUTSIDE, Sentence

# The universal tags, as they are the same in every language. The last stands for any other too.
UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
_UPOS_IDS = {tag: index for index, tag in enumerate(UPOS)}
_ENTITY_PLACES = (OUTSIDE, "B", "I")


def forms(sentence: Sentence) -> tuple[str, ...]:
    return tuple(token.form for token in sentence.tokens)


def upos_ids(sentence: Sentence) -> np.ndarray:
    return np.array([_UPOS_IDS.get(token.upos, len(UPOS) - 1) for token in sentence.tokens])


def entity_types(sentences: Sequence[Sentence]) -> list[str]:
    return sorted({token.entity[2:] for sentence in sentences for token in sentence.tokens} - {""})


def one_hot_size(types: Sequence[str]) -> int:
    return len(UPOS) + len(_ENTITY_PLACES) + len(types)


def one_hot_tags(sentences: Sequence[Sentence], types: Sequence[str]) -> np.ndarray:
    """A packed batch's POS tags, places in an entity, and entity types. An unknown type has no column."""
    entities = [token.entity for sentence in sentences for token in sentence.tokens]
    blocks = [
        np.concatenate([upos_ids(sentence) for sentence in sentences])[:, None] == np.arange(len(UPOS)),
        np.array([entity[:1] for entity in entities])[:, None] == np.array(_ENTITY_PLACES),
        np.array([entity[2:] for entity in entities])[:, None] == np.array(types, str),
    ]
    return np.concatenate(blocks, axis=1, dtype=np.float32)


class ElmoVectors:
    """One frozen vector a token: the average of ELMo's layers."""

    def __init__(self, elmo: Elmo) -> None:
        self.elmo, self.size = elmo, elmo.shape[1]
        self._store: FeatureStore | None = None

    def cache(self, sentences: Sequence[Sentence]) -> None:
        """From now on read these sentences' layers from disk, computing them first if need be."""
        text = sorted(set(map(forms, sentences)))
        self._store = FeatureStore(self.elmo, digest_of(text))
        self._store.add(text)

    def __call__(self, sentences: Sequence[Sentence]) -> np.ndarray:
        text, store = list(map(forms, sentences)), self._store
        if store is not None and all(words in store for words in text):
            layers = np.concatenate([store[words] for words in text])
        else:
            layers = np.concatenate(self.elmo.embed(text))
        return layers.mean(axis=1)
