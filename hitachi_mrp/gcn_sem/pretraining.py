"""Section 4.2: training ELMo on a corpus's own training text."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hitachi_mrp.code_digests import code_of_module
from hitachi_mrp.corpora.corpus import Corpus
from hitachi_mrp.encoder.elmo import OPTIONS, WEIGHTS
from hitachi_mrp.gcn_sem.features import forms
from hitachi_mrp.gcn_sem.language_model import LanguageModel, Words
from hitachi_mrp.gcn_sem.learning import TokenUpdater, training_and_dev
from hitachi_mrp.gcn_sem.settings import ElmoSettings
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.run import Report, Run, TrainingTask, training_run

CRITERION = "log_likelihood"  # of a development word, in nats. The perplexity is exp(-value).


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
        run.train(inputs, lambda: _lesson(settings, seed, train, dev, run), report)


def _lesson(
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
