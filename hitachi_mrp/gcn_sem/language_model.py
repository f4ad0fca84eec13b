"""Section 4.2: ELMo's network with a softmax on top, as a bidirectional language model to train."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hitachi_mrp.encoder.elmo import save_elmo
from hitachi_mrp.frameworks.head import cross_entropy
from hitachi_mrp.gcn_sem.settings import SPELLING_LENGTH, ElmoSettings
from hitachi_mrp.nn.backend import F, L, Variable, chainer
from hitachi_mrp.nn.character_cnn import SENTENCE_END, SENTENCE_START
from hitachi_mrp.nn.elmo_lstm import ElmoNetwork, ElmoOptions
from hitachi_mrp.nn.layers import dropout
from hitachi_mrp.nn.packing import Packing, take_rows

Words = Sequence[str]

_UNKNOWN = 0
_CLIP = 3  # of the LSTMs' cells and outputs, as in the original model


class LanguageModel(chainer.Chain):
    def __init__(self, settings: ElmoSettings, text: Sequence[Words]) -> None:
        """Random weights, and the vocabulary of the training text."""
        super().__init__()
        self.dropout, self.options = settings.dropout, _options(settings, text)
        counts = Counter(word for words in text for word in _marked(words))
        # A word that occurs once stays unknown, so that the model learns to expect new words.
        known = [word for word, count in counts.most_common(settings.vocabulary) if count > 1]
        self.ids = {word: index for index, word in enumerate(known, start=_UNKNOWN + 1)}
        ids = [self.ids.get(word, _UNKNOWN) for word in counts]
        frequencies = 1 + np.bincount(ids, list(counts.values()), minlength=len(known) + 1)
        with self.init_scope():
            self.elmo = ElmoNetwork(_initial_weight, self.options)
            self.output = L.Linear(
                settings.size // 2, len(frequencies), initial_bias=np.log(frequencies / frequencies.sum())
            )

    def forward(self, sentences: Sequence[Words]) -> tuple[Variable, np.ndarray]:
        """Scores and true words: first for each word or end mark from its left, then from its right."""
        *_, rightward, leftward = self.elmo.halves(sentences, drop=self.dropout)
        ids = np.array([self.ids.get(word, _UNKNOWN) for words in sentences for word in _marked(words)])
        later = np.flatnonzero(Packing(len(words) + 2 for words in sentences).positions)
        states = F.concat([take_rows(rightward, later - 1), take_rows(leftward, later)], axis=0)
        return self.output(dropout(states, self.dropout)), np.concatenate([ids[later], ids[later - 1]])

    def loss(self, sentences: Sequence[Words]) -> Variable:
        """Summed over the words, and averaged over the two directions."""
        return cross_entropy(*self(sentences)) / 2

    def save(self, folder: Path) -> None:
        """Like the original weight files, it leaves out the softmax."""
        save_elmo(self.elmo, self.options, folder)


def _marked(words: Words) -> Words:
    return SENTENCE_START, *words, SENTENCE_END


def _options(settings: ElmoSettings, text: Sequence[Words]) -> ElmoOptions:
    characters = {
        "activation": "relu",
        "embedding": {"dim": settings.character_size},
        "filters": list(enumerate(settings.filters, start=1)),
        "max_characters_per_token": SPELLING_LENGTH,
        "n_highway": settings.highways,
    }
    lstm = {
        "use_skip_connections": True,
        "n_layers": settings.layers,
        "dim": settings.cells,
        "projection_dim": settings.size // 2,
        "cell_clip": _CLIP,
        "proj_clip": _CLIP,
    }
    origin = f"{sum(map(len, text)):,} tokens of a UCCA corpus's training text, by hitachi-mrp"
    return ElmoOptions.model_validate({"char_cnn": characters, "lstm": lstm, "trained_on": origin})


def _initial_weight(name: str, shape: tuple[int, ...]) -> np.ndarray:
    """Products keep their input's variance, and a highway starts nearly shut."""
    if len(shape) == 1:
        return np.full(shape, -2 if name.endswith("b_carry") else 0, np.float32)
    spread = 0.5 if name == "char_embed" else math.prod(shape[:-1]) ** -0.5
    return np.random.normal(0, spread, shape).astype(np.float32)
