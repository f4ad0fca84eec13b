"""Section 4.2: ELMo as a bidirectional language model, trained on a corpus's own training text."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hitachi_mrp.code_digests import code_of_module
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.encoder.elmo import OPTIONS, WEIGHTS, save_elmo
from hitachi_mrp.frameworks.head import cross_entropy
from hitachi_mrp.gcn_sem.features import forms
from hitachi_mrp.gcn_sem.settings import SPELLING_LENGTH, ElmoSettings
from hitachi_mrp.gcn_sem.updater import TokenUpdater, training_and_dev
from hitachi_mrp.nn.backend import F, L, Variable, chainer
from hitachi_mrp.nn.elmo import SENTENCE_END, SENTENCE_START, ElmoNetwork, ElmoOptions
from hitachi_mrp.nn.layers import dropout, predicting
from hitachi_mrp.nn.packing import Packing, take_rows
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.loop import Report, Run, TrainingTask, training_run

Words = Sequence[str]

CRITERION = "log_likelihood"  # of a development word, in nats. The perplexity is exp(-value).
_UNKNOWN = 0
_CLIP = 3  # of the LSTMs' cells and outputs, as in the original model


def train_elmo(
    settings: ElmoSettings,
    seed: int,
    corpus: Corpus,
    folder: Path,
    report: Report = lambda _: None,
    *,
    gpu: int | None = None,
    state: Path | None = None,
) -> None:
    """Write an ELMo folder and its `training.json`. `training_run` explains the last arguments."""
    train, dev = training_and_dev(corpus)
    with training_run(folder, [OPTIONS, WEIGHTS], [], gpu, state) as run:
        inputs = [
            code_of_module(__name__, ()),
            settings.model_dump(mode="json"),
            seed,
            _text(train),
            _text(dev),
        ]
        run.train(inputs, lambda: _task(settings, seed, train, dev, run), report)


def _task(
    settings: ElmoSettings, seed: int, train: list[Example], dev: list[Example], run: Run
) -> TrainingTask:
    def validate() -> dict[str, float]:
        with predicting():
            batches = within_budget(by_length, lambda example: example.sentence)
            total = sum(float(model.loss(_text(batch)).array) for batch in batches)
        return {CRITERION: -total / sum(len(words) + 1 for words in _text(dev))}

    np.random.seed(seed)
    model = LanguageModel(settings, _text(train)).to_device(run.device)
    by_length = sorted(dev, key=lambda example: len(example.sentence.tokens))
    updater = TokenUpdater(model, lambda batch: model.loss(_text(batch)), train, settings, seed, run.ranks)
    facts = {
        "sentences": len(train),
        "tokens": sum(map(len, _text(train))),
        "vocabulary": len(model.ids),
        "parameters": int(model.elmo.count_params()),
    }
    return TrainingTask(updater, validate, lambda _, folder: model.save(folder), facts, settings.min_updates)


def _text(examples: Sequence[Example]) -> list[Words]:
    return [forms(example.sentence) for example in examples]


class LanguageModel(chainer.Chain):
    """ELMo's network under a softmax over the frequent words of the training text."""

    def __init__(self, settings: ElmoSettings, text: Sequence[Words]) -> None:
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
        """The cross-entropy, summed over the words and averaged over the two directions."""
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
